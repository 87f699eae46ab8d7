"""Any supported input, as a graph."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl

from kgweld.errors import InputError, reading
from kgweld.graph import Graph, Source
from kgweld.readers.cells import frame_cells, read_cells
from kgweld.readers.cim import unresolved_notes
from kgweld.readers.facts import Facts, build_graph
from kgweld.readers.files import as_file
from kgweld.readers.folders import Member, members_of
from kgweld.readers.objects import networkx_facts
from kgweld.readers.options import ReadOptions
from kgweld.readers.rdf import SYNTAXES, read_rdf
from kgweld.readers.tables import Table, table_facts, understand


def read(
    source: Any,
    *,
    format: str | None = None,
    encoding: str | None = None,
    header: bool | None = None,
    id: str | None = None,
    edges: Sequence[str] | None = None,
    label: str | None = None,
) -> Graph:
    """Read a file, a folder or zip of files, a polars or pandas frame or a NetworkX graph.

    Each option is found from the data unless it is given.

    Args:
        format: `nt`, `nq`, `ttl`, `trig`, `rdf`, `csv`, `tsv` or `parquet`.
        encoding: The encoding of text files, if it is not UTF-8, UTF-16 or Windows-1252.
        header: Whether the first row of delimited text names the columns.
        id: The id column of a table of entities, by name or by position from 1.
        edges: The (head, tail) or (head, relation, tail) columns of a table of edges.
        label: The column or property that holds the names.
    """
    if isinstance(source, Graph):
        return source
    if edges is not None and (len(edges) not in (2, 3) or len(set(edges)) < len(edges)):
        raise InputError(
            "--edges takes two or three columns", "Give HEAD,TAIL or HEAD,RELATION,TAIL."
        )
    options = ReadOptions(format, encoding, header, id, tuple(edges) if edges else None)
    origin, notes = None, tuple[str, ...]()
    if isinstance(source, str | PathLike):
        name = origin = str(source)
        members, notes = members_of(Path(source))
        parts = _read_files(members, options)
    elif hasattr(source, "is_directed"):
        name, parts = "NetworkX graph", [networkx_facts(source)]
    elif hasattr(type(source), "columns"):
        name = "data frame"
        table = understand(frame_cells(source), Source(name, "frame"), options)
        parts = table_facts([table], pl.Series(dtype=pl.String)) if table else []
    else:
        raise TypeError(f"Expected a path, a data frame or a graph, not {type(source).__name__}")
    with reading(name):
        graph = build_graph(parts, label) if parts else None
        if graph is None or graph.entities.is_empty():
            raise InputError("It holds no entities", "Give RDF or a table with at least one row.")
    return replace(
        graph, origin=origin, notes=(*notes, *graph.notes, *unresolved_notes(graph, name))
    )


def _read_files(members: list[Member], options: ReadOptions) -> list[Facts]:
    parts: list[Facts] = []
    tables: list[Table] = []
    for number, member in enumerate(members, 1):
        file = as_file(member.path, member.read(), options.format, options.encoding)
        if file.format in SYNTAXES:
            parts.append(read_rdf(file, scope=f"file{number}." if len(members) > 1 else ""))
        elif table := understand(read_cells(file), file.source(), options, len(members) > 1):
            tables.append(table)
    if not tables:
        return parts
    for option in ("id", "edges"):
        if not any(getattr(table.options, option) == getattr(options, option) for table in tables):
            raise InputError(
                f"No table has what --{option} names", "Check its spelling.", members[0].path.parent
            )
    rdf_ids = [ids for part in parts for ids in (part.edges["head"], part.attributes["entity"])]
    return parts + table_facts(tables, pl.concat([pl.Series(dtype=pl.String), *rdf_ids]))
