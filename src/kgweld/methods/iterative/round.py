"""One round's work on blocks of entities. Measurements stay with the workers."""

from collections.abc import Collection
from dataclasses import dataclass
from operator import call

import numpy as np

from kgweld.blocking.search import Search
from kgweld.core.candidates import Candidates
from kgweld.core.kernels import Floats, Ints, Mask
from kgweld.core.settings import Side
from kgweld.features.context import Context, Evidence
from kgweld.features.values.classes import Sorts
from kgweld.methods.reasons import Reasons
from kgweld.model.scorer import Scorer
from kgweld.runtime.workers import Handle, Workers, blocks

CHUNK = 16_384  # pairs, whose measurements fit in the processor's cache


@dataclass(frozen=True)
class Judge:
    """What turns a pair's measurements into log-odds."""

    scorer: Scorer
    prior_offsets: tuple[Floats, Floats]
    sorts: Sorts

    def prior(self, pairs: Candidates) -> Floats:
        return self.prior_offsets[0][pairs.left] + self.prior_offsets[1][pairs.right]


class Round:
    def __init__(self, workers: Workers, sources: list[Handle], context: Context) -> None:
        self._workers = workers
        self._shape = len(context.left.matched), len(context.right.matched)
        shared = workers.share(context)
        self._evidence = [workers.submit(call, source, shared) for source in sources]
        [self.signs] = workers.gather([workers.submit(_signs, *self._evidence)])

    def weigh(
        self,
        given: Candidates,
        barred: Candidates,
        judge: Judge,
        asked: tuple[Mask, Mask],
        seekers: Collection[Side],
    ) -> tuple[Candidates, Floats]:
        """The log-odds of the given pairs and those that the `seekers` find.

        Also returns the measurements of the pairs with an `asked` entity.
        """
        workers, lefts = self._workers, blocks(self._shape[0])
        forth, back = (
            workers.submit(
                _joined,
                *(
                    workers.submit(_searches, e, side == Side.RIGHT)
                    for e in self._evidence
                    if side in seekers
                ),
            )
            for side in Side
        )
        firsts = np.array([block.start for block in lefts[1:]], np.int64) * self._shape[1]
        found = [workers.submit(_found_back, back, b, self._shape) for b in blocks(self._shape[1])]
        parts = [
            np.split(keys, keys.searchsorted(firsts))
            for keys in [given.keys(), *workers.gather(found)]
        ]
        del back, found
        setting = workers.share((barred, judge, asked))
        weighed = [
            workers.submit(_weigh, forth, block, keys, setting, *self._evidence)
            for block, keys in zip(lefts, zip(*parts, strict=True), strict=True)
        ]
        del forth, parts
        pairs, measured = zip(*workers.gather(weighed), strict=True)
        return Candidates.joined(pairs), np.concatenate(measured)

    def reasons(self, pairs: Candidates, judge: Judge) -> Reasons:
        workers, shared = self._workers, self._workers.share(judge)
        return Reasons.joined(
            workers.gather(
                [
                    workers.submit(_explain, pairs[c], shared, *self._evidence)
                    for c in _chunks(pairs)
                ]
            )
        )


def _signs(*evidence: Evidence) -> dict[str, int]:
    return {name: sign for kind in evidence for name, sign in kind.signs.items()}


def _searches(evidence: Evidence, backwards: bool) -> list[Search]:
    return evidence.searches(backwards)


def _joined(*searches: list[Search]) -> list[Search]:
    return [search for some in searches for search in some]


def _found_back(searches: list[Search], rights: slice, shape: tuple[int, int]) -> Ints:
    found = (search.block(rights) for search in searches)
    return _distinct([left.astype(np.int64) * shape[1] + right for right, left, _ in found])


def _weigh(
    searches: list[Search],
    lefts: slice,
    given: tuple[Ints, ...],
    setting: tuple[Candidates, Judge, tuple[Mask, Mask]],
    *evidence: Evidence,
) -> tuple[Candidates, Floats]:
    barred, judge, asked = setting
    found = (search.block(lefts) for search in searches)
    keys = [left.astype(np.int64) * barred.shape[1] + right for left, right, _ in found]
    pairs = Candidates.of_keys(_distinct([*keys, *given]), barred.shape).without(barred)
    pairs = pairs[~judge.sorts.clash(pairs)]
    examples = []
    for chunk in _chunks(pairs):
        some = pairs[chunk]
        measured = _measure(evidence, some)
        pairs.score[chunk] = judge.scorer.log_odds(measured) + judge.prior(some)
        examples.append(measured[some.touching(asked)])
    return pairs, np.concatenate(examples)


def _explain(pairs: Candidates, judge: Judge, *evidence: Evidence) -> Reasons:
    parts, blank = judge.scorer.parts(_measure(evidence, pairs))
    return Reasons.of(pairs, evidence, parts, blank + judge.prior(pairs))


def _measure(evidence: tuple[Evidence, ...], pairs: Candidates) -> Floats:
    """Shaped (pairs, measurements)."""
    columns = []
    for kind in evidence:
        measured = kind.measure(pairs)
        columns += [measured[name] for name in kind.signs]
    return np.stack(columns, dtype=np.float32).T


def _chunks(pairs: Candidates) -> list[slice]:
    return [slice(start, start + CHUNK) for start in range(0, max(len(pairs), 1), CHUNK)]


def _distinct(keys: list[Ints]) -> Ints:
    ordered = np.sort(np.concatenate([np.empty(0, np.int64), *keys]))
    return ordered[np.diff(ordered, prepend=-1) > 0]
