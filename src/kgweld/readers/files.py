"""From a path to its bytes, text and format."""

import gzip
import hashlib
import zlib
from dataclasses import dataclass
from pathlib import Path

from charset_normalizer import from_bytes

from kgweld.errors import InputError
from kgweld.graph import Source

RDF_SUFFIXES = {
    "nt": "nt",
    "nq": "nq",
    "ttl": "ttl",
    "trig": "trig",
    "rdf": "rdf",
    "owl": "rdf",
    "xml": "rdf",
}
TABLE_SUFFIXES = {
    "csv": "csv",
    "tsv": "tsv",
    "tab": "tsv",
    "txt": "csv",
    "edges": "csv",
    "edgelist": "csv",
    "parquet": "parquet",
}
FORMATS = RDF_SUFFIXES | TABLE_SUFFIXES
# Left open, the detector takes Western European text for other code pages.
ENCODINGS = ["utf_8", "utf_16", "cp1252"]


@dataclass(frozen=True)
class File:
    """A file's content, decompressed."""

    path: Path
    format: str
    content: bytes
    sha256: str
    encoding: str | None

    def text(self) -> str:
        encodings = [self.encoding] if self.encoding else ENCODINGS
        # The threshold would otherwise refuse valid text that is rich in symbols, as RDF is.
        matches = from_bytes(
            self.content, cp_isolation=encodings, threshold=float("inf"), preemptive_behaviour=False
        )
        # Bytes are not valid UTF-8 by accident, however odd the detector finds the text.
        match = min(matches, key=lambda match: match.encoding != "utf_8", default=None)
        if match is None:
            raise InputError(
                f"It is not text in {' or '.join(encodings)}",
                "Save it as UTF-8, or name its encoding with --encoding.",
                self.path,
            )
        return str(match)

    def source(self, columns: dict[str, str] | None = None) -> Source:
        return Source(str(self.path), self.format, self.sha256, columns or {})


def format_of(path: Path) -> str | None:
    """The format that a file's name implies. A name without a suffix is delimited text."""
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    return FORMATS.get(suffix[1:]) if suffix else "csv"


def stored_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(error.strerror or str(error), "Check the path.", path) from error


def open_file(path: Path, format: str | None = None, encoding: str | None = None) -> File:
    return as_file(path, stored_bytes(path), format, encoding)


def as_file(path: Path, stored: bytes, format: str | None, encoding: str | None) -> File:
    try:
        content = gzip.decompress(stored) if stored.startswith(b"\x1f\x8b") else stored
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"It is a damaged gzip file ({error})", "Copy it again.", path) from error
    known = FORMATS.get(format.lower()) if format else format_of(path)
    if known is None:
        raise InputError(
            f"The format {format or path.suffix!r} is not known",
            f"Use --format with one of: {', '.join(dict.fromkeys(FORMATS.values()))}.",
            path,
        )
    return File(path, known, content, hashlib.sha256(stored).hexdigest(), encoding)
