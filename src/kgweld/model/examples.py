"""What a scorer is fitted to: entities whose answer is known, each with its candidates."""

from typing import NamedTuple

import numpy as np

from kgweld.core.candidates import Candidates
from kgweld.core.kernels import Floats, Ints, Mask
from kgweld.core.settings import Side
from kgweld.model.prior import BothStrata, Prior
from kgweld.resolve.competition import Outcome


class Examples(NamedTuple):
    """The candidates of one example are consecutive rows."""

    starts: Ints  # (examples + 1,)
    measured: Floats  # (rows, measurements)
    offsets: Floats  # (rows,) log-odds from the prior, and from rivals that may take the candidate
    # (rows,) 1 for each right answer, and so 0 throughout if that is "no counterpart". Where the
    # answer is not known, the chance of each, or else NaN.
    correct: Floats

    @property
    def size(self) -> int:
        return len(self.starts) - 1

    def totals(self, of_rows: Floats) -> Floats:
        """For each row, the sum over its example."""
        return np.repeat(np.add.reduceat(of_rows, self.starts[:-1]), np.diff(self.starts))

    def part(self, first: int, last: int) -> Examples:
        starts = self.starts[first : last + 1]
        rows = slice(starts[0], starts[-1])
        return Examples(starts - starts[0], *(column[rows] for column in self[1:]))


class Questions(NamedTuple):
    """Entities of both graphs to ask for their counterpart, and the right answers."""

    asked: tuple[Mask, Mask]
    answers: Candidates
    is_known: tuple[Mask, Mask]  # whether an asked entity's answer is

    def examples(
        self,
        pairs: Candidates,
        measured: Floats,
        outcome: Outcome,
        prior: Prior,
        strata: BothStrata,
    ) -> Examples:
        """`measured` has a row for each of the `pairs` with an asked entity.

        The prior of the asked entities is their own share of right answers, so that the scorer
        learns the evidence and not that share.
        """
        places = np.flatnonzero(pairs.touching(self.asked))
        pairs = pairs[places]
        is_answer, beliefs = pairs.among(self.answers), outcome.belief[places]
        freedoms = outcome.right_freedom[places], outcome.left_freedom[places]
        askers, rows, offsets, correct = [], [], [], []
        for number, side in enumerate(Side):
            own = np.flatnonzero(self.asked[number][getattr(pairs, side)])
            is_known = self.is_known[number][getattr(pairs, side)[own]]
            answered = pairs[own].scored(np.where(is_known, is_answer[own], beliefs[own]))
            correct.append(np.where(is_known, is_answer[own], np.nan))
            odds = prior.as_asked(side, answered, strata) + np.log(freedoms[number][own])
            # Entities are numbered at random, so this order also shuffles the examples.
            askers.append(2 * getattr(answered, side) + number)
            rows.append(own)
            offsets.append(odds)
        asker = np.concatenate(askers)
        order = np.argsort(asker, kind="stable")
        row = np.concatenate(rows)[order]
        return Examples(
            np.append(np.unique(asker[order], return_index=True)[1], len(row)),
            measured[row],
            np.concatenate(offsets)[order].astype(np.float32),
            np.concatenate(correct)[order].astype(np.float32),
        )
