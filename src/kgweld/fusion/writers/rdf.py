"""A fused graph as RDF. Whole columns are formatted at once, which a library's writer cannot do."""

from urllib.parse import quote

import polars as pl

from kgweld.core.edge_values import TRIPLE
from kgweld.core.graph import IRI_DATATYPE
from kgweld.core.iris import OWN, SAME_AS, as_iris, minted
from kgweld.fusion.graph import Merged

FORMATS = ("nt", "nq", "ttl", "trig")
ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r"}
RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
STATEMENT = ["subject", "predicate", "object"]


def lines(graph: Merged, format: str) -> pl.Series:
    """The lines of an RDF file in one of `FORMATS`.

    Turtle and TriG are written in their plain form, which N-Triples shares.
    """
    members = _with_nodes(graph.members)
    statements = [*_facts(graph, members), _aliases(members)]
    triple = pl.concat_str(STATEMENT, separator=" ")
    if format in ("nt", "ttl"):
        return pl.concat(statements).select(triple + " .").to_series().unique(maintain_order=True)
    quads = pl.concat([*statements, *_originals(graph, members)])
    if format == "nq":
        return quads.select(pl.concat_str(triple, "graph", pl.lit("."), separator=" ")).to_series()
    parts = []
    for part in quads.partition_by("graph"):
        body = part.select("  " + triple + " .").to_series()
        parts += [pl.Series([f"{part['graph'][0]} {{"]), body.alias(""), pl.Series(["}"])]
    return pl.concat(parts) if parts else pl.Series(dtype=pl.String)


def _with_nodes(members: pl.DataFrame) -> pl.DataFrame:
    """Adds how each member is written (`alias`), and how its fused entity is (`node`)."""
    ids, sources = members["source_id"], members["source"]
    aliases = "<" + as_iris(ids, sources) + ">"
    members = members.with_columns(alias=aliases, is_first=pl.col("id").is_first_distinct())
    # Two entities that are not linked stay two, even if they have one IRI.
    is_taken = pl.col("id") != pl.col("id").first().over("alias")
    taken = members.select(is_taken).to_series()
    aliases = ("<" + minted(ids.set(~taken, ""), sources) + ">").zip_with(taken, aliases)
    blank = pl.format("_:b{}", pl.int_range(pl.len()))
    return members.with_columns(
        alias=pl.when(ids.str.starts_with("_:")).then(blank).otherwise(aliases)
    ).with_columns(node=pl.col("alias").first().over("id"))


def _facts(graph: Merged, members: pl.DataFrame) -> list[pl.DataFrame]:
    firsts = members.filter("is_first")

    def node(column: str) -> pl.Expr:
        return pl.col(column).replace_strict(firsts["id"], firsts["node"], return_dtype=pl.String)

    edges, values = graph.edges, graph.attributes
    datatype, language = pl.col("datatype"), pl.col("language")
    is_term = values["datatype"].eq_missing(IRI_DATATYPE)
    literal = pl.coalesce(
        pl.when(is_term).then(_terms(values["value"].set(~is_term, ""))),
        _quoted(pl.col("value")) + "@" + language,
        _quoted(pl.col("value"))
        + "^^"
        + pl.when(datatype.is_not_null()).then(_terms(values["datatype"].fill_null(""))),
        _quoted(pl.col("value")),
    )
    return [
        edges.select(
            subject=node("head"),
            predicate=_terms(edges["relation"]),
            object=node("tail"),
            graph=_graph(edges),
        ),
        values.select(
            subject=node("entity"),
            predicate=_terms(values["property"]),
            object=literal,
            graph=_graph(values),
        ),
        *_reified(graph.edge_values, node("head"), node("tail")),
    ]


def _reified(values: pl.DataFrame, head: pl.Expr, tail: pl.Expr) -> list[pl.DataFrame]:
    """A triple holds no values, so each edge that has some is also an `rdf:Statement`."""
    number = pl.struct("source", *TRIPLE, "edge").rle_id()
    values = values.with_columns(subject=pl.format("_:e{}", number), graph=_graph(values))
    edges, values = values.unique("subject", maintain_order=True), values.drop_nulls("value")
    parts = {"type": pl.lit(f"<{RDF}Statement>"), "subject": head, "object": tail}
    parts["predicate"] = pl.lit(_terms(edges["relation"]))
    stated = [(edges, pl.lit(f"<{RDF}{name}>"), target) for name, target in parts.items()]
    stated.append((values, pl.lit(_terms(values["property"])), _quoted(pl.col("value"))))
    return [
        rows.with_columns(predicate=predicate, object=target).select(*STATEMENT, "graph")
        for rows, predicate, target in stated
    ]


def _aliases(members: pl.DataFrame) -> pl.DataFrame:
    others = members.filter(
        pl.col("alias") != pl.col("node"), ~pl.col("alias").str.starts_with("_")
    )
    return others.select(
        subject="node",
        predicate=pl.lit(f"<{SAME_AS}>"),
        object="alias",
        graph=_graph(others, ":names"),
    )


def _originals(graph: Merged, members: pl.DataFrame) -> list[pl.DataFrame]:
    """Statements of what each source called an entity or a term, where that has changed."""
    ids = members.filter(pl.col("node") != "<" + pl.col("source_id") + ">")
    relation = pl.when("inverted").then(pl.lit("inverseRelation")).otherwise(pl.lit("relation"))
    terms = pl.concat(
        [
            graph.edges.select("source", role=relation, name="relation", own="source_relation"),
            graph.edge_values.drop_nulls("property").select(
                "source", role=pl.lit("property"), name="property", own="property"
            ),
            graph.attributes.select(
                "source", role=pl.lit("property"), name="property", own="source_property"
            ),
        ]
    ).unique(maintain_order=True)
    terms = terms.with_columns(node=_terms(terms["name"]))
    terms = terms.filter(pl.col("node") != "<" + pl.col("own") + ">")
    return [
        rows.select(
            subject="node",
            predicate=pl.format(f"<{OWN}{{}}>", "role"),
            object=_quoted(pl.col("own")),
            graph=_graph(rows, ":names"),
        )
        for rows in (ids.with_columns(role=pl.lit("id"), own="source_id"), terms)
    ]


def _terms(names: pl.Series) -> pl.Series:
    distinct = names.unique()
    return names.replace_strict(
        distinct, "<" + as_iris(distinct, "term") + ">", return_dtype=pl.String
    )


def _graph(rows: pl.DataFrame, suffix: str = "") -> pl.Series:
    names = {name: f"<{OWN}source:{quote(name)}{suffix}>" for name in rows["source"].unique()}
    return rows["source"].replace_strict(names, return_dtype=pl.String)


def _quoted(text: pl.Expr) -> pl.Expr:
    return '"' + text.str.replace_many(ESCAPES) + '"'
