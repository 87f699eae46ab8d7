"""Whole alignments of tables, without seeds."""

import json

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import kgweld
from kgweld.evaluation.registers import RENAMED, generate_registers


@pytest.fixture(scope="module")
def registers():
    return generate_registers(800, seed=1)


@pytest.fixture(scope="module")
def aligned(registers):
    return kgweld.align(registers.left, registers.right)


def score(alignment, gold):
    everyone = [*alignment.left.entities["id"], *alignment.right.entities["id"]]
    return kgweld.evaluate(alignment, gold, no_counterpart=everyone)


def table(prefix, **columns):
    frame = pl.DataFrame(columns)
    return frame.select(pl.format(prefix + "{}", pl.int_range(pl.len())).alias("id"), pl.all())


def share_of_equal_rows(alignment, rows):
    links = alignment.links
    return (links["left"].str.slice(1) == links["right"].str.slice(1)).sum() / rows


def test_renamed_columns_with_other_units_typos_and_gaps(registers, aligned):
    result = score(aligned, registers.gold)
    assert result.f1 >= 0.94
    assert result.confident_precision >= 0.98


def test_lists_exactly_the_true_properties_with_their_factors(aligned):
    listed = {
        left: (right, factor)
        for left, right, factor in aligned.relations["left", "right", "factor"].rows()
    }
    assert {left: right for left, (right, _) in listed.items()} | {"id": "key"} == RENAMED
    assert aligned.relations.height == len(listed)
    assert listed["capacity_mw"][1] == 1000
    assert listed["height_m"][1] == pytest.approx(1 / 0.3048, rel=0.001)


def test_a_spreadsheets_serial_dates_answer_dates(registers):
    serial = pl.col("commissioned").cast(pl.Int32) + 25569
    relations = kgweld.align(registers.left.with_columns(serial), registers.right).relations
    assert relations.filter(left="commissioned").select("right", "factor").rows() == [("since", 1)]


def test_the_order_of_rows_and_columns_and_the_threads_change_nothing(registers, aligned):
    left, right = (
        side.sample(fraction=1, shuffle=True, seed=3).select(reversed(side.columns))
        for side in (registers.left, registers.right)
    )
    again = kgweld.align(left, right, threads=3)
    for name in ("links", "unmatched", "relations"):
        assert_frame_equal(getattr(again, name), getattr(aligned, name), check_exact=True)


@pytest.mark.parametrize("size", [30, 800])
def test_tables_that_share_nothing_get_next_to_no_links_and_a_reason(size):
    pair = generate_registers(size, seed=2, overlap=0)
    alignment = kgweld.align(pair.left, pair.right)
    assert alignment.links.height <= size / 100
    assert "in common" in alignment.run["notes"][0]


def test_row_counters_are_no_evidence():
    pair = generate_registers(200, seed=2, overlap=0)
    left, right = (side.with_row_index("fid", 1) for side in (pair.left, pair.right))
    assert_frame_equal(kgweld.align(left, right).links, kgweld.align(pair.left, pair.right).links)


@pytest.mark.parametrize("seeds", [10, 100])
def test_a_few_seeds_do_no_harm(registers, seeds):
    alignment = kgweld.align(registers.left, registers.right, seeds=registers.gold.head(seeds))
    assert score(alignment, registers.gold).f1 >= 0.93


def test_a_point_in_one_column_answers_two_columns():
    random = np.random.default_rng(0)
    north, east = random.uniform(45, 55, 300), random.uniform(5, 15, 300)
    moved = np.column_stack([east, north]) + random.normal(0, 0.001, (300, 2))
    left = table("a", Latitude=north.round(5), Longitude=east.round(5))
    right = table("b", geometry=[f"POINT ({x:.4f} {y:.4f})" for x, y in moved])
    alignment = kgweld.align(left, right)
    assert share_of_equal_rows(alignment, 300) > 0.97
    assert set(alignment.relations["left"]) == {"Latitude", "Longitude"}


@pytest.mark.parametrize("as_list", [True, False])
def test_long_vectors_in_one_column_or_many(as_list):
    random = np.random.default_rng(0)
    states = random.normal(size=(200, 60))
    left, right = (
        table(prefix, **({"state": x} if as_list else {f"x{i}": c for i, c in enumerate(x.T)}))
        for prefix, x in (("a", states), ("b", states + random.normal(0, 0.4, states.shape)))
    )
    assert share_of_equal_rows(kgweld.align(left, right), 200) > 0.97


def test_many_valued_properties_in_any_order():
    random = np.random.default_rng(0)
    words = [a + b + c for a in "bdgkmpst" for b in "aeiou" for c in ("ln", "rt", "x")]
    tags = [list(random.choice(words, 5, replace=False)) for _ in range(200)]
    left = table("a", tags=[[str(tag) for tag in each] for each in tags])
    right = table("b", keywords=["; ".join(each[:0:-1]) for each in tags])
    assert share_of_equal_rows(kgweld.align(left, right), 200) > 0.9


def test_an_ignored_property_is_no_evidence_but_stays_in_the_graph(registers):
    ignored = kgweld.align(registers.left, registers.right, ignore=["serial", "name"])
    without = kgweld.align(registers.left.drop("serial"), registers.right, ignore="name")
    assert_frame_equal(ignored.links, without.links)
    assert not {"serial", "name"} & set(ignored.relations["left"])
    assert "serial" in ignored.left.attributes["property"]


def test_a_pin_compares_what_would_be_taken_for_a_row_counter():
    left, right = table("a", unit=range(500, 560)), table("b", number=range(500, 560))
    assert kgweld.align(left, right).links.is_empty()
    assert share_of_equal_rows(kgweld.align(left, right, pin={"unit": "number"}), 60) == 1


@pytest.mark.parametrize("option", [{"ignore": "colour"}, {"pin": {"name": "colour"}}])
def test_an_unknown_property_is_refused(registers, option):
    with pytest.raises(kgweld.InputError, match="called 'colour'"):
        kgweld.align(registers.left, registers.right, **option)


@pytest.fixture(scope="module")
def units():
    """The first plant has three units in the left table."""
    pair = generate_registers(200, seed=3, overlap=1, gaps=0, noise=0)
    unit, plant = pair.gold.row(0)
    copies = [pair.left.filter(id=unit).with_columns(id=pl.lit(id)) for id in ("U2", "U3")]
    return pl.concat([pair.left, *copies]), pair.right, [unit, "U2", "U3"], plant


def test_sibling_units_are_one_ambiguous_link(units):
    left, right, siblings, plant = units
    alignment = kgweld.align(left, right)
    [link] = alignment.links.filter("ambiguous").to_dicts()
    assert (link["right"], json.loads(link["group"])) == (plant, siblings)
    assert link["confidence"] == pytest.approx(1 / 3, abs=0.02)
    assert link["group_confidence"] > 0.95
    others = alignment.unmatched.filter(reason="ambiguous", group=link["group"])["id"]
    assert sorted([link["left"], *others]) == siblings
    assert not kgweld.align(left, right, threshold=0.6).links["ambiguous"].any()


@pytest.mark.parametrize("seeded", [0, 2])
def test_many_units_may_link_to_one_plant(units, seeded):
    left, right, siblings, plant = units
    seeds = [(unit, plant) for unit in siblings[:seeded]]
    links = kgweld.align(left, right, many="left", seeds=seeds).links
    assert sorted(links.filter(pl.col("confidence") > 0.9, right=plant)["left"]) == siblings
    assert links["left"].is_unique().all()
    assert links.height == left.height
    turned = kgweld.align(right, left, many="right").links
    assert sorted(turned.filter(left=plant)["right"]) == siblings


class Dictionary:
    """Gives a word and its translation nearly the same vector."""

    def encode(self, texts):
        seeds = [
            sum(
                ord(c) * 31**i
                for i, c in enumerate(t.removeprefix("x")[:: -1 if t[0] == "x" else 1])
            )
            for t in texts
        ]
        vectors = np.array([np.random.default_rng(seed).normal(size=32) for seed in seeds])
        return vectors + np.random.default_rng(0).normal(0, 0.2, vectors.shape)


def test_any_object_with_encode_links_names_that_are_spelt_differently():
    random = np.random.default_rng(0)
    words = ["".join(random.choice(list("abcdefghiklmnop"), 8)) for _ in range(100)]
    left, right = table("a", name=words), table("b", name=["x" + word[::-1] for word in words])
    assert share_of_equal_rows(kgweld.align(left, right), 100) < 0.1
    alignment = kgweld.align(left, right, encoder=Dictionary())
    assert share_of_equal_rows(alignment, 100) > 0.97
    assert alignment.run["settings"]["encoder"] == "Dictionary"


def test_a_missing_encoder_extra_is_reported_before_reading(monkeypatch):
    monkeypatch.setattr("kgweld.runtime.extras.find_spec", lambda name: None)
    with pytest.raises(kgweld.InputError, match=r"\[encoder\]"):
        kgweld.align("absent.csv", "absent.csv", encoder="any/model")


@pytest.mark.parametrize(("size", "copies"), [(20, 5), (200, 200)])
def test_repeated_rows_cost_no_links(size, copies):
    pair = generate_registers(size, seed=4, gaps=0, noise=0)
    left = pair.left.select("id", "name", "serial")
    left = pl.concat([left, left.head(copies).with_columns(pl.col("id") + "-again")])
    links = kgweld.align(left, pair.right).links.with_columns(
        pl.col("left").str.strip_suffix("-again")
    )
    assert set(links.select("left", "right").rows()) == set(pair.gold.rows())


@pytest.mark.parametrize("many", [None, "left"])
def test_numbered_units_find_their_plant(many):
    pair = generate_registers(60, seed=5, overlap=1, gaps=0, noise=0)
    units = pl.concat(
        pair.left.with_columns(pl.col("id", "name") + f" unit {n}") for n in (1, 2, 3)
    )
    links = kgweld.align(units, pair.right, many=many).links
    assert links.height == (180 if many else 60)
    assert set(links.select(pl.col("left").str.head(-7), "right").rows()) == set(pair.gold.rows())


def test_sharing_a_town_in_four_columns_is_one_coincidence():
    random = np.random.default_rng(0)
    towns = generate_registers(400, overlap=1, gaps=0).left.select(
        town="name", zip="serial", lat="lat", lon="lon"
    )
    left, right = (
        table(prefix, **towns[random.integers(400, size=200)].to_dict()) for prefix in "ab"
    )
    firms = generate_registers(400, seed=9, overlap=1, gaps=0).left["name"]
    alignment = kgweld.align(
        left.with_columns(firms.head(200)), right.with_columns(firms.tail(200))
    )
    assert alignment.links.height <= 2


@pytest.mark.parametrize(("word", "links"), [("Windrad", 0), ("TURBINE", 50)])
def test_names_that_only_count_their_rows(word, links):
    left, right = (
        table(p, name=[f"{w} {n}" for n in range(50)]) for p, w in (("a", "Turbine"), ("b", word))
    )
    assert kgweld.align(left, right).links.height == links


def test_a_pin_without_effect_is_noted(registers):
    alignment = kgweld.align(registers.left, registers.right, pin={"lat": "operator"})
    assert "lat=operator had no effect" in alignment.run["notes"][0]


def test_a_handful_of_rows_is_enough():
    left = table(
        "a", name=["Melk", "Ybbs-Persenbeug", "Aschach", "Freudenau"], mw=[187.0, 236.5, 287, 172]
    )
    right = table(
        "b",
        title=["KW Melk", "Ybbs Persenbeug", "Kraftwerk Aschach", "Kaprun"],
        capacity=[187.0, 236, 287.4, 833],
    )
    alignment = kgweld.align(left, right)
    assert alignment.links.height == 3
    assert share_of_equal_rows(alignment, 3) == 1
