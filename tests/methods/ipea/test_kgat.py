import numpy as np
import pytest
import torch
from torch.nn import functional

from kgweld.core.settings import Ipea
from kgweld.core.topology import Topology
from kgweld.methods.ipea.kgat import Kgat, Triples, joined
from kgweld.methods.ipea.relations import align_relations, relation_vectors
from kgweld.methods.ipea.training import train, triplet_loss

EDGES = [(0, 0, 1), (1, 1, 2), (0, 1, 2), (3, 0, 2), (0, 1, 1)]
CPU = torch.device("cpu")


@pytest.fixture
def triples():
    graph = Topology.of(*np.array(EDGES).T, 5, 2)
    return Triples.of((graph, graph), CPU)


@pytest.fixture
def random():
    return torch.Generator().manual_seed(0)


@pytest.mark.parametrize("plain", [False, True])
def test_a_layer_equals_its_equations_written_out(triples, random, plain):
    kgat = Kgat(triples, torch.randn(10, 6, generator=random), plain)
    layer, entities = kgat.layers[0], kgat.entities
    for parameter in layer.parameters():
        parameter.data.normal_(generator=random)
    relations = kgat.relations * (not plain)
    edges = EDGES + [(h + 5, r + 2, t + 5) for h, r, t in EDGES]
    for tail in range(10):
        sums = [entities[tail]]
        sums += [entities[h] + relations[r] for h, r, t in edges if t == tail]
        sums += [entities[t] - relations[r] for h, r, t in edges if h == tail]
        messages = torch.stack(sums) * layer.scale
        scores = messages @ layer.attention[0] + (entities[tail] * layer.scale) @ layer.attention[1]
        expected = functional.leaky_relu(scores, 0.2).softmax(0) @ messages
        torch.testing.assert_close(kgat()[1][tail], expected)


@pytest.mark.parametrize("options", [Ipea(), Ipea(dropout=0.0, l1=0.1), Ipea(l2=0.1)])
def test_training_lowers_the_loss(triples, random, options):
    kgat = Kgat(triples, torch.randn(10, 6, generator=random) * 0.3, plain=False)
    before = triplet_loss(*joined(kgat()).chunk(2))
    train(kgat, torch.arange(10).view(2, 5), options, random)
    assert triplet_loss(*joined(kgat()).chunk(2)) < 0.8 * before


def test_relations_that_are_not_mutually_nearest_take_what_is_left():
    angles = torch.tensor([0.0, 0.3, 2.0]), torch.tensor([0.9, 0.1])
    aligned = align_relations(*(torch.stack([a.cos(), a.sin()], dim=1) for a in angles))
    assert (aligned.left.tolist(), aligned.right.tolist()) == ([0, 1], [1, 0])


def test_counterparts_get_equal_relation_vectors(triples):
    vectors = relation_vectors(triples, align_relations(torch.eye(2), torch.eye(2)))
    dense = vectors.matrix().toarray()
    np.testing.assert_allclose(dense[:5], dense[5:])
    assert len(np.unique(dense[:5], axis=0)) == 5
