"""CPU time of reading N-Triples or N-Quads: by the fast path, and by pyoxigraph alone.

python benchmarks/ntriples.py FILE...
"""

import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import polars as pl

from kgweld.core.graph import ATTRIBUTE_SCHEMA
from kgweld.io.readers.facts import text_frame
from kgweld.io.readers.files import File, open_file
from kgweld.io.readers.ntriples import read_lines
from kgweld.io.readers.rdf import _statements

REPEATS = 5


def by_fast_path(file: File) -> pl.DataFrame:
    return read_lines(file, partial(_statements, file, ""))


def as_one_text(file: File) -> pl.DataFrame:
    """One call of pyoxigraph, which cannot skip a bad line and reads on past an open quote."""
    return text_frame(_statements(file, "", file.text()), ATTRIBUTE_SCHEMA)


def line_by_line(file: File) -> pl.DataFrame:
    """A call of pyoxigraph for each line, which treats bad lines as the fast path does."""
    lines = file.text().split("\n")
    return text_frame((s for line in lines for s in _statements(file, "", line)), ATTRIBUTE_SCHEMA)


def cpu_seconds(read: Callable[[File], pl.DataFrame], file: File) -> float:
    """The time of all threads together, so that polars gains nothing from more cores."""
    start = time.process_time()
    read(file)
    return time.process_time() - start


def report(path: Path) -> None:
    file, ways = open_file(path), (by_fast_path, as_one_text, line_by_line)
    statements, *others = (read(file) for read in ways)
    assert all(statements.equals(other) for other in others)
    runs = [[cpu_seconds(read, file) for read in ways] for _ in range(REPEATS)]
    times = " | ".join(f"{median(seconds):.3f} s" for seconds in zip(*runs, strict=True))
    print(f"| {path} | {statements.height:,} | {times} |", flush=True)


if __name__ == "__main__":
    print("| File | Statements | Fast path | pyoxigraph, one text | pyoxigraph, line by line |")
    for name in sys.argv[1:]:
        report(Path(name))
