"""The folder that `align` writes."""

import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from kgweld.io.staging import Writer, json_writer, write_folder

FORMAT_VERSION = 1
RECORD, EVIDENCE_STORE, REPORT = "run.json", "evidence.zip", "report.html"
CHECKPOINTS = ".kgweld-rounds"  # of a run that is under way
FILES = (RECORD, EVIDENCE_STORE, REPORT, "relations.csv", "unmatched.csv", "links.csv")


def write_run(folder: Path, files: Mapping[str, Writer], run: Mapping[str, Any]) -> None:
    files = {RECORD: json_writer({"format": FORMAT_VERSION, **run}), **files}
    write_folder(folder, {name: files[name] for name in FILES}, recorded_inputs(run))
    shutil.rmtree(folder / CHECKPOINTS, ignore_errors=True)


def recorded_inputs(run: Mapping[str, Any]) -> list[Path]:
    """A file inside a zip stands for the zip."""
    paths = [
        Path(each["name"]) for role in run["inputs"].values() for each in role if each["sha256"]
    ]
    return [next((p for p in path.parents if p.is_file()), path) for path in paths]
