import polars as pl
import pytest

from kgweld.features.text.vectors import character_grams, normalise, sounds, tf_idf, word_grams


def test_normalising_drops_case_accents_punctuation_and_leading_zeros():
    names = pl.Series(["Müller_Straße-07", "BUS100", None, "ΑΘΗΝΑ"])
    assert normalise(names).to_list() == ["muller strasse 7", "bus 100", "", "athina"]


def test_transliterations_sound_alike():
    english, chinese = sounds(normalise(pl.Series(["Abdullah", "阿卜杜拉"])))
    assert english == chinese == "ptl"


@pytest.mark.parametrize(
    ("grams", "size", "rows"), [(character_grams, 4, [0, 0, 2]), (word_grams, 2, [0])]
)
def test_tokens_never_span_two_texts(grams, size, rows):
    assert grams(pl.Series(["a b", "", "cd"]), size).rows.tolist() == rows


def test_rare_words_weigh_more():
    texts = pl.Series(["plant melk", "melk", "plant", "plant ybbs", "plant wien"])
    vectors = tf_idf([word_grams(texts, 1)], len(texts)).matrix()
    cosines = (vectors @ vectors.T).toarray()
    assert cosines.diagonal() == pytest.approx(1)
    assert cosines[0, 1] > 2 * cosines[0, 2] > 0
