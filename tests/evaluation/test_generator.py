import polars as pl
import pytest

import kgweld
from kgweld.evaluation.generator import generate


def test_the_seed_fixes_the_graphs():
    assert generate(200, seed=4).right.equals(generate(200, seed=4).right)
    assert not generate(200, seed=4).right.equals(generate(200, seed=5).right)


def test_sizes_overlap_and_skew():
    pair = generate(5000)
    graph = kgweld.read(pair.left)
    degrees = pl.concat([graph.edges["head"], graph.edges["tail"]]).unique_counts()
    assert graph.entities.height == pytest.approx(5000, rel=0.05)
    assert pair.gold.height == pytest.approx(4000, rel=0.05)
    assert degrees.max() > 50 * degrees.median()


def test_kinds_of_seeds():
    pair = generate(2000, seed=4, named=0)
    random, hubs, corner, wrong = (
        pair.seeds(0.1, kind) for kind in ("random", "hubs", "corner", "wrong")
    )

    def edges(seeds, ends):
        return pair.left.filter(ends(pl.col("subject", "object").is_in(seeds["left"].implode())))

    assert random.height == hubs.height == corner.height == wrong.height
    assert len(edges(hubs, pl.any_horizontal)) > 2 * len(edges(random, pl.any_horizontal))
    assert len(edges(corner, pl.all_horizontal)) > 2 * len(edges(random, pl.all_horizontal))
    assert wrong.join(pair.gold, ["left", "right"], "anti").height == round(0.05 * wrong.height)
