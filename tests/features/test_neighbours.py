import numpy as np
import pytest

from kgweld.core.candidates import Candidates
from kgweld.core.topology import Topology
from kgweld.features.context import Context
from kgweld.features.structure.neighbours import NeighbourEvidence
from kgweld.runtime.execution import working


def random_graph(size, random):
    # Entity 0 is a hub, so that both ways of intersecting neighbours are used.
    heads = np.r_[random.integers(size, size=size), np.zeros(size - 1, int)]
    tails = np.r_[random.integers(size, size=size), np.arange(1, size)]
    return Topology.of(heads, random.integers(3, size=len(heads)), tails, size, 3)


@pytest.mark.parametrize("seed", range(3))
def test_shared_neighbours_equal_the_dense_product(seed):
    random = np.random.default_rng(seed)
    left, right = random_graph(60, random), random_graph(80, random)
    beliefs = Candidates.of(
        random.integers(60, size=50), random.integers(80, size=50), 0.3, (60, 80)
    )
    with working(1) as workers:
        context = Context.of(
            (left, right),
            beliefs[:0],
            beliefs,
            (np.ones(60, bool), np.ones(80, bool)),
            beliefs[:0],
            None,
            workers,
        )
    evidence = NeighbourEvidence(context)
    pairs = Candidates.of(*np.indices((60, 80)).reshape(2, -1), 1.0, (60, 80))

    measured = evidence.measure(pairs)

    expected = left.neighbours.matrix() @ beliefs.rows().matrix() @ right.neighbours.matrix()
    assert np.expm1(measured["shared"]) == pytest.approx(expected.toarray().ravel(), abs=1e-4)
    for name, values in evidence.measure(pairs[1234:1300]).items():
        assert values == pytest.approx(measured[name][1234:1300], abs=1e-6)
