"""Seeds that are withheld from the loop, so that it can learn from its own mistakes."""

from dataclasses import dataclass

import numpy as np

from kgweld.candidates import Candidates
from kgweld.kernels import Floats, Ints
from kgweld.matching.competition import Outcome
from kgweld.matching.scorer import Questions

HIDDEN_SHARE, MOST_HIDDEN = 0.25, 3000
DECOYS_PER_HIDDEN = 0.4
IN_EXAM = 1 / (1 + DECOYS_PER_HIDDEN)  # the share of withheld entities with a counterpart
FEWEST_SEEDS = 40
MATCHABLE_SHARES = 0.03, 0.97  # the least and the most that is believed


@dataclass(frozen=True)
class Exam:
    """Hidden pairs must be found again. Decoy pairs are forbidden, which orphans both their ends.

    Seeds all have a counterpart, so without decoys the scorer would learn to link everything.
    """

    shown: Candidates
    hidden: Candidates
    decoys: Candidates

    @classmethod
    def of(cls, seeds: Candidates, with_decoys: bool) -> "Exam":
        hidden = min(int(HIDDEN_SHARE * len(seeds)), MOST_HIDDEN) * (len(seeds) >= FEWEST_SEEDS)
        withheld = hidden + int(hidden * DECOYS_PER_HIDDEN) * with_decoys
        place = np.random.default_rng(0).permutation(len(seeds))
        return cls(
            seeds[place >= withheld],
            seeds[place < hidden],
            seeds[(hidden <= place) & (place < withheld)],
        )

    def questions(self, pairs: Candidates, evidence: list[Floats], outcome: Outcome) -> Questions:
        """Ask each withheld entity, of both sides, for its counterpart among `pairs`.

        `evidence` holds the measurements of `pairs`, in consecutive blocks.
        """
        asked_left, asked_right = Candidates.union(self.hidden, self.decoys).ends()
        is_asked = asked_left[pairs.left] | asked_right[pairs.right]
        cuts = np.cumsum([len(block) for block in evidence])[:-1]
        measured = np.concatenate(
            [block[rows] for block, rows in zip(evidence, np.split(is_asked, cuts), strict=True)]
        )
        pairs = pairs[is_asked]
        lefts, rights = (
            np.flatnonzero(asked_left[pairs.left]),
            np.flatnonzero(asked_right[pairs.right]),
        )
        # Entities are numbered at random, so this order also shuffles the questions.
        asker = np.concatenate([2 * pairs.left[lefts], 2 * pairs.right[rights] + 1])
        freedom = np.concatenate(
            [outcome.right_freedom[is_asked][lefts], outcome.left_freedom[is_asked][rights]]
        )
        order = np.argsort(asker, kind="stable")
        rows = np.concatenate([lefts, rights])[order]
        return Questions(
            np.append(np.unique(asker[order], return_index=True)[1], len(rows)),
            measured[rows],
            np.log(freedom[order]).astype(np.float32),
            pairs.among(self.hidden)[rows],
        )

    def leanings(
        self, beliefs: Candidates, degrees: tuple[Floats, Floats]
    ) -> tuple[Floats, Floats]:
        """Per entity, log-odds to add because its like have a counterpart more or less often."""
        left = self._matchable_share("left", beliefs, degrees[0])
        right = self._matchable_share("right", beliefs, degrees[1])
        # A small graph inside a large one overlaps fully, however many the large one leaves over.
        overlap = max(left.mean(), right.mean())
        return _leaning(left, overlap), _leaning(right, overlap)

    def _matchable_share(self, side: str, beliefs: Candidates, degree: Floats) -> Floats:
        """Per entity, the share of those with about its degree that have a counterpart.

        Hidden seeds all have one and decoys have none, so entities that gather belief halfway
        between the two have one in half of the cases.
        """
        matched = np.bincount(getattr(beliefs, side), beliefs.score, len(degree))
        band = np.log2(1 + degree).astype(np.int32)

        def mean_by_band(entities: Ints) -> Floats:
            """Drawn towards the overall mean where a band has few entities."""
            overall = matched[entities].sum() / max(len(entities), 1)
            sums = np.bincount(band[entities], matched[entities], band.max() + 1)
            return (sums + 5 * overall) / (np.bincount(band[entities], minlength=len(sums)) + 5)

        seeds, hidden, decoys = (
            getattr(part, side) for part in (self.shown, self.hidden, self.decoys)
        )
        others = np.delete(np.arange(len(degree)), np.concatenate([seeds, hidden, decoys]))
        floor = mean_by_band(decoys)
        share = (mean_by_band(others) - floor) / np.maximum(mean_by_band(hidden) - floor, 1e-9)
        return np.clip(share, *MATCHABLE_SHARES).astype(np.float32)[band]


def _leaning(share: Floats, overlap: float) -> Floats:
    """One side's half of the shift in prior odds. Damped, since it feeds its own estimate."""
    return 0.55 * np.log((1 - IN_EXAM) / (1 - share)) + 0.25 * np.log(overlap / IN_EXAM)
