"""What a released version stored still opens."""

from pathlib import Path

import kgweld
from kgweld.api.export import export_links

STORED = Path(__file__).parent / "stored"


def test_a_run_folder_of_version_1(tmp_path):
    assert "Melk" in str(kgweld.explain(STORED / "run-1", "bus-12"))
    assert export_links(STORED / "run-1", tmp_path / "links.nt") == 2
    assert kgweld.evaluate(STORED / "run-1/links.csv", {"bus-12": "a", "bus-13": "b"}).f1 == 1


def test_a_run_folder_with_evidence_of_version_2(tmp_path):
    assert "since 1982; since 2004" in str(kgweld.explain(STORED / "run-2", "bus-12"))
    assert export_links(STORED / "run-2", tmp_path / "links.nt") == 1


def test_a_dispatch_graph_of_version_1():
    graph = kgweld.dispatch.load(STORED / "dispatch-1.zip")
    assert graph.groups["states"].to_list() == [2, 1]
    assert kgweld.dispatch.recommend(graph, {"loading:a": 125}).path[0].action == "shed"
    assert kgweld.dispatch.warn(graph, {"loading:a": 80})["outages"].to_list() == [["b"]]
