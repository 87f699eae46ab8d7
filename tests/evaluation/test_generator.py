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
