"""Evidence from names."""

import numpy as np
import polars as pl

from kgweld.blocking.search import search_both_ways
from kgweld.core.candidates import Candidates
from kgweld.core.kernels import Floats, Mask
from kgweld.core.literals import PLACEHOLDER
from kgweld.core.sparse import Csr, paired_dots
from kgweld.features.context import Context, Evidence
from kgweld.features.text.vectors import (
    character_grams,
    normalise,
    sounds,
    spelling_vectors,
    tf_idf,
    word_grams,
)
from kgweld.runtime.workers import Workers, blocks

CANDIDATES = 6
WEIGHTS = {
    "both named": -3.0,
    "spelling": 8.0,
    "sound": 2.0,
    "a closer name exists": -2.0,
    "same numbers": 0.0,
    "other numbers": -2.0,
}
# Names in two scripts are often translations, so most of what unlike ones cost is given back.
FORGIVEN = 0.8


class Names:
    """The right entities follow the left ones."""

    def __init__(self, left: pl.Series, right: pl.Series) -> None:
        names = pl.concat([left, right]).str.replace(PLACEHOLDER, "")
        self.is_latin = ~names.str.contains(r"[\p{L}--\p{Latin}]").fill_null(False).to_numpy()
        self.texts = normalise(names)
        self.skeletons, self.words = sounds(self.texts), word_grams(self.texts, 1)

    def similar(self, eligible: tuple[Mask, Mask], workers: Workers) -> Candidates:
        # Long tokens are rare, which keeps the index's lists short.
        letters = workers.here(character_grams, (self.texts, self.skeletons), (4, 4))
        keys = tf_idf([*letters, self.words, word_grams(self.texts, 2)], len(self.texts))
        return search_both_ways(keys, eligible, CANDIDATES, workers)


class NameEvidence(Evidence):
    """Names do not depend on beliefs, so one object serves every round."""

    kind = "names"

    def __init__(
        self, names: Names, similar: Candidates, workers: Workers, is_weighed: bool
    ) -> None:
        """Unless it `is_weighed`, the fixed score ignores it and leaves it to the scorer."""
        weights = WEIGHTS | {"unlike across scripts": 4 * FORGIVEN}
        self.weights = {name: weight * is_weighed for name, weight in weights.items()}
        texts, skeletons = names.texts, names.skeletons
        self._first_right = np.int32(similar.shape[0])
        self._is_latin = names.is_latin
        self._named = (texts != "").to_numpy()
        numbers = texts.str.extract_all(r"\d+").list.sort().list.join(" ")
        self._numbers = (numbers.hash() * (numbers != "")).to_numpy()
        self._spellings, self._sounds = workers.here(
            spelling_vectors, (texts, skeletons), ([names.words], [])
        )
        cosines = workers.here(
            lambda b: self._cosines(self._spellings, similar[b]), blocks(len(similar), 16_384)
        )
        self._closest = np.concatenate(similar.scored(np.concatenate(cosines)).best_by_entity())

    def __call__(self, context: Context) -> "NameEvidence":
        return self

    def measure(self, pairs: Candidates) -> dict[str, Floats]:
        left, right = pairs.left, pairs.right + self._first_right
        named = self._named[left] & self._named[right]
        spelling = self._cosines(self._spellings, pairs)
        shortfall = sum(np.maximum(self._closest[side] - spelling, 0) for side in (left, right))
        numbered = (self._numbers[left] != 0) & (self._numbers[right] != 0)
        same_numbers = self._numbers[left] == self._numbers[right]
        measured = {
            "both named": named.astype(np.float32),
            "spelling": spelling,
            "sound": self._cosines(self._sounds, pairs),
            "a closer name exists": named * np.float32(0.5) * shortfall,
            "same numbers": (numbered & same_numbers).astype(np.float32),
            "other numbers": (numbered & ~same_numbers).astype(np.float32),
        }
        log_odds = sum(weight * measured[name] for name, weight in WEIGHTS.items())
        across_scripts = self._is_latin[left] != self._is_latin[right]
        return measured | {"unlike across scripts": np.maximum(-log_odds, 0) / 4 * across_scripts}

    def _cosines(self, vectors: Csr, pairs: Candidates) -> Floats:
        return paired_dots(vectors, vectors, pairs.left, pairs.right + self._first_right)
