"""GraphML, as NetworkX, Gephi, yEd, Neo4j and kgweld write it."""

import json
from collections.abc import Iterator
from xml.etree.ElementTree import Element

import polars as pl

from kgweld.core.errors import InputError
from kgweld.core.graph import EDGE_SCHEMA
from kgweld.io.readers.facts import Facts, plain_values, text_frame
from kgweld.io.readers.files import File
from kgweld.io.readers.layout import RELATION_NAMES
from kgweld.io.readers.markup import decoded_xml, elements
from kgweld.io.readers.tables import UNNAMED_RELATION

Statement = tuple[str, str, str | None, str | None]  # kind, subject, predicate, object


def read_graphml(file: File) -> Facts:
    try:
        rows = text_frame(_statements(file), ["kind", *EDGE_SCHEMA])
    except KeyError as error:
        raise InputError(
            f"A key, node or edge lacks its {error.args[0]}", "Export it again.", file.path
        ) from error
    edges, values, nodes = (rows.filter(kind=k).drop("kind") for k in ("edge", "value", "node"))
    return Facts(
        file.source(), edges, plain_values(values.filter(pl.col("tail") != "")), nodes["head"]
    )


def _statements(file: File) -> Iterator[Statement]:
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
                yield from _edge(element, data, parents[-1].get("edgedefault") != "undirected")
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


def _edge(edge: Element, data: dict[str, str], is_directed: bool) -> Iterator[Statement]:
    names = {name.lower(): text for name, text in (edge.attrib | data).items() if text}
    relation = next((names[name] for name in RELATION_NAMES if name in names), UNNAMED_RELATION)
    head, tail = edge.attrib["source"], edge.attrib["target"]
    yield "edge", head, relation, tail
    if edge.get("directed", str(is_directed).lower()) == "false":
        yield "edge", tail, relation, head


def _listed(text: str) -> list[str]:
    """The values in a text: those of a JSON list of strings, or else the text itself.

    GraphML has no lists, so writers put them in JSON.
    """
    try:
        values = json.loads(text) if text.startswith('["') else [text]
    except (ValueError, RecursionError):
        return [text]
    return values if all(isinstance(value, str) for value in values) else [text]
