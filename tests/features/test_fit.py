import numpy as np
import pytest

from kgweld.core.candidates import Candidates
from kgweld.core.topology import Topology
from kgweld.features.structure.fit import Fit

SIZE, SEEDS = 40_000, 8000


@pytest.mark.parametrize("gaps", [0, 0.3])
@pytest.mark.parametrize("overlap", [0.1, 0.5, 1])
def test_wedges_tell_the_overlap_apart_from_gaps(overlap, gaps):
    random = np.random.default_rng(0)
    heads, tails = random.integers(SIZE, size=(2, 5 * SIZE))
    lots = random.random(SIZE) * (2 - overlap)
    lots[:SEEDS] = 1 - overlap / 2

    def graph(is_listed):
        kept = random.random(len(heads)) >= gaps
        return Topology.of(heads[kept], 0 * heads[kept], tails[kept], SIZE, 1).without(~is_listed)

    seeds = Candidates.of(np.arange(SEEDS), np.arange(SEEDS), 1.0, (SIZE, SIZE))
    fit = Fit.of(graph(lots < 1), graph(lots >= 1 - overlap), seeds)
    # Roughly, since a kept edge adds to two degrees, and so weighs a little less.
    assert fit.kept_edges == pytest.approx(1 - gaps, abs=0.1)
    assert fit.overlap() == pytest.approx(overlap, rel=0.3)
