"""Finding which fields correspond, from pairs of entities that are believed to."""

from collections.abc import Collection, Iterator
from itertools import product
from typing import TypeAlias

import numpy as np

from kgweld.candidates import Candidates
from kgweld.kernels import Floats, Ints, Mask
from kgweld.sparse import Rows
from kgweld.values.comparisons import Categories, Comparison, Numbers, Texts, Vectors, unit_factor
from kgweld.values.correspondence import Correspondence, shared_rows
from kgweld.values.fields import Field, Form

Pins: TypeAlias = Collection[tuple[str, str]]

MOST_LINKS, SAMPLES = 600, 2000  # in one trial
MOST_TEXT_TRIALS = 200
FEWEST_LINKS = 2
LEAST_LEAD = 1.1  # in standard deviations, of links over shuffled pairs
LEAST_GAIN, LEAST_MEAN_GAIN = 3.0, 0.25  # in log-odds, over all links and on the average one
# A point stands for two numbers, and a translation is fitted to the links that it is judged on.
PREFERENCE = {"vector": 2.0, "number": 1.05, "text": 1.0, "category": 0.95}
WIDE = 20  # so many numbers of the same entities are one vector


def pair_fields(
    fields: tuple[list[Field], list[Field]], texts: Rows, links: Candidates, pins: Pins
) -> list[Comparison]:
    """The best comparison for each property that has a counterpart."""
    links, ranked = links[:MOST_LINKS], []
    contenders = list(_contenders(*fields, links, pins))
    beyond_luck = LEAST_GAIN + np.log(1 + len(contenders))
    for left, right in contenders:
        is_pinned, named_alike = _is_pinned(left, right, pins), left.key == right.key
        _, ours, theirs = shared_rows(left, right, links)
        for comparison in _comparisons(left, right, texts, ours, theirs):
            if not (is_pinned or named_alike) and _lead(comparison, ours, theirs) < LEAST_LEAD:
                continue
            gain, least = _gain(comparison, links), max(beyond_luck, LEAST_MEAN_GAIN * len(ours))
            if is_pinned or gain >= least or (named_alike and (gain >= 0 or len(ours) < 5)):
                merit = (max(gain, 0) + 4) * PREFERENCE[comparison.kind] * (1 + 0.2 * named_alike)
                ranked.append((is_pinned, merit, comparison))
    chosen: list[Comparison] = []
    for *_, comparison in sorted(ranked, key=lambda entry: entry[:2], reverse=True):
        if not any(_clash(comparison, other) for other in chosen):
            chosen.append(comparison)
    return _bundled(chosen)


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
    """A text may answer several, as a name may hold a town or an owner. Others answer one."""
    shared = [
        not set(ours.properties).isdisjoint(theirs.properties)
        for ours, theirs in ((first.left, second.left), (first.right, second.right))
    ]
    return all(shared) if first.kind == second.kind == "text" else any(shared)


def _bundled(chosen: list[Comparison]) -> list[Comparison]:
    """Many measurements are too noisy one by one, and too dependent to add up."""
    numbers = [each for each in chosen if isinstance(each, Numbers)]
    fullest = max((each.left.entities for each in numbers), key=len, default=np.empty(0, int))
    wide = [each for each in numbers if np.mean(each.left.rows(fullest) >= 0) > 0.5]
    if len(wide) < WIDE:
        return chosen
    return [Vectors.bundling(wide), *(each for each in chosen if each not in wide)]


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
        likely &= together >= FEWEST_LINKS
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


def _comparisons(
    left: Field, right: Field, texts: Rows, ours: Ints, theirs: Ints
) -> Iterator[Comparison]:
    """The ways to compare two fields. `ours` and `theirs` are rows that belong together."""
    if left.form == Form.TEXT:
        yield Texts(left, right, texts)
        if len(ours) and min(np.median(left.peers[ours]), np.median(right.peers[theirs])) >= 3:
            yield Categories.learnt(left, right, ours, theirs)
    elif left.form == Form.NUMBER:
        factor = unit_factor(left.values[ours, 0], right.values[theirs, 0])
        yield from (Numbers.scaled(left, right, each) for each in dict.fromkeys([1.0, factor]))
    elif (width := left.values.shape[1]) == right.values.shape[1]:
        yield from (
            Vectors.of(left, right, turned) for turned in dict.fromkeys([False, width == 2])
        )
