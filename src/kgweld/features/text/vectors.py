"""Text as sparse vectors: its spelling, its sound and its words."""

from typing import NamedTuple

import numpy as np
import polars as pl
from anyascii import anyascii

from kgweld.core.hashing import as_bytes, hash_texts, mixed
from kgweld.core.kernels import Ints, kernel
from kgweld.core.parameters import PARAMETERS
from kgweld.core.sparse import Csr, entries

# Consonants that transliteration confuses. Vowels it gets wrong so often that they are dropped.
SOUNDS = {"ph": "f", "th": "s"} | dict(zip("rbvdgcqzxjm", "lpptkkksssn", strict=True))
SOUNDS |= dict.fromkeys("aeiouyhw ", "")
NUMERALS = {"ii": 2, "iii": 3, "iv": 4, "vi": 6, "vii": 7, "viii": 8, "ix": 9}  # the rest: letters
SPREAD = 2654435761  # Knuth's multiplier, which spreads hashes over the columns


class Tokens(NamedTuple):
    rows: Ints
    hashes: Ints

    @classmethod
    def joined(cls, parts: list[Tokens]) -> Tokens:
        nothing = cls(np.empty(0, np.int32), np.empty(0, np.uint32))
        return cls(*map(np.concatenate, zip(nothing, *parts, strict=True)))


def in_ascii(texts: pl.Series) -> pl.Series:
    """Transliterated and in lower case. A missing text becomes empty."""
    texts = texts.fill_null("").alias("")
    others = (texts.str.len_bytes() != texts.str.len_chars()).arg_true()
    latin = texts.scatter(others, pl.Series(map(anyascii, texts[others]), dtype=pl.String))
    return latin.str.to_lowercase()


def normalise(texts: pl.Series) -> pl.Series:
    """Lower-case ASCII words and numbers, with single spaces.

    A word keeps the symbols that end it, as `C++` is not `C#`. Roman numerals become numbers.
    """
    spaced = (
        (" " + in_ascii(texts) + " ")
        .str.replace_all(r"'s\b", "s")
        .str.replace_all(r"[+#]+([a-z0-9])", " $1")
        .str.replace_all(r"0*(\d+[+#]*)", " $1 ")
        .str.replace_all(r"(?:[^a-z0-9+#][+#]*)+", " ")
    )
    numerals = {f" {numeral} ": f" {number} " for numeral, number in NUMERALS.items()}
    return spaced.str.replace_many(numerals).str.strip_chars()


def sounds(texts: pl.Series) -> pl.Series:
    """The consonant skeleton, in which `Abdullah` and the Chinese `A Bu Du La` are equal."""
    skeletons = texts.str.replace_many(SOUNDS)
    for consonant in "fklnpst":
        skeletons = skeletons.str.replace_all(f"{consonant}{{2,}}", consonant)
    return skeletons


def character_grams(texts: pl.Series, size: int) -> Tokens:
    """Those of each text's opening. The rest of a long text counts by its words."""
    padded = (" " + texts.str.head(PARAMETERS.spelt_characters) + " ").set(texts == "", "")
    characters = as_bytes(padded)
    rows = np.repeat(np.arange(len(texts), dtype=np.int32), padded.str.len_bytes().to_numpy())
    count = max(len(characters) - size + 1, 0)
    codes = np.zeros(count, np.uint32)
    for offset in range(size):
        codes <<= 8
        codes |= characters[offset : offset + count]
    within_one_text = rows[:count] == rows[size - 1 :]
    return Tokens(rows[:count][within_one_text], codes[within_one_text])


def split_words(texts: pl.Series) -> pl.DataFrame:
    """Each `word` of the normalised texts, with its text's `row`."""
    words = texts.str.split(" ").to_frame("word").with_row_index("row").explode("word")
    return words.filter(pl.col("word") != "").cast({"row": pl.Int32})


def hash_words(words: pl.Series) -> Ints:
    return hash_texts(words).astype(np.uint32)


def word_tokens(texts: pl.Series) -> Tokens:
    words = split_words(texts)
    return Tokens(words["row"].to_numpy(writable=True), hash_words(words["word"]))


def word_pairs(words: Tokens) -> Tokens:
    """Neighbouring words in either order, so that `Berg, Anna` is `Anna Berg`."""
    within_one_text = words.rows[1:] == words.rows[:-1]
    hashes = mixed(words.hashes[1:] + words.hashes[:-1]).astype(np.uint32)
    return Tokens(words.rows[1:][within_one_text], hashes[within_one_text])


def spelling_vectors(texts: pl.Series, words: list[Tokens] | None = None) -> Csr:
    grams = [character_grams(texts, size) for size in (2, 3)]
    return tf_idf(grams + ([word_tokens(texts)] if words is None else words), len(texts))


def tf_idf(parts: list[Tokens], texts: int, weights: list[float] | None = None) -> Csr:
    """Unit vectors in which a token counts once, by its rarity and its part's weight up to 1."""
    # Hashing into more columns than there are tokens needs no vocabulary, and rarely collides.
    bits = min(max(sum(len(part.rows) for part in parts).bit_length() + 1, 16), 26)
    starts = np.zeros(texts + 1, np.int32)
    for part in parts:
        _count(part.rows, starts)
    np.cumsum(starts, out=starts)
    vectors = Csr(
        starts, np.empty(starts[-1], np.int32), np.empty(starts[-1], np.float32), 1 << bits
    )
    ends = starts[:-1].copy()
    for number, (part, weight) in enumerate(zip(parts, weights or [1] * len(parts), strict=True)):
        _place(part.rows, columns_of(part.hashes, vectors, number), float(weight), vectors, ends)
    vectors = Csr.of(vectors.matrix())
    _weigh_by_rarity(vectors, PARAMETERS.unseen_texts)
    return vectors


def columns_of(hashes: Ints, vectors: Csr, part: int = 0) -> Ints:
    """Where `tf_idf` has put the tokens of one of its parts."""
    columns = hashes * np.uint32(SPREAD + 2 * 40503 * part)
    columns >>= 33 - vectors.width.bit_length()
    return columns.view(np.int32)


@kernel
def _count(rows: Ints, starts: Ints) -> None:
    for row in rows:
        starts[row + 1] += 1


@kernel
def _place(rows: Ints, columns: Ints, weight: float, vectors: Csr, ends: Ints) -> None:
    for token, row in enumerate(rows):
        vectors.columns[ends[row]], vectors.values[ends[row]] = columns[token], weight
        ends[row] += 1


@kernel
def _weigh_by_rarity(vectors: Csr, unseen: int) -> None:
    holders, texts = np.zeros(vectors.width, np.int32), len(vectors.starts) - 1
    for column in vectors.columns:
        holders[column] += 1
    for row in range(texts):
        square = 0.0
        for entry in entries(vectors, row):
            rarity = np.log(np.float32((texts + unseen) / holders[vectors.columns[entry]]))
            vectors.values[entry] = min(vectors.values[entry], 1) * rarity
            square += vectors.values[entry] ** 2
        for entry in entries(vectors, row):
            vectors.values[entry] /= np.sqrt(square)
