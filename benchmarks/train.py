"""Train the scorer's starting weights, which the package ships.

python benchmarks/train.py DATA [--folds FOLDER]

Each pass runs the loop with the weights of the pass before, records examples, and fits new weights
to them. So the scorer learns in the situations that its own mistakes lead to.
"""

import json
import multiprocessing
import re
from functools import partial
from operator import call
from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from tasks import fold_name
from threadpoolctl import threadpool_limits
from training.lessons import (
    GENERATED,
    WORLDS_AT_ONCE,
    Lesson,
    generated_lessons,
    task_lessons,
    trainable_tasks,
)

from kgweld.core.parameters import Fitting
from kgweld.core.sparse import Csr
from kgweld.model.examples import Examples
from kgweld.model.fitting import fitted
from kgweld.model.scorer import WEIGHTS, Scorer

UNITS = 32
TRAINING = Fitting(8000, 40, 768, 0.01, network_penalty=200.0, linear_penalty=5.0)
# Per pass: how many generated tasks it runs, and whether it runs the real ones.
PASSES = ((100, False), (400, False), (2100, True))


def record(data: Path, number: int, scorer: Scorer, jobs: int) -> list[Lesson]:
    worlds, with_tasks = PASSES[number]
    work = [partial(task_lessons, t, number, scorer) for t in trainable_tasks(data) if with_tasks]
    seeds = range(10_000 * number, 10_000 * number + worlds, WORLDS_AT_ONCE)
    work += [partial(generated_lessons, first, scorer) for first in seeds]
    with multiprocessing.get_context("spawn").Pool(jobs) as pool:
        return [lesson for some in pool.map(call, work, chunksize=1) for lesson in some]


def pooled(lessons: list[Lesson], signs: dict[str, int]) -> Examples:
    """All the examples in random order, with left and right swapped in every other lesson."""
    starts = np.cumsum([0, *(len(lesson.examples.correct) for lesson in lessons)])
    measured, columns = np.zeros((starts[-1], len(signs)), np.float32), list(signs)
    for number, (lesson, first) in enumerate(zip(lessons, starts, strict=False)):
        names = map(_swapped, lesson.signs) if number // 4 % 2 else lesson.signs
        rows = slice(first, starts[number + 1])
        measured[rows, [columns.index(name) for name in names]] = lesson.examples.measured
    own = [each.examples.starts[:-1] + first for each, first in zip(lessons, starts, strict=False)]
    examples = Csr(np.concatenate([*own, starts[-1:]]), *np.empty((2, 0)), 0)
    order = np.random.default_rng(0).permutation(len(examples.starts) - 1)
    rows = examples.places(order)
    offsets, correct = (
        np.concatenate([getattr(lesson.examples, part) for lesson in lessons])[rows]
        for part in ("offsets", "correct")
    )
    return Examples(np.cumsum([0, *examples.lengths()[order]]), measured[rows], offsets, correct)


def _swapped(name: str) -> str:
    return re.sub("^left|^right", lambda side: "right" if side[0] == "left" else "left", name)


def trained(lessons: list[Lesson], without: str | None = None) -> Scorer:
    signs = dict(sorted({n: s for lesson in lessons for n, s in lesson.signs.items()}.items()))
    examples = pooled([lesson for lesson in lessons if lesson.family != without], signs)
    start = Scorer.untrained(signs, UNITS)
    nothing = Scorer(signs, np.zeros_like(start.weights))
    centre = examples.measured.mean(axis=0)
    with threadpool_limits(1):
        return fitted(start.shifted(-centre), examples, nothing, TRAINING)


def save(scorer: Scorer, path: Path) -> None:
    """With a line for each measurement."""
    text = json.dumps(Scorer(scorer.signs, scorer.weights.round(4)).as_json())
    path.write_text(
        re.sub(r'("[^"]+": \{"sign"|"constant")', r"\n\1", text).replace(" \n", "\n") + "\n"
    )


def main(
    data: Annotated[Path, typer.Argument(help="The folder that holds tasks/ and benchmarks/.")],
    folds: Annotated[
        Path | None, typer.Option(help="Also write weights without each family, for the suite.")
    ] = None,
    jobs: Annotated[int, typer.Option(min=1, help="Processes.")] = 2,
) -> None:
    scorer = Scorer.untrained({}, UNITS)
    for number in range(len(PASSES)):
        lessons = record(data, number, scorer, jobs)
        scorer = trained(lessons)
        typer.echo(f"Pass {number + 1}: {sum(each.examples.size for each in lessons):,} examples")
    save(scorer, WEIGHTS)
    if folds:
        folds.mkdir(parents=True, exist_ok=True)
        for family in sorted({lesson.family for lesson in lessons} - {GENERATED}):
            save(trained(lessons, family), folds / fold_name(family))


if __name__ == "__main__":
    typer.run(main)
