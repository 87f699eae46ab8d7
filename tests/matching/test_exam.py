import numpy as np

from kgweld.candidates import Candidates
from kgweld.matching.exam import Exam


def diagonal(count, size):
    return Candidates.of(np.arange(count), np.arange(count), 1.0, (size, size))


def test_each_seed_has_one_part():
    exam = Exam.of(diagonal(500, 900), with_decoys=True)
    assert len(exam.shown) > len(exam.hidden) > len(exam.decoys) > 0
    assert sorted([*exam.shown.left, *exam.hidden.left, *exam.decoys.left]) == list(range(500))


def test_a_few_seeds_are_all_shown():
    assert len(Exam.of(diagonal(10, 900), with_decoys=True).shown) == 10
