"""NetworkX graphs."""

from collections.abc import Iterator
from typing import Any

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
    return Facts(
        Source("NetworkX graph", "networkx"),
        text_frame(_edges(network), EDGE_SCHEMA),
        plain_values(text_frame(_values(network), ["entity", "property", "value"])),
        ids,
    )


def _edges(network: Any) -> Iterator[tuple[str, str, str]]:
    keyed = network.is_multigraph()
    for head, tail, *key, data in network.edges(data=True, **({"keys": True} if keyed else {})):
        names = [str(data[name]) for name in RELATION_NAMES if name in data]
        # A multigraph's own keys are numbers, and only tell parallel edges apart.
        names += [name for name in key if isinstance(name, str)]
        relation = names[0] if names else UNNAMED_RELATION
        yield str(head), relation, str(tail)
        if not network.is_directed():
            yield str(tail), relation, str(head)


def _values(network: Any) -> Iterator[tuple[str, str, str]]:
    for node, data in network.nodes(data=True):
        for key, held in data.items():
            held = held.tolist() if hasattr(held, "tolist") else held
            is_many = isinstance(held, list | tuple | set)
            if is_many and not isinstance(held, set) and any(isinstance(x, float) for x in held):
                held, is_many = f"[{', '.join(map(str, held))}]", False  # a vector
            for value in held if is_many else [held]:
                if value is not None and str(value) != "nan":
                    yield str(node), str(key), str(value)
