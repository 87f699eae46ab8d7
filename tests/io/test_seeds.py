import polars as pl
import pytest

import kgweld
from kgweld.core.settings import Settings
from kgweld.io.seeds import gather_known

UUID = "0b1c2d3e-4f50-4172-8394-a5b6c7d8e9f0"


def known(left, right, seeds=None, reject=None, same_ids=True):
    graphs = (kgweld.read(pl.DataFrame({"id": ids})) for ids in (left, right))
    return gather_known(*graphs, seeds, reject, Settings(same_ids=same_ids))


def test_unknown_ids_are_counted_and_shown():
    found = known(["a", "b"], ["x", "y"], [("a", "x"), ("b", "zz")])
    assert found.seeds.rows() == [("a", "x", "seed")]
    assert found.unknown_seeds == 1
    assert "(b, zz)" in found.notes[0]


def test_seeds_that_all_miss_are_an_error():
    with pytest.raises(kgweld.InputError, match=r"\(p, q\).*\(a, x\)"):
        known(["a"], ["x"], [("p", "q")])


def test_pairs_written_right_first_are_turned():
    found = known(["a", "b"], ["x", "y"], [("x", "a"), ("b", "y"), ("a", "x")])
    assert found.seeds.rows() == [("a", "x", "seed"), ("b", "y", "seed")]


def test_pairs_are_never_turned_where_ids_overlap():
    graphs = ["1", "2", "3"], ["1", "2", "9"]
    found = known(*graphs, [("1", "2"), ("9", "3"), ("3", "9")])
    assert found.seeds.rows() == [("1", "2", "seed"), ("3", "9", "seed")]
    with pytest.raises(kgweld.InputError, match="swapped"):
        known(*graphs, [("1", "2"), ("9", "3")])


@pytest.mark.parametrize("text", ["a,x\nb,z\na,y\n", "a,x\nb,z\nc,x\n"])
def test_contradictory_seeds_name_both_lines(file, text):
    with pytest.raises(kgweld.InputError, match=r"seeds.csv, line 3: .* on line 1"):
        known(["a", "b", "c"], ["x", "y", "z"], file("seeds.csv", text))


def test_a_seed_cannot_be_rejected():
    with pytest.raises(kgweld.InputError, match="also rejected"):
        known(["a"], ["x"], [("a", "x")], [("a", "x")])


def test_only_absolute_iris_and_uuids_are_the_same_everywhere():
    shared = ["http://example.org/a", "bus:1", "17", "#local", "_:b0"]
    left, right = [*shared, f"#_{UUID}"], [*shared, f"urn:uuid:{UUID.upper()}"]
    assert sorted(known(left, right).seeds["left"]) == [f"#_{UUID}", "http://example.org/a"]
    assert known(left, right, same_ids=False).seeds.is_empty()


def test_the_user_overrules_equal_iris():
    ids = a, b, c = ["http://e.org/a", "http://e.org/b", "http://e.org/c"]
    assert known(ids, ids, [(a, b)], [(c, c)]).seeds.rows() == [(a, b, "seed")]


def test_a_verdict_column_splits_seeds_from_rejected_pairs(file):
    judged = file("judged.csv", "ltable_id,rtable_id,label\na1,x1,1\na2,x2,0\n")
    found = known(["a1", "a2"], ["x1", "x2"], judged, judged)
    assert (found.seeds.rows(), found.rejected.rows()) == ([("a1", "x1", "seed")], [("a2", "x2")])
