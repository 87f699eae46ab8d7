import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from kgweld.core.hashing import hash_texts

MASK = 2**64 - 1


def plain_hash(text):
    """FNV-1a, then the last step of SplitMix64."""
    bits = 0xCBF29CE484222325
    for byte in text.encode():
        bits = (bits ^ byte) * 0x100000001B3 & MASK
    bits = bits + 0x9E3779B97F4A7C15 & MASK
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 & MASK
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB & MASK
    return bits ^ bits >> 31


@given(st.lists(st.text()))
def test_hashes_follow_their_definition_and_no_library(texts):
    assert hash_texts(pl.Series(texts, dtype=pl.String)).tolist() == list(map(plain_hash, texts))
