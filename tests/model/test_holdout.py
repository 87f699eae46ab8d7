import numpy as np

from kgweld.core.candidates import Candidates
from kgweld.model.holdout import Holdout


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
