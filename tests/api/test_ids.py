"""Ids as evidence, and seeds that the data speaks against."""

import random

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import kgweld
from kgweld.evaluation.registers import generate_registers

TOWNS = ["Melk", "Ybbs", "Aschach", "Greifenstein"]


def pairs_of(alignment):
    return set(alignment.links["left", "right"].rows())


def unrelated_tables(ids, left_id="id", right_id="id"):
    dice = random.Random(0)
    left = pl.DataFrame({left_id: ids, "balance": [dice.random() for _ in ids]})
    return left, pl.DataFrame({right_id: ids[::-1], "visits": [dice.expovariate(1) for _ in ids]})


@pytest.mark.parametrize("size", [3, 40])
def test_distinctive_ids_suffice_alone(size):
    ids = [str(number) for number in random.Random(1).sample(range(10**11, 10**12), size)]
    tables = unrelated_tables(ids)
    assert pairs_of(kgweld.align(*tables)) == {(id, id) for id in ids}
    assert kgweld.align(*tables, same_ids=False).links.is_empty()


@pytest.mark.parametrize("first", [1, 5001])
def test_ids_that_count_rows_are_evidence_only_when_pinned(first):
    ids = [str(number) for number in range(first, first + 25)]
    tables = unrelated_tables(ids, "member_id", "card_id")
    assert kgweld.align(*tables).links.is_empty()
    pinned = kgweld.align(*tables, pin={"member_id": "card_id"})
    assert pairs_of(pinned) == {(id, id) for id in ids}


def towns(file, name, order):
    triples = (
        f'<http://x.org/t{n}> <http://x.org/name> "{TOWNS[k]}" .' for n, k in enumerate(order)
    )
    return file(name, "\n".join(triples))


def test_numbered_iris_count_only_if_their_facts_bear_them_out(file):
    left = towns(file, "left.nt", [0, 1, 2, 3])
    same = kgweld.align(left, towns(file, "same.nt", [0, 1, 2, 3]))
    assert same.links["origin"].to_list() == ["same id"] * 4

    right = towns(file, "other.nt", [1, 2, 3, 0])
    other = kgweld.align(left, right)
    assert pairs_of(other) == {
        (f"http://x.org/t{(n + 1) % 4}", f"http://x.org/t{n}") for n in range(4)
    }
    assert "4 equal IRIs" in other.run["notes"][0]


def test_a_contradicted_seed_is_kept_and_reported():
    left, right = (pl.DataFrame({"id": [f"{p}{n}" for n in range(4)], "name": TOWNS}) for p in "ab")
    alignment = kgweld.align(left, right, seeds=[("a0", "b1"), ("a2", "b2")])
    assert {("a0", "b1"), ("a2", "b2")} <= pairs_of(alignment)
    assert "contradicts 1 of the seeds, which were kept: (a0, b1)." in alignment.run["notes"][0]


def test_right_seeds_are_not_reported_for_their_noise():
    pair = generate_registers(500, seed=3)
    assert not kgweld.align(pair.left, pair.right, seeds=pair.gold.head(200)).run["notes"]


def test_decimal_commas_change_no_link(tmp_path):
    pair = generate_registers(400, seed=6)
    pair.left.write_csv(tmp_path / "points.csv")
    pair.left.write_csv(tmp_path / "commas.csv", separator=";", decimal_comma=True)
    points, commas = (
        kgweld.align(tmp_path / name, pair.right) for name in ("points.csv", "commas.csv")
    )
    assert_frame_equal(points.links, commas.links)
