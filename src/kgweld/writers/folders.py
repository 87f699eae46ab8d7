"""Output folders, whose files change all at once."""

import json
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path

from kgweld.errors import InputError
from kgweld.writers.staging import STAGING, Writer, spare_inputs, writing

LEDGER = ".kgweld-files.json"  # the names that kgweld wrote, and so may replace


def check_folder(folder: Path, names: Iterable[str], inputs: Iterable[Path]) -> None:
    """Refuse a folder in which writing would destroy anything but kgweld's earlier output."""
    if any(path.exists() and not path.is_dir() for path in (folder, *folder.parents)):
        raise InputError("It is not a folder", "Choose another output folder.", folder)
    earlier = _earlier(folder)
    present = [folder / name for name in {*names, *earlier} if (folder / name).exists()]
    spare_inputs([folder, *present], inputs)
    for path in sorted(present):
        if path.name not in earlier or not path.is_file():
            raise InputError(
                "It would be overwritten, and no earlier run of kgweld wrote it",
                "Move it, or choose another output folder.",
                path,
            )


def write_folder(folder: Path, writers: Mapping[str, Writer], inputs: Iterable[Path]) -> list[Path]:
    """Replace the earlier output whole, and keep every other file."""
    check_folder(folder, writers, inputs)
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder, prefix=STAGING) as name:
            staging = Path(name)
            (staging / LEDGER).write_text(json.dumps(list(writers)))
            for file, write in writers.items():
                write(staging / file)
            for file in _earlier(folder):
                (folder / file).unlink(missing_ok=True)
            for file in (LEDGER, *writers):
                (staging / file).replace(folder / file)
    return [folder / name for name in writers]


def _earlier(folder: Path) -> list[str]:
    try:
        return [Path(name).name for name in json.loads((folder / LEDGER).read_bytes())]
    except (OSError, ValueError, TypeError):
        return []
