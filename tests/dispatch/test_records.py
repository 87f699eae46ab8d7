import polars as pl
import pytest
from polars.testing import assert_frame_equal

import kgweld
from kgweld import InputError, dispatch
from kgweld.dispatch.records.episodes import read_records

SMALL = """episode,step,action,loading:a,voltage:b
1,0,shed,120.5,1.01
1,1,,90.25,1.0
2,0,shed,130,1.02
2,1,wait,111,1.02
2,2,,105,1.02
"""


@pytest.mark.parametrize("name", ["west.csv", "west.parquet"])
def test_records_round_trip(records, tmp_path, name):
    records["west"].write(tmp_path / name)
    read = read_records(tmp_path / name)
    assert_frame_equal(read.table, records["west"].table)
    assert read.manifest == records["west"].manifest


def test_records_need_no_manifest_and_no_model(file):
    graph = dispatch.build(file("north.csv", SMALL))
    assert graph.groups.select("id", "rule", "states").rows() == [
        ("north-1", "within all limits", 1),
        ("north-2", "loading:a too high", 4),
    ]
    advice = dispatch.recommend(graph, {"loading:a": 125, "voltage:b": 1.01})
    assert [step.action for step in advice.path] == ["shed"]
    assert (advice.path[0].precedents[0].count, advice.path[0].precedents[0].success) == (2, 0.5)
    assert not advice.verified
    assert "UNVERIFIED" in str(advice)


@pytest.mark.parametrize(
    "saved",
    [
        SMALL.replace(",", ";").replace(".", ",").replace("\n", "\r\n").encode("utf-8-sig"),
        SMALL.replace(",", "\t").encode("utf-16"),
        f"Dispatch log\n\n{SMALL}\n\n".replace("episode,step", "Episode , STEP").encode(),
        "\n".join([SMALL.splitlines()[0], *reversed(SMALL.splitlines()[1:])]).encode(),
    ],
)
def test_records_as_people_save_them(file, saved):
    clean = read_records(file("a/north.csv", SMALL)).table
    assert_frame_equal(read_records(file("b/north.csv", saved)).table, clean)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("step,", "stage,", "lacks the column step"),
        ("90.25", "", "line 3: loading:a is empty"),
        ("90.25", "high", "'high', which is no number"),
        ("2,1,wait,111,1.02\n", "", "line 5: This row follows a gap"),
        ("2,2,", "2,1,", "repeats a step"),
        ("2,1,wait", "2,1,", "has no action"),
        (",1.0", ",345.0", "voltage:b is far past its limit"),
        ("loading:a", "flow:a", "No state breaks a limit"),
    ],
)
def test_faulty_records_name_the_cause(file, old, new, message):
    with pytest.raises(InputError, match=message):
        dispatch.build(file("north.csv", SMALL.replace(old, new)))


def test_records_are_checked_against_their_manifest(records, file):
    table, manifest = records["west"].table, records["west"].manifest
    with pytest.raises(InputError, match="lacks the column voltage:bus-7"):
        dispatch.build(table.drop("voltage:bus-7"), manifest)
    with pytest.raises(InputError, match="action pray is not in the manifest"):
        dispatch.build(table.with_columns(pl.col("action").replace("wait", "pray")), manifest)
    with pytest.raises(InputError, match="another grid"):
        dispatch.build(file("north.csv", SMALL), manifest)
    with pytest.raises(InputError, match="not a valid manifest"):
        dispatch.build(table, file("bad.json", '{"indicators": 3}'))


def test_a_manifest_need_only_say_what_is_unusual(file):
    file("north.manifest.json", '{"indicators": {"loading:a": {"high": 110}}}')
    graph = dispatch.build(file("north.csv", SMALL.replace("\n", ",shift\n")))
    limits = {name: each.bounds()[1] for name, each in graph.manifest.indicators.items()}
    assert limits == {"loading:a": 110, "voltage:b": 1.06}
    assert "shift" in graph.notes[0]


def test_centres_with_the_same_names_share_their_actions(file):
    fused = dispatch.fuse(*(dispatch.build(file(f"{name}.csv", SMALL)) for name in "ab"))
    assert list(fused.manifest.actions) == ["shed"]


def test_simulated_records_spare_a_users_own(records, file):
    with pytest.raises(InputError, match="overwritten"):
        records["west"].write(file("north.csv", SMALL))


def test_every_record_is_in_exactly_one_group(centres):
    graph = centres["west"]
    assert (graph.matcher(graph.states).sum(axis=1) == 1).all()
    assert graph.groups["states"].sum() == graph.records.height


def test_the_order_of_columns_changes_no_rule(records, centres):
    table = records["west"].table
    rules = dispatch.build(table.select(reversed(table.columns)), records["west"].manifest).rules
    assert rules == centres["west"].rules


def test_a_saved_graph_opens_whole_and_align_reads_it(fused, tmp_path):
    fused.write(path := tmp_path / "fused.zip")
    loaded, plain = dispatch.load(path), kgweld.read(path)
    assert_frame_equal(loaded.groups, fused.groups)
    assert_frame_equal(loaded.transitions, fused.transitions)
    assert list(map(str, loaded.outage_rules)) == list(map(str, fused.outage_rules))
    assert sorted(plain.entities["id"]) == sorted(fused.ids)
    assert plain.edges.height == fused.transitions.n_unique(["head", "relation", "tail"])
    with pytest.raises(InputError, match="overwritten"):
        loaded.write(path)
    path.write_bytes(path.read_bytes()[:1000])
    with pytest.raises(InputError, match="damaged"):
        dispatch.load(path)
