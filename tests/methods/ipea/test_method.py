import numpy as np
import polars as pl
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

import kgweld
from kgweld import Ipea

QUICK = Ipea(width=32, steps=3, iterations=1)


def aligned(pair, method=QUICK, **options):
    return kgweld.align(pair.left, pair.right, seeds=pair.seeds(0.3), method=method, **options)


@pytest.fixture(scope="module")
def usual(pair):
    return aligned(pair, "ipea")


def test_finds_links_and_leaves_orphans_alone(pair, usual):
    score = kgweld.evaluate(usual, pair.gold)
    assert score.f1 >= 0.85
    assert score.confident_precision >= 0.95
    assert usual.links.height < 1.05 * pair.gold.height


def test_fusion_weights_are_per_pair_and_direction_and_give_the_similarity(usual):
    model = usual.model
    np.testing.assert_allclose(model.fusion_weights.sum(axis=2), 1, atol=1e-5)
    assert model.fusion_weights[0, :, 0].std() > 0.01
    assert not np.allclose(*model.fusion_weights)
    mixed = (model.fusion_weights * model.cosines).sum(axis=2).mean(axis=0)
    np.testing.assert_allclose(model.similarities, mixed, atol=1e-5)


def test_a_saved_model_opens_without_pickle_and_names_its_rows(usual, tmp_path):
    usual.model.save(tmp_path / "model.npz")
    with np.load(tmp_path / "model.npz", allow_pickle=False) as file:
        saved = dict(file)
    left, right = saved["pairs"].T
    cosines = (saved["left_embeddings"][left] * saved["right_embeddings"][right]).sum(axis=1)
    np.testing.assert_allclose(cosines, saved["cosines"][:, 0], atol=1e-5)
    chosen = saved["chosen"]
    named = zip(saved["left_ids"][left[chosen]], saved["right_ids"][right[chosen]], strict=True)
    assert set(usual.links.filter(origin="found").select("left", "right").rows()) <= set(named)
    assert saved["format"] == 1


@pytest.mark.parametrize(
    "changes", [{"relations": False}, {"fusion": "sum"}, {"choice": "independent"}, {"k": 1}]
)
def test_each_setting_changes_the_result_and_keeps_it_one_to_one(pair, changes):
    changed = aligned(pair, Ipea(**vars(QUICK) | changes))
    assert not np.array_equal(changed.model.chosen, aligned(pair).model.chosen)
    assert changed.links["left"].is_unique().all()
    assert changed.links["right"].is_unique().all()


def test_repeats_itself_and_leaves_the_global_generator_alone(pair):
    state = torch.get_rng_state()
    first = aligned(pair)
    assert torch.equal(state, torch.get_rng_state())
    with torch.random.fork_rng():
        torch.manual_seed(9)
        assert_frame_equal(aligned(pair).links, first.links)


def test_every_tensor_is_made_on_the_chosen_device(pair):
    """A tensor that fell back on the default device would hold no data here, and raise."""
    with torch.device("meta"):
        links = aligned(pair).links
    assert_frame_equal(links, aligned(pair).links)


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a machine without a GPU")
def test_a_missing_gpu_is_reported_before_reading():
    with pytest.raises(kgweld.InputError, match="no CUDA device"):
        kgweld.align("absent.csv", "absent.csv", method="ipea", device="cuda")


def test_a_missing_extra_is_reported_before_reading(monkeypatch):
    monkeypatch.setattr("kgweld.runtime.extras.find_spec", lambda name: None)
    with pytest.raises(kgweld.InputError, match=r"\[ipea\]"):
        kgweld.align("absent.csv", "absent.csv", method="ipea")


def test_starts_from_numbers_when_there_are_no_seeds_or_names():
    numbers = np.random.default_rng(0).normal(size=(60, 12))
    left, right = (
        pl.DataFrame(numbers + noise).with_columns(id=pl.format("e{}", pl.int_range(60)))
        for noise in (0, 0.01)
    )
    links = kgweld.align(left, right, method=QUICK).links
    assert links.height > 50
    assert (links["left"] == links["right"]).all()


def test_says_why_it_cannot_start():
    chain = pl.DataFrame({"source": ["n1", "n2"], "target": ["n2", "n3"]})
    alignment = kgweld.align(chain, chain, method=QUICK)
    assert alignment.links.is_empty()
    assert "nothing to learn from" in alignment.run["notes"][0]


tiny_graphs = st.lists(
    st.tuples(
        st.sampled_from(["n1", "n2", "n3", "Graz", "Linz"]),
        st.sampled_from(["r", "s", "name", "size"]),
        st.sampled_from(["n1", "n2", "n4", "Graz", "7"]),
    ),
    min_size=2,
    max_size=8,
).map(lambda rows: pl.DataFrame(rows, ["subject", "predicate", "object"], orient="row"))


@settings(max_examples=40)
@given(tiny_graphs, tiny_graphs, st.integers(0, 4))
def test_any_tiny_graphs_give_a_valid_result(left, right, seeded):
    ids = [kgweld.read(graph).entities["id"][:seeded] for graph in (left, right)]
    seeds = list(zip(*ids, strict=False))
    links = kgweld.align(left, right, seeds=seeds, method=QUICK).links
    assert links["left"].is_unique().all()
    assert links["right"].is_unique().all()
    assert links["confidence"].is_between(0.5, 1).all()
    assert set(seeds) <= set(links.select("left", "right").rows())


@pytest.mark.parametrize("wrong", [{"k": 0}, {"width": 1.5}, {"fusion": "mean"}, {"dropout": 1}])
def test_a_wrong_setting_is_named(wrong):
    with pytest.raises(kgweld.InputError, match=next(iter(wrong))):
        Ipea(**wrong)
