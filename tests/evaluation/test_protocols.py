import json

import polars as pl
import pytest

import kgweld
from kgweld.core.settings import BenchmarkEvidence, Setting
from kgweld.evaluation.protocols import benchmark


def write(path, table):
    path.parent.mkdir(parents=True, exist_ok=True)
    table.write_csv(path, separator="\t", include_header=False, quote_style="never")


def write_dbp15k(folder, graphs, gold):
    """Numbers follow the gold, as they do in the real files."""
    listed = pl.concat([gold["left"], gold["right"], *(graph.entities["id"] for graph in graphs)])
    numbers = {id: str(number) for number, id in enumerate(listed.unique(maintain_order=True))}
    names = []
    for side, graph in enumerate(graphs, 1):
        write(
            folder / f"ent_ids_{side}",
            graph.entities.select(pl.col("id").replace(numbers), iri="id"),
        )
        write(
            folder / f"triples_{side}",
            graph.edges.with_columns(pl.col("head", "tail").replace(numbers)),
        )
        names += [[int(numbers[id]), (label or "").split()] for id, label in graph.entities.rows()]
    write(folder / "ref_ent_ids", gold.select(pl.all().replace(numbers)))
    (folder / "translated_names.json").write_text(json.dumps(names))


def test_dbp15k_layout_in_both_settings(alignment, pair, tmp_path):
    write_dbp15k(tmp_path, (alignment.left, alignment.right), pair.gold)
    structure = benchmark(tmp_path, splits=2)
    names = benchmark(tmp_path, evidence=BenchmarkEvidence.TRANSLATED)["mean"]
    closed = benchmark(tmp_path, evidence=BenchmarkEvidence.TRANSLATED, setting=Setting.CLOSED)[
        "mean"
    ]
    assert structure["splits"][0] != structure["splits"][1]
    assert 0.6 < structure["mean"]["f1"] < names["f1"]
    assert 0.9 < closed["hits_at_1"] <= closed["mrr"] <= closed["hits_at_10"]


@pytest.mark.parametrize(
    ("setting", "figure"), [(Setting.OPEN, "recall"), (Setting.CLOSED, "hits_at_1")]
)
def test_ids_names_and_order_give_nothing_away(tmp_path, setting, figure):
    """The leaves of a star are all alike, though both graphs give them the same named IRIs."""
    ids = [f"http://example.org/{a}{b}{c}" for a in "bcdfgh" for b in "aeiou" for c in "klmnpr"]
    edges = pl.DataFrame({"head": ids[0], "relation": "r", "tail": ids[1:]})
    gold = pl.DataFrame({"left": ids, "right": ids})
    for name, table in (
        ("rel_triples_1", edges),
        ("rel_triples_2", edges),
        ("ent_links", gold),
        ("721_5fold/1/train_links", gold.head(50)),
    ):
        write(tmp_path / name, table)
    result = benchmark(tmp_path, setting=setting)["mean"]
    assert result["seeds"] == 50
    assert result[figure] < 0.05
    assert (
        benchmark(tmp_path, setting=setting, evidence=BenchmarkEvidence.NAMES)["mean"][figure] > 0.9
    )


def test_another_folder_is_refused(tmp_path):
    with pytest.raises(kgweld.InputError, match="no benchmark folder"):
        benchmark(tmp_path)
