"""One round's work on blocks of entities. Measurements stay with the workers."""

from dataclasses import dataclass
from operator import call
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kgweld.blocking.search import Search
from kgweld.core.candidates import Candidates
from kgweld.core.kernels import Floats, Ints, Mask
from kgweld.features.context import Context, Evidence
from kgweld.methods.reasons import Reasons, kinds_parts
from kgweld.model.scorer import Scorer
from kgweld.runtime.workers import Handle, Workers, blocks

CHUNK = 16_384  # pairs, whose measurements fit in the processor's cache
STEPS = 512  # to the unit, in kept measurements, which take half the memory of floats


@dataclass(frozen=True)
class Judge:
    """What turns a pair's measurements into log-odds."""

    scorer: Scorer
    prior_offsets: tuple[Floats, Floats]

    def log_odds(self, pairs: Candidates, measured: Floats) -> Floats:
        offset = self.prior_offsets[0][pairs.left] + self.prior_offsets[1][pairs.right]
        return self.scorer.log_odds(measured) + offset


class _Block(NamedTuple):
    pairs: Candidates  # scored by log-odds
    kept: list[NDArray[np.int16]]  # the measurements of each chunk, if they will be scored again
    asked: Floats  # those of the pairs in the holdout


class Round:
    def __init__(self, workers: Workers, sources: list[Handle], context: Context) -> None:
        self._workers = workers
        self._shape = len(context.left.matched), len(context.right.matched)
        shared = workers.share(context)
        self._evidence = [workers.submit(call, source, shared) for source in sources]
        self._blocks: list[Handle] = []

    def weights(self) -> list[float]:
        return self._workers.gather([self._workers.submit(_weights, *self._evidence)])[0]

    def weigh(
        self, given: Candidates, barred: Candidates, judge: Judge, asked: tuple[Mask, Mask] | None
    ) -> tuple[Candidates, Floats]:
        """The log-odds of the given pairs and those that the evidence proposes.

        Also returns the measurements of the pairs of `asked` entities, and then allows `rescored`.
        """
        workers, lefts = self._workers, blocks(self._shape[0])
        forth, back = (
            workers.submit(_joined, *(workers.submit(_searches, e, way) for e in self._evidence))
            for way in (False, True)
        )
        firsts = np.array([block.start for block in lefts[1:]], np.int64) * self._shape[1]
        found = [workers.submit(_found_back, back, b, self._shape) for b in blocks(self._shape[1])]
        parts = [
            np.split(keys, keys.searchsorted(firsts))
            for keys in [given.keys(), *workers.gather(found)]
        ]
        del back, found
        setting = workers.share((barred, judge, asked))
        self._blocks = [
            workers.submit(_weigh, forth, block, keys, setting, *self._evidence)
            for block, keys in zip(lefts, zip(*parts, strict=True), strict=True)
        ]
        del forth, parts
        results = workers.gather([workers.submit(_results, block) for block in self._blocks])
        self._blocks = [] if asked is None else self._blocks
        pairs, measured = zip(*results, strict=True)
        return Candidates.joined(pairs), np.concatenate(measured)

    def rescored(self, judge: Judge) -> Floats:
        workers, shared = self._workers, self._workers.share(judge)
        return np.concatenate(
            workers.gather([workers.submit(_rescore, b, shared) for b in self._blocks])
        )

    def reasons(self, pairs: Candidates, scorer: Scorer) -> Reasons:
        workers = self._workers
        parts = workers.gather(
            [workers.submit(_explain, pairs[b], scorer, *self._evidence) for b in _chunks(pairs)]
        )
        return Reasons(pairs, {kind: np.concatenate([p[kind] for p in parts]) for kind in parts[0]})


def _weights(*evidence: Evidence) -> list[float]:
    return [weight for kind in evidence for weight in kind.weights.values()]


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
    setting: tuple[Candidates, Judge, tuple[Mask, Mask] | None],
    *evidence: Evidence,
) -> _Block:
    barred, judge, asked = setting
    found = (search.block(lefts) for search in searches)
    keys = [left.astype(np.int64) * barred.shape[1] + right for left, right, _ in found]
    pairs = Candidates.of_keys(_distinct([*keys, *given]), barred.shape).without(barred)
    kept, examples = [], []
    for chunk in _chunks(pairs):
        some = pairs[chunk]
        measured = _measure(evidence, some)
        pairs.score[chunk] = judge.log_odds(some, measured)
        examples.append(measured[some.touching(asked) if asked else []])
        if asked:
            kept.append(np.rint(np.clip(measured * STEPS, -32767, 32767)).astype(np.int16))
    return _Block(pairs, kept, np.concatenate(examples))


def _results(block: _Block) -> tuple[Candidates, Floats]:
    return block.pairs, block.asked


def _rescore(block: _Block, judge: Judge) -> Floats:
    chunks = zip(_chunks(block.pairs), block.kept, strict=True)
    scale = np.float32(1 / STEPS)
    return np.concatenate([judge.log_odds(block.pairs[c], kept * scale) for c, kept in chunks])


def _explain(pairs: Candidates, scorer: Scorer, *evidence: Evidence) -> dict[str, Floats]:
    return kinds_parts(evidence, _measure(evidence, pairs), scorer)


def _measure(evidence: tuple[Evidence, ...], pairs: Candidates) -> Floats:
    """Shaped (pairs, measurements)."""
    columns = []
    for kind in evidence:
        measured = kind.measure(pairs)
        columns += [measured[name] for name in kind.weights]
    return np.stack(columns, dtype=np.float32).T


def _chunks(pairs: Candidates) -> list[slice]:
    return [slice(start, start + CHUNK) for start in range(0, max(len(pairs), 1), CHUNK)]


def _distinct(keys: list[Ints]) -> Ints:
    ordered = np.sort(np.concatenate([np.empty(0, np.int64), *keys]))
    return ordered[np.diff(ordered, prepend=-1) > 0]
