"""Recommending actions for a state."""

from collections.abc import Iterable
from os import PathLike
from typing import Any

import numpy as np
import polars as pl

from kgweld.core.errors import InputError, reading
from kgweld.core.kernels import Floats, Mask
from kgweld.dispatch.advice.binding import GridBinding
from kgweld.dispatch.advice.recommendation import Limit, Option, Precedent, Recommendation, Step
from kgweld.dispatch.graph.groups import EXAMPLES, DispatchGraph, load
from kgweld.dispatch.graph.precedents import Neighbours, Routes
from kgweld.dispatch.records.states import parse_states, source_name, table_cells
from kgweld.grid.network import Case, Grid, load_grid
from kgweld.grid.steering import MOST_STEPS, Move

SECURE = "secure"
OPTIONS = 5  # without a model


class Advisor:
    """Recommends actions for many states from one graph, which it loads once.

    Args:
        case, openable: As for `load_grid`. Without a case, advice is unverified.
    """

    def __init__(
        self,
        graph: DispatchGraph | str | PathLike[str],
        case: Case | Grid | None = None,
        *,
        openable: Iterable[str] | None = None,
    ) -> None:
        if case is None and openable is not None:
            raise InputError(
                "Only a model can keep to the lines that may be opened", "Give --case."
            )
        grid = None if case is None else load_grid(case, openable)
        self.graph = load(graph)
        self._binding = GridBinding(grid, self.graph) if grid else None
        self._routes = {SECURE: Routes(self.graph)}
        self._neighbours = Neighbours(self.graph)

    def recommend(
        self, state: Any, *, row: int | None = None, target: str = SECURE
    ) -> Recommendation:
        """Rank actions, and find a path to a secure state or to the `target` group.

        Args:
            state: A mapping from columns to values, or a frame or file of states.
            row: Which of several states is meant, from 1.
        """
        routes = self._routes_to(target)
        with reading(source_name(state) or "the state"):
            table = _one_state(state, row, self.graph)
            now = self.graph.manifest.states(table)
            remoteness = self.graph.manifest.severity if target == SECURE else routes.remoteness
            options, path, end, flows = list[Option](), list[Step](), None, 0
            if self._binding:
                binding, (solved, bias) = self._binding, self._binding.fitted(table)
                moves = list(
                    binding.steer(
                        solved,
                        binding.policy(routes),
                        bias,
                        lambda s: remoteness(binding.for_graph(s)),
                    )
                )
                flows = 1 + sum(int((~np.isnan(move.outcomes)).sum()) for move in moves)
                options = self._tried(binding, moves[0], routes) if moves else []
                path = [self._step(binding, move, routes) for move in moves if move.actions[0] >= 0]
                end = binding.for_graph(moves[-1].after.states) if moves else now
            elif remoteness(now)[0] > 0:
                options, path = self._unverified(now, routes)
        is_known = self.graph.matcher(now).any() and not self._neighbours.is_strange(now)[0]
        return Recommendation(
            goal=target,
            verified=bool(self._binding and (path or remoteness(now)[0] == 0)),
            resolved=bool(remoteness(now if end is None else end)[0] == 0),
            familiar=bool(is_known),
            limits=self._limits(now, end),
            options=options,
            path=path,
            power_flows=flows,
        )

    def _routes_to(self, target: str) -> Routes:
        if target not in self._routes:
            if target not in self.graph.ids:
                raise InputError(
                    f"The graph has no group {target!r}",
                    f"Give one such as {self.graph.ids[0]}. `kgweld dispatch export` lists them.",
                )
            self._routes[target] = Routes(self.graph, np.array(self.graph.ids) == target)
        return self._routes[target]

    def _tried(self, binding: GridBinding, move: Move, routes: Routes) -> list[Option]:
        [outcomes], [allowed], names = move.outcomes, move.allowed, list(binding.manifest.actions)
        tried = np.flatnonzero(~np.isnan(outcomes))
        order = np.lexsort((outcomes[tried], ~allowed[tried], tried != move.actions[0]))
        moves = self._moves_from(self.graph.matcher(binding.for_graph(move.before.states)), routes)
        return [
            Option(
                names[action],
                bool(allowed[action]),
                round(float(outcomes[action]), 5) if np.isfinite(outcomes[action]) else None,
                _precedents(moves, names[action]),
            )
            for action in tried[order]
        ]

    def _step(self, binding: GridBinding, move: Move, routes: Routes) -> Step:
        before, after = binding.for_graph(move.before.states), binding.for_graph(move.after.states)
        action = list(binding.manifest.actions)[move.actions[0]]
        matched = self.graph.matcher(before)
        precedents = _precedents(self._moves_from(matched, routes), action)
        return Step(action, self._rules(matched), precedents, self._limits(before, after))

    def _unverified(self, now: Floats, routes: Routes) -> tuple[list[Option], list[Step]]:
        """The options and a path from precedent alone, without a grid model.

        After the first step the state is not known, so the path follows the likeliest groups.
        """
        matched, merits = self.graph.matcher(now), routes.rank(now)[0]
        moves = self._moves_from(matched, routes)
        best = [
            routes.actions[a] for a in np.argsort(-merits, kind="stable")[:OPTIONS] if merits[a]
        ]
        options = [Option(action, False, None, _precedents(moves, action)) for action in best]
        path, visited = list[Step](), set[str]()
        for _ in range(MOST_STEPS):
            visited |= set(self._rules(matched))
            onward = [m for m in moves if m["gain"] > 0 and m["tail"] not in visited]
            if not path:
                onward = [m for m in onward if m["relation"] in best[:1]] or onward
            if not onward:
                break
            move = max(onward, key=lambda move: move["gain"])
            action = move["relation"]
            path.append(Step(action, self._rules(matched), _precedents(moves, action), []))
            if move["tail"] is None or routes.worth[self.graph.ids.index(move["tail"])] == 1:
                break
            matched = np.array([[rule.name == move["tail"] for rule in self.graph.rules]])
            moves = self._moves_from(matched, routes)
        return options, path

    def _rules(self, matched: Mask) -> dict[str, str]:
        rules = (self.graph.rules[number] for number in np.flatnonzero(matched))
        return {rule.name: str(rule) for rule in rules}

    def _moves_from(self, matched: Mask, routes: Routes) -> list[dict[str, Any]]:
        return routes.moves.filter(pl.col("head").is_in(list(self._rules(matched)))).to_dicts()

    def _limits(self, before: Floats, after: Floats | None) -> list[Limit]:
        manifest = self.graph.manifest
        excess = np.maximum(
            manifest.excess(before), manifest.excess(before if after is None else after)
        )[0]
        indicators = list(manifest.indicators.items())
        return [
            Limit(
                indicators[column][0],
                indicators[column][1].low,
                indicators[column][1].high,
                round(float(before[0, column]), 5),
                None if after is None else round(float(after[0, column]), 5),
            )
            for column in np.argsort(-excess, kind="stable")[: np.count_nonzero(excess)]
        ]


def recommend(
    graph: DispatchGraph | str | PathLike[str],
    state: Any,
    case: Case | Grid | None = None,
    *,
    row: int | None = None,
    target: str = SECURE,
    openable: Iterable[str] | None = None,
) -> Recommendation:
    """`Advisor.recommend`, for one state."""
    return Advisor(graph, case, openable=openable).recommend(state, row=row, target=target)


def _one_state(source: Any, row: int | None, graph: DispatchGraph) -> pl.DataFrame:
    cells = table_cells(source)
    count = cells.frame.height
    if (row is None and count > 1) or not 1 <= (1 if row is None else row) <= count:
        raise InputError(f"It holds {count:,} states", f"Choose one with --row, from 1 to {count}.")
    return parse_states(
        cells.where(pl.int_range(count, eager=True) == (row or 1) - 1), graph.manifest
    )


def _precedents(moves: list[dict[str, Any]], action: str) -> list[Precedent]:
    found = []
    for centre in sorted({move["centre"] for move in moves if move["relation"] == action}):
        own = [move for move in moves if (move["relation"], move["centre"]) == (action, centre)]
        count = sum(move["count"] for move in own)
        success = sum(move["count"] * move["success"] for move in own) / count
        episodes = dict.fromkeys(name for move in own for name in move["episodes"].split("|"))
        found.append(Precedent(centre, count, round(success, 3), list(episodes)[:EXAMPLES]))
    return found
