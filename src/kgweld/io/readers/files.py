"""From a path to its bytes, text and format."""

import gzip
import hashlib
import io
import zlib
from dataclasses import dataclass
from pathlib import Path

from charset_normalizer import from_bytes

from kgweld.core.errors import InputError
from kgweld.core.graph import Source
from kgweld.io.readers.limits import check_unpacked
from kgweld.io.readers.options import ReadOptions

RDF_SUFFIXES = {
    "nt": "nt",
    "nq": "nq",
    "ttl": "ttl",
    "trig": "trig",
    "rdf": "rdf",
    "owl": "rdf",
    "xml": "rdf",
    "jsonld": "jsonld",
}
TABLE_SUFFIXES = {
    "csv": "csv",
    "tsv": "tsv",
    "tab": "tsv",
    "txt": "csv",
    "edges": "csv",
    "edgelist": "csv",
    "parquet": "parquet",
    "xlsx": "xlsx",
    "xlsm": "xlsx",
}
FORMATS = RDF_SUFFIXES | TABLE_SUFFIXES | {"graphml": "graphml"}
CHUNK = 1 << 24
# Left open, the detector takes Western European text for other code pages.
ENCODINGS = ["utf_8", "utf_16", "cp1252"]


@dataclass(frozen=True)
class File:
    """A file's content, decompressed."""

    path: Path
    format: str
    content: bytes
    sha256: str
    options: ReadOptions

    def text(self) -> str:
        encodings = [self.options.encoding] if self.options.encoding else ENCODINGS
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


def open_file(path: Path, format: str | None = None) -> File:
    return as_file(path, stored_bytes(path), ReadOptions(format))


def as_file(path: Path, stored: bytes, options: ReadOptions) -> File:
    known = FORMATS.get(options.format.lower()) if options.format else format_of(path)
    if known is None:
        raise InputError(
            f"The format {options.format or path.suffix!r} is not known",
            f"Use --format with one of: {', '.join(dict.fromkeys(FORMATS.values()))}.",
            path,
        )
    content = _gunzipped(stored, path) if stored.startswith(b"\x1f\x8b") else stored
    return File(path, known, content, hashlib.sha256(stored).hexdigest(), options)


def _gunzipped(stored: bytes, path: Path) -> bytes:
    packed, content = io.BytesIO(stored), io.BytesIO()
    try:
        with gzip.GzipFile(fileobj=packed) as stream:
            while content.write(stream.read(CHUNK)):
                check_unpacked(content.tell(), packed.tell(), path)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"It is a damaged gzip file ({error})", "Copy it again.", path) from error
    return content.getvalue()
