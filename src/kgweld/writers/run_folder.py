"""The folder that `align` writes."""

import json
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import polars as pl

from kgweld.errors import InputError
from kgweld.spreadsheets import escape_formulas

FORMAT_VERSION = 1
RECORD = "run.json"
FILES = ("links.csv", "unmatched.csv", "relations.csv", RECORD)


def check_folder(folder: Path, inputs: Iterable[Path]) -> None:
    """Refuse a folder in which a run would destroy anything but an earlier run."""
    if any(path.exists() and not path.is_dir() for path in (folder, *folder.parents)):
        raise InputError("It is not a folder", "Choose another output folder.", folder)
    present = [folder / name for name in FILES if (folder / name).exists()]
    for source in inputs:
        if source.is_dir() and folder.resolve().is_relative_to(source.resolve()):
            raise InputError(
                f"It is inside the input {source}, so the results would become part of that graph",
                "Choose another output folder.",
                folder,
            )
        if source.exists() and any(source.samefile(path) for path in present):
            raise InputError(
                "This input would be overwritten by the results",
                "Copy it elsewhere first, or choose another output folder.",
                source,
            )
    if present and not (_holds_a_run(folder) and all(path.is_file() for path in present)):
        raise InputError(
            "It would be overwritten, and no earlier run of kgweld wrote it",
            "Move it, or choose another output folder.",
            present[0],
        )


def write_run(
    folder: Path, tables: Mapping[str, pl.DataFrame], run: Mapping[str, Any], inputs: Iterable[Path]
) -> None:
    """Every file is complete before the first takes the place of an earlier one."""
    check_folder(folder, inputs)
    record = json.dumps({"format": FORMAT_VERSION, **run}, indent=2)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder, prefix=".kgweld-") as staging:
            Path(staging, RECORD).write_text(record + "\n", encoding="utf-8")
            for name, table in tables.items():
                table.with_columns(escape_formulas(pl.col(pl.String))).write_csv(
                    Path(staging, name)
                )
            for name in (RECORD, *tables):
                Path(staging, name).replace(folder / name)
    except OSError as error:
        raise InputError(
            f"The results could not be written ({error.strerror or error})",
            "Free some space, close programs that hold its files, or choose another folder.",
            folder,
        ) from error


def _holds_a_run(folder: Path) -> bool:
    try:
        return "kgweld" in json.loads((folder / RECORD).read_bytes())
    except (OSError, ValueError, TypeError):
        return False
