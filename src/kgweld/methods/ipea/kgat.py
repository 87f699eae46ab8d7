"""KGAT: one attention network over both graphs, with embeddings for entities and relations."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from kgweld.core.topology import Topology

LAYERS = 2


class Triples(NamedTuple):
    """Both graphs as one, sorted by tail. The right entities and relations follow the left ones.

    Each edge is there in both directions, and each entity also has an edge to itself.
    """

    heads: Tensor
    roles: Tensor  # the tail's: 2r + 1 along relation r, 2r against it, and 2R for itself
    tails: Tensor
    starts: Tensor  # per entity, the first triple of which it is the tail
    relations: tuple[int, int]  # how many each graph has

    @classmethod
    def of(cls, graphs: tuple[Topology, Topology], device: torch.device) -> Triples:
        parts, entities, roles = [], 0, 0
        for graph in graphs:
            edge = graph.roles.row_of_entries()
            heads, tails = graph.neighbours.columns[edge], graph.neighbours.row_of_entries()[edge]
            parts.append([heads + entities, graph.roles.columns + roles, tails + entities])
            entities, roles = entities + graph.neighbours.width, roles + graph.roles.width
        everyone = np.arange(entities)
        table = np.hstack([*parts, [everyone, np.full(entities, roles), everyone]])
        table = np.ascontiguousarray(table[:, np.argsort(table[2], kind="stable")])
        columns = (*table, np.searchsorted(table[2], everyone))
        tensors = (torch.as_tensor(column, device=device) for column in columns)
        left, right = (graph.roles.width // 2 for graph in graphs)
        return cls._make([*tensors, (left, right)])

    def total(self, table: Tensor, rows: Tensor, weights: Tensor) -> Tensor:
        """Each tail's sum of weights * table[rows] over its triples, shaped (entities, width).

        `rows` and `weights` are shaped (triples,). No (triples, width) array is ever made.
        """
        return functional.embedding_bag(
            rows, table, self.starts, mode="sum", per_sample_weights=weights
        )

    def softmax(self, scores: Tensor) -> Tensor:
        """The softmax of `scores`, shaped (triples,), over the triples of each tail."""
        zeros = scores.new_zeros(len(self.starts))
        peaks = zeros.scatter_reduce(0, self.tails, scores.detach(), "amax", include_self=False)
        weights = (scores - peaks[self.tails]).exp()
        return weights / zeros.index_add(0, self.tails, weights).index_select(0, self.tails)


class Layer(nn.Module):
    """One layer of attention over the triples (h, r, t) of each tail t, with W diagonal.

    m = W(h + r)
    alpha = softmax over t's triples of LeakyReLU(a . [m, Wt])
    t' = sum of alpha * m
    """

    def __init__(self, width: int, device: torch.device) -> None:
        super().__init__()
        self.scale = nn.Parameter(torch.ones(width, device=device))  # the diagonal of W
        self.attention = nn.Parameter(torch.zeros(2, width, device=device))  # on message and tail

    def forward(self, entities: Tensor, roles: Tensor | None, triples: Triples) -> Tensor:
        """Each tail's attentive mean of W(h + r), shaped (entities, width)."""
        on_message, on_tail = (self.attention * self.scale) @ entities.T
        scores = on_message.index_select(0, triples.heads) + on_tail.index_select(0, triples.tails)
        if roles is not None:
            on_role = roles @ (self.attention[0] * self.scale)
            scores = scores + on_role.index_select(0, triples.roles)
        weights = triples.softmax(functional.leaky_relu(scores, 0.2))
        messages = triples.total(entities, triples.heads, weights)
        if roles is not None:
            messages = messages + triples.total(roles, triples.roles, weights)
        return messages * self.scale


class Kgat(nn.Module):
    """Embeddings of entities and relations, and the attention layers that refine the entities'.

    A relation's vector is r along an edge, -r against it, and 0 on an entity's edge to itself.
    """

    def __init__(self, triples: Triples, start: Tensor, plain: bool) -> None:
        """`start` is shaped (entities, width). A `plain` network is a GAT without relations."""
        super().__init__()
        self.triples, self.plain = triples, plain
        self.entities = nn.Parameter(start.clone())
        self.relations = nn.Parameter(_translations(triples, start))
        self.layers = nn.ModuleList(Layer(start.shape[1], start.device) for _ in range(LAYERS))

    def forward(self, keep: Tensor | None = None) -> list[Tensor]:
        """The input and each layer's output. `keep` is a dropout mask for the input."""
        both_ways = torch.stack([-self.relations, self.relations], dim=1).flatten(0, 1)
        roles = None if self.plain else functional.pad(both_ways, (0, 0, 0, 1))
        outputs = [self.entities if keep is None else self.entities * keep]
        for layer in self.layers:
            outputs.append(layer(outputs[-1], roles, self.triples))
        return outputs

    def relations_by_side(self) -> tuple[Tensor, Tensor]:
        count = self.triples.relations[0]
        return self.relations.detach()[:count], self.relations.detach()[count:]


def joined(outputs: list[Tensor]) -> Tensor:
    """Normalise and concatenate the outputs: unit vectors, shaped (entities, outputs * width)."""
    parts = [functional.normalize(output) for output in outputs]
    return torch.cat(parts, dim=1) / len(parts) ** 0.5


def _translations(triples: Triples, entities: Tensor) -> Tensor:
    """Each relation's mean of t - h, as in TransE. A rare relation's is drawn towards zero."""
    along, relations = triples.roles % 2 == 1, sum(triples.relations)
    kinds = triples.roles[along] // 2
    steps = entities[triples.tails[along]] - entities[triples.heads[along]]
    totals = entities.new_zeros(relations, entities.shape[1]).index_add(0, kinds, steps)
    return totals / (torch.bincount(kinds, minlength=relations)[:, None] + 5)
