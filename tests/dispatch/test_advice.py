import json
import warnings

import numpy as np
import polars as pl
import pytest
from gymnasium.utils.env_checker import check_env

from kgweld import InputError, dispatch
from kgweld.dispatch.example.page import render
from kgweld.dispatch.records.simulation import state_table


@pytest.fixture(scope="module")
def advisor(fused, grid):
    return dispatch.Advisor(fused, grid)


def test_verified_advice_holds_when_replayed(advisor, simulator, emergencies, states):
    severity, names = simulator.manifest.severity, list(simulator.manifest.actions)
    resolved = rejected = 0
    for row, state in enumerate(states.iter_rows(named=True)):
        advice, start = advisor.recommend(state), emergencies.after[row : row + 1]

        def after(solved, action):
            return simulator.act(solved.points, np.array([names.index(action)]))

        for option in advice.options:
            rejected += not option.verified
            if option.verified:
                result = after(start, option.action)
                assert result.converged[0]
                assert severity(result.states) <= severity(start.states) + 1e-4
        for step in advice.path:
            start, before = after(start, step.action), start
            assert severity(start.states) < severity(before.states)
        assert advice.resolved == (severity(start.states)[0] == 0)
        resolved += advice.resolved
    assert resolved >= 0.8 * states.height
    assert rejected > 0


def test_outages_are_read_off_a_state_that_does_not_list_them(advisor, states):
    for state in states.filter(pl.col("outages").str.starts_with("gen")).iter_slices(1):
        assert advisor.recommend(state.drop("outages")) == advisor.recommend(state)


def test_nothing_doubtful_is_called_secure(advisor, grid, emergencies):
    [secure] = state_table(grid, emergencies.before).head(1).to_dicts()
    assert not dispatch.recommend(advisor.graph, secure | {"loading:line-1-2": -150}).resolved
    for change, message in [
        ({"loading:line-9-99": 180}, "limit on loading:line-9-99 is not known"),
        ({"output:gen-31": 0}, "does not fit the state: output:gen-31"),
        ({"reactive:load-4": "x"}, "no number"),
    ]:
        with pytest.raises(InputError, match=message):
            advisor.recommend(secure | change)


def test_a_secure_state_needs_nothing(advisor, grid, emergencies):
    advice = advisor.recommend(state_table(grid, emergencies.before), row=1)
    assert (advice.resolved, advice.path, advice.options) == (True, [], [])


def test_a_strange_state_is_called_strange(fused, states):
    advisor = dispatch.Advisor(fused)
    assert np.mean([advisor.recommend(row).familiar for row in states.to_dicts()]) > 0.8
    advice = advisor.recommend(states[0].with_columns(pl.col("^load:.*$") * 3))
    assert "unlike any record" in str(advice)


def test_a_target_group_is_reached(advisor, fused):
    insecure = [g for g, secure in zip(fused.ids, fused.is_secure, strict=True) if not secure]
    following = pl.col("group").shift(-1).over("centre", "episode")
    steps = fused.records.with_columns(target=following).filter(
        pl.col("group").is_in(insecure),
        pl.col("target").is_in(insecure),
        following != pl.col("group"),
    )
    advice = [advisor.recommend(steps[row], target=steps["target"][row]) for row in range(20)]
    assert sum(each.resolved and bool(each.path) for each in advice) >= 10
    with pytest.raises(InputError, match="no group 'nowhere'"):
        advisor.recommend(steps[0], target="nowhere")


def test_a_wrong_model_or_state_is_refused(advisor, fused, states):
    with pytest.raises(InputError, match="not the graph's grid"):
        dispatch.Advisor(fused, "case30")
    line = states.filter(pl.col("outages") == "line-21-22").vstack(states)[0]
    with pytest.raises(InputError, match="does not fit the state"):
        advisor.recommend(line.with_columns(outages=pl.lit("line-16-17")))
    with pytest.raises(InputError, match="line-0-0 is no line"):
        advisor.recommend(line.with_columns(outages=pl.lit("line-0-0")))
    with pytest.raises(InputError, match="--row"):
        advisor.recommend(states)


def test_outage_warnings_from_records_agree_with_the_model(fused, grid, emergencies, states):
    stream = state_table(grid, emergencies.before)
    learnt, exact = (dispatch.warn(fused, stream, case)["outages"] for case in (None, grid))
    right = learnt.list.set_intersection(exact).list.len().sum()
    assert right > 0.85 * max(learnt.list.len().sum(), exact.list.len().sum())
    assert (dispatch.warn(fused, states)["status"] == "violated").all()


def test_risk_rises_before_a_violation(fused):
    rows = fused.records.with_columns(dispatch.warn(fused, fused.records)["risk", "status"])
    breaks = pl.col("status").shift(-1) == "violated"
    risks = rows.with_columns(breaks=breaks).filter(action="wait")
    risks = risks.group_by("breaks").agg(pl.col("risk").mean())
    calm, breaking = risks.sort("breaks")["risk"]
    assert breaking > calm + 0.3


def test_the_environment_passes_gymnasiums_checker(fused, grid):
    env = dispatch.DispatchEnv(grid, fused)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*Not able to test alternative render modes")
        check_env(env)
    env.reset(seed=0)
    assert 0 < env.action_masks().sum() < env.action_space.n


def test_export_gives_demonstrations_and_masks(fused, tmp_path):
    dispatch.export(fused, tmp_path)
    shown = pl.read_parquet(tmp_path / "demonstrations.parquet")
    assert (shown["next_severity"] < shown["severity"]).all()
    masks = pl.read_csv(tmp_path / "masks.csv").unpivot(index="group", variable_name="action")
    solving = shown.filter(next_severity=0).join(masks, ["group", "action"])
    assert solving["value"].to_list() == [1] * shown.filter(next_severity=0).height


def test_the_page_keeps_names_as_text(advisor, fused, states):
    advice = advisor.recommend(states[0])
    advice.path[0].rules[fused.ids[-1]] = "<script>alert(1)</script>"
    summary = dict.fromkeys(["best_centre_resolved", "fused_resolved", "renamed_fused_resolved"], 1)
    summary |= {"events": {"emergency": 1}, "methods": {}}
    page = render(fused, advice, fused.states[:2], summary)
    assert "&lt;script&gt;" in page
    assert "<script" not in page


def test_the_commands(run, tmp_path):
    assert run("dispatch demo -o demo --episodes 60 --emergencies 20")[0] == 0
    summary = json.loads((tmp_path / "demo/summary.json").read_text())
    replay = json.loads((tmp_path / "demo/emergencies.json").read_text())
    assert summary["resolved"] == np.mean([(e["actions"] or [e])[-1]["secure"] for e in replay])
    assert summary["methods"]["full search"]["power_flows"] > summary["power_flows"]
    for command, printed in {
        "simulate -o north.parquet --episodes 30 --openable none": "north.manifest.json",
        "build north.parquet -o north.zip": "Groups",
        "fuse north.zip demo/renamed.zip -o both.zip": "Translated  116",
        "recommend both.zip demo/emergencies.csv --row 2 --case case39": "verified, severity",
        "warn both.zip demo/stream.csv": "critical outages (unverified)",
        "export both.zip -o agent": "masks.csv",
        "evaluate both.zip --emergencies 5 --impedance-error 0.05": "lookup table",
    }.items():
        code, output = run(f"dispatch {command}")
        assert (code, printed in output.out) == (0, True), command
