"""Any supported input, as a graph."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from kgweld.core.errors import InputError, reading
from kgweld.core.graph import Graph, Source
from kgweld.io.readers.cells import Cells, frame_cells, read_tables
from kgweld.io.readers.cim import unresolved_notes
from kgweld.io.readers.facts import Facts, build_graph
from kgweld.io.readers.files import as_file
from kgweld.io.readers.folders import Member, members_of
from kgweld.io.readers.graphml import read_graphml
from kgweld.io.readers.neo4j import plain_tables
from kgweld.io.readers.objects import networkx_facts
from kgweld.io.readers.options import BadLines, ReadOptions
from kgweld.io.readers.rdf import SYNTAXES, read_rdf
from kgweld.io.readers.tables import table_facts, understand


def read(
    source: Any,
    *,
    format: str | None = None,
    encoding: str | None = None,
    header: bool | None = None,
    id: str | None = None,
    edges: Sequence[str] | None = None,
    label: str | None = None,
    sheet: str | None = None,
    skip_bad_lines: bool = False,
) -> Graph:
    """Read a file, a folder or zip of files, a polars or pandas frame or a NetworkX graph.

    Each option is found from the data unless it is given.

    Args:
        format: `nt`, `nq`, `ttl`, `trig`, `rdf`, `jsonld`, `graphml`, `csv`, `tsv`, `xlsx` or
            `parquet`.
        encoding: The encoding of text files, if it is not UTF-8, UTF-16 or Windows-1252.
        header: Whether the first row of delimited text names the columns.
        id: The id column of a table of entities, by name or by position from 1.
        edges: The (head, tail) or (head, relation, tail) columns of a table of edges.
        label: The column or property that holds the names.
        sheet: The one sheet of a workbook to read.
        skip_bad_lines: Count the lines of a table, N-Triples or N-Quads that cannot be read,
            instead of stopping at the first.
    """
    if isinstance(source, Graph):
        return source
    if edges is not None and (len(edges) not in (2, 3) or len(set(edges)) < len(edges)):
        raise InputError(
            "--edges takes two or three columns", "Give HEAD,TAIL or HEAD,RELATION,TAIL."
        )
    bad_lines, ends = BadLines(skip_bad_lines), tuple(edges) if edges else None
    options = ReadOptions(format, encoding, header, id, ends, sheet, bad_lines)
    origin, notes = None, tuple[str, ...]()
    if isinstance(source, str | PathLike):
        name = origin = str(source)
        members, notes = members_of(Path(source))
        parts = _read_files(members, options)
    elif hasattr(source, "is_directed"):
        name, parts = "NetworkX graph", [networkx_facts(source)]
    elif hasattr(type(source), "columns"):
        name = "data frame"
        parts = _table_facts(
            {Path(name): (frame_cells(source), Source(name, "frame"))}, [], options
        )
    else:
        raise TypeError(f"Expected a path, a data frame or a graph, not {type(source).__name__}")
    with reading(name):
        if not parts:
            raise InputError("It holds no graph", "Give RDF, or a table with a header or rows.")
        graph = build_graph(parts, label)
    notes += (*graph.notes, *bad_lines.notes(), *unresolved_notes(graph, name))
    if graph.entities.is_empty():
        notes += (f"{name}: it holds no entities.",)
    return replace(graph, origin=origin, notes=notes, skipped_lines=bad_lines.count)


def _read_files(members: list[Member], options: ReadOptions) -> list[Facts]:
    parts: list[Facts] = []
    tables: dict[Path, tuple[Cells, Source]] = {}
    for number, member in enumerate(members, 1):
        file = as_file(member.path, member.read(), options)
        if file.format in SYNTAXES:
            parts.append(read_rdf(file, scope=f"file{number}." if len(members) > 1 else ""))
        elif file.format == "graphml":
            parts.append(read_graphml(file))
        else:
            for path, cells in read_tables(file).items():
                sheet = None if path == file.path else path.name
                tables[path] = cells, replace(file.source(), sheet=sheet)
    return parts + _table_facts(tables, parts, options)


def _table_facts(
    found: dict[Path, tuple[Cells, Source]], others: list[Facts], options: ReadOptions
) -> list[Facts]:
    plain = plain_tables({path: cells for path, (cells, _) in found.items()})
    in_folder, tables, empty = len(found) + len(others) > 1, [], []
    for path, (_, source) in found.items():
        if table := understand(plain[path], source, options, in_folder):
            tables.append(table)
        elif plain[path].frame.width or source.format == "frame":
            empty.append(Facts(source))
    for option in ("id", "edges") if tables else ():
        if not any(getattr(table.options, option) == getattr(options, option) for table in tables):
            raise InputError(
                f"No table has what --{option} names",
                "Check its spelling.",
                next(iter(found)).parent,
            )
    known = [ids for part in others for ids in (part.edges["head"], part.attributes["entity"])]
    return table_facts(tables, known) + empty
