"""Estimates of overlap that false links cannot inflate, and the caution that they call for."""

import math
from dataclasses import dataclass

import numpy as np

from kgweld.core.candidates import Candidates
from kgweld.core.parameters import PARAMETERS
from kgweld.core.settings import Side
from kgweld.core.topology import Topology
from kgweld.model.holdout import Graphs, Holdout


@dataclass(frozen=True)
class Overlap:
    graphs: Graphs
    of_wedges: float | None = None  # what the seeds' wedges show, where that counts

    def caution(self, holdout: Holdout, beliefs: Candidates, rounds: int) -> float:
        """Log-odds to add, by the lower of the two estimates."""
        trust = len(holdout.decoys) / (len(holdout.decoys) + PARAMETERS.holdout_doubt)
        trust *= rounds >= PARAMETERS.wary_from
        by_holdout = trust * math.log(self.shown_by(holdout, beliefs) / PARAMETERS.wary_overlap)
        least, most = PARAMETERS.wary_wedges
        by_wedges = math.log(max(self.of_wedges or 1, least) / most)
        return PARAMETERS.wariness * min(by_holdout, by_wedges, 0)

    def shown_by(self, holdout: Holdout, beliefs: Candidates) -> float:
        """Where the other entities lie between decoys (0) and hidden seeds (1) in firm belief."""
        # A small graph inside a large one overlaps fully, however many the large one leaves over.
        overlap = max(self._of_side(holdout, beliefs, side) for side in Side)
        overlap = min(max(overlap, PARAMETERS.overlap_range[0]), 1)
        # Leaves fare worse than hubs at any overlap.
        return overlap ** min(map(_typicality, (holdout, holdout), Side, self.graphs))

    def _of_side(self, holdout: Holdout, beliefs: Candidates, side: Side) -> float:
        # Only near certainty counts, since even orphans gather many faint beliefs.
        firm = beliefs.scored(beliefs.score**4).totals(side)
        hidden, decoys = (getattr(each, side) for each in (holdout.hidden, holdout.orphaned(side)))
        groups = firm[decoys], firm[holdout.others(side)], firm[hidden]
        low, own, high = (each.sum() / max(len(each), 1) for each in groups)
        imagined, expected = PARAMETERS.firm_doubt, PARAMETERS.imagined_overlap
        if self.of_wedges is not None:
            imagined, expected = PARAMETERS.wedge_trust, self.of_wedges
        doubt = imagined / max(len(hidden), 1)
        return float((own - low + doubt * expected) / (max(high - low, 0) + doubt))


def _typicality(holdout: Holdout, side: Side, graph: Topology) -> float:
    """1 if the seeds have the degrees of the other entities, and 0 if they have none of them."""
    bands, is_other = graph.bands(), holdout.others(side)
    seeds, others = (np.bincount(bands, e) / max(e.sum(), 1) for e in (~is_other, is_other))
    return float(np.minimum(seeds, others).sum())


def tempered(beliefs: Candidates, caution: float) -> Candidates:
    """The beliefs above a half, drawn towards it as far as there is cause for caution."""
    if not caution:
        return beliefs
    rate, highest = PARAMETERS.tempering
    power = 1 / min(1 - rate * caution, highest)
    chances = np.minimum(beliefs.score, np.float32(1 - 1e-6))
    cooled = chances**power / (chances**power + (1 - chances) ** power)
    return beliefs.scored(np.minimum(beliefs.score, cooled))
