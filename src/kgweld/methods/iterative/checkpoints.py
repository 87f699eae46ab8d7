"""The states between rounds, on disk, so that an interrupted run can go on."""

import hashlib
import zlib
from collections.abc import Iterator
from functools import partial
from importlib.metadata import version
from itertools import count
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from kgweld.core.candidates import Candidates
from kgweld.core.errors import InputError
from kgweld.io.staging import write_together
from kgweld.methods.iterative.loop import State
from kgweld.methods.iterative.schedule import Phase, Schedule
from kgweld.methods.problem import Problem
from kgweld.model.holdout import Holdout
from kgweld.model.scorer import Scorer

FORMAT_VERSION = 1
PAIRS, PARTS = ("shown", "hidden", "decoys", "beliefs"), ("left", "right", "score")


class Checkpoints:
    """A file for each round. What was learnt about values is not stored, but learnt again."""

    def __init__(self, folder: Path, problem: Problem) -> None:
        self._folder, self._key, self._shape = folder, _fingerprint(problem), problem.seeds.shape

    def clear(self) -> None:
        for path in self._folder.glob("round-*.npz"):
            path.unlink()

    def save(self, state: State) -> None:
        schedule, scorer = state.schedule, state.scorer
        pairs = zip(PAIRS, (*vars(state.holdout).values(), state.beliefs), strict=True)
        arrays: dict[str, Any] = {
            "key": self._key,
            "schedule": [schedule.phase.value, schedule.round, schedule.done],
            "left_prior_offsets": state.prior_offsets[0],
            "right_prior_offsets": state.prior_offsets[1],
            **{f"{name}_{part}": getattr(each, part) for name, each in pairs for part in PARTS},
            **{k: v for k, v in (vars(scorer) if scorer else {}).items() if v is not None},
        }
        write_together(self._folder, {_name(schedule.done): partial(np.savez, **arrays)})

    def load(self) -> Iterator[State]:
        """From the first round to the last finished one."""
        for done in count(1):
            try:
                with np.load(self._folder / _name(done)) as file:
                    arrays = dict(file)
            except (OSError, ValueError, EOFError, BadZipFile):
                return
            if arrays["key"] != self._key:
                raise InputError(
                    "The interrupted run had other inputs, options or another version of kgweld",
                    "Give the same ones, or leave out --resume.",
                )
            phase, *rounds = arrays["schedule"].tolist()
            *holdout, beliefs = (
                Candidates(shape=self._shape, **{part: arrays[f"{name}_{part}"] for part in PARTS})
                for name in PAIRS
            )
            prior_offsets = arrays["left_prior_offsets"], arrays["right_prior_offsets"]
            scorer = Scorer(arrays["fixed"], arrays.get("centre"), arrays["parameters"])
            yield State(
                Schedule(Phase(phase), *rounds), Holdout(*holdout), beliefs, prior_offsets, scorer
            )


def _name(done: int) -> str:
    return f"round-{done}.npz"


def _fingerprint(problem: Problem) -> str:
    arrays = [
        *(part for graph in problem.graphs for rows in graph[:2] for part in rows[:2]),
        *(names.hash().to_numpy() for names in problem.names),
        *(values.hash_rows().to_numpy() for values in problem.values),
        *(pairs.keys() for pairs in (problem.seeds, problem.rejected)),
        *(problem.meanings or ()),
    ]
    sums = [zlib.crc32(np.ascontiguousarray(array).data) for array in arrays]
    parts = (FORMAT_VERSION, version("kgweld"), sums, sorted(problem.pins), str(problem.many))
    return hashlib.sha256(repr(parts).encode()).hexdigest()
