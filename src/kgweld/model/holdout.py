"""Seeds that are withheld from the loop, so that it can learn from its own mistakes."""

import math
from dataclasses import dataclass

import numpy as np

from kgweld.core.candidates import Candidates
from kgweld.core.parameters import PARAMETERS
from kgweld.core.settings import Side
from kgweld.model.examples import Questions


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
        """Of a handful of seeds none is withheld, since the loop needs them all to start from."""
        share = PARAMETERS.hidden_share * len(seeds) / (len(seeds) + PARAMETERS.spared_seeds)
        hidden = min(int(share * len(seeds)), PARAMETERS.most_hidden)
        decoys = int(hidden * PARAMETERS.decoys_per_hidden[1]) if with_decoys else 0
        place = np.random.default_rng(0).permutation(len(seeds))
        return cls(
            seeds[place >= hidden + decoys],
            seeds[place < hidden],
            seeds[(hidden <= place) & (place < hidden + decoys)],
        )

    @classmethod
    def showing(cls, seeds: Candidates) -> "Holdout":
        return cls(seeds, Candidates.none(seeds.shape), Candidates.none(seeds.shape))

    def questions(self, beliefs: Candidates) -> Questions:
        """The hidden seeds, and decoys in the proportion that orphans seem to have."""
        # Squared, since entities that are merely harder than seeds also look a little like decoys.
        odds = max((1 / self.overlap(beliefs) - 1) ** 2, PARAMETERS.decoys_per_hidden[0])
        asked = self.decoys[: math.ceil(odds * len(self.hidden))]
        return Questions(Candidates.union(self.hidden, asked).ends(), self.hidden)

    def overlap(self, beliefs: Candidates) -> float:
        """Where the other entities lie between decoys (0) and hidden seeds (1) in firm belief."""
        # A small graph inside a large one overlaps fully, however many the large one leaves over.
        overlap = max(self._overlap(side, beliefs) for side in Side)
        return min(max(overlap, PARAMETERS.overlap_range[0]), 1)

    def caution(self, beliefs: Candidates) -> float:
        """Log-odds to add where the other entities fare no better than decoys."""
        trust = len(self.decoys) / (len(self.decoys) + PARAMETERS.holdout_doubt)
        shortfall = min(self.overlap(beliefs) / PARAMETERS.wary_overlap, 1)
        return PARAMETERS.wariness * trust * math.log(shortfall)

    def _overlap(self, side: Side, beliefs: Candidates) -> float:
        # Only near certainty counts, since even orphans gather many faint beliefs.
        firm = beliefs.scored(beliefs.score**4).totals(side)
        shown, hidden, decoys = (getattr(each, side) for each in vars(self).values())
        others = np.delete(firm, np.concatenate([shown, hidden, decoys]))
        low, own, high = (f.sum() / max(len(f), 1) for f in (firm[decoys], others, firm[hidden]))
        doubt = PARAMETERS.firm_doubt / max(len(hidden), 1)
        return float(
            (own - low + doubt * PARAMETERS.imagined_overlap) / (max(high - low, 0) + doubt)
        )
