"""The files of one graph: a single file, a folder or a zip archive."""

import io
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile, ZipFile

from kgweld.core.errors import InputError
from kgweld.io.readers.files import format_of, stored_bytes
from kgweld.io.readers.limits import DEEPEST_ARCHIVE, check_unpacked

PROSE = ("readme", "license", "licence", "notice", "changelog", "conflicts.csv")
ZIP_ERRORS = (BadZipFile, EOFError, RuntimeError, OSError, ValueError, zlib.error, lzma.LZMAError)


class Member(NamedTuple):
    """One file of a graph, on disk or in a zip, and how to get its bytes."""

    path: Path  # an archive counts as a folder
    read: Callable[[], bytes]


def members_of(path: Path) -> tuple[list[Member], tuple[str, ...]]:
    """The files of a graph, and a note on any beside them that are left out."""
    if not (path.is_dir() or _is_archive(path)):
        return [Member(path, partial(stored_bytes, path))], ()
    files = [file for file in path.rglob("*") if file.is_file()] if path.is_dir() else [path]
    on_disk = [Member(file, partial(stored_bytes, file)) for file in files]
    found = sorted(_Unpacker(path).visible(on_disk, 0), key=lambda member: member.path)
    wanted = [m for m in found if format_of(m.path) and not m.path.name.lower().startswith(PROSE)]
    skipped = [str(member.path.relative_to(path)) for member in found if member not in wanted]
    note = f"{path}: not read, as they are no graph files: {', '.join(skipped[:10])}."
    return wanted, (note,) if skipped else ()


class _Unpacker:
    """Lists the files inside nested zips, without writing to disk.

    CGMES exports are often a zip of zips.
    """

    def __init__(self, root: Path) -> None:
        self._root, self._stored, self._unpacked = root, 0, 0

    def visible(self, members: list[Member], depth: int) -> Iterator[Member]:
        for member in members:
            if any(part[0] in "._~" for part in member.path.relative_to(self._root).parts):
                continue
            if _is_archive(member.path):
                yield from self.visible(self._listed(member, depth + 1), depth + 1)
            else:
                yield member

    def _listed(self, member: Member, depth: int) -> list[Member]:
        content = member.read()
        archive = _unzipping(member.path, lambda: ZipFile(io.BytesIO(content)))
        entries = [entry for entry in archive.infolist() if not entry.is_dir()]
        if depth == 1:
            self._stored += len(content)
        self._unpacked += sum(entry.file_size for entry in entries)
        check_unpacked(self._unpacked, self._stored, member.path)
        if depth > DEEPEST_ARCHIVE:
            raise InputError(
                f"It is inside {DEEPEST_ARCHIVE} levels of zips",
                "Unpack it yourself, and give the folder.",
                member.path,
            )
        return [
            Member(
                member.path.joinpath(*_parts(entry.filename)),
                partial(_unzipping, member.path, partial(archive.read, entry)),
            )
            for entry in entries
        ]


def _parts(name: str) -> list[str]:
    return [part for part in re.split(r"[/\\]", name) if part.strip(".")]


def _is_archive(path: Path) -> bool:
    return path.suffix.lower() == ".zip"


def _unzipping[Result](path: Path, action: Callable[[], Result]) -> Result:
    try:
        return action()
    except ZIP_ERRORS as error:
        raise InputError(
            f"It cannot be unzipped ({error})", "Copy it again, or unpack it yourself.", path
        ) from error
