"""Evidence from how names are spelt, and how they sound."""

from types import MappingProxyType
from typing import NamedTuple

import numpy as np
import polars as pl

from kgweld.blocking.search import search_both_ways
from kgweld.core.candidates import Candidates
from kgweld.core.kernels import Floats, Ints, Mask
from kgweld.core.literals import STAND_IN
from kgweld.core.parameters import PARAMETERS
from kgweld.core.sparse import Csr
from kgweld.features.context import EITHER, FOR, Context, Evidence
from kgweld.features.text.similarity import Sided
from kgweld.features.text.vectors import (
    character_grams,
    normalise,
    sounds,
    spelling_vectors,
    tf_idf,
    word_pairs,
    word_tokens,
)
from kgweld.runtime.workers import Workers


class Names:
    """The names of both graphs, a row for each. The right rows follow the left ones.

    On each side, an entity's own row has its main name, and the further names come after all those.
    """

    def __init__(
        self, main: tuple[pl.Series, pl.Series], further: tuple[pl.DataFrame, ...], workers: Workers
    ) -> None:
        sides = [pl.concat([own, more["name"]]) for own, more in zip(main, further, strict=True)]
        names = pl.concat(sides).str.replace(STAND_IN, "")
        self.shape = len(sides[0]), len(sides[1])
        self.texts = normalise(names)
        self.skeletons, self.words = sounds(self.texts), word_tokens(self.texts)
        self.is_latin = ~names.str.contains(r"[\p{L}--\p{Latin}]").fill_null(False).to_numpy()
        self.owners = [
            np.append(np.arange(len(own)), more["entity"]).astype(np.int32)
            for own, more in zip(main, further, strict=True)
        ]
        both = workers.here(spelling_vectors, (self.texts, self.skeletons), ([self.words], []))
        spellings, self.sounds = (Sided.of(vectors, self.shape[0]) for vectors in both)
        rows = map(_rows, self.owners, further)
        self.spellings = Spellings(spellings, *rows)

    def alike(self, eligible: tuple[Mask, Mask], workers: Workers) -> Candidates:
        # Long tokens are rare, which keeps the index's lists short.
        letters = workers.here(character_grams, (self.texts, self.skeletons), (4, 4))
        keys = tf_idf([*letters, self.words, word_pairs(self.words)], len(self.texts))
        left, right = self.owners
        rows = eligible[0][left], eligible[1][right]
        found = search_both_ways(keys, rows, PARAMETERS.name_candidates, workers)
        shape = len(eligible[0]), len(eligible[1])
        return Candidates.of(left[found.left], right[found.right], found.score, shape)


def _rows(owners: Ints, further: pl.DataFrame) -> Csr:
    count, rows = len(owners) - further.height, np.arange(len(owners))
    weights = np.where(further["is_synonym"], PARAMETERS.synonym_weight, 1)
    return Csr.summing(owners, rows, np.append(np.ones(count), weights), (count, len(owners)))


class Spellings(NamedTuple):
    """Compares two entities by those of their names that are spelt most alike."""

    vectors: Sided
    left: Csr  # entity -> the rows of its names, valued by their weight
    right: Csr

    def best(self, pairs: Candidates) -> Candidates:
        """For each pair of entities in turn, that pair of rows, scored by its weight."""
        left, right, weights = (
            pairs.left.copy(),
            pairs.right.copy(),
            np.ones(len(pairs), np.float32),
        )
        shape = self.left.width, self.right.width
        if shape != pairs.shape:
            ours = self.left.take(pairs.left)
            theirs = self.right.take(pairs.right[ours.row_of_entries()])
            own = theirs.row_of_entries()
            pair = ours.row_of_entries()[own]
            tried = Candidates(
                ours.columns[own], theirs.columns, ours.values[own] * theirs.values, shape
            )
            has_rivals = (np.bincount(pair) > 1)[pair]
            tried, pair = tried[has_rivals], pair[has_rivals]
            cosines = Candidates(
                pair, pair, tried.score * self.vectors.dots(tried), (len(pairs), 0)
            )
            best = tried[is_best := cosines.is_best_of_left()]
            pair = pair[is_best]
            left[pair], right[pair], weights[pair] = best.left, best.right, best.score
        return Candidates(left, right, weights, shape)

    def compare(self, pairs: Candidates) -> tuple[Floats, Floats]:
        best = self.best(pairs)
        held, cosines = self.vectors.compare(best)
        return held, cosines * best.score


def across_scripts(is_latin: Mask, pairs: Candidates) -> Mask:
    return is_latin[pairs.left] != is_latin[pairs.right + pairs.shape[0]]


class SoundEvidence(Evidence):
    """Names in two scripts may be translations, or else sound alike."""

    kind = "names"
    signs = MappingProxyType({"sound": FOR, "across scripts": EITHER, "sound across scripts": FOR})

    def __init__(self, names: Names) -> None:
        self._spellings, self._sounds, self._is_latin = (
            names.spellings,
            names.sounds,
            names.is_latin,
        )

    def __call__(self, context: Context) -> SoundEvidence:
        return self

    def measure(self, pairs: Candidates) -> dict[str, Floats]:
        pairs = self._spellings.best(pairs)
        sound = 2 * self._sounds.dots(pairs)
        across = across_scripts(self._is_latin, pairs) * self._sounds.held(pairs)
        return {"sound": sound, "across scripts": across, "sound across scripts": across * sound}
