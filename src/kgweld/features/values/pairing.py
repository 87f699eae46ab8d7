"""Finding which fields correspond, from pairs of entities that are believed to."""

from collections.abc import Collection, Iterator
from dataclasses import astuple
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np

from kgweld.core.candidates import Candidates
from kgweld.core.kernels import Floats, Ints, Mask
from kgweld.core.parameters import PARAMETERS
from kgweld.features.values.comparisons import (
    Categories,
    Codes,
    Comparison,
    Numbers,
    Texts,
    Vectors,
    find_translations,
    unit_factor,
)
from kgweld.features.values.correspondence import Correspondence, shared_rows
from kgweld.features.values.field_pairs import FieldPair
from kgweld.features.values.fields import Field, Fields, Form

type Pins = Collection[tuple[str, str]]

MOST_LINKS, SAMPLES = 600, 2000  # in one trial
MOST_TEXT_TRIALS = 200


class FieldTrial(NamedTuple):
    """The first three are in order of precedence."""

    is_pinned: bool
    passed: bool
    merit: float
    pair: FieldPair
    comparison: Comparison


def pair_fields(fields: Fields, links: Candidates, pins: Pins) -> tuple[FieldPair, ...]:
    """The best comparison for each property that has a counterpart.

    Properties of one name are compared even if the links speak against them, since it may be the
    links that are wrong. If they are right, the comparison soon learns to count for nothing.
    """
    chosen: list[FieldTrial] = []
    trials = _trials(fields, links[:MOST_LINKS], pins)
    for trial in sorted(trials, key=lambda trial: trial[:3], reverse=True):
        if not any(_clash(trial.comparison, other.comparison) for other in chosen):
            chosen.append(trial)
    return tuple(sorted((trial.pair for trial in chosen), key=astuple))


def _trials(fields: Fields, links: Candidates, pins: Pins) -> Iterator[FieldTrial]:
    contenders = list(_contenders(*fields.sides, links, pins))
    beyond_luck = PARAMETERS.least_gain + np.log(1 + len(contenders))
    for left, right in contenders:
        is_pinned = _is_pinned(left, right, pins)
        named_alike = left.key == right.key and not (left.is_doubtful or right.is_doubtful)
        _, ours, theirs = shared_rows(left, right, links)
        least = max(beyond_luck, PARAMETERS.least_mean_gain * len(ours))
        for pair in _ways(left, right, fields, ours, theirs):
            comparison = pair.comparison(fields)
            # What is fitted to false links must not win over the plain comparison.
            is_plain = pair == FieldPair(pair.kind, pair.left, pair.right)
            is_given = is_pinned or (named_alike and is_plain)
            is_screened = len(ours) > 3 and not is_given
            if is_screened and _lead(comparison, ours, theirs) < PARAMETERS.least_lead:
                continue
            gain = _gain(comparison, links)
            passed = gain >= (PARAMETERS.least_gain if named_alike else least)
            merit = (max(gain, 0) * passed + 4) * dict(PARAMETERS.preference)[pair.kind]
            merit *= PARAMETERS.name_preference if named_alike else 1
            if passed or is_given:
                yield FieldTrial(is_pinned, passed, merit, pair, comparison)


def _is_pinned(left: Field, right: Field, pins: Pins) -> bool:
    return any(pair in pins for pair in product(left.properties, right.properties))


def _gain(comparison: Comparison, links: Candidates) -> float:
    compared = Correspondence.of(comparison, SAMPLES).compare(links)
    return float(compared.log_ratio(compared.closeness(links.score)) @ links.score)


def _lead(comparison: Comparison, ours: Ints, theirs: Ints) -> float:
    """A quick sign test: is an entity closer to its own partner than to the next link's?"""
    own, other = comparison.distance(ours, theirs), comparison.distance(ours, np.roll(theirs, 1))
    wins, losses = (own < other).sum(), (own > other).sum()
    return float((wins - losses) / np.sqrt(wins + losses + 1))


def _clash(first: Comparison, second: Comparison) -> bool:
    """Only free text may answer several, as a name may hold a town or an owner."""
    shared = [
        not set(ours.properties).isdisjoint(theirs.properties)
        for ours, theirs in ((first.left, second.left), (first.right, second.right))
    ]
    fields = first.left, first.right, second.left, second.right
    is_free_text = first.kind == second.kind == "text" and all(f.key != "type" for f in fields)
    return all(shared) if is_free_text else any(shared)


def _contenders(
    left: list[Field], right: list[Field], links: Candidates, pins: Pins
) -> Iterator[tuple[Field, Field]]:
    """Pairs of fields that are worth a trial. Trying all would be quadratic in their number."""
    for form in Form:
        ours, theirs = ([field for field in side if field.form == form] for side in (left, right))
        if not (ours and theirs):
            continue
        sides = (ours, links.left), (theirs, links.right)
        first, second = (np.array([f.rows(ends) >= 0 for f in side]) for side, ends in sides)
        together = first.astype(np.float32) @ second.T
        if form == Form.NUMBER:
            first, second = (np.array([_ranks(f, ends) for f in side]) for side, ends in sides)
            likely = _among_best(first @ second.T, 2) | _among_best(second @ first.T, 2).T
        else:
            likely = _among_best(together.ravel(), MOST_TEXT_TRIALS).reshape(together.shape)
        likely &= together > 0
        for (one, other), is_likely in zip(product(ours, theirs), likely.flat, strict=True):
            if is_likely or one.key == other.key or (pins and _is_pinned(one, other, pins)):
                yield one, other


def _among_best(scores: Floats, count: int) -> Mask:
    return np.argsort(-scores, kind="stable").argsort() < count


def _ranks(field: Field, entities: Ints) -> Floats:
    """Centred and of unit length, with 0 for a missing number."""
    rows, ranks = field.rows(entities), np.zeros(len(entities))
    values = field.values[rows[rows >= 0], 0]
    ordered = np.sort(values)
    doubled = ordered.searchsorted(values) + ordered.searchsorted(values, "right")
    ranks[rows >= 0] = doubled - len(values)
    return ranks / max(float(np.linalg.norm(ranks)), 1)


def _ways(
    left: Field, right: Field, fields: Fields, ours: Ints, theirs: Ints
) -> Iterator[FieldPair]:
    """The ways to compare two fields. `ours` and `theirs` are rows that belong together."""
    way = partial(FieldPair, left=left.identity, right=right.identity)
    if left.form == Form.TEXT:
        if left.is_code and right.is_code:
            yield way(Codes.kind)
        if not (left.is_doubtful or right.is_doubtful):
            yield way(Texts.kind)
        if len(ours) and min(np.median(left.peers[ours]), np.median(right.peers[theirs])) >= 3:
            met = left.values[ours], right.values[theirs]
            yield way(Categories.kind, translations=find_translations(*met, fields.texts))
    elif left.form == Form.NUMBER:
        factor = unit_factor(left.values[ours, 0], right.values[theirs, 0])
        yield from (way(Numbers.kind, factor=each) for each in dict.fromkeys([1.0, factor]))
    elif (width := left.values.shape[1]) == right.values.shape[1]:
        yield from (way(Vectors.kind, turned=each) for each in dict.fromkeys([False, width == 2]))
