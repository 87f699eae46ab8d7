"""The CSV files of `neo4j-admin import` and of APOC, as plain tables."""

import re
from dataclasses import replace
from pathlib import Path

import polars as pl

from kgweld.core.errors import InputError
from kgweld.io.readers.cells import Cells
from kgweld.io.readers.tables import EDGE_VALUES

FIELD = re.compile(r"(?P<name>[^:]*):(?P<kind>\w+)(?P<list>\[\])?(?:\((?P<space>.*)\))?(?:\{.*\})?")
ENDS = {"ID": "id", "START_ID": "head", "END_ID": "tail"}
OWN_SEPARATOR = "\x1f"  # kgweld's own between the values of an array, since `;` may be in one
APOC = ("_id", "_labels", "_start", "_end", "_type")
HEADER_FILE = r"(?i)[-_.]?headers?(?=\.)"


def plain_tables(tables: dict[Path, Cells]) -> dict[Path, Cells]:
    """Turn Neo4j and APOC tables into plain ones. Other tables pass unchanged."""
    tables = {
        path: _from_apoc(_named(cells)) if set(APOC) <= set(_header(cells)) else cells
        for path, cells in _with_their_headers(tables).items()
    }
    own = {path: _named(cells) for path, cells in tables.items() if _is_header(cells)}
    ids = [
        pl.DataFrame({"id": cells.frame[name].unique(), "space": field["space"] or ""})
        for cells in own.values()
        for name, field in _fields(cells).items()
        if field["kind"].upper() == "ID"
    ]
    # Each id space may count from 1. The user's ids only change if they would collide.
    collide = bool(ids) and pl.concat(ids).unique()["id"].is_duplicated().any()
    return tables | {path: _plain(cells, path, collide) for path, cells in own.items()}


def _header(cells: Cells) -> list[str]:
    return cells.frame.columns if cells.named or cells.frame.is_empty() else cells.first_row()


def _is_header(cells: Cells) -> bool:
    return any((f := FIELD.fullmatch(n)) and f["kind"] in ENDS for n in _header(cells))


def _named(cells: Cells) -> Cells:
    return cells if cells.named else cells.with_header()


def _fields(cells: Cells) -> dict[str, re.Match[str]]:
    return {name: field for name in cells.frame.columns if (field := FIELD.fullmatch(name))}


def _with_their_headers(tables: dict[Path, Cells]) -> dict[Path, Cells]:
    """Name the columns of tables whose header is in a file of its own.

    `movies_header.csv` names the columns of `movies.csv` and of `movies_part2.csv`.
    """
    headers = {
        re.split(HEADER_FILE, str(path))[0]: _header(cells)
        for path, cells in tables.items()
        if re.search(HEADER_FILE, path.name) and cells.frame.height == 1 and _is_header(cells)
    }
    joined = dict(tables)
    for path, cells in tables.items():
        stems = [stem for stem in headers if str(path).startswith(stem)]
        if stems and not _is_header(cells):
            names = {f"column {n}": name for n, name in enumerate(headers[max(stems, key=len)], 1)}
            joined[path] = Cells(cells.frame.rename(names, strict=False), cells.lines, named=True)
    return joined


def _from_apoc(cells: Cells) -> Cells:
    """Turn APOC's one table of nodes and edges into a table of facts, as `fuse` writes it."""
    frame = cells.frame.with_columns(_line=cells.lines)
    nodes, edges = frame.drop_nulls("_id"), frame.filter(pl.col("_id").is_null())
    labels = pl.col("_labels").str.strip_prefix(":").str.split(":")
    values = pl.concat(
        [
            nodes.drop(APOC[1:]).unpivot(index=["_line", "_id"]),
            nodes.select("_line", "_id", variable=pl.lit(":LABEL"), value=labels).explode("value"),
        ]
    )
    parts = {
        "id": nodes.select("_line", "_id", pl.lit("id"), pl.col("_id").alias("own")),
        "value": values.drop_nulls("value"),
        "edge": edges.select("_line", "_start", "_type", "_end"),
    }
    names = ["line", "subject", "predicate", "object"]
    facts = pl.concat(
        part.rename(dict(zip(part.columns, names, strict=True))).with_columns(kind=pl.lit(kind))
        for kind, part in parts.items()
    )
    if edges.height and (further := edges.drop("_line", *APOC)).width:
        on_edges = further.select(pl.struct(pl.all()).struct.json_encode()).to_series()
        rest = pl.repeat(None, facts.height - edges.height, dtype=pl.String, eager=True)
        facts = facts.with_columns(rest.append(on_edges).alias(EDGE_VALUES))
    return Cells(facts.drop("line"), facts["line"], named=True)


def _plain(cells: Cells, path: Path, with_spaces: bool) -> Cells:
    columns: dict[str, pl.Series] = {}
    fields = _fields(cells)
    is_own = "sources:string[]" in fields
    for column in sorted(
        cells.frame, key=lambda c: not re.search(":(ID|START_ID|END_ID|TYPE)", c.name)
    ):
        field = fields.get(column.name)
        kind, name = (field["kind"].upper(), field["name"]) if field else ("", column.name)
        if field and kind in ENDS:
            if ENDS[kind] in columns:
                raise InputError("It has several id columns", "Join them into one.", path)
            name = ENDS[kind]
            column = f"{field['space']}:" + column if with_spaces and field["space"] else column
        elif kind == "TYPE":
            name = "relation"
        elif field and (kind == "LABEL" or field["list"]):
            name = ":LABEL" if kind == "LABEL" else name
            column = column.str.split(OWN_SEPARATOR if is_own else ";")
        if kind != "IGNORE":
            columns[column.name if name in columns else name] = column
    if "head" in columns:
        # A property called `source` or `type` must not be taken for an end or the relation.
        ends = [name for name in ("head", "relation", "tail") if name in columns]
        return replace(cells, frame=pl.DataFrame(columns), edges=tuple(ends))
    return replace(cells, frame=pl.DataFrame(columns))
