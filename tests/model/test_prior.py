import numpy as np
import polars as pl
import pytest

from kgweld.core.candidates import Candidates
from kgweld.core.settings import Side
from kgweld.core.topology import Topology
from kgweld.model.prior import Prior
from kgweld.model.strata import Strata


def test_each_kind_of_entity_gets_its_own_share():
    entities, no_edges = np.arange(2000, dtype=np.int32), np.empty(0, int)
    is_coal = entities % 4 == 0
    values = pl.DataFrame(
        {"entity": entities, "property": "fuel", "value": np.where(is_coal, "coal", "wind")}
    )
    graph = Topology.of(no_edges, no_edges, no_edges, 2000, 0)
    strata = Strata.of(graph, values["value"].clear(2000), values)
    beliefs = Candidates.of(entities, entities, np.where(is_coal, 0.8, 0.1), (2000, 2000))

    prior = Prior().fitted(beliefs, dict.fromkeys(Side, strata))

    log_odds = strata.traits @ [prior.left[name] for name in strata.names]
    shares = 1 / (1 + np.exp(-log_odds[strata.of_entity[:2]]))
    assert shares == pytest.approx([0.8, 0.1], abs=0.02)
    assert np.diff(prior.offsets(dict.fromkeys(Side, strata))[0][:2]) < -1
