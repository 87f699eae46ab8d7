"""Evidence from names."""

from concurrent.futures import Executor
from types import MappingProxyType

import numpy as np
import polars as pl

from kgweld.candidates import Candidates
from kgweld.evidence.context import Context
from kgweld.evidence.search import search
from kgweld.evidence.text import character_grams, normalise, sounds, tf_idf, word_grams
from kgweld.kernels import Floats, Mask
from kgweld.sparse import Rows, paired_dots

CANDIDATES = 6
PLACEHOLDERS = ["n a", "na", "nan", "none", "null", "unknown", "unnamed", "tbd"]


class NameEvidence:
    """Names do not depend on beliefs, so one object serves every round.

    Both sides share each array of vectors: the right entities follow the left ones.
    """

    weights = MappingProxyType(
        {
            "both named": -3.0,
            "spelling": 8.0,
            "sound": 2.0,
            "a closer name exists": -2.0,
            "same numbers": 0.0,
            "other numbers": -2.0,
        }
    )

    def __init__(
        self, left: pl.Series, right: pl.Series, eligible: tuple[Mask, Mask], workers: Executor
    ) -> None:
        names = normalise(pl.concat([left, right])).replace(PLACEHOLDERS, "")
        skeletons, words, count = sounds(names), word_grams(names, 1), len(names)
        self._first_right = np.int32(len(left))
        self._named = (names != "").to_numpy()
        numbers = names.str.extract_all(r"\d+").list.sort().list.join(" ")
        self._numbers = (numbers.hash() * (numbers != "")).to_numpy()
        tokens = [
            [character_grams(names, 2), character_grams(names, 3), words],
            [character_grams(skeletons, 2), character_grams(skeletons, 3)],
            # Longer tokens are rarer, which keeps the index's lists short.
            [character_grams(names, 4), character_grams(skeletons, 4), words, word_grams(names, 2)],
        ]
        self._spellings, self._sounds, keys = workers.map(tf_idf, tokens, [count] * len(tokens))
        self._similar = _similar_names(keys, eligible, workers)
        similar = self._similar.scored(self._cosines(self._spellings, self._similar)).rows()
        self._closest = np.concatenate([similar.maxima(), similar.transposed().maxima()])

    def __call__(self, context: Context) -> "NameEvidence":
        return self

    def propose(self, workers: Executor) -> list[Candidates]:
        return [self._similar]

    def measure(self, pairs: Candidates) -> dict[str, Floats]:
        left, right = pairs.left, pairs.right + self._first_right
        named = self._named[left] & self._named[right]
        spelling = self._cosines(self._spellings, pairs)
        shortfall = sum(np.maximum(self._closest[side] - spelling, 0) for side in (left, right))
        numbered = (self._numbers[left] != 0) & (self._numbers[right] != 0)
        same_numbers = self._numbers[left] == self._numbers[right]
        return {
            "both named": named.astype(np.float32),
            "spelling": spelling,
            "sound": self._cosines(self._sounds, pairs),
            "a closer name exists": named * np.float32(0.5) * shortfall,
            "same numbers": (numbered & same_numbers).astype(np.float32),
            "other numbers": (numbered & ~same_numbers).astype(np.float32),
        }

    def _cosines(self, vectors: Rows, pairs: Candidates) -> Floats:
        return paired_dots(vectors, vectors, pairs.left, pairs.right + self._first_right)


def _similar_names(keys: Rows, eligible: tuple[Mask, Mask], workers: Executor) -> Candidates:
    count = len(eligible[0])
    left, right = keys.take(np.arange(count)), keys.take(count + np.arange(len(eligible[1])))
    left_appeal, right_appeal = (mask.astype(np.float32) for mask in eligible)
    return Candidates.union(
        search(left.take, eligible[0], right.transposed(), right_appeal, CANDIDATES, workers),
        search(
            right.take, eligible[1], left.transposed(), left_appeal, CANDIDATES, workers
        ).swapped(),
    )
