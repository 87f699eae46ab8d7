"""Text as sparse vectors: its spelling, its sound and its words."""

from typing import NamedTuple

import numpy as np
import polars as pl
from anyascii import anyascii

from kgweld.kernels import Ints
from kgweld.sparse import Rows

# Consonants that transliteration confuses. Vowels it gets wrong so often that they are dropped.
SOUNDS = {"ph": "f", "th": "s"} | dict(zip("rbvdgcqzxjm", "lpptkkksssn", strict=True))
SOUNDS |= dict.fromkeys("aeiouyhw ", "")


class Tokens(NamedTuple):
    rows: Ints
    hashes: Ints


def normalise(texts: pl.Series) -> pl.Series:
    """Lower-case ASCII words and numbers, with single spaces. A missing text becomes empty."""
    latin = pl.Series(
        [text if text.isascii() else anyascii(text) for text in texts.fill_null("")],
        dtype=pl.String,
    )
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


def spelling_vectors(texts: pl.Series) -> Rows:
    grams = [character_grams(texts, size) for size in (2, 3)]
    return tf_idf([*grams, word_grams(texts, 1)], len(texts))


def tf_idf(parts: list[Tokens], texts: int, weights: list[float] | None = None) -> Rows:
    """Unit vectors in which a token counts once, by its rarity and its part's weight up to 1."""
    rows = np.concatenate([part.rows for part in parts])
    # Hashing into more columns than there are tokens needs no vocabulary, and rarely collides.
    bits = min(max(len(rows).bit_length(), 16), 26)
    hashes = np.concatenate(
        [part.hashes * np.uint32(2654435761 + 2 * 40503 * salt) for salt, part in enumerate(parts)]
    )
    columns = (hashes >> (32 - bits)).astype(np.int32)
    values = np.repeat(
        np.array(weights or [1] * len(parts), np.float32), [len(part.rows) for part in parts]
    )
    vectors = Rows.summing(rows, columns, values, (texts, 1 << bits))
    holders = np.bincount(vectors.columns).astype(np.float32)[vectors.columns]
    rarity = np.log(np.float32(texts + 1) / holders)
    return vectors.with_values(np.minimum(vectors.values, 1) * rarity).unit()
