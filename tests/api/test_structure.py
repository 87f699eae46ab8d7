"""Graphs with few names or none: any seeds, little overlap, templates, and values on edges."""

import numpy as np
import polars as pl
import pytest

import kgweld
from kgweld.evaluation.generator import generate


def random_edges(seed, size, count):
    random = np.random.default_rng(seed)
    heads, tails = random.integers(size, size=(2, count))
    years = random.integers(1950, 2020, count)
    return pl.DataFrame({"source": heads, "type": heads % 3, "target": tails, "year": years})


def named(edges, prefix):
    return edges.with_columns(
        pl.format(prefix + "{}", name).alias(name) for name in ("source", "type", "target")
    )


def right_and_false(links):
    right = (links["left"].str.slice(1) == links["right"].str.slice(1)).sum()
    return right, links.height - right


@pytest.mark.parametrize("kind", ["hubs", "corner", "wrong"])
def test_any_kind_of_seeds_spreads(kind):
    pair = generate(1000, seed=2, named=0, overlap=0.95, density=2)
    links = kgweld.align(pair.left, pair.right, seeds=pair.seeds(0.15, kind)).links
    assert kgweld.evaluate(links, pair.gold).f1 > 0.9


def test_equal_shapes_start_a_run_without_seeds_or_names():
    edges = random_edges(0, 400, 900).drop("year")
    right, false = right_and_false(kgweld.align(named(edges, "L"), named(edges, "R")).links)
    assert right > 370
    assert false < 5


def test_unrelated_graphs_without_seeds_or_names_get_a_note_and_no_link():
    left, right = (named(random_edges(n, 400, 900).drop("year"), p) for n, p in enumerate("LR"))
    alignment = kgweld.align(left, right)
    assert alignment.links.is_empty()
    assert "singles out no pair" in alignment.run["notes"][-1]


def test_years_on_edges_start_a_run_and_show_in_explanations():
    edges = random_edges(0, 300, 1500)
    left, right = (named(edges.sample(fraction=0.8, seed=n), p) for n, p in enumerate("LR"))
    right[0, "year"] = 9999  # an open end
    alignment = kgweld.align(left, right)
    found, false = right_and_false(alignment.links)
    assert found > 280
    assert false < 5
    assert "(year " in str(alignment.explain(alignment.links["left"][0]))


def test_years_that_agree_by_chance_link_nothing():
    left, right = (named(random_edges(n, 5000, 20_000), p) for n, p in enumerate("LR"))
    alignment = kgweld.align(left, right)
    assert alignment.links.is_empty()
    assert "No link was found" in alignment.run["notes"][-1]


def test_one_seed_does_not_vouch_for_years_that_agree_by_chance():
    left, right = (named(random_edges(n, 5000, 20_000), p) for n, p in enumerate("LR"))
    assert kgweld.align(left, right, seeds={"L1": "R1"}).links["origin"].to_list() == ["seed"]


def test_serial_numbers_link_entities_whose_dated_edges_differ(file, tmp_path):
    serials = np.random.default_rng(0).integers(10**8, 10**9, 300)
    for seed, side in enumerate("LR"):
        nodes = pl.DataFrame({"id": [f"{side}{n}" for n in range(300)], "serial": serials})
        file(f"{side}/nodes.csv", nodes.write_csv())
        file(f"{side}/edges.csv", named(random_edges(seed, 300, 1200), side).write_csv())
    assert right_and_false(kgweld.align(tmp_path / "L", tmp_path / "R").links) == (300, 0)


def test_lengths_in_other_units_start_a_run():
    edges = random_edges(0, 300, 1200).drop("year")
    metres = pl.Series(np.random.default_rng(0).integers(1000, 99_000, edges.height))
    left = named(edges.with_columns(length=metres), "L")
    right = named(edges.with_columns(km=metres / 1000).sample(fraction=0.85, seed=0), "R")
    found, false = right_and_false(kgweld.align(left, right).links)
    assert found > 280
    assert false < 5


@pytest.mark.parametrize("seed", range(2))
def test_false_links_do_not_confirm_each_other_where_graphs_overlap_little(seed):
    edges, ends = random_edges(seed, 1900, 9000).drop("year"), pl.col("source", "target")
    left = named(edges.filter(pl.all_horizontal(ends < 1000)), "L")
    right = named(edges.filter(pl.all_horizontal(ends >= 900)), "R")
    seeds = {f"L{n}": f"R{n}" for n in range(900, 1000, 3)}
    links = kgweld.align(left, right, seeds=seeds).links
    assert right_and_false(links)[1] <= 5  # of 900 orphans
    assert right_and_false(links.filter(pl.col("confidence") >= 0.9))[1] == 0


def substations(prefix, names, bays):
    rows = [(f"{prefix}{name}", name, None) for name in names]
    rows += [(f"{id}{n}", f"Feeder {n}", id) for id, *_ in rows for n in range(1, bays + 1)]
    table = pl.DataFrame(rows, ["id", "name", "parent"], orient="row")
    return table.with_columns(pl.col("id", "parent").str.encode("hex"))


@pytest.mark.parametrize("bays", [2, 3, 6])
def test_sites_from_one_template_are_linked_only_if_they_are_the_same(bays):
    def labels(ours, theirs):
        links = kgweld.align(substations("L", ours, bays), substations("R", theirs, bays)).links
        return links["left_label"].to_list()

    assert labels(["Kelso"], ["Harwich"]) == []
    assert len(labels(["Kelso"], ["Kelso"])) == 1 + bays
    assert len(labels(["Kelso", "Ripon", "Oban"], ["Harwich", "Ripon", "Looe"])) == 1 + bays
