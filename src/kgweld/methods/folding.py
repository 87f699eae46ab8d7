"""Folding the nodes that only describe another into their owner, for matching.

Such a node is a synonym, an address or an OWL restriction. It is no thing of its own, so it must
not compete with its owner, and what it says is evidence about the owner.
"""

import re
from dataclasses import replace

import polars as pl

from kgweld.core.graph import IRI_DATATYPE, RDF_TYPE, Graph
from kgweld.core.names import last_step, local_names
from kgweld.core.parameters import PARAMETERS
from kgweld.io.readers.labels import NAME_PARTS, SYNONYM, label_entities

NAME = r"(name|label|title|appellation)s?$"
REMARK = r"(definition|description|comment|note)s?$"
LEXICAL = rf"^preflabel$|{SYNONYM}"
IDENTIFYING = "|".join(["serial", "^(identifier|uuid|mrid)$", *NAME_PARTS])
DEEPEST = 4  # describing nodes, each within the last


def folded(graph: Graph, kept: pl.Series) -> Graph:
    """The graph without its describing nodes. The `kept` ids are entities in any case."""
    for _ in range(DEEPEST):
        edges = _owning_edges(graph, kept)
        if edges.is_empty():
            break
        graph = _with_folded(graph, edges)
    return graph


def folded_ignoring(whole: Graph, heeded: Graph, kept: pl.Series) -> Graph:
    """`heeded` is the graph without what a user ignores. A node that lost its owner so goes too."""
    rest = folded(heeded, kept)
    if heeded is whole:
        return rest
    return rest.without(whole.entities.join(folded(whole, kept).entities, "id", "anti")["id"])


def _owning_edges(graph: Graph, kept: pl.Series) -> pl.DataFrame:
    """The edges from an owner to a node that describes it, with `is_text`: that node is one text.

    A node describes if it is a text of its owner's, or if it has no name and only one owner.
    Relations are judged as a whole, so that the same kind of node is always treated alike.
    """
    head, tail, relation = pl.col("head"), pl.col("tail"), pl.col("relation")
    edges, literals = graph.edges, graph.attributes.filter(pl.col("property") != RDF_TYPE)
    is_blank = tail.str.starts_with("_:")
    if literals.is_empty() and not edges.select(is_blank.any()).item():
        return edges.clear()

    def among(column: pl.Expr, ids: pl.Series) -> pl.Expr:
        return column.is_in(ids.implode())

    def mostly(holds: pl.Expr) -> pl.Expr:
        return holds.mean().over(relation) >= PARAMETERS.describing_share

    def called(pattern: str, column: pl.Series = edges["relation"]) -> pl.Expr:
        names = [name for name in column.unique() if re.search(pattern, last_step(name))]
        return pl.col(column.name).is_in(names)

    named = graph.entities.drop_nulls("label")["id"]
    # Where names are values, a readable id such as `address_of_bob` is none.
    named = graph.labels()["entity"] if graph.label_properties else named
    named = pl.concat([named, literals.filter(called(IDENTIFYING, literals["property"]))["entity"]])
    is_wanted = (among(tail, kept) & ~is_blank).any().over(relation)
    edges = edges.with_columns(is_own=tail.is_unique(), is_wanted=is_wanted).filter(
        mostly(pl.col("is_own")) | is_blank, ~among(tail, kept)
    )
    is_own, is_leaf = pl.col("is_own"), ~among(tail, graph.edges["head"])
    has_values = among(tail, literals["entity"])
    is_text = called(f"{NAME}|{SYNONYM}|{REMARK}") | relation.is_in(_of_variants(graph, edges))
    # A SKOS-XL label may cite its source. A record label with edges is a company.
    is_text &= mostly((is_leaf | called(LEXICAL)) & has_values)
    is_nameless = ~among(tail, named) & (
        among(head, named) | ~head.str.starts_with("_:") & is_blank
    )
    # Nameless things with ids of their own, such as orders, come in numbers. An address does not.
    is_part = mostly(is_nameless & has_values & pl.struct(head, relation).is_unique())
    is_part &= ~pl.col("is_wanted")
    per_owner = is_blank.sum().over(relation) / head.n_unique().over(relation)
    is_anonymous = is_blank & is_own & is_nameless & (per_owner <= PARAMETERS.most_describing)
    owning = edges.with_columns(is_text=is_text).filter(pl.col("is_text") | is_part | is_anonymous)
    # A node stays if anything else refers to it, and waits while its owner is being folded.
    others = graph.edges.join(owning, graph.edges.columns, "anti")["tail"]
    owning = owning.filter(~among(tail, others))
    return owning.filter(~among(tail, owning.filter(among(head, owning["tail"]))["tail"]))


def _of_variants(graph: Graph, edges: pl.DataFrame) -> list[str]:
    """The relations to nodes that are nothing but a name, which is often like their owner's.

    Those nodes are blank or, unlike their owners, have no class.
    """
    facts = graph.attributes
    typed = facts.filter(property=RDF_TYPE)["entity"].implode()
    more = facts.filter(~pl.col("property").is_in([*graph.label_properties, RDF_TYPE]))["entity"]
    head, tail = pl.col("head"), pl.col("tail")
    is_minor = tail.str.starts_with("_:") | (head.is_in(typed) & ~tail.is_in(typed))
    is_bare = is_minor & ~tail.is_in(more.implode())
    edges = edges.filter(is_bare.mean().over("relation") >= PARAMETERS.describing_share)
    words = pl.col("label").str.to_lowercase().str.extract_all(r"\p{L}{3,}")
    for end in ("head", "tail"):
        own = graph.entities.filter(pl.col("id").is_in(edges[end].implode()))
        edges = edges.join(own.select(pl.col("id").alias(end), words.alias(f"{end} words")), end)
    is_like = pl.col("head words").list.set_intersection("tail words").list.len() > 0
    shares = edges.group_by("relation").agg(share=is_like.mean())
    return shares.filter(pl.col("share") >= PARAMETERS.variant_share)["relation"].to_list()


def _with_folded(graph: Graph, owning: pl.DataFrame) -> Graph:
    """A node's text becomes a value of the relation. Other facts get a path, as `address/city`."""
    nodes = owning["tail"].implode()
    owners = owning.select("is_text", owner="head", step="relation", node="tail")
    values = owners.join(graph.attributes, left_on="node", right_on="entity")
    texts = _texts(values.filter("is_text"), graph.label_properties)
    parts = values.filter(~pl.col("is_text"), pl.col("property") != RDF_TYPE)
    lifted = pl.concat([texts.with_columns(property="step"), _by_path(parts, "property")])
    attributes = pl.concat(
        [
            graph.attributes.filter(~pl.col("entity").is_in(nodes)),
            lifted.rename({"owner": "entity"}).select(graph.attributes.columns).unique(),
        ]
    )
    onward = _by_path(owners.join(graph.edges, left_on="node", right_on="head"), "relation")
    stays = ~pl.any_horizontal(pl.col("head", "tail").is_in(nodes))
    onward = onward.rename({"owner": "head"}).select(graph.edges.columns).unique()

    names = [n for n in texts["step"].unique().sort() if not re.search(REMARK, last_step(n))]
    main = [
        n for n in names if re.search(NAME, step := last_step(n)) and not re.search(SYNONYM, step)
    ]
    left_over = set(attributes["property"].unique())
    labels = tuple(name for name in (*graph.label_properties, *main) if name in left_over)
    entities = graph.entities.filter(~pl.col("id").is_in(nodes))
    return replace(
        graph,
        entities=label_entities(entities["id"], attributes, labels) if main else entities,
        edges=pl.concat([graph.edges, onward]).filter(stays),
        attributes=attributes,
        edge_values=graph.edge_values.filter(stays),
        label_properties=labels,
        synonym_properties=(*graph.synonym_properties, *(n for n in names if n not in main)),
    )


def _texts(values: pl.DataFrame, labels: tuple[str, ...]) -> pl.DataFrame:
    """For each relation, the values of the one property that holds its nodes' texts."""
    values = values.filter(pl.col("datatype").ne_missing(IRI_DATATYPE))
    wordy = pl.col("value").filter(pl.col("value").str.contains(r"\p{L}{2}")).n_unique()
    ranked = values.group_by("step", "property").agg(wordy=wordy)
    ranked = ranked.sort(pl.col("property").is_in(labels), "wordy", "property")
    return values.join(ranked.unique("step", keep="last"), ["step", "property"], "semi")


def _by_path(rows: pl.DataFrame, column: str) -> pl.DataFrame:
    steps = local_names(pl.col("step")), local_names(pl.col(column))
    return rows.with_columns(pl.concat_str(steps, separator="/").alias(column))
