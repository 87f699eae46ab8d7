"""The states between rounds, on disk, so that an interrupted run can go on."""

import hashlib
import zlib
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from kgweld.core.candidates import Candidates
from kgweld.core.errors import InputError
from kgweld.core.hashing import hash_texts
from kgweld.io.staging import write_together
from kgweld.methods.iterative.loop import State
from kgweld.methods.iterative.schedule import Phase, Schedule
from kgweld.methods.problem import Problem
from kgweld.model.holdout import Holdout
from kgweld.model.model import Model

FORMAT_VERSION = 2
NAME = "round.npz"
PAIRS, PARTS = ("shown", "hidden", "decoys", "beliefs", "proposals"), ("left", "right", "score")


class Checkpoints:
    """One file, which holds the last finished round."""

    def __init__(self, folder: Path, problem: Problem) -> None:
        self._folder, self._key, self._shape = folder, _fingerprint(problem), problem.seeds.shape

    def clear(self) -> None:
        (self._folder / NAME).unlink(missing_ok=True)

    def save(self, state: State) -> None:
        schedule = state.schedule
        pairs = (*vars(state.holdout).values(), state.beliefs, state.proposals)
        arrays: dict[str, Any] = {
            "key": self._key,
            "schedule": [schedule.phase.value, schedule.round, schedule.done],
            "model": state.model.to_json().encode(),
        }
        for name, each in zip(PAIRS, pairs, strict=True):
            arrays |= {f"{name}_{part}": getattr(each, part) for part in PARTS}
        write_together(self._folder, {NAME: partial(np.savez, **arrays)})

    def load(self) -> State | None:
        try:
            with np.load(self._folder / NAME) as file:
                arrays = dict(file)
        except OSError, ValueError, EOFError, BadZipFile:
            return None
        if arrays["key"] != self._key:
            raise InputError(
                "The interrupted run had other inputs, options or another version of kgweld",
                "Give the same ones, or leave out --resume.",
            )
        phase, *rounds = arrays["schedule"].tolist()
        *holdout, beliefs, proposals = (
            Candidates(shape=self._shape, **{part: arrays[f"{name}_{part}"] for part in PARTS})
            for name in PAIRS
        )
        model = Model.from_json(arrays["model"].item().decode())
        return State(Schedule(Phase(phase), *rounds), model, Holdout(*holdout), beliefs, proposals)


def _fingerprint(problem: Problem) -> str:
    tables = (*problem.values, *problem.edge_values, *problem.further_names)
    arrays = [
        *(part for graph in problem.graphs for rows in graph[:2] for part in rows[:2]),
        *map(hash_texts, (*problem.names, *problem.ids)),
        *(hash_texts(column.cast(str)) for values in tables for column in values),
        *(pairs.keys() for pairs in (problem.seeds, problem.rejected)),
        *(problem.meanings or ()),
    ]
    sums = [zlib.crc32(np.ascontiguousarray(array).data) for array in arrays]
    parts = (FORMAT_VERSION, version("kgweld"), sums, sorted(problem.pins), str(problem.many))
    return hashlib.sha256(repr(parts).encode()).hexdigest()
