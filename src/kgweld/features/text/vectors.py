"""Text as sparse vectors: its spelling, its sound and its words."""

from typing import NamedTuple

import numpy as np
import polars as pl
from anyascii import anyascii

from kgweld.core.kernels import Ints, kernel
from kgweld.core.sparse import Csr, entries

# Consonants that transliteration confuses. Vowels it gets wrong so often that they are dropped.
SOUNDS = {"ph": "f", "th": "s"} | dict(zip("rbvdgcqzxjm", "lpptkkksssn", strict=True))
SOUNDS |= dict.fromkeys("aeiouyhw ", "")


class Tokens(NamedTuple):
    rows: Ints
    hashes: Ints


def normalise(texts: pl.Series) -> pl.Series:
    """Lower-case ASCII words and numbers, with single spaces. A missing text becomes empty."""
    texts = texts.fill_null("").alias("")
    others = (texts.str.len_bytes() != texts.str.len_chars()).arg_true()
    latin = texts.scatter(others, pl.Series(map(anyascii, texts[others]), dtype=pl.String))
    spaced = latin.str.to_lowercase().str.replace_all(r"0*(\d+)", " $1 ")
    return spaced.str.replace_all("[^a-z0-9]+", " ").str.strip_chars()


def sounds(texts: pl.Series) -> pl.Series:
    """The consonant skeleton, in which `Abdullah` and the Chinese `A Bu Du La` are equal."""
    skeletons = texts.str.replace_many(SOUNDS)
    for consonant in "fklnpst":
        skeletons = skeletons.str.replace_all(f"{consonant}{{2,}}", consonant)
    return skeletons


def character_grams(texts: pl.Series, size: int) -> Tokens:
    padded = (" " + texts + " ").set(texts == "", "")
    characters = np.frombuffer(padded.str.join("").item().encode(), np.uint8)
    rows = np.repeat(np.arange(len(texts), dtype=np.int32), padded.str.len_bytes().to_numpy())
    count = max(len(characters) - size + 1, 0)
    codes = np.zeros(count, np.uint32)
    for offset in range(size):
        codes <<= 8
        codes |= characters[offset : offset + count]
    within_one_text = rows[:count] == rows[size - 1 :]
    return Tokens(rows[:count][within_one_text], codes[within_one_text])


def word_grams(texts: pl.Series, size: int) -> Tokens:
    words = texts.str.split(" ").to_frame("word").with_row_index("row").explode("word")
    row, word = pl.col("row"), pl.col("word")
    grams = words.select(
        row,
        hash=pl.concat_str([word.shift(-offset) for offset in range(size)], separator=" ").hash(),
        whole=(row == row.shift(1 - size)) & (word != ""),
    ).filter("whole")
    return Tokens(
        grams["row"].to_numpy().astype(np.int32), grams["hash"].to_numpy().astype(np.uint32)
    )


def spelling_vectors(texts: pl.Series, words: list[Tokens] | None = None) -> Csr:
    grams = [character_grams(texts, size) for size in (2, 3)]
    return tf_idf(grams + ([word_grams(texts, 1)] if words is None else words), len(texts))


def tf_idf(parts: list[Tokens], texts: int, weights: list[float] | None = None) -> Csr:
    """Unit vectors in which a token counts once, by its rarity and its part's weight up to 1."""
    # Hashing into more columns than there are tokens needs no vocabulary, and rarely collides.
    bits = min(max(sum(len(part.rows) for part in parts).bit_length(), 16), 26)
    starts = np.zeros(texts + 1, np.int32)
    for part in parts:
        _count(part.rows, starts)
    np.cumsum(starts, out=starts)
    vectors = Csr(
        starts, np.empty(starts[-1], np.int32), np.empty(starts[-1], np.float32), 1 << bits
    )
    ends = starts[:-1].copy()
    for salt, (part, weight) in enumerate(zip(parts, weights or [1] * len(parts), strict=True)):
        _place(part, 2654435761 + 2 * 40503 * salt, 32 - bits, float(weight), vectors, ends)
    vectors = Csr.of(vectors.matrix())
    _weigh_by_rarity(vectors)
    return vectors


@kernel
def _count(rows: Ints, starts: Ints) -> None:
    for row in rows:
        starts[row + 1] += 1


@kernel
def _place(
    tokens: Tokens, factor: int, shift: int, weight: float, vectors: Csr, ends: Ints
) -> None:
    for token, row in enumerate(tokens.rows):
        vectors.columns[ends[row]] = (tokens.hashes[token] * factor & 0xFFFFFFFF) >> shift
        vectors.values[ends[row]] = weight
        ends[row] += 1


@kernel
def _weigh_by_rarity(vectors: Csr) -> None:
    holders, texts = np.zeros(vectors.width, np.int32), len(vectors.starts) - 1
    for column in vectors.columns:
        holders[column] += 1
    for row in range(texts):
        square = 0.0
        for entry in entries(vectors, row):
            rarity = np.log(np.float32((texts + 1) / holders[vectors.columns[entry]]))
            vectors.values[entry] = min(vectors.values[entry], 1) * rarity
            square += vectors.values[entry] ** 2
        for entry in entries(vectors, row):
            vectors.values[entry] /= np.sqrt(square)
