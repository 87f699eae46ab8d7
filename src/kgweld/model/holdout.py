"""Seeds that are withheld from the loop, so that it can learn from its own mistakes."""

from dataclasses import dataclass

import numpy as np

from kgweld.core.candidates import Candidates
from kgweld.core.kernels import Floats, Mask
from kgweld.model.scorer import Examples
from kgweld.resolve.competition import Outcome

HIDDEN_SHARE, MOST_HIDDEN = 0.25, 3000
DECOYS_PER_HIDDEN = 0.4
FEWEST_SEEDS = 40


@dataclass(frozen=True)
class Holdout:
    """Hidden pairs must be found again. Decoy pairs are forbidden, which orphans both their ends.

    Seeds all have a counterpart, so without decoys the scorer would learn to link everything.
    """

    shown: Candidates
    hidden: Candidates
    decoys: Candidates

    @classmethod
    def of(cls, seeds: Candidates, with_decoys: bool) -> "Holdout":
        hidden = min(int(HIDDEN_SHARE * len(seeds)), MOST_HIDDEN) * (len(seeds) >= FEWEST_SEEDS)
        withheld = hidden + int(hidden * DECOYS_PER_HIDDEN) * with_decoys
        place = np.random.default_rng(0).permutation(len(seeds))
        return cls(
            seeds[place >= withheld],
            seeds[place < hidden],
            seeds[(hidden <= place) & (place < withheld)],
        )

    def asked(self) -> tuple[Mask, Mask]:
        return Candidates.union(self.hidden, self.decoys).ends()

    def examples(self, pairs: Candidates, measured: Floats, outcome: Outcome) -> Examples:
        """Ask each withheld entity, of both sides, for its counterpart among `pairs`.

        `measured` holds the measurements of those pairs that have an asked entity.
        """
        asked_left, asked_right = self.asked()
        is_asked = np.flatnonzero(pairs.touching((asked_left, asked_right)))
        pairs = pairs[is_asked]
        lefts, rights = (
            np.flatnonzero(asked_left[pairs.left]),
            np.flatnonzero(asked_right[pairs.right]),
        )
        # Entities are numbered at random, so this order also shuffles the examples.
        asker = np.concatenate([2 * pairs.left[lefts], 2 * pairs.right[rights] + 1])
        freedom = np.concatenate(
            [outcome.right_freedom[is_asked][lefts], outcome.left_freedom[is_asked][rights]]
        )
        order = np.argsort(asker, kind="stable")
        rows = np.concatenate([lefts, rights])[order]
        return Examples(
            np.append(np.unique(asker[order], return_index=True)[1], len(rows)),
            measured[rows],
            np.log(freedom[order]).astype(np.float32),
            pairs.among(self.hidden)[rows],
        )
