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
    """Hidden pairs must be found again. A decoy pair loses one end, which orphans the other.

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
        decoys = self.decoys[: math.ceil(2 * odds * len(self.hidden))]
        ends, absent = Candidates.union(self.hidden, decoys).ends(), self.absent()
        asked = ends[0] & ~absent[0], ends[1] & ~absent[1]
        return Questions(asked, self.hidden, asked)

    def absent(self) -> tuple[Mask, Mask]:
        """The ends that the decoys lose, with their edges."""
        return self.orphaned(Side.RIGHT).ends()[0], self.orphaned(Side.LEFT).ends()[1]

    def orphaned(self, side: Side) -> Candidates:
        """The decoys that keep their end on this side."""
        return self.decoys[int(side == Side.LEFT) :: 2]

    def wider_questions(self, overlap: float, graphs: Graphs) -> Questions:
        """The same, and stand-ins whose answer is not known."""
        questions = self.questions(overlap)
        left, right = map(self._with_stand_ins, Side, questions.asked, graphs)
        return questions._replace(asked=(left, right))

    def _with_stand_ins(self, side: Side, asked: Mask, graph: Topology) -> Mask:
        """Other entities fill up the degrees at which seeds are scarce.

        What is learnt from hubs would otherwise be applied to leaves.
        """
        bands, is_other = graph.bands(), self.others(side)
        seeds, others = (np.bincount(bands, each) for each in (asked, is_other))
        lacking = PARAMETERS.stand_ins * (asked.sum() * others / max(others.sum(), 1) - seeds)
        # Entities are numbered at random.
        lot = (1 + np.arange(len(bands))) / len(bands)
        return asked | is_other & (lot * others[bands] < lacking[bands] - 1e-6)

    def others(self, side: Side) -> Mask:
        """The entities that are no seeds."""
        return ~Candidates.joined(list(vars(self).values())).ends()[side == Side.RIGHT]
