"""NetworkX graphs."""

from collections.abc import Iterator
from typing import Any

from kgweld.core import edge_values
from kgweld.core.errors import InputError
from kgweld.core.graph import EDGE_SCHEMA, Source
from kgweld.io.readers.facts import Facts, plain_values, text_frame
from kgweld.io.readers.layout import RELATION_NAMES
from kgweld.io.readers.tables import UNNAMED_RELATION


def networkx_facts(network: Any) -> Facts:
    ids = text_frame(([str(node)] for node in network), ["id"])["id"]
    if ids.n_unique() < len(ids):
        raise InputError(
            "Two nodes have the same id as text", "Relabel the nodes.", "NetworkX graph"
        )
    listed = list(_edges(network))
    edges = text_frame((triple for triple, _ in listed), EDGE_SCHEMA)
    return Facts(
        Source("NetworkX graph", "networkx"),
        edges,
        plain_values(text_frame(_values(network), ["entity", "property", "value"])),
        ids,
        edge_values=edge_values.from_mappings(edges, (values for _, values in listed)),
    )


def _edges(network: Any) -> Iterator[tuple[tuple[str, str, str], dict[str, str]]]:
    keyed = network.is_multigraph()
    for head, tail, *key, data in network.edges(data=True, **({"keys": True} if keyed else {})):
        values = {str(name): str(value) for name, value in data.items() if _is_given(value)}
        named = next((name for name in RELATION_NAMES if name in values), "")
        # A multigraph's own keys are numbers, and only tell parallel edges apart.
        keys = (name for name in key if isinstance(name, str))
        relation = values.pop(named) if named else next(keys, UNNAMED_RELATION)
        yield (str(head), relation, str(tail)), values
        if not network.is_directed() and head != tail:
            yield (str(tail), relation, str(head)), values


def _is_given(value: Any) -> bool:
    return value is not None and str(value) != "nan"


def _values(network: Any) -> Iterator[tuple[str, str, str]]:
    for node, data in network.nodes(data=True):
        for key, held in data.items():
            held = held.tolist() if hasattr(held, "tolist") else held
            is_many = isinstance(held, list | tuple | set)
            if is_many and not isinstance(held, set) and any(isinstance(x, float) for x in held):
                held, is_many = f"[{', '.join(map(str, held))}]", False  # a vector
            for value in held if is_many else [held]:
                if _is_given(value):
                    yield str(node), str(key), str(value)
