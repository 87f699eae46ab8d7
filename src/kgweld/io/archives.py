"""The container of kgweld's stored formats: a zip of Parquet tables and text."""

import io
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from zipfile import BadZipFile, ZipFile, ZipInfo

import polars as pl

from kgweld.core.errors import InputError


def save_archive(path: Path, members: Mapping[str, pl.DataFrame | str]) -> None:
    with ZipFile(path, "w") as archive:
        for name, member in members.items():
            if isinstance(member, pl.DataFrame):
                member.write_parquet(content := io.BytesIO())
                archive.writestr(ZipInfo(name), content.getbuffer())
            else:
                archive.writestr(ZipInfo(name), member)


@contextmanager
def open_archive(path: Path, version_member: str, version: int, remedy: str) -> Iterator[ZipFile]:
    """Open an archive, and refuse one of a later format version.

    Any failure to read a member is reported as damage, with the `remedy`.
    """
    try:
        with ZipFile(path) as archive:
            if int(archive.read(version_member)) > version:
                raise InputError("A later kgweld wrote it", "Upgrade kgweld.", path)
            yield archive
    except InputError:
        raise
    except (
        OSError,
        KeyError,
        TypeError,
        ValueError,
        BadZipFile,
        pl.exceptions.PolarsError,
    ) as error:
        raise InputError("It is missing, damaged or of another kind", remedy, path) from error
