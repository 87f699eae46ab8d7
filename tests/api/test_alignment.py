import subprocess
import sys

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

import kgweld
from kgweld.evaluation.generator import generate


def pairs_of(alignment):
    return set(alignment.links.select("left", "right").iter_rows())


def test_links_are_one_to_one_and_every_entity_is_listed_once(alignment):
    for side, graph in (("left", alignment.left), ("right", alignment.right)):
        unmatched = alignment.unmatched.filter(side=side)["id"]
        assert sorted([*alignment.links[side], *unmatched]) == graph.entities["id"].to_list()


def test_seeds_are_kept_even_when_wrong(pair):
    seeds = pair.seeds(0.2).rows()
    seeds[:2] = [(seeds[0][0], seeds[1][1]), (seeds[1][0], seeds[0][1])]
    links = kgweld.align(pair.left, pair.right, seeds=seeds).links
    assert set(links.filter(origin="seed", confidence=1).select("left", "right").rows()) == set(
        seeds
    )


def test_rejected_pairs_appear_nowhere(pair, alignment):
    rejected = alignment.links.filter(origin="found").head(200).select("left", "right").rows()
    again = kgweld.align(pair.left, pair.right, seeds=pair.seeds(0.2), reject=rejected, threshold=0)
    runners_up = again.links.select("left", "runner_up").rows()
    candidates = again.unmatched.filter(side="left").select("id", "candidate").rows()
    assert not set(rejected) & {*pairs_of(again), *runners_up, *candidates}


def test_row_order_changes_nothing(pair, alignment):
    left, right, seeds = (
        table.sample(fraction=1, shuffle=True, seed=5)
        for table in (pair.left, pair.right, pair.seeds(0.2))
    )
    shuffled = kgweld.align(left, right, seeds=seeds)
    for table in ("links", "unmatched", "relations"):
        assert_frame_equal(getattr(shuffled, table), getattr(alignment, table), check_exact=True)


def test_thread_count_changes_nothing():
    pair = generate(6000, seed=2)
    one, three = (
        kgweld.align(pair.left, pair.right, seeds=pair.seeds(0.1), threads=n) for n in (1, 3)
    )
    assert_frame_equal(one.links, three.links, check_exact=True)
    assert_frame_equal(one.unmatched, three.unmatched, check_exact=True)


def test_swapping_the_sides_gives_essentially_the_same_links(pair, alignment):
    swapped = kgweld.align(pair.right, pair.left, seeds=pair.seeds(0.2))
    common = {(left, right) for right, left in pairs_of(swapped)} & pairs_of(alignment)
    assert len(common) > 0.95 * alignment.links.height


def test_a_higher_threshold_only_removes_links(pair, alignment):
    strict = kgweld.align(pair.left, pair.right, seeds=pair.seeds(0.2), threshold=0.95)
    assert strict.links["confidence"].min() >= 0.95
    assert pairs_of(strict) < pairs_of(alignment)


@pytest.mark.parametrize(
    ("options", "seed_share", "floor"),
    [
        ({}, 0.2, 0.92),
        ({}, 0.0, 0.85),
        ({"named": 0}, 0.3, 0.7),
        ({"overlap": 0.5}, 0.2, 0.8),
        ({"named": 0, "overlap": 1, "gaps": 0}, 0.05, 0.97),
    ],
)
def test_quality_on_generated_graphs(options, seed_share, floor):
    pair = generate(3000, seed=3, **options)
    score = kgweld.evaluate(
        kgweld.align(pair.left, pair.right, seeds=pair.seeds(seed_share)), pair.gold
    )
    assert score.f1 >= floor
    assert score.confident_precision >= 0.95


def test_finds_inverse_and_narrower_relations(alignment):
    found = set(alignment.relations.select("left", "right", "direction").rows())
    assert {
        ("inRegion", "contains", "inverse"),
        ("startsAt", "connects", "same"),
        ("endsAt", "connects", "same"),
        ("feeds", "gridConnection", "same"),
    } <= found
    assert len(found) == 7


def test_equal_table_ids_are_no_evidence():
    star = pl.DataFrame({"source": ["n0"] * 40, "target": [f"n{leaf}" for leaf in range(1, 41)]})
    assert pairs_of(kgweld.align(star, star, seeds=[("n0", "n0")])) == {("n0", "n0")}


def test_says_why_it_found_nothing():
    chain = pl.DataFrame({"source": ["n1", "n2"], "target": ["n2", "n3"]})
    alignment = kgweld.align(chain, chain)
    assert alignment.links.is_empty()
    assert "--seeds" in alignment.run["notes"][0]
    assert set(alignment.unmatched["reason"]) == {"no candidate"}


def test_names_in_a_shared_language_are_compared(file):
    label = "<http://www.w3.org/2000/01/rdf-schema#label>"
    left = file(
        "left.ttl",
        f'<http://l/1> {label} "Vienna"@en, "Wien"@de .'
        f'<http://l/2> {label} "Munich"@en, "München"@de .',
    )
    right = file(
        "right.ttl", f'<http://r/7> {label} "München"@de . <http://r/8> {label} "Wien"@de .'
    )
    assert pairs_of(kgweld.align(left, right)) == {
        ("http://l/1", "http://r/8"),
        ("http://l/2", "http://r/7"),
    }


tiny_graphs = st.lists(
    st.tuples(
        st.sampled_from(["n1", "n2", "n3", "Graz", "Linz", "-"]),
        st.sampled_from(["r", "s", "name"]),
        st.sampled_from(["n1", "n2", "n4", "Graz", "?"]),
    ),
    min_size=1,
    max_size=8,
).map(lambda rows: pl.DataFrame(rows, ["subject", "predicate", "object"], orient="row"))


@settings(max_examples=40)
@given(tiny_graphs, tiny_graphs, st.booleans())
def test_any_tiny_graphs_give_a_valid_result(left, right, seeded):
    seeds = [(left[0, 0], right[0, 0])] * seeded
    links = kgweld.align(left, right, seeds=seeds, threshold=0.1).links
    assert links["left"].is_unique().all()
    assert links["right"].is_unique().all()
    assert links["group_confidence"].fill_null(links["confidence"]).is_between(0.1, 1).all()
    assert set(seeds) <= set(links.select("left", "right").rows())


def test_the_default_method_does_not_import_torch():
    script = "import sys, kgweld; kgweld.align; assert not {'torch', 'pandas'} & set(sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_a_placeholder_is_no_name():
    table = pl.DataFrame({"id": [1, 2], "name": ["N/A", "Melk"]})
    assert pairs_of(kgweld.align(table, table)) == {("2", "2")}


def test_graphs_that_overlap_little_get_few_confident_false_links():
    pair = generate(5000, seed=7, overlap=0.3, named=0)
    links = kgweld.align(pair.left, pair.right, seeds=pair.seeds(0.5)).links
    false = links.join(pair.gold, on=["left", "right"], how="anti")
    assert (false["confidence"] >= 0.9).sum() < 15
