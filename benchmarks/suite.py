"""Accuracy, time and memory on every task of a data folder, for docs/benchmarks.md.

python benchmarks/suite.py DATA [NAME...] [--quick] [--save FILE] [--compare FILE] [--folds FOLDER]
"""

import json
import multiprocessing
import os
import resource
import time
from fnmatch import fnmatch
from functools import partial
from pathlib import Path
from statistics import mean, median
from typing import Annotated, Any

import polars as pl
import typer
from cases import Case
from tasks import Task, find_tasks, fold_name

import kgweld
from kgweld.model.scorer import WEIGHTS_VARIABLE

SURE = 0.9
QUICK = (
    *("abt_buy*", "amazon_google", "dblp_acm", "imdb_tvdb", "febrl4", "plants_*", "cgmes_*"),
    *("dbp15k_zh_en:structure:30%", "zh_en_orphans", "douban", "anatomy", "grid_118"),
)
HEADER = "| Family | Task | F1 | Range | Links | Sure links | Their precision | TF-IDF | s | GB |"
Row = dict[str, Any]


def totals(cases: list[Case], links: list[pl.DataFrame]) -> Row:
    """The figures of one run, from the added counts of its cases."""
    scores = [case.evaluate(found) for case, found in zip(cases, links, strict=True)]
    correct = sum(score.correct for score in scores)
    precision = correct / max(sum(score.judged for score in scores), 1)
    recall = sum(s.recall * s.gold for s in scores) / max(sum(s.gold for s in scores), 1)
    f1 = 2 * precision * recall / (precision + recall) if correct else 0.0
    count = sum(score.links for score in scores)
    return {"f1": f1, "precision": precision, "correct": correct, "links": count}


def above(links: list[pl.DataFrame], least: float) -> list[pl.DataFrame]:
    return [found.filter(pl.col("confidence") >= least) for found in links]


def run_draw(cases: list[Case], draw: int, **options: Any) -> Row:
    cases = [case.renamed(draw) for case in cases]
    start = time.perf_counter()
    links = [case.align(**options).links for case in cases]
    seconds = time.perf_counter() - start
    sure = {f"sure_{name}": figure for name, figure in totals(cases, above(links, SURE)).items()}
    return totals(cases, links) | sure | {"seconds": seconds}


def measure(
    task: Task, draws: int, threads: int | None, saved: dict[str, Row], folds: Path | None
) -> Row:
    """Runs in a process of its own, so that the peak of memory is this task's."""
    row: Row = {"task": task.name, "family": task.family}
    # A family without a file is one that the shipped weights were not trained on.
    if folds and (weights := folds / fold_name(task.family)).exists():
        os.environ[WEIGHTS_VARIABLE] = str(weights)
    try:
        cases = task.cases()
        runs = [run_draw(cases, draw, threads=threads) for draw in range(draws)]
    except kgweld.InputError as error:
        return row | {"reason": error.problem}
    scores = [run["f1"] for run in runs]
    row |= {name: mean(run[name] for run in runs) for name in runs[0]}
    return row | {
        "range": max(scores) - min(scores),
        "has_gold": any(case.gold.height for case in cases),
        "seconds": median(run["seconds"] for run in runs),
        "gigabytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9,
        "baseline": saved[task.name]["baseline"] if task.name in saved else best_baseline(cases),
    }


def best_baseline(cases: list[Case]) -> float:
    from baseline import CUTS, baseline_links  # scikit-learn would add to kgweld's memory

    links = [baseline_links(case) for case in cases]
    return max(totals(cases, above(links, cut))["f1"] for cut in CUTS)


def merit(row: Row) -> float:
    """F1, or for a task without true links, 1 if it got none. A task that cannot run is worst."""
    if "reason" in row:
        return -1
    return row["f1"] if row["has_gold"] else float(not row["links"])


def formatted(row: Row, saved: Row | None) -> str:
    def share(figure: float, exists: bool = True) -> str:
        return f"{figure:.3f}".removeprefix("0") if exists else ""

    f1 = share(row["f1"], row["has_gold"])
    cells = [
        row["family"],
        f"`{row['task']}`",
        f"{f1} ({row['f1'] - saved['f1']:+.3f})" if saved and f1 else f1,
        share(row["range"], row["has_gold"]),
        f"{row['links']:,.0f}",
        f"{row['sure_links']:,.0f}",
        share(row["sure_precision"], row["sure_links"] > 0),
        share(row["baseline"], row["baseline"] > 0),
        f"{row['seconds']:.1f}",
        f"{row['gigabytes']:.1f}",
    ]
    return f"| {' | '.join(cells)} |"


def report(rows: list[Row], saved: dict[str, Row]) -> str:
    """The family with the worst task comes first, and so does that task."""
    rows = sorted(rows, key=merit)
    measured = [row for row in rows if "reason" not in row]
    families = list(dict.fromkeys(row["family"] for row in measured))
    measured.sort(key=lambda row: families.index(row["family"]))
    lines = [HEADER, "|---" * (HEADER.count("|") - 1) + "|"]
    lines += [formatted(row, saved.get(row["task"])) for row in measured]
    lines += ["", *(f"- `{r['task']}` cannot run: {r['reason']}." for r in rows if "reason" in r)]
    return "\n".join(lines)


def main(
    data: Annotated[Path, typer.Argument(help="The folder that holds tasks/ and benchmarks/.")],
    names: Annotated[
        list[str] | None, typer.Argument(help="Tasks to run; * is a wildcard.")
    ] = None,
    quick: Annotated[bool, typer.Option("--quick", help="The small tasks, on two draws.")] = False,
    draws: Annotated[int | None, typer.Option(min=1, help="Renamings of the ids (5).")] = None,
    jobs: Annotated[int, typer.Option(min=1, help="Tasks at once, each on one thread.")] = 1,
    save: Annotated[Path | None, typer.Option(help="Write the figures as JSON.")] = None,
    compare: Annotated[Path | None, typer.Option(help="Figures that --save wrote.")] = None,
    folds: Annotated[
        Path | None, typer.Option(exists=True, help="Weights that train.py --folds wrote.")
    ] = None,
) -> None:
    patterns = names or (QUICK if quick else ["*"])
    tasks = [task for task in find_tasks(data) if any(fnmatch(task.name, p) for p in patterns)]
    if not tasks:
        raise typer.BadParameter("no such task was found")
    earlier = json.loads(compare.read_text()) if compare else []
    saved = {row["task"]: row for row in earlier if "reason" not in row}
    draws, threads = draws or (2 if quick else 5), 1 if jobs > 1 else None
    work, rows = partial(measure, draws=draws, threads=threads, saved=saved, folds=folds), []
    with multiprocessing.get_context("spawn").Pool(jobs, maxtasksperchild=1) as pool:
        for row in pool.imap_unordered(work, tasks):
            rows.append(row)
            typer.echo(f"{len(rows)}/{len(tasks)} {row['task']} {row.get('f1', 0):.3f}", err=True)
            if save:
                save.write_text(json.dumps(rows, indent=1))
    typer.echo(report(rows, saved))


if __name__ == "__main__":
    typer.run(main)
