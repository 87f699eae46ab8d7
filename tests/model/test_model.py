import polars as pl
import pytest

import kgweld
from kgweld.evaluation.generator import generate
from kgweld.evaluation.registers import generate_registers
from kgweld.methods.iterative.loop import Loop
from kgweld.methods.numbering import Numbered
from kgweld.methods.problem import Problem
from kgweld.model.model import Model
from kgweld.model.scorer import Scorer
from kgweld.runtime.execution import working


def after_rounds(left, right, rounds=3):
    """The model, and the names of the measurements."""
    no_pairs = pl.DataFrame(schema={"left": str, "right": str})
    problem = Problem.of(*Numbered.pair(kgweld.read(left), kgweld.read(right)), no_pairs, no_pairs)
    with working(1) as workers:
        loop = Loop(problem, workers, Scorer.trained())
        state = loop.start()
        for _ in range(rounds):
            state = loop.step(state)
        return state.model, loop.weigh(state, state.holdout.questions()).round.signs


@pytest.fixture(scope="module")
def of_tables():
    pair = generate_registers(300)
    return after_rounds(pair.left, pair.right)


def test_the_weights_were_trained_for_exactly_these_measurements(of_tables):
    pair, coded = generate(200), pl.DataFrame({"id": [1, 2], "name": ["KX-450", "KX-470"]})
    of_graphs, of_codes = after_rounds(pair.left, pair.right), after_rounds(coded, coded)
    dated = pl.DataFrame({"source": ["a", "b"], "target": ["b", "c"], "year": [1995, 2003]})
    of_edges = after_rounds(dated, dated)
    assert of_tables[1] | of_graphs[1] | of_codes[1] | of_edges[1] == Scorer.trained().signs


def test_a_model_is_small_and_survives_json(of_tables):
    model, text = of_tables[0], of_tables[0].to_json()
    again = Model.from_json(text)
    assert (again.prior, again.words, again.values) == (model.prior, model.words, model.values)
    assert (again.scorer.weights == model.scorer.weights).all()
    assert len(text) < 50_000


def test_abbreviations_are_learnt_from_the_links():
    names = generate_registers(100, gaps=0).left["name"].str.to_lowercase().to_list()
    left, right = (
        pl.DataFrame({"id": range(len(names)), "name": [f"{name} {word}" for name in names]})
        for word in ("Street", "St")
    )
    assert after_rounds(left, right)[0].words[0].variants == {"street": "st"}
