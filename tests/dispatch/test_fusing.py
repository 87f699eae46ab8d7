from dataclasses import replace

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from kgweld import InputError, dispatch
from kgweld.dispatch.records.renaming import renamed


@pytest.fixture(scope="module")
def stranger(records):
    own, names = renamed(records["east"], 0.02, seed=1)
    return dispatch.build(own), names


def test_fusion_keeps_every_record_with_its_centre(centres, fused):
    counts = dict(fused.transitions.group_by("centre").agg(pl.col("count").sum()).rows())
    assert counts == {name: graph.transitions["count"].sum() for name, graph in centres.items()}
    assert 0 < fused.counts()["merged"] < len(centres["east"].ids)
    assert fused.overlaps["overlap"].is_between(0.05, 1).all()


@pytest.mark.parametrize("method", ["fast", "ipea"])
def test_a_centre_with_its_own_names_is_translated(centres, fused, stranger, method):
    graph, names = stranger
    together = dispatch.fuse(centres["west"], graph, method=method)
    found = dict(together.translations.select("name", "own_name").rows())
    assert found == {name: names[name] for name in fused.manifest.equipment}
    assert together.manifest == fused.manifest
    columns = ["centre", "action", "outages", "critical", *fused.manifest.indicators]
    assert_frame_equal(together.records[columns], fused.records[columns])


def test_links_serve_where_no_equipment_is_described(centres, stranger):
    graph, names = stranger
    bare = replace(graph, manifest=replace(graph.manifest, equipment={}))
    with pytest.raises(InputError, match="--links"):
        dispatch.fuse(centres["west"], bare)
    links = {name: names[name] for name in centres["west"].manifest.equipment if name != "bus-5"}
    together = dispatch.fuse(centres["west"], bare, links=links)
    [unlinked] = [name for name, each in together.manifest.indicators.items() if each.optional]
    assert unlinked == f"east/{names['voltage:bus-5']}"
    state = centres["west"].records[1]
    assert dispatch.recommend(together, state, "case39").options


def test_other_grids_and_namesakes_are_refused(centres):
    with pytest.raises(InputError, match="another grid"):
        dispatch.fuse(centres["west"], dispatch.build(dispatch.simulate("case30", 10)))
    with pytest.raises(InputError, match="called 'west'"):
        dispatch.fuse(centres["west"], centres["west"])
