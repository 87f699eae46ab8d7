import polars as pl
import pytest

import kgweld
from kgweld.evaluation.metrics import rank

LINKS = pl.DataFrame(
    [
        ("s", "S", 1.0, "seed"),
        ("a", "A", 0.95, "found"),
        ("b", "C", 0.95, "found"),
        ("d", "D", 0.6, "found"),
        ("u", "U", 0.99, "found"),
    ],
    ["left", "right", "confidence", "origin"],
    orient="row",
)
GOLD = [("s", "S"), ("a", "A"), ("b", "B"), ("c", "C"), ("d", "D"), ("d2", "D")]


def test_only_judged_links_count_and_seeds_never_do():
    score = kgweld.evaluate(LINKS, GOLD)
    assert (score.links, score.judged, score.correct, score.gold) == (4, 3, 2, 4)
    assert (score.precision, score.recall, score.f1) == pytest.approx((2 / 3, 1 / 2, 4 / 7))
    assert (score.confident_precision, score.confident_share) == (1 / 2, 3 / 4)


def test_a_link_to_an_entity_without_counterpart_is_wrong(file):
    assert kgweld.evaluate(LINKS, GOLD, no_counterpart=file("none.txt", "U\r\n")).precision == 1 / 2


def test_gold_may_be_written_right_first():
    assert kgweld.evaluate(LINKS, [pair[::-1] for pair in GOLD]) == kgweld.evaluate(LINKS, GOLD)


def test_an_empty_gold_still_counts_false_links(file):
    score = kgweld.evaluate(LINKS, file("gold.tsv", ""), no_counterpart=["a", "b"])
    assert (score.judged, score.correct, score.f1) == (2, 0, 0)


def test_a_partner_that_is_no_candidate_is_a_miss():
    candidates = pl.DataFrame({"left": ["a", "b", "b", "c"], "right": ["A", "A", "B", "A"]})
    ranking = rank(candidates, pl.DataFrame({"left": list("abcd"), "right": list("ABCD")}))
    assert (ranking.hits_at_1, ranking.hits_at_10, ranking.mrr) == (1 / 4, 2 / 4, 1.5 / 4)


def test_with_many_recall_is_over_that_sides_entities():
    gold = [("u1", "p"), ("u2", "p"), ("u3", "p"), ("u4", "q")]
    assert kgweld.evaluate(gold[:2], gold).recall == 1 / 2
    assert kgweld.evaluate(gold[:3], gold, many="left").recall == 3 / 4
