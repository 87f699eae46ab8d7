import numpy as np
import pandapower as pp
import pytest
from pypower.case9 import case9
from pypower.case39 import case39
from scipy.io import savemat

from kgweld import InputError, dispatch
from kgweld.grid.manifest import Kind
from kgweld.grid.network import BR_B, BR_R, BR_X, PMAX, QMAX, QMIN, RATE_A, TAP


def pandapower_voltages(grid, point):
    net, kv = pp.create_empty_network(sn_mva=grid.base), 345
    ohms, (lines_out, units_out) = kv**2 / grid.base, np.split(point.out[0], [len(grid.branch)])
    pp.create_buses(net, len(grid.bus), kv)
    pp.create_loads(net, grid.load_bus, point.load[0].real, point.load[0].imag)
    [slack], units = np.flatnonzero(grid.is_slack), ~units_out & ~grid.is_slack
    pp.create_ext_grid(net, grid.gen_bus[slack], point.setpoint[0, slack])
    limits = {"min_q_mvar": grid.gen[units, QMIN], "max_q_mvar": grid.gen[units, QMAX]}
    pp.create_gens(
        net, grid.gen_bus[units], point.output[0, units], point.setpoint[0, units], **limits
    )
    for ends, branch in zip(grid.ends[~lines_out], grid.branch[~lines_out], strict=True):
        r, x, b, tap = branch[[BR_R, BR_X, BR_B, TAP]]
        if tap:
            percents = 100 * r, 100 * np.hypot(r, x)
            pp.create_transformer_from_parameters(net, *ends, 100, kv * tap, kv, *percents, 0, 0)
        else:
            nanofarads = 1e9 * b / ohms / (100 * np.pi)
            pp.create_line_from_parameters(net, *ends, 1, r * ohms, x * ohms, nanofarads, 1)
    pp.runpp(net, enforce_q_lims=True, numba=False, trafo_model="pi")
    return net.res_bus["vm_pu"].to_numpy(), net.res_gen["q_mvar"].to_numpy()


def test_the_solver_agrees_with_pandapower(grid, emergencies):
    gaps, limited = [], 0
    for row in range(12):
        solved = emergencies.after[row : row + 1]
        voltages, reactive = pandapower_voltages(grid, solved.points)
        gaps.append(np.abs(voltages - solved.states[0, grid.columns[Kind.VOLTAGE]]).max())
        limited += np.isin(reactive.round(3), grid.gen[:, QMAX]).any()
    # pandapower never lets a unit come back from its reactive limit, so a few states differ.
    assert np.sum(np.array(gaps) < 1e-5) >= 10
    assert max(gaps) < 0.02
    assert limited > 0


def test_ieee_39_has_116_indicators_and_75_actions(grid):
    assert (len(grid.manifest.indicators), len(grid.manifest.actions)) == (116, 75)
    assert grid.is_bridge.sum() == 11


def test_islanding_and_divergence_give_no_state(grid, simulator, emergencies):
    points = emergencies.before.points[np.arange(3)]
    points.out[0, grid.is_bridge.argmax()] = True
    points.load[1] *= 10
    assert simulator.solve(points).converged.tolist() == [False, False, True]


def test_actions_keep_the_balance_and_the_units_limits(grid, simulator, emergencies):
    before = emergencies.after.points
    for action in range(len(grid.manifest.actions)):
        after, changes = simulator.controls.apply(before, np.full(len(before), action))
        moved = after.output - before.output
        assert np.abs(moved.sum(axis=1)).max() < 1e-5
        assert np.abs(moved).max() <= 100 + 1e-6
        assert (after.output <= np.maximum(grid.gen[:, PMAX], before.output) + 1e-6).all()
        assert not moved[before.out[:, len(grid.branch) :]].any()
        assert not moved[~changes].round(5).any()


def test_a_case_may_be_a_file(tmp_path):
    case = case9()
    rows = {
        n: ";\n".join(" ".join(map(str, row)) for row in case[n]) for n in ("bus", "gen", "branch")
    }
    tables = "".join(f"mpc.{name} = [\n{text};\n];\n" for name, text in rows.items())
    (tmp_path / "nine.m").write_text(
        f"function mpc = nine\nmpc.version = '2';\nmpc.baseMVA = 100;\n{tables}"
    )
    savemat(tmp_path / "nine.mat", {"mpc": case})
    for name in ("nine.m", "nine.mat"):
        assert dispatch.load_grid(tmp_path / name).manifest == dispatch.load_grid("case9").manifest
    with (tmp_path / "nine.m").open("a") as case_file:
        case_file.write("mpc.bus(:, 3) = mpc.bus(:, 3) / 1e3;")
    with pytest.raises(InputError, match="statements"):
        dispatch.load_grid(tmp_path / "nine.m")
    (tmp_path / "junk.m").write_text("disp(1)")
    for name in ("junk.m", "absent.m", "case0"):
        with pytest.raises(InputError, match="MATPOWER"):
            dispatch.load_grid(tmp_path / name)


@pytest.mark.parametrize("case", ["case14", "case24_ieee_rts", "case30"])
def test_other_cases_are_simulated_and_advised(case):
    graph = dispatch.build(dispatch.simulate(case, 20))
    result = dispatch.evaluate(graph, case, 10)["methods"]["recommended"]
    assert result["resolved"] > 0
    assert result["worse"] == 0


def test_a_case_that_is_never_secure_names_the_limit(grid):
    branch = case39()["branch"]
    branch[0, RATE_A] = 1
    with pytest.raises(InputError, match="loading:line-1-2 too high"):
        dispatch.simulate(case39() | {"branch": branch}, 5)


def test_only_the_allowed_lines_are_opened(grid):
    actions = dispatch.simulate(grid, 60, openable=["line-2-25"]).table["action"]
    assert set(actions.filter(actions.str.starts_with("open"))) == {"open:line-2-25"}
    with pytest.raises(InputError, match="no line 'line-9-99'"):
        dispatch.load_grid(openable=["line-9-99"])
