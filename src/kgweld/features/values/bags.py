"""Each entity's values as one bag of tokens, which finds look-alikes before any field is paired."""

from collections import defaultdict

import numpy as np

from kgweld.blocking.search import search_both_ways
from kgweld.core.candidates import Candidates
from kgweld.core.kernels import Mask
from kgweld.core.sparse import Csr, paired_dots
from kgweld.features.text.vectors import Tokens, tf_idf, word_grams
from kgweld.features.values.fields import Field, Fields, Form
from kgweld.runtime.workers import Workers

CANDIDATES = 8
DIGITS = (2, 3, 4, 6)
RIVAL_SHARE = 0.7  # of the best cosine, from which a pair is a rival to it
MOST_RIVALS = 3


class TokenBags:
    def __init__(self, fields: Fields, shape: tuple[int, int]) -> None:
        words = word_grams(fields.texts, 1)
        starts = np.searchsorted(words.rows, np.arange(len(fields.texts) + 1)).astype(np.int32)
        worded = Csr(starts, words.hashes, np.ones(len(words.rows), np.float32), 0)
        parts = defaultdict(list, word=[Tokens(words.rows[:0], words.hashes[:0])])
        for side, first in zip(fields.sides, (0, shape[0]), strict=True):
            for field in side:
                for kind, tokens in _tokens(field, worded).items():
                    parts[kind].append(Tokens(field.entities[tokens.rows] + first, tokens.hashes))
        merged = [Tokens(*map(np.concatenate, zip(*parts[k], strict=True))) for k in sorted(parts)]
        # A number has several tokens, which together weigh as one word.
        weights = [len(DIGITS) ** -0.5 if "digits" in kind else 1 for kind in sorted(parts)]
        self._vectors, self._first_right = tf_idf(merged, sum(shape), weights), np.int32(shape[0])

    def alike(self, eligible: tuple[Mask, Mask], workers: Workers) -> Candidates:
        return search_both_ways(self._vectors, eligible, CANDIDATES, workers)

    def anchors(self, pairs: Candidates) -> Candidates:
        """Pairs to learn from at first. They are not taken as links."""
        vectors, right = self._vectors, pairs.right + self._first_right
        pairs = pairs.scored(paired_dots(vectors, vectors, pairs.left, right))
        bests = pairs.best_scores()
        left, right = (
            np.bincount(entity, pairs.score >= RIVAL_SHARE * best)[entity]
            for entity, best in zip((pairs.left, pairs.right), bests, strict=True)
        )
        clear = pairs[(pairs.score >= np.maximum(*bests)) & (left * right <= MOST_RIVALS)]
        # A few rivals on one side alone are taken for copies or units, of which one will do.
        clear = clear.best_of_each_left().best_of_each_right()
        return clear.scored(np.ones(len(clear)))


def _tokens(field: Field, worded: Csr) -> dict[str, Tokens]:
    rows = np.arange(len(field.entities), dtype=np.int32)
    if field.form == Form.TEXT:
        words = worded.take(field.values)
        return {
            "text": Tokens(rows, field.values.astype(np.uint32)),
            "word": Tokens(words.row_of_entries(), words.columns),
        }
    if field.form == Form.VECTOR and field.values.shape[1] > 3:
        return {}
    size = np.abs(field.values.ravel())
    # Leading digits survive both rounding and a change from kW to MW.
    mantissa = size / 10 ** np.floor(np.log10(np.where(size > 1e-300, size, 1)))
    owners, tokens, coarser = np.repeat(rows, field.values.shape[1]), {}, np.full(len(size), -1.0)
    for digits in DIGITS:
        rounded = (mantissa.round(digits - 1) * 1e5).round()
        new = rounded != coarser
        tokens[f"{digits} digits"] = Tokens(owners[new], rounded[new].astype(np.uint32))
        coarser = rounded
    return tokens
