"""A fused graph as nodes with properties: for Neo4j, GraphML and NetworkX."""

import re
from collections.abc import Iterable
from functools import partial
from typing import Any

import polars as pl

from kgweld.core.edge_values import TRIPLE
from kgweld.core.errors import InputError
from kgweld.core.graph import RDF_TYPE
from kgweld.core.names import local_names
from kgweld.fusion.graph import Merged
from kgweld.io.readers.neo4j import OWN_SEPARATOR as SEPARATOR
from kgweld.io.staging import Writer
from kgweld.io.xml import xml_text

NEO4J_FILES = ("nodes.csv", "relationships.csv")
RESERVED = ("id", "label", "aliases", "sources", "relation")
NOT_XML = r"[\x00-\x08\x0b\x0c\x0e-\x1f\x{fffe}\x{ffff}]"


def node_values(graph: Merged) -> pl.DataFrame:
    """A row for each property of each node: `id`, `key` and `values`.

    Beside each key, `KEY_source` has the source of each value.
    """
    keys = _keys(graph.attributes["property"].unique().sort())
    grouped = graph.attributes.group_by(
        id="entity",
        key=pl.col("property").replace_strict(keys, return_dtype=pl.String),
        maintain_order=True,
    ).agg("value", "source")
    members = graph.members.group_by("id", maintain_order=True).agg("source_id", "source")
    labels = graph.entities.drop_nulls("label")
    return pl.concat(
        [
            labels.select("id", key=pl.lit("label"), values=pl.concat_list("label")),
            members.select("id", key=pl.lit("aliases"), values="source_id"),
            members.select("id", key=pl.lit("sources"), values="source"),
            grouped.select("id", "key", values="value"),
            grouped.select("id", key=pl.col("key") + "_source", values="source"),
        ]
    )


def merged_edges(graph: Merged) -> pl.DataFrame:
    """A row for each edge: its ends, relation and `sources`, then a column for each property.

    Sources share an edge where they give it the same values. Parallel edges stay apart.
    """
    copy = pl.int_range(pl.len()).over(*TRIPLE, "values", "source")
    edges = graph.parallel_edges().with_columns(copy=copy)
    edges = edges.group_by(*TRIPLE, "values", "copy", maintain_order=True).agg(sources="source")
    keys = _keys(graph.edge_values["property"].drop_nulls().unique().sort(), TRIPLE)
    values = pl.col("values").str.json_decode(pl.Struct(dict.fromkeys(keys, pl.String)))
    named = [values.struct.rename_fields(list(keys.values())).struct.unnest()] if keys else []
    return edges.select(*TRIPLE, "sources", *named)


def as_networkx(graph: Merged) -> Any:
    try:
        import networkx
    except ImportError as error:
        raise InputError("This needs NetworkX", "Run: pip install networkx") from error
    network = networkx.MultiDiGraph()
    network.add_nodes_from(graph.entities["id"])
    for id, key, values in node_values(graph).iter_rows():
        network.nodes[id][key] = values[0] if key == "label" else values
    for edge in merged_edges(graph).iter_rows(named=True):
        ends, relation = (edge.pop("head"), edge.pop("tail")), edge["relation"]
        is_parallel = network.has_edge(*ends, relation)
        data = {key: value for key, value in edge.items() if value is not None}
        network.add_edges_from([(*ends, None if is_parallel else relation, data)])
    return network


def neo4j_writers(graph: Merged) -> dict[str, Writer]:
    joined = pl.col("values").list.join(SEPARATOR)
    classes = (
        graph.attributes.filter(property=RDF_TYPE)
        .group_by(id="entity")
        .agg(values=local_names(pl.col("value")).unique(maintain_order=True))
    )
    header = pl.when(key="label").then("key").otherwise(pl.col("key") + ":string[]")
    nodes = (
        node_values(graph)
        .select("id", header, joined)
        .pivot("key", index="id", values="values")
        .join(classes.select("id", joined.alias(":LABEL")), "id", "left", maintain_order="left")
        .with_columns(
            pl.concat_str(pl.lit("Entity"), ":LABEL", separator=SEPARATOR, ignore_nulls=True).alias(
                ":LABEL"
            )
        )
        .rename({"id": "id:ID"})
    )
    edges = merged_edges(graph).with_columns(pl.col("sources").list.join(SEPARATOR))
    edges.columns = [":START_ID", ":TYPE", ":END_ID", "sources:string[]", *edges.columns[4:]]
    quoted = (partial(table.write_csv, quote_style="non_numeric") for table in (nodes, edges))
    return dict(zip(NEO4J_FILES, quoted, strict=True))


def graphml_lines(graph: Merged) -> pl.Series:
    """The lines of a GraphML file.

    GraphML has no lists and no control characters, so such values are JSON.
    """
    values = node_values(graph).with_columns(text=_as_text(pl.col("values")))
    keys = values["key"].unique().sort()
    data = pl.format('<data key="{}">{}</data>', "key", xml_text(pl.col("text")))
    nodes = values.group_by("id", maintain_order=True).agg(data=data.str.join(""))
    edge = '<edge source="{}" target="{}"><data key="relation">{}</data>'
    edge += '<data key="by">{}</data>{}</edge>'
    edges = merged_edges(graph).with_columns(sources=_as_text(pl.col("sources")))
    on_edges = edges.columns[4:]
    each = (
        f'<data key="edge.{key}">' + xml_text(_as_text(pl.concat_list(pl.col(key)))) + "</data>"
        for key in on_edges
    )
    further = pl.concat_str(pl.lit(""), *each, ignore_nulls=True)
    declared = [("node", f"{key}", key) for key in keys]
    declared += [("edge", "relation", "relation"), ("edge", "by", "sources")]
    declared += [("edge", f"edge.{key}", key) for key in on_edges]
    opening = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">',
        *(
            f'<key for="{on}" id="{id}" attr.name="{name}" attr.type="string"/>'
            for on, id, name in declared
        ),
        '<graph edgedefault="directed">',
    ]
    parts = [
        pl.Series(opening),
        nodes.select(
            pl.format('<node id="{}">{}</node>', xml_text(pl.col("id")), "data")
        ).to_series(),
        edges.select(
            pl.format(
                edge,
                *(xml_text(pl.col(c)) for c in ("head", "tail", "relation", "sources")),
                further,
            )
        ).to_series(),
        pl.Series(["</graph>", "</graphml>"]),
    ]
    return pl.concat(part.alias("line") for part in parts)


def _as_text(values: pl.Expr) -> pl.Expr:
    is_plain = (values.list.len() == 1) & ~values.list.first().str.contains(f'{NOT_XML}|^\\["')
    as_json = pl.struct(values.alias("")).struct.json_encode().str.slice(4).str.head(-1)
    return pl.when(is_plain.fill_null(True)).then(values.list.first()).otherwise(as_json)


def _keys(properties: pl.Series, reserved: Iterable[str] = ()) -> dict[str, str]:
    """Short, distinct names of letters, digits and underscores, which every format takes."""
    short = properties.to_frame().select(local_names(pl.first())).to_series()
    keys, taken = {}, {*RESERVED, "by", *reserved}
    for name, local in zip(properties, short, strict=True):
        key = re.sub(r"\W+", "_", local).strip("_") or "property"
        while not taken.isdisjoint((key, f"{key}_source")):
            key += "_"
        keys[name] = key
        taken |= {key, f"{key}_source"}
    return keys
