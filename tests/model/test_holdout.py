import numpy as np

from kgweld.core.candidates import Candidates
from kgweld.core.topology import Topology
from kgweld.model.holdout import Holdout
from kgweld.model.overlap import Overlap, tempered


def diagonal(count, size):
    return Candidates.of(np.arange(count), np.arange(count), 1.0, (size, size))


def test_each_seed_has_one_part():
    holdout = Holdout.of(diagonal(500, 900), with_decoys=True)
    assert len(holdout.shown) > len(holdout.hidden) > len(holdout.decoys) > 0
    assert sorted([*holdout.shown.left, *holdout.hidden.left, *holdout.decoys.left]) == list(
        range(500)
    )


def test_a_few_seeds_are_all_shown():
    assert len(Holdout.of(diagonal(10, 900), with_decoys=True).shown) == 10


def test_leaves_that_fare_worse_than_hubs_are_no_sign_of_little_overlap():
    leaves = np.arange(200, 2000)
    graph = Topology.of(leaves % 200, 0 * leaves, leaves, 2000, 1)
    everyone = diagonal(2000, 2000)

    def caution(seeds):
        holdout = Holdout.of(seeds, with_decoys=True)
        return Overlap((graph, graph)).caution(holdout, holdout.hidden, 9)

    assert caution(everyone[:200]) == 0
    assert caution(everyone[everyone.left % 10 == 0]) < -2


def test_tempering_lowers_high_confidences_and_keeps_their_order_and_the_links():
    beliefs = diagonal(5, 5).scored(np.array([0.1, 0.49, 0.51, 0.93, 1]))
    scores = tempered(beliefs, -2).score
    assert scores[:2].tolist() == beliefs.score[:2].tolist()
    assert 0.5 < scores[2] < scores[3] < 0.9 < scores[4]
