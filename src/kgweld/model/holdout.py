"""Seeds that are withheld from the loop, so that it can learn from its own mistakes."""

import math
from dataclasses import dataclass

import numpy as np

from kgweld.core.candidates import Candidates
from kgweld.core.kernels import Mask
from kgweld.core.parameters import PARAMETERS
from kgweld.core.settings import Side
from kgweld.core.topology import Topology
from kgweld.model.examples import Questions

type Graphs = tuple[Topology, Topology]


@dataclass(frozen=True)
class Holdout:
    """Hidden pairs must be found again. Decoy pairs are forbidden, which orphans both their ends.

    Seeds all have a counterpart, so without decoys the scorer would learn to link everything.
    """

    shown: Candidates
    hidden: Candidates
    decoys: Candidates

    @classmethod
    def of(cls, seeds: Candidates, with_decoys: bool) -> Holdout:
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
    def showing(cls, seeds: Candidates) -> Holdout:
        return cls(seeds, Candidates.none(seeds.shape), Candidates.none(seeds.shape))

    def questions(self, overlap: float = 1.0) -> Questions:
        """The hidden seeds, and decoys in the proportion that orphans seem to have."""
        # Squared, since entities that are merely harder than seeds also look a little like decoys.
        odds = max((1 / overlap - 1) ** 2, PARAMETERS.decoys_per_hidden[0])
        asked = Candidates.union(self.hidden, self.decoys[: math.ceil(odds * len(self.hidden))])
        return Questions(asked.ends(), self.hidden, asked.ends())

    def wider_questions(self, beliefs: Candidates, graphs: Graphs) -> Questions:
        """The same, and stand-ins whose answer is not known."""
        questions = self.questions(self.overlap(beliefs, graphs))
        left, right = map(self._with_stand_ins, Side, questions.asked, graphs)
        return questions._replace(asked=(left, right))

    def _with_stand_ins(self, side: Side, asked: Mask, graph: Topology) -> Mask:
        """Other entities fill up the degrees at which seeds are scarce.

        What is learnt from hubs would otherwise be applied to leaves.
        """
        bands, is_other = graph.bands(), self._others(side)
        seeds, others = (np.bincount(bands, each) for each in (asked, is_other))
        lacking = PARAMETERS.stand_ins * (asked.sum() * others / max(others.sum(), 1) - seeds)
        # Entities are numbered at random.
        lot = (1 + np.arange(len(bands))) / len(bands)
        return asked | is_other & (lot * others[bands] < lacking[bands] - 1e-6)

    def _others(self, side: Side) -> Mask:
        return ~Candidates.joined(list(vars(self).values())).ends()[side == Side.RIGHT]

    def overlap(self, beliefs: Candidates, graphs: Graphs) -> float:
        """Where the other entities lie between decoys (0) and hidden seeds (1) in firm belief."""
        # A small graph inside a large one overlaps fully, however many the large one leaves over.
        overlap = max(self._overlap(beliefs, side) for side in Side)
        overlap = min(max(overlap, PARAMETERS.overlap_range[0]), 1)
        # Leaves fare worse than hubs at any overlap.
        return overlap ** min(map(self._typicality, Side, graphs))

    def caution(self, beliefs: Candidates, graphs: Graphs) -> float:
        """Log-odds to add where the other entities fare no better than decoys."""
        trust = len(self.decoys) / (len(self.decoys) + PARAMETERS.holdout_doubt)
        shortfall = min(self.overlap(beliefs, graphs) / PARAMETERS.wary_overlap, 1)
        return PARAMETERS.wariness * trust * math.log(shortfall)

    def _overlap(self, beliefs: Candidates, side: Side) -> float:
        # Only near certainty counts, since even orphans gather many faint beliefs.
        firm = beliefs.scored(beliefs.score**4).totals(side)
        hidden, decoys = (firm[getattr(each, side)] for each in (self.hidden, self.decoys))
        others = firm[self._others(side)]
        low, own, high = (each.sum() / max(len(each), 1) for each in (decoys, others, hidden))
        doubt = PARAMETERS.firm_doubt / max(len(hidden), 1)
        return float(
            (own - low + doubt * PARAMETERS.imagined_overlap) / (max(high - low, 0) + doubt)
        )

    def _typicality(self, side: Side, graph: Topology) -> float:
        """1 if the seeds have the degrees of the other entities, and 0 if they have none."""
        bands, is_other = graph.bands(), self._others(side)
        seeds, others = (np.bincount(bands, e) / max(e.sum(), 1) for e in (~is_other, is_other))
        return float(np.minimum(seeds, others).sum())
