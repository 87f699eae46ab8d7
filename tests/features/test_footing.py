import numpy as np

from kgweld.core.candidates import Candidates
from kgweld.core.topology import Topology
from kgweld.features.context import Context
from kgweld.features.structure.footing import footings
from kgweld.runtime.execution import working


def footing(edges, known, entity, neighbour):
    """In two copies of one graph, with every link believed."""
    heads, tails = np.array(edges).T
    size = np.max(edges) + 1
    graph = Topology.of(heads, 0 * heads, tails, size, 1)
    links = Candidates.of(np.arange(size), np.arange(size), 1.0, (size, size))
    is_known, everyone = np.isin(links.left, known), np.ones(size, bool)
    with working(1) as workers:
        beliefs = links[is_known], links[~is_known]
        context = Context.of((graph, graph), *beliefs, (everyone,) * 2, links[:0], None, workers)
    around = graph.neighbours
    is_asked = (around.row_of_entries() == entity) & (around.columns == neighbour)
    return footings(context, np.full(size, 0.5, np.float32))[is_asked].item()


def test_a_star_does_not_stand_on_its_own_leaves():
    star = [(0, 1), (0, 2), (0, 3)]
    assert footing(star, [], 0, 1) == footing(star, [], 1, 0) == 0


def test_support_comes_from_known_links_and_from_cycles():
    assert footing([(0, 1), (0, 2), (0, 3)], [2], 1, 0) > 0.5
    assert footing([(0, 1), (1, 2), (2, 0), (0, 3)], [], 3, 0) > 0.5
