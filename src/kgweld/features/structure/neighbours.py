"""Evidence from matched neighbours, and the relations that lead to them."""

from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from kgweld.blocking.search import Search
from kgweld.core.candidates import Candidates
from kgweld.core.kernels import Floats, Ints, helper, kernel, prefetch
from kgweld.core.sparse import AHEAD, FILTER_SIZE, Csr, entries, find, length, value_at
from kgweld.core.topology import Topology
from kgweld.features.context import AGAINST, EITHER, FOR, Context, Evidence, SideBeliefs
from kgweld.features.structure.footing import footings
from kgweld.features.structure.role_groups import search_through_role_groups


class Weighted(NamedTuple):
    """One side, with what its neighbours and edges are worth."""

    graph: Topology
    matches: Csr
    rarity: Floats  # per entity: a hub says little as a neighbour
    surprise: Floats  # per edge: how odd it would be for the other graph to lack it
    exclusiveness: Floats  # per role: the share of its edges that are alone in their role group


class Both(NamedTuple):
    left: Weighted
    right: Weighted
    agreement: Csr  # left role -> right roles
    footings: Floats  # per left edge


class Totals(NamedTuple):
    """Per entity, sums over all its neighbours, against which the shared ones are judged."""

    matched: Floats
    unmatched: Floats
    surprise: Floats
    chance: Floats  # the neighbours that it would share with a random entity of degree 1
    degree: Floats


class NeighbourEvidence(Evidence):
    kind = "neighbours"
    signs = MappingProxyType(
        {
            "shared": EITHER,
            "shared and rare": FOR,
            "shared by like relations": FOR,
            "shared with few others": FOR,
            "strongest neighbour": FOR,
            "shared on a firm footing": FOR,
            "few others on a firm footing": FOR,
            "narrowed down": FOR,
            "shared by exclusive relations": FOR,
            "shared by chance": EITHER,
            "shared beyond chance": FOR,
            "left share": FOR,
            "right share": FOR,
            "left missed": AGAINST,
            "right missed": AGAINST,
            "left matched": EITHER,
            "right matched": EITHER,
            "left unmatched": EITHER,
            "right unmatched": EITHER,
            "degree gap": EITHER,
            "unmatched gap": EITHER,
        }
    )

    def __init__(self, context: Context) -> None:
        roles = context.roles
        self._context = context
        self._agreement = roles.support.with_values(
            np.maximum(roles.left_within_right(), roles.right_within_left())
        )
        self._left = _weighted(context.left, roles.support, roles.left_edges)
        self._right = _weighted(context.right, roles.support.transposed(), roles.right_edges)
        self._left_totals = _totals(context.left, context.right, self._left.surprise)
        self._right_totals = _totals(context.right, context.left, self._right.surprise)
        self._footings = footings(context, self._left.rarity)

    def searches(self, backwards: bool) -> list[Search]:
        agreement = self._agreement.transposed() if backwards else self._agreement
        return [search_through_role_groups(*self._context.sides(backwards), agreement)]

    def measure(self, pairs: Candidates) -> dict[str, Floats]:
        both = Both(self._left, self._right, self._agreement, self._footings)
        shared, rare, alike, exclusive, strongest, left_kept, right_kept, *more = (
            _shared_neighbours(both, pairs.left, pairs.right).T
        )
        firm, firm_exclusive, narrowed, by_rule = more
        left = Totals(*self._left_totals.take(pairs.left, axis=0).T.copy())
        right = Totals(*self._right_totals.take(pairs.right, axis=0).T.copy())
        chance = np.sqrt(left.chance * right.degree * right.chance * left.degree)
        return {
            "shared": _log1p(shared),
            "shared and rare": _log1p(3 * rare),
            "shared by like relations": _log1p(alike),
            "shared with few others": _log1p(3 * exclusive),
            "strongest neighbour": strongest,
            "shared on a firm footing": _log1p(2 * firm),
            "few others on a firm footing": _log1p(3 * firm_exclusive),
            "narrowed down": _log1p(narrowed / 3),
            "shared by exclusive relations": _log1p(3 * by_rule),
            "shared by chance": _log1p(chance),
            "shared beyond chance": _log1p((shared - chance) / np.sqrt(chance + 1)),
            "left share": shared / (left.matched + 0.5),
            "right share": shared / (right.matched + 0.5),
            "left missed": _log1p(left.surprise - left_kept),
            "right missed": _log1p(right.surprise - right_kept),
            "left matched": _log1p(left.matched),
            "right matched": _log1p(right.matched),
            "left unmatched": _log1p(left.unmatched),
            "right unmatched": _log1p(right.unmatched),
            "degree gap": np.abs(_log1p(left.degree) - _log1p(right.degree)),
            "unmatched gap": np.abs(_log1p(left.unmatched) - _log1p(right.unmatched)),
        }


def _log1p(counts: Floats) -> Floats:
    """Several times faster than `np.log1p`, and safe against sums that round below zero."""
    return np.log(1 + np.maximum(counts, 0))


def _weighted(side: SideBeliefs, support: Csr, edges: Floats) -> Weighted:
    kept = np.minimum((support.maxima() + 0.5) / (edges + 2), 0.95)
    roles = side.graph.roles
    surprise = roles.with_values(-np.log(1 - kept)[roles.columns]).maxima()
    groups = side.graph.role_groups
    alone, members = (
        np.bincount(groups.columns, each, groups.width)
        for each in (groups.values == 1, groups.values)
    )
    exclusiveness = (alone / (members + 1)).astype(np.float32)
    rarity = 1 / np.log2(2 + side.graph.degrees())
    return Weighted(side.graph, side.matches, rarity, surprise, exclusiveness)


def _totals(side: SideBeliefs, other: SideBeliefs, surprise: Floats) -> Floats:
    """A row for each entity, so that one read from memory brings all its totals."""
    neighbours, degree = side.graph.neighbours, side.graph.degrees()
    matched = neighbours.matrix() @ side.matched
    reach = (
        side.matches.matrix() @ other.graph.degrees() / max(len(other.graph.neighbours.columns), 1)
    )
    totals = Totals(
        matched,
        degree - matched,
        neighbours.with_values(surprise).matrix() @ side.matched,
        np.asarray(neighbours.matrix() @ reach),
        degree,
    )
    return np.stack(totals, axis=1, dtype=np.float32)


@kernel
def _shared_neighbours(both: Both, lefts: Ints, rights: Ints) -> Floats:
    """Eleven sums per pair, over each left neighbour that matches a right neighbour."""
    left, right, sums = both.left, both.right, np.zeros((len(lefts), 11), np.float32)
    left_edges, right_edges = left.graph.neighbours, right.graph.neighbours
    reached_by = np.full(FILTER_SIZE, -1, np.int32)
    reach = 0
    for pair in range(len(lefts)):
        _prefetch(right, rights, pair)
        entity, candidate = lefts[pair], rights[pair]
        if pair == 0 or entity != lefts[pair - 1]:
            reach = 0
            _prefetch_matches(left, entity)
            for left_edge in entries(left_edges, entity):
                for match in entries(left.matches, left_edges.columns[left_edge]):
                    prefetch(right.matches.starts, left.matches.columns[match])
                    prefetch(right.rarity, left.matches.columns[match])
                    reached_by[left.matches.columns[match] & (FILTER_SIZE - 1)] = entity
                    reach += 1
        # Scanning is cheaper than searching, unless the candidate is a hub.
        if length(right_edges, candidate) < 20 * reach:
            for right_edge in entries(right_edges, candidate):
                neighbour = right_edges.columns[right_edge]
                if reached_by[neighbour & (FILTER_SIZE - 1)] == entity:
                    for match in entries(right.matches, neighbour):
                        left_edge = find(left_edges, entity, right.matches.columns[match])
                        if left_edge >= 0:
                            belief = right.matches.values[match]
                            _add(sums, pair, both, left_edge, right_edge, belief)
        else:
            for left_edge in entries(left_edges, entity):
                for match in entries(left.matches, left_edges.columns[left_edge]):
                    right_edge = find(right_edges, candidate, left.matches.columns[match])
                    if right_edge >= 0:
                        belief = left.matches.values[match]
                        _add(sums, pair, both, left_edge, right_edge, belief)
    return sums


@helper
def _prefetch(side: Weighted, entities: Ints, pair: int) -> None:
    """Each of three steps loads what the next one needs to find its place."""
    edges, roles, last = side.graph.neighbours, side.graph.roles, len(entities) - 1
    prefetch(edges.starts, entities[min(pair + 3 * AHEAD, last)])
    first = edges.starts[entities[min(pair + 2 * AHEAD, last)]]
    for edge in range(first, first + 13, 12):
        prefetch(edges.columns, edge)
        prefetch(roles.starts, edge)
        prefetch(side.surprise, edge)
    first = roles.starts[edges.starts[entities[min(pair + AHEAD, last)]]]
    for role in range(first, first + 13, 12):
        prefetch(roles.columns, role)
        prefetch(roles.values, role)


@helper
def _prefetch_matches(side: Weighted, entity: int) -> None:
    edges, matches = side.graph.neighbours, side.matches
    for edge in entries(edges, entity):
        prefetch(matches.starts, edges.columns[edge])
        prefetch(side.rarity, edges.columns[edge])
    for edge in entries(edges, entity):
        prefetch(matches.columns, matches.starts[edges.columns[edge]])


@helper
def _add(
    sums: Floats, pair: int, both: Both, left_edge: int, right_edge: int, belief: float
) -> None:
    left, right, agreement, footings = both
    left_roles, right_roles = left.graph.roles, right.graph.roles
    alike = exclusive = by_rule = 0.0
    for ours in entries(left_roles, left_edge):
        for theirs in entries(right_roles, right_edge):
            agrees = value_at(agreement, left_roles.columns[ours], right_roles.columns[theirs])
            group_size = np.sqrt(left_roles.values[ours] * right_roles.values[theirs])
            alike, exclusive = max(alike, agrees), max(exclusive, agrees / group_size)
            rule = left.exclusiveness[left_roles.columns[ours]]
            rule *= right.exclusiveness[right_roles.columns[theirs]]
            by_rule = max(by_rule, agrees * rule / group_size)
    left_rarity = left.rarity[left.graph.neighbours.columns[left_edge]]
    right_rarity = right.rarity[right.graph.neighbours.columns[right_edge]]
    sums[pair, 0] += belief
    sums[pair, 1] += belief * np.sqrt(left_rarity * right_rarity)
    sums[pair, 2] += belief * alike
    sums[pair, 3] += belief * exclusive
    sums[pair, 4] = max(sums[pair, 4], belief * exclusive)
    sums[pair, 5] += belief * left.surprise[left_edge]
    sums[pair, 6] += belief * right.surprise[right_edge]
    sums[pair, 7] += belief * footings[left_edge]
    sums[pair, 8] += belief * footings[left_edge] * exclusive
    sums[pair, 9] += belief * np.log(1 + 300 * exclusive)
    sums[pair, 10] += belief * by_rule
