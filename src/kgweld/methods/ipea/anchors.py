"""Stand-ins for seeds: pairs whose names or attributes are alike, and unlike any other's."""

import numpy as np

from kgweld.core.candidates import Candidates
from kgweld.methods.ipea.nearest import nearest
from kgweld.methods.ipea.views import View
from kgweld.methods.problem import Problem

LEAST_COSINE, LEAST_LEAD = 0.6, 0.1


def find_anchors(problem: Problem, attributes: View) -> Candidates:
    left, right = attributes.vectors.split(list(problem.seeds.shape))
    pairs = nearest(left, right, problem.unclaimed(problem.seeds), 5).without(problem.rejected)
    pairs = pairs.scored(attributes.cosines(pairs))
    return pairs[pairs.score >= np.maximum(pairs.rival_scores() + LEAST_LEAD, LEAST_COSINE)]
