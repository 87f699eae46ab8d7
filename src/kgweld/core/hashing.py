"""Hashes that are the same on every machine. Those of polars change with its version."""

from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from kgweld.core.kernels import Ints, kernel

type Hashes = NDArray[np.uint64]


def hash_texts(texts: pl.Series, salt: int = 0) -> Hashes:
    """A missing text has the hash of an empty one."""
    texts = texts.fill_null("")
    ends = np.cumsum(texts.str.len_bytes().to_numpy(), dtype=np.int64)
    return mixed(_fnv(as_bytes(texts), ends) + np.uint64(salt))


def as_bytes(texts: pl.Series) -> NDArray[np.uint8]:
    """All the texts in UTF-8, with nothing between them."""
    return np.frombuffer(texts.str.join("").item().encode(), np.uint8)


def mixed(numbers: NDArray[Any]) -> Hashes:
    """Whole numbers, scrambled by the last step of SplitMix64."""
    bits = numbers.astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        bits ^= bits >> np.uint64(shift)
        bits *= np.uint64(factor)
    return bits


@kernel
def _fnv(characters: NDArray[np.uint8], ends: Ints) -> Hashes:
    """FNV-1a of each text."""
    hashes, start = np.empty(len(ends), np.uint64), 0
    for text, end in enumerate(ends):
        bits = np.uint64(0xCBF29CE484222325)
        for character in characters[start:end]:
            bits = (bits ^ np.uint64(character)) * np.uint64(0x100000001B3)
        hashes[text], start = bits, end
    return hashes
