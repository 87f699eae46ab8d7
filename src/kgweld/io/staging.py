"""Writing files so that a failure leaves the earlier ones as they were."""

import json
import os
import shutil
import tempfile
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import polars as pl

from kgweld.core.errors import InputError
from kgweld.io.spreadsheets import escape_formulas

Writer = Callable[[Path], object]


def write_together(folder: Path, writers: Mapping[str, Writer]) -> list[Path]:
    """Write several files into a folder, all or none.

    Every file is complete before any earlier one goes, and old and new never stand together. The
    last file is the first to go and the last to come, so it is only there with all others.
    """
    try:
        folder.mkdir(parents=True, exist_ok=True)
        # What a killed process has left is cleared by the next that writes the same files.
        prefix = f".kgweld-{zlib.crc32(os.fsencode(next(iter(writers)))):x}-"
        for abandoned in folder.glob(f"{prefix}*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        with tempfile.TemporaryDirectory(dir=folder, prefix=prefix) as staging:
            new, old = Path(staging, "new"), Path(staging, "old")
            new.mkdir()
            old.mkdir()
            for name, write in writers.items():
                write(new / name)
            moves = [
                (folder / n, old / n) for n in reversed(list(writers)) if (folder / n).is_file()
            ]
            _move_all(
                (moves if len(writers) > 1 else []) + [(new / n, folder / n) for n in writers]
            )
    except (OSError, pl.exceptions.ComputeError) as error:
        raise InputError(
            f"The results could not be written ({getattr(error, 'strerror', None) or error})",
            "Free some space, close programs that hold its files, or choose another place.",
            folder,
        ) from error
    return [folder / name for name in writers]


def _move_all(moves: list[tuple[Path, Path]]) -> None:
    """Make all the moves, or undo them if a file is locked or the user interrupts."""
    begun = 0
    try:
        for source, target in moves:
            begun += 1
            source.replace(target)
    except BaseException:
        for source, target in reversed(moves[:begun]):
            if len(moves) > 1 and not source.exists():
                target.replace(source)
        raise


def check_folder(folder: Path, names: Sequence[str], inputs: Iterable[Path]) -> None:
    """Refuse to destroy anything but an earlier output, whose first file is kgweld's own JSON."""
    if any(path.exists() and not path.is_dir() for path in (folder, *folder.parents)):
        raise InputError("It is not a folder", "Choose another output folder.", folder)
    present = [folder / name for name in names if (folder / name).exists()]
    spare_inputs([folder, *present], inputs)
    if present and not (_is_own(folder / names[0]) and all(path.is_file() for path in present)):
        raise InputError(
            "It would be overwritten, and no earlier run of kgweld wrote it",
            "Move it, or choose another output.",
            present[-1],
        )


def write_folder(folder: Path, writers: Mapping[str, Writer], inputs: Iterable[Path]) -> list[Path]:
    check_folder(folder, list(writers), inputs)
    return write_together(folder, writers)


def json_writer(record: Mapping[str, Any]) -> Writer:
    """A writer of the record as JSON, with kgweld's version added.

    The version marks a folder as one that may be written again.
    """
    return text_writer(json.dumps({"kgweld": version("kgweld"), **record}, indent=2) + "\n")


def _is_own(record: Path) -> bool:
    try:
        return "kgweld" in json.loads(record.read_bytes())
    except OSError, ValueError, TypeError:
        return False


def spare_inputs(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    """Refuse to write over an input, or into one."""
    outputs = list(outputs)
    for source in inputs:
        for output in outputs:
            if source.is_dir() and output.resolve().is_relative_to(source.resolve()):
                raise InputError(
                    f"It is inside the input {source}, so it would become part of that graph",
                    "Choose another output.",
                    output,
                )
            if source.exists() and output.exists() and source.samefile(output):
                raise InputError(
                    "This input would be overwritten by the results",
                    "Copy it elsewhere first, or choose another output.",
                    source,
                )


def csv_writer(table: pl.DataFrame, **options: Any) -> Writer:
    names = pl.DataFrame({"name": table.columns}).select(escape_formulas(pl.all())).to_series()
    table = table.with_columns(escape_formulas(pl.col(pl.String)))
    return partial(table.rename(dict(zip(table.columns, names, strict=True))).write_csv, **options)


def text_writer(text: str) -> Writer:
    return lambda path: path.write_text(text, encoding="utf-8", newline="\n")


def lines_writer(lines: pl.Series) -> Writer:
    return lambda path: lines.to_frame().write_csv(path, include_header=False, quote_style="never")
