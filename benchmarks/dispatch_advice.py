"""What `kgweld dispatch demo` does not measure: warnings, a wrong model, and the time of advice.

python benchmarks/dispatch_advice.py GRAPH [--seed N]
"""

import argparse
import time

import numpy as np

from kgweld import dispatch
from kgweld.dispatch.advice.binding import GridBinding
from kgweld.dispatch.advice.trials import fresh_emergencies, play
from kgweld.dispatch.graph.building import steps_to_violation
from kgweld.dispatch.graph.precedents import Routes
from kgweld.dispatch.records.simulation import state_table
from kgweld.grid.manifest import WAIT


def report(name: str, flagged: np.ndarray, true: np.ndarray) -> None:
    right = (flagged & true).sum()
    print(f"{name}: precision {right / flagged.sum():.3f}, recall {right / true.sum():.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graph")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    grid, graph = dispatch.load_grid(), dispatch.load(arguments.graph)
    truth = GridBinding(grid, graph)
    drawn = fresh_emergencies(truth, 1000, arguments.seed)
    for error in (0, 0.05):
        model = GridBinding(grid.with_impedances_off(error), graph)
        trial = play(truth, model, drawn.after, model.policy(Routes(graph)))
        early = (trial.resolved & (trial.actions[:, 8] < 0)).mean()
        print(f"Impedances off by {error:.0%}: {trial.summary()}; within 8 steps {early:.3f}")

    records = dispatch.simulate(episodes=1000, seed=1000 + arguments.seed).table
    warnings = dispatch.warn(graph, records)
    studied = records["critical"].is_not_null() & (warnings["status"] != "violated")
    true, flagged = (
        np.array([np.isin(grid.outage_names, names) for names in lists.filter(studied).to_list()])
        for lists in (records["critical"].str.split("|"), warnings["outages"])
    )
    report("Outages, from records alone", flagged, true)
    report("Outages, a fixed list", np.broadcast_to(true.mean(axis=0) >= 0.5, true.shape), true)
    # Only where the watch went on long enough to tell.
    watched = ((records["action"] == WAIT) & (records["step"] < 6)).fill_null(False).to_numpy()
    soon = steps_to_violation(records, warnings["status"] == "violated") > 0
    report("Drift", (warnings["status"] == "drifting").to_numpy()[watched], soon[watched])

    advisor, seconds = dispatch.Advisor(graph, grid), []
    for state in state_table(grid, drawn.after).iter_rows(named=True):
        start = time.perf_counter()
        advisor.recommend(state)
        seconds.append(time.perf_counter() - start)
    print(
        "Milliseconds (median, 99%, most):", 1000 * np.percentile(seconds, [50, 99, 100]).round(4)
    )


if __name__ == "__main__":
    main()
