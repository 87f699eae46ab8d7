"""Choosing the format of a fused graph."""

from collections.abc import Iterable
from pathlib import Path

import polars as pl

from kgweld.core.errors import InputError
from kgweld.fusion.graph import Merged
from kgweld.fusion.writers import property_graphs, rdf
from kgweld.io.readers.tables import EDGE_VALUES
from kgweld.io.staging import Writer, csv_writer, lines_writer, spare_inputs, write_together

FORMATS = (*rdf.FORMATS, "csv", "parquet", "graphml", "neo4j")


def check_output(path: Path, format: str | None, inputs: Iterable[Path]) -> str:
    """Check that the path may be written, and return the format to write."""
    chosen = (format or path.suffix[1:]).lower()
    if chosen not in FORMATS:
        raise InputError(
            "Its format is not known",
            f"End it in, or give --to, one of: {', '.join(FORMATS)}.",
            path,
        )
    if path.exists() and path.is_dir() != (chosen == "neo4j"):
        raise InputError(f"It is {'a' if path.is_dir() else 'no'} folder", "Choose another.", path)
    files = [path / name for name in property_graphs.NEO4J_FILES] if chosen == "neo4j" else [path]
    spare_inputs([*files, _conflicts_file(path, chosen)], inputs)
    return chosen


def write_fused(graph: Merged, path: Path, format: str | None) -> list[Path]:
    format = check_output(path, format, graph.inputs)
    writers: dict[str, Writer]
    if format == "neo4j":
        writers = property_graphs.neo4j_writers(graph)
    elif format == "graphml":
        writers = {path.name: lines_writer(property_graphs.graphml_lines(graph))}
    elif format in rdf.FORMATS:
        writers = {path.name: lines_writer(rdf.lines(graph, format))}
    else:
        table = facts_table(graph)
        # Quoted, since readers drop the spaces before a bare value.
        as_csv = csv_writer(table, quote_style="non_numeric")
        writers = {path.name: as_csv if format == "csv" else table.write_parquet}
    conflicts = _conflicts_file(path, format)
    # An earlier run's list is replaced even by an empty one, or it would pass for this run's.
    if graph.conflicts.height or conflicts.exists():
        writers = {conflicts.name: csv_writer(graph.conflicts), **writers}
    return sorted(write_together(conflicts.parent, writers), key=lambda file: file == conflicts)


def facts_table(graph: Merged) -> pl.DataFrame:
    """A row for each fact of each source, and one for each id that a source gives an entity."""
    ids = graph.members.select(
        subject="id", predicate=pl.lit("id"), object="source_id", kind=pl.lit("id"), source="source"
    )
    edges = graph.parallel_edges().select(
        subject="head",
        predicate="relation",
        object="tail",
        kind=pl.lit("edge"),
        source="source",
        source_predicate="source_relation",
        inverted="inverted",
        **{EDGE_VALUES: "values"},
    )
    values = graph.attributes.select(
        "source",
        "datatype",
        "language",
        subject="entity",
        predicate="property",
        object="value",
        kind=pl.lit("value"),
        source_predicate="source_property",
    )
    facts = pl.concat([ids, edges, values], how="diagonal").sort("subject", maintain_order=True)
    return facts.select(pl.exclude(EDGE_VALUES), EDGE_VALUES)


def _conflicts_file(path: Path, format: str) -> Path:
    return (
        path / "conflicts.csv"
        if format == "neo4j"
        else path.with_name(f"{path.name}.conflicts.csv")
    )
