"""Evidence from how names are spelt, and how they sound."""

from types import MappingProxyType

import polars as pl

from kgweld.blocking.search import search_both_ways
from kgweld.core.candidates import Candidates
from kgweld.core.kernels import Floats, Mask
from kgweld.core.literals import STAND_IN
from kgweld.core.parameters import PARAMETERS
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
    """The names of both graphs. The right entities follow the left ones."""

    def __init__(self, left: pl.Series, right: pl.Series) -> None:
        names = pl.concat([left, right]).str.replace(STAND_IN, "")
        self.shape = len(left), len(right)
        self.texts = normalise(names)
        self.skeletons, self.words = sounds(self.texts), word_tokens(self.texts)
        self.is_latin = ~names.str.contains(r"[\p{L}--\p{Latin}]").fill_null(False).to_numpy()

    def alike(self, eligible: tuple[Mask, Mask], workers: Workers) -> Candidates:
        # Long tokens are rare, which keeps the index's lists short.
        letters = workers.here(character_grams, (self.texts, self.skeletons), (4, 4))
        keys = tf_idf([*letters, self.words, word_pairs(self.words)], len(self.texts))
        return search_both_ways(keys, eligible, PARAMETERS.name_candidates, workers)

    def vectors(self, workers: Workers) -> list[Sided]:
        """Those of the spellings, and those of the sounds."""
        both = workers.here(spelling_vectors, (self.texts, self.skeletons), ([self.words], []))
        return [Sided.of(vectors, self.shape[0]) for vectors in both]


def across_scripts(is_latin: Mask, pairs: Candidates) -> Mask:
    return is_latin[pairs.left] != is_latin[pairs.right + pairs.shape[0]]


class SoundEvidence(Evidence):
    """Names in two scripts may be translations, or else sound alike."""

    kind = "names"
    signs = MappingProxyType({"sound": FOR, "across scripts": EITHER, "sound across scripts": FOR})

    def __init__(self, sounds: Sided, is_latin: Mask) -> None:
        self._sounds, self._is_latin = sounds, is_latin

    def __call__(self, context: Context) -> "SoundEvidence":
        return self

    def measure(self, pairs: Candidates) -> dict[str, Floats]:
        sound = 2 * self._sounds.dots(pairs)
        across = across_scripts(self._is_latin, pairs) * self._sounds.held(pairs)
        return {"sound": sound, "across scripts": across, "sound across scripts": across * sound}
