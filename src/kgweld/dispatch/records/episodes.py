"""What dispatchers saw and did: one row for each state."""

import json
from contextlib import nullcontext
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from kgweld.core.errors import InputError, reading
from kgweld.dispatch.records.states import (
    CONTROLS,
    listed,
    parse_states,
    respelt,
    source_name,
    spelling,
    table_cells,
    texts,
)
from kgweld.grid.manifest import EVENTS, Manifest
from kgweld.io.readers.cells import Cells
from kgweld.io.readers.files import open_file
from kgweld.io.staging import Writer, check_folder, csv_writer, json_writer, write_folder

EPISODE = ["centre", "episode"]
COLUMNS = (*EPISODE, "step", "action", "outcome", "critical", "outages")
RESOLVED, UNRESOLVED = "resolved", "unresolved"
SUCCESS = [RESOLVED, "secure", "success", "true", "yes", "1"]


@dataclass(frozen=True, repr=False, eq=False)
class Records:
    """A table of states and actions, with the manifest that describes it.

    `table` has the columns of a records file, in the order of episodes and steps.
    """

    table: pl.DataFrame
    manifest: Manifest
    source: Path | None = None
    notes: tuple[str, ...] = ()

    def write(self, path: str | PathLike[str]) -> list[Path]:
        """Write CSV or Parquet, and the manifest beside it."""
        path = check_records_path(Path(path))
        return write_folder(path.parent, self.writers(path.name), [])

    def writers(self, name: str) -> dict[str, Writer]:
        table = self.table.write_parquet if name.endswith(".parquet") else csv_writer(self.table)
        return {manifest_path(Path(name)).name: json_writer(self.manifest.stored()), name: table}

    def __repr__(self) -> str:
        return f"Records({self.table.height:,} states, {len(self.manifest.indicators)} indicators)"


def check_records_path(path: Path) -> Path:
    if path.suffix not in (".csv", ".parquet"):
        raise InputError("Its format is not known", "End it in .csv or .parquet.", path)
    check_folder(path.parent, [manifest_path(path).name, path.name], [])
    return path


def manifest_path(records: Path) -> Path:
    return records.with_name(f"{Path(records.name.removesuffix('.gz')).stem}.manifest.json")


def read_records(source: Any, manifest: Manifest | str | PathLike[str] | None = None) -> Records:
    """Read and check a file or a frame.

    The manifest is by default the one beside the file. With none, the usual limits are assumed.
    """
    if isinstance(source, Records):
        return source
    path = Path(source) if source_name(source) else None
    if manifest is None and path and manifest_path(path).exists():
        manifest = manifest_path(path)
    with reading(path or "the records"):
        cells = respelt(table_cells(source), COLUMNS)
        if missing := [c for c in ("episode", "step", "action") if c not in cells.frame.columns]:
            raise InputError(
                f"It lacks the column {listed(missing)}",
                "Records need episode, step, action and the indicators.",
            )
        manifest = manifest if isinstance(manifest, Manifest) else _completed(manifest, cells)
        table = pl.DataFrame([texts(cells, column) for column in COLUMNS]).with_columns(
            *parse_states(cells, manifest),
            pl.col("centre").fill_null(path.name.split(".")[0] if path else "centre"),
            action=_known_actions(cells, manifest),
            line=cells.lines,
        )
        table = _with_outcomes(_in_order(table), manifest)
    used = set(map(spelling, table.columns))
    unused = [
        c for c in cells.frame.columns if spelling(c) not in used and c not in cells.row_numbers()
    ]
    note = f"Left out, as they are no indicators of the manifest: {listed(unused, 10)}."
    return Records(table.drop("line"), manifest, path, (note,) if unused else ())


def _completed(path: str | PathLike[str] | None, cells: Cells) -> Manifest:
    """Read the manifest, if there is one, and complete it from the records.

    A manifest need not list columns such as `loading:line-1`, nor any actions.
    """
    with reading(path) if path else nullcontext():
        try:
            stored = json.loads(open_file(Path(path), "csv").text()) if path else {}
            indicators = stored.setdefault("indicators", {})
            known = set(map(spelling, indicators))
            for column in cells.frame.columns:
                kind, colon, _ = (name := spelling(column)).partition(":")
                if colon and kind not in CONTROLS and name not in known:
                    indicators[name] = {}
            taken = texts(cells, "action").drop_nulls().unique().sort()
            stored.setdefault("actions", {a: {} for a in taken if spelling(a) not in EVENTS})
            manifest = Manifest.of(stored)
        except InputError:
            raise
        except (ValueError, TypeError, AttributeError, RecursionError) as error:
            raise InputError(
                f"It is not a valid manifest ({error})",
                "Compare it with one that `kgweld dispatch simulate` writes.",
            ) from error
    if not any(np.isfinite(each.bounds()).any() for each in manifest.indicators.values()):
        raise InputError(
            "No column has a known limit",
            "Name columns like loading:line-1 or voltage:bus-2, or give limits in a manifest.",
        )
    return manifest


def _known_actions(cells: Cells, manifest: Manifest) -> pl.Series:
    known, actions = [*manifest.actions, *EVENTS], texts(cells, "action")
    names = {spelling(name): name for name in known} | {name: name for name in known}
    meant = {a: names.get(a) or names.get(spelling(a)) for a in actions.drop_nulls().unique()}
    if unknown := sorted(action for action, name in meant.items() if name is None):
        raise InputError(
            f"The action {listed(unknown)} is not in the manifest",
            "Correct it, or add it to the manifest's actions.",
            line=cells.lines[actions.is_in(unknown).arg_true()[0]],
        )
    return actions.replace(meant)


def _in_order(table: pl.DataFrame) -> pl.DataFrame:
    step = pl.col("step")
    table = table.with_columns(step.str.replace(r"[.,]0+$", "").cast(pl.Int64, strict=False))
    table = table.sort(*EPISODE, "step")
    is_last = step == step.max().over(EPISODE)
    problems = {
        "has no episode": pl.col("episode").is_null(),
        "has no whole number as its step": step.is_null(),
        "repeats a step of its episode": step.diff().over(EPISODE) == 0,
        "follows a gap in its episode's steps": step.diff().over(EPISODE) > 1,
        "has no action, though its episode goes on": pl.col("action").is_null() & ~is_last,
    }
    for problem, rows in problems.items():
        for line in table.filter(rows)["line"]:
            raise InputError(
                f"This row {problem}",
                "Give each state of an episode once, with consecutive steps and the action taken.",
                line=line,
            )
    return table


def _with_outcomes(table: pl.DataFrame, manifest: Manifest) -> pl.DataFrame:
    """Set each episode's `outcome`, and refuse records whose limits make no sense.

    An episode is resolved if it says so or, where it states no outcome, if its last state is
    secure.
    """
    excess = manifest.excess(manifest.states(table))
    if not excess.any():
        raise InputError(
            "No state breaks a limit, so there is nothing to learn",
            "Give loadings in percent and voltages in pu, or their limits in a manifest.",
        )
    if len(always := np.flatnonzero((excess > 1).all(axis=0))):
        raise InputError(
            f"{list(manifest.indicators)[always[0]]} is far past its limit in every state",
            "Give loadings in percent and voltages in pu, or their limits in a manifest.",
        )
    stated = pl.col("outcome").drop_nulls().last().str.to_lowercase().is_in(SUCCESS)
    resolved = stated.fill_null(pl.col("is_secure").last()).over(EPISODE)
    return (
        table.with_columns(is_secure=excess.sum(axis=1) == 0)
        .with_columns(
            outcome=pl.when(resolved).then(pl.lit(RESOLVED)).otherwise(pl.lit(UNRESOLVED))
        )
        .drop("is_secure")
    )
