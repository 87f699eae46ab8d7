import polars as pl
import pytest

from kgweld.features.text.vectors import (
    character_grams,
    normalise,
    sounds,
    tf_idf,
    word_pairs,
    word_tokens,
)


def test_normalising_drops_case_accents_punctuation_and_leading_zeros():
    names = pl.Series(["Müller_Straße-07", "BUS100", None, "ΑΘΗΝΑ"])
    assert normalise(names).to_list() == ["muller strasse 7", "bus 100", "", "athina"]


def test_transliterations_sound_alike():
    english, chinese = sounds(normalise(pl.Series(["Abdullah", "阿卜杜拉"])))
    assert english == chinese == "ptl"


def test_tokens_never_span_two_texts():
    texts = pl.Series(["a b", "", "cd"])
    assert character_grams(texts, 4).rows.tolist() == [0, 0, 2]
    assert word_pairs(word_tokens(texts)).rows.tolist() == [0]


def test_rare_words_weigh_more():
    texts = pl.Series(["plant melk", "melk", "plant", "plant ybbs", "plant wien"])
    vectors = tf_idf([word_tokens(texts)], len(texts)).matrix()
    cosines = (vectors @ vectors.T).toarray()
    assert cosines.diagonal() == pytest.approx(1)
    assert cosines[0, 1] > 1.3 * cosines[0, 2] > 0
