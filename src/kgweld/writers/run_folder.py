"""The folder that `align` writes."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from kgweld.errors import InputError
from kgweld.writers.staging import Writer, spare_inputs, text_writer, write_together

FORMAT_VERSION = 1
RECORD, CASEBOOK, REPORT = "run.json", "evidence.zip", "report.html"
FILES = ("links.csv", "unmatched.csv", "relations.csv", RECORD, CASEBOOK, REPORT)


def check_folder(folder: Path, inputs: Iterable[Path]) -> None:
    """Refuse a folder in which a run would destroy anything but an earlier run."""
    if any(path.exists() and not path.is_dir() for path in (folder, *folder.parents)):
        raise InputError("It is not a folder", "Choose another output folder.", folder)
    present = [folder / name for name in FILES if (folder / name).exists()]
    spare_inputs([folder, *present], inputs)
    if present and not (_holds_a_run(folder) and all(path.is_file() for path in present)):
        raise InputError(
            "It would be overwritten, and no earlier run of kgweld wrote it",
            "Move it, or choose another output folder.",
            present[0],
        )


def write_run(
    folder: Path, files: Mapping[str, Writer], run: Mapping[str, Any], inputs: Iterable[Path]
) -> None:
    check_folder(folder, inputs)
    record = json.dumps({"format": FORMAT_VERSION, **run}, indent=2)
    write_together(folder, {RECORD: text_writer(record + "\n"), **files})


def recorded_inputs(run: Mapping[str, Any]) -> list[Path]:
    sources = [source for role in run["inputs"].values() for source in role]
    return [Path(source["name"]) for source in sources if source["sha256"]]


def _holds_a_run(folder: Path) -> bool:
    try:
        return "kgweld" in json.loads((folder / RECORD).read_bytes())
    except (OSError, ValueError, TypeError):
        return False
