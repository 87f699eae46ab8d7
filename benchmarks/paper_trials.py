"""Runs of the method ipea for `paper.py`. Each is kept on disk as soon as it ends."""

import json
from collections.abc import Iterable
from copy import deepcopy
from dataclasses import asdict, dataclass, replace
from hashlib import sha256
from itertools import groupby
from pathlib import Path

import numpy as np
import torch

from kgweld.core.candidates import Candidates
from kgweld.core.settings import BenchmarkEvidence, Choice, Ipea, Setting, Settings
from kgweld.evaluation.protocols import judge, load, pose, seed_sets
from kgweld.io.seeds import PAIR
from kgweld.methods.ipea.choice import choose
from kgweld.methods.ipea.loop import Decision, IpeaLoop
from kgweld.methods.ipea.method import conclude
from kgweld.methods.ipea.nearest import nearest
from kgweld.methods.numbering import Numbered, numbered_pairs

KS = (1, 2, 3, 5, 10, 15, 20)
Figures = dict[str, float]


@dataclass(frozen=True)
class Trial:
    language: str
    options: Ipea = Ipea()  # noqa: RUF009
    split: int = 0
    seed_share: float = 0.3
    setting: Setting = Setting.CLOSED

    def encoder(self) -> Trial:
        """All that the first iteration's training depends on."""
        usual = Ipea()
        options = replace(self.options, fusion=usual.fusion, choice=usual.choice, iterations=1)
        return replace(self, options=options)


class Trials:
    def __init__(self, data: Path, folder: Path, device: str) -> None:
        self._data, self._folder, self._device = data, folder, torch.device(device)
        folder.mkdir(parents=True, exist_ok=True)

    def figures(self, trial: Trial) -> list[Figures]:
        """One entry for each iteration done so far."""
        path = self._path(trial)
        return json.loads(path.read_text())[: trial.options.iterations] if path.exists() else []

    def complete(self, trials: Iterable[Trial]) -> None:
        """Run those that are missing. The longest goes first, since the others may be its start."""
        ordered = sorted(trials, key=lambda t: (t.split, repr(t.encoder()), -t.options.iterations))
        for encoder, group in groupby(ordered, Trial.encoder):
            start = None
            for trial in group:
                if len(self.figures(trial)) < trial.options.iterations:
                    print(trial, flush=True)
                    start = start or _Start(self._data, encoder, self._device)
                    draft = self._path(trial).with_suffix(".part")
                    draft.write_text(json.dumps(start.run(trial.options)))
                    draft.replace(self._path(trial))

    def _path(self, trial: Trial) -> Path:
        endless = replace(trial, options=replace(trial.options, iterations=1))
        return self._folder / f"{sha256(repr(endless).encode()).hexdigest()[:16]}.json"


class _Start:
    """A problem, and an encoder that has been trained on its seeds."""

    def __init__(self, data: Path, trial: Trial, device: torch.device) -> None:
        pair = load(data / f"benchmarks/dbp15k_{trial.language}_en", BenchmarkEvidence.TRANSLATED)
        seeds = seed_sets(pair, trial.seed_share, trial.split + 1)[-1]
        self._setting, self._test = trial.setting, pair.gold.join(seeds, on=PAIR, how="anti")
        self._sides = Numbered.pair(pair.left, pair.right)
        self._truth = numbered_pairs(self._test, *self._sides)
        problem = pose(self._sides, seeds, self._test, trial.setting)
        self._loop = IpeaLoop(problem, trial.options, device)
        self._loop.train(Candidates.none(problem.seeds.shape))
        self._comparison = self._loop.compare()

    def run(self, options: Ipea) -> list[Figures]:
        loop = deepcopy(self._loop)
        loop.options = options
        decision = loop.decide(self._comparison)
        figures = [self._score(loop, decision)]
        while len(figures) < options.iterations:
            decision = loop.step(decision.confident)
            figures.append(self._score(loop, decision))
        return figures

    def _score(self, loop: IpeaLoop, decision: Decision) -> Figures:
        matching = conclude(loop, decision, Settings.threshold)
        figures = asdict(judge(matching, self._sides, self._test, self._setting))
        if self._setting == Setting.OPEN:
            return figures
        left, right = decision.comparison.views[0].vectors.split(list(self._truth.shape))
        pairs = nearest(left, right, self._truth.ends(), 1)
        structure = pairs.scored(decision.comparison.views[0].cosines(pairs))
        similarities, k = decision.similarities, loop.options.k
        answers = {
            "encoder": structure.best_of_each_left(),
            **{str(choice): choose(similarities, choice, k) for choice in Choice},
            **{f"k={k}": choose(similarities, Choice.PROGRAMME, k) for k in KS},
        }
        return figures | {
            name: float(np.mean(self._truth.among(links))) for name, links in answers.items()
        }
