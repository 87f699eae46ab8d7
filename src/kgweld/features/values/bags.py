"""Each entity's values as one bag of tokens, which finds look-alikes before any field is paired."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from kgweld.core.candidates import Candidates
from kgweld.core.parameters import PARAMETERS
from kgweld.core.sparse import Csr
from kgweld.features.text.vectors import Tokens, tf_idf, word_pairs, word_tokens
from kgweld.features.values.fields import Field, Fields, Form

DIGITS = (2, 3, 4, 6)
BANDS = 24  # tokens for a long vector


def token_bags(fields: Fields, shape: tuple[int, int]) -> Csr:
    """TF-IDF vectors whose first part is the words. The right entities follow the left ones."""
    words = word_tokens(fields.texts)
    is_short = (fields.texts.str.len_bytes() <= PARAMETERS.spelt_characters).to_numpy()
    pairs = word_pairs(Tokens(*(part[is_short[words.rows]] for part in words)))
    worded = {"word": _by_row(words, len(fields.texts)), "pair": _by_row(pairs, len(fields.texts))}
    parts: dict[str, list[Tokens]] = defaultdict(list)
    for side, first in zip(fields.sides, (0, shape[0]), strict=True):
        for field in (field for field in side if not field.is_doubtful):
            for kind, tokens in _tokens(field, worded).items():
                parts[kind].append(Tokens(field.entities[tokens.rows] + first, tokens.hashes))
    parts["vector"] = list(_vector_tokens(fields, shape))
    kinds = ["word", "pair", "text", "vector", *(f"{digits} digits" for digits in DIGITS)]
    # A number has several tokens, which together weigh as one word.
    weights = [len(DIGITS) ** -0.5 if "digits" in kind else 1 for kind in kinds]
    return tf_idf([Tokens.joined(parts[kind]) for kind in kinds], sum(shape), weights)


def find_anchors(pairs: Candidates) -> Candidates:
    """The pairs whose cosine has few rivals. They are learnt from, but not taken as links."""
    bests = pairs.best_scores()
    left, right = (
        np.bincount(entity, pairs.score >= PARAMETERS.anchor_lead * best)[entity]
        for entity, best in zip((pairs.left, pairs.right), bests, strict=True)
    )
    clear = pairs[(pairs.score >= np.maximum(*bests)) & (left * right <= PARAMETERS.anchor_rivals)]
    # A few rivals on one side alone are taken for copies or units, of which one will do.
    clear = clear.best_of_each_left().best_of_each_right()
    return clear.scored(np.ones(len(clear)))


def _vector_tokens(fields: Fields, shape: tuple[int, int]) -> Iterator[Tokens]:
    """Tokens that near long vectors tend to share: their sides of some random planes (SimHash)."""
    by_width = defaultdict(list)
    for side, first in zip(fields.sides, (0, shape[0]), strict=True):
        for field in filter(_is_long_vector, side):
            by_width[field.values.shape[1]].append((field.entities + first, field.values))
    for width, parts in by_width.items():
        entities, vectors = map(np.concatenate, zip(*parts, strict=True))
        vectors = (vectors - vectors.mean(axis=0)) / (vectors.std(axis=0) + 1e-12)
        planes = np.random.default_rng(0).normal(size=(width, 8 * BANDS)).astype(vectors.dtype)
        hashes = np.packbits(vectors @ planes > 0, axis=1) + 256 * np.arange(BANDS, dtype=np.uint32)
        yield Tokens(np.repeat(entities, BANDS).astype(np.int32), hashes.ravel())


def _is_long_vector(field: Field) -> bool:
    return field.form == Form.VECTOR and field.values.shape[1] > 3


def _by_row(tokens: Tokens, rows: int) -> Csr:
    starts = np.searchsorted(tokens.rows, np.arange(rows + 1)).astype(np.int32)
    return Csr(starts, tokens.hashes, np.ones(len(tokens.rows), np.float32), 0)


def _tokens(field: Field, worded: dict[str, Csr]) -> dict[str, Tokens]:
    rows = np.arange(len(field.entities), dtype=np.int32)
    if field.form == Form.TEXT:
        taken = {kind: tokens.take(field.values) for kind, tokens in worded.items()}
        words = {kind: Tokens(each.row_of_entries(), each.columns) for kind, each in taken.items()}
        return words | {"text": Tokens(rows, field.values.astype(np.uint32))}
    if field.is_serial_date or _is_long_vector(field):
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
