"""Finding which fields correspond, from pairs of entities that are believed to."""

from collections.abc import Collection, Iterator
from itertools import product
from typing import NamedTuple, TypeAlias

import numpy as np

from kgweld.core.candidates import Candidates
from kgweld.core.kernels import Floats, Ints, Mask
from kgweld.core.sparse import Csr
from kgweld.features.values.comparisons import (
    Categories,
    Comparison,
    Numbers,
    Texts,
    Vectors,
    unit_factor,
)
from kgweld.features.values.correspondence import Correspondence, shared_rows
from kgweld.features.values.fields import Field, Form

Pins: TypeAlias = Collection[tuple[str, str]]

MOST_LINKS, SAMPLES = 600, 2000  # in one trial
MOST_TEXT_TRIALS = 200
LEAST_LEAD = 1.1  # in standard deviations, of links over shuffled pairs
LEAST_GAIN, LEAST_MEAN_GAIN = 3.0, 0.25  # in log-odds, over all links and on the average one
# A point stands for two numbers, and a translation is fitted to the links that it is judged on.
PREFERENCE = {"vector": 2.0, "number": 1.05, "text": 1.0, "category": 0.95}
WIDE = 20  # so many numbers of the same entities are one vector


class FieldTrial(NamedTuple):
    """In order of precedence."""

    is_pinned: bool
    passed: bool
    merit: float
    comparison: Comparison


def pair_fields(
    fields: tuple[list[Field], list[Field]], texts: Csr, links: Candidates, pins: Pins
) -> list[Comparison]:
    """The best comparison for each property that has a counterpart."""
    trials = list(_trials(fields, texts, links[:MOST_LINKS], pins))
    namesakes = [t for t in trials if t.comparison.left.key == t.comparison.right.key]
    passed = {t.comparison.left.key for t in namesakes if t.passed}
    failed = {t.comparison.left.key for t in namesakes} - passed
    kept = [trial for trial in trials if trial.passed or trial.is_pinned]
    # If the links speak against most properties of one name, it is the links that are wrong.
    kept += namesakes if len(failed) > max(len(passed), 2) else []
    chosen: list[Comparison] = []
    for trial in sorted(kept, key=lambda trial: trial[:3], reverse=True):
        if not any(_clash(trial.comparison, other) for other in chosen):
            chosen.append(trial.comparison)
    return _bundled(chosen)


def _trials(
    fields: tuple[list[Field], list[Field]], texts: Csr, links: Candidates, pins: Pins
) -> Iterator[FieldTrial]:
    contenders = list(_contenders(*fields, links, pins))
    beyond_luck = LEAST_GAIN + np.log(1 + len(contenders))
    for left, right in contenders:
        is_pinned, named_alike = _is_pinned(left, right, pins), left.key == right.key
        _, ours, theirs = shared_rows(left, right, links)
        is_screened = len(ours) > 3 and not (is_pinned or named_alike)
        least = 0 if named_alike else max(beyond_luck, LEAST_MEAN_GAIN * len(ours))
        for comparison in _comparisons(left, right, texts, ours, theirs):
            if is_screened and _lead(comparison, ours, theirs) < LEAST_LEAD:
                continue
            gain = _gain(comparison, links)
            # A unit factor that is fitted to false links must not win over none.
            is_plain = not isinstance(comparison, Numbers) or comparison.factor == 1
            passed = gain >= (least if is_plain else max(least, LEAST_GAIN))
            merit = (max(gain, 0) * passed + 4) * PREFERENCE[comparison.kind]
            passed |= named_alike and is_plain and len(ours) < 5
            yield FieldTrial(is_pinned, passed, merit * (1 + 0.2 * named_alike), comparison)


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


def _comparisons(
    left: Field, right: Field, texts: Csr, ours: Ints, theirs: Ints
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
