"""GraphML, as NetworkX, Gephi, yEd, Neo4j and kgweld write it."""

import json
from collections.abc import Iterator
from xml.etree.ElementTree import Element

import polars as pl

from kgweld.core import edge_values
from kgweld.core.errors import InputError
from kgweld.core.graph import EDGE_SCHEMA
from kgweld.io.readers.facts import Facts, plain_values, text_frame
from kgweld.io.readers.files import File
from kgweld.io.readers.layout import RELATION_NAMES
from kgweld.io.readers.markup import decoded_xml, elements
from kgweld.io.readers.tables import UNNAMED_RELATION

Statement = tuple[str, str, str | None, str | None]  # kind, subject, predicate, object


def read_graphml(file: File) -> Facts:
    on_edges: list[dict[str, str]] = []
    try:
        rows = text_frame(_statements(file, on_edges), ["kind", *EDGE_SCHEMA])
    except KeyError as error:
        raise InputError(
            f"A key, node or edge lacks its {error.args[0]}", "Export it again.", file.path
        ) from error
    edges, values, nodes = (rows.filter(kind=k).drop("kind") for k in ("edge", "value", "node"))
    valued = edge_values.from_mappings(edges, on_edges)
    attributes = plain_values(values.filter(pl.col("tail") != ""))
    return Facts(file.source(), edges, attributes, nodes["head"], edge_values=valued)


def _statements(file: File, on_edges: list[dict[str, str]]) -> Iterator[Statement]:
    """The values of each edge are added to `on_edges`."""
    names: dict[str, str] = {}
    defaults: dict[str, dict[str, str]] = {"node": {}, "edge": {}}
    for element, parents in elements(decoded_xml(file), file):
        tag = element.tag.rpartition("}")[2]
        if tag in defaults:
            data = defaults[tag].copy()
            for part in element:
                if part.tag.endswith("data"):
                    key = part.attrib["key"]
                    data[names.get(key, key)] = _drawn_label(part) if len(part) else part.text or ""
            if tag == "node":
                yield from _node(element, data)
            else:
                relation, values = _relation(element, data)
                for head, tail in _directions(element, parents[-1]):
                    on_edges.append(values)
                    yield "edge", head, relation, tail
            element.clear()
        elif tag == "key":
            key = element.attrib["id"]
            names[key] = element.get("attr.name", "label" if element.get("yfiles.type") else key)
            for kind in defaults:
                if element.get("for", "all") in (kind, "all") and element.findtext("{*}default"):
                    defaults[kind][names[key]] = element.findtext("{*}default", "")
        elif tag == "hyperedge":
            raise InputError("It has hyperedges", "Make each of them a node.", file.path)


def _drawn_label(data: Element) -> str:
    """The label that yEd keeps inside an element's drawing."""
    return next((each.text or "" for each in data.iter() if each.tag.endswith("Label")), "").strip()


def _node(node: Element, data: dict[str, str]) -> Iterator[Statement]:
    yield "node", node.attrib["id"], None, None
    for name, text in data.items():
        for value in _listed(text):
            yield "value", node.attrib["id"], name, value


def _relation(edge: Element, data: dict[str, str]) -> tuple[str, dict[str, str]]:
    """An edge's relation, and its other data."""
    given = {name: text for name, text in (edge.attrib | data).items() if text}
    named = next((name for word in RELATION_NAMES for name in given if name.lower() == word), "")
    values = {name: text for name, text in data.items() if text and name != named}
    return given[named] if named else UNNAMED_RELATION, values


def _directions(edge: Element, graph: Element) -> list[tuple[str, str]]:
    head, tail = edge.attrib["source"], edge.attrib["target"]
    usual = "false" if graph.get("edgedefault") == "undirected" else "true"
    is_mutual = edge.get("directed", usual) == "false" and head != tail
    return [(head, tail), (tail, head)] if is_mutual else [(head, tail)]


def _listed(text: str) -> list[str]:
    """The values in a text: those of a JSON list of strings, or else the text itself.

    GraphML has no lists, so writers put them in JSON.
    """
    try:
        values = json.loads(text) if text.startswith('["') else [text]
    except ValueError, RecursionError:
        return [text]
    return values if all(isinstance(value, str) for value in values) else [text]
