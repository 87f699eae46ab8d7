import polars as pl
import pytest

import kgweld
from kgweld.evaluation.registers import generate_registers


def test_a_link_shows_the_neighbours_that_both_have(alignment):
    link = alignment.links.filter(origin="found", left_label=pl.col("left_label"))[0].to_dicts()[0]
    explanation = alignment.explain(link["left"])
    case, partners = explanation.candidate, dict(alignment.links.select("left", "right").rows())

    def around(graph, id):
        return {*graph.edges.filter(head=id)["tail"], *graph.edges.filter(tail=id)["head"]}

    theirs = around(alignment.right, link["right"])
    shared = {n for n in around(alignment.left, link["left"]) if partners.get(n) in theirs}
    assert (case.id, case.confidence) == (link["right"], link["confidence"])
    assert {row["own"] for row in case.neighbours if row["shared"]} == shared != set()
    assert case.evidence["neighbours"] > 0
    assert alignment.explain(link["right"]).candidate.id == link["left"]


def test_the_runner_up_and_the_best_candidate_are_those_of_the_tables(alignment):
    link = alignment.links.filter(pl.col("runner_up_confidence") > 0.1, ambiguous=False).row(
        0, named=True
    )
    assert alignment.explain(link["left"]).runner_up.confidence == link["runner_up_confidence"]
    alone = alignment.unmatched.filter(side="right").row(0, named=True)
    explanation = alignment.explain(alone["id"])
    assert (explanation.origin, explanation.candidate.confidence) == (None, alone["confidence"])
    assert "No link" in str(explanation)


def test_a_run_folder_explains_without_its_inputs(alignment, tmp_path):
    alignment.write(tmp_path)
    for id in alignment.links["left"].gather([0, -1]):
        assert kgweld.explain(tmp_path, id) == alignment.explain(id)
    (tmp_path / "evidence.zip").write_text("?")
    with pytest.raises(kgweld.InputError, match="damaged"):
        kgweld.explain(tmp_path, id)


def test_values_speak_for_and_against():
    pair = generate_registers(200, gaps=0, noise=0)
    left, right = pair.gold.row(0)
    changed = pair.right.with_columns(
        permit=pl.when(key=right).then(pl.lit("x")).otherwise("permit")
    )
    values = kgweld.align(pair.left, changed).explain(left).candidate.values
    assert [(row["own_property"], row["other"]) for row in values if row["log_odds"] < 0] == [
        ("serial", "x")
    ]
    assert len(values) == 9


def test_the_papers_method_explains_by_its_views(pair):
    method = kgweld.Ipea(width=32, steps=3, iterations=1)
    alignment = kgweld.align(pair.left, pair.right, seeds=pair.seeds(0.3), method=method)
    case = alignment.explain(alignment.links.filter(origin="found")["left"][0]).candidate
    assert set(case.evidence) == {"structure", "relations", "attributes"}
    assert 0.5 < sum(case.evidence.values()) <= 1.02


def test_an_id_of_both_graphs_needs_its_side():
    table = pl.DataFrame({"id": [1, 2], "name": ["Melk", "Ybbs"]})
    alignment = kgweld.align(table, table)
    with pytest.raises(kgweld.InputError, match="--side"):
        alignment.explain("1")
    with pytest.raises(kgweld.InputError, match="No entity"):
        alignment.explain("3")
    assert alignment.explain("1", "right").label == alignment.explain("Melk").label == "Melk"
