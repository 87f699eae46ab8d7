"""The accuracy tables of docs/benchmarks.md.

python benchmarks/accuracy.py DATA [NAME...]

DATA holds `benchmarks/` and `tasks/`. Names limit the run to those folders.
"""

import sys
from dataclasses import asdict
from pathlib import Path

import kgweld
from kgweld.evaluation.protocols import benchmark
from kgweld.settings import Evidence, Setting

SPLITS = 3
DBP15K = ["dbp15k_zh_en", "dbp15k_ja_en", "dbp15k_fr_en"]
# Folder, evidence and seed share.
OPEN = [
    *((name, Evidence.STRUCTURE, 0.3) for name in DBP15K),
    *((name, Evidence.NAMES, 0.3) for name in DBP15K),
    ("srprs_en_fr", Evidence.STRUCTURE, 0.3),
    ("openea_d_w_v1", Evidence.STRUCTURE, 0.2),
    ("openea_d_y_v1", Evidence.STRUCTURE, None),
    ("dbp15k_zh_en", Evidence.STRUCTURE, 0.1),
    ("dbp15k_zh_en", Evidence.STRUCTURE, 0.02),
    *((name, Evidence.TRANSLATED, 0.0) for name in DBP15K),
    ("dbp15k_zh_en", Evidence.NAMES, 0.0),
]
CLOSED = [
    (name, kind, 0.3)
    for kind in (Evidence.STRUCTURE, Evidence.TRANSLATED, Evidence.ATTRIBUTES)
    for name in DBP15K
]
TASKS = [
    "zh_en_orphans",
    "ga16k",
    "douban",
    "foursquare_twitter",
    "plants_kwl",
    "plants_kwl_third",
    "plants_kwl_disjoint",
    "plants_hydro",
    "cgmes_mini",
    "cgmes_mini_nameless",
    "oaei_restaurants",
]
OPEN_FIGURES = ["precision", "recall", "f1", "links"]
OPEN_FIGURES += ["confident_precision", "confident_mean", "confident_share"]
CLOSED_FIGURES = ["hits_at_1", "hits_at_10", "mrr"]


def print_row(*cells: object) -> None:
    texts = (
        f"{cell:.{4 if cell <= 1 else 0}f}" if isinstance(cell, float) else str(cell)
        for cell in cells
    )
    print("|", " | ".join(texts), "|", flush=True)


def score_task(folder: Path) -> dict[str, float]:
    left, right = (next(folder.glob(f"{side}.*")) for side in ("left", "right"))
    alignment = kgweld.align(left, right, seeds=next(folder.glob("seeds.*"), None))
    alone = folder / "no_counterpart.txt"
    return asdict(
        kgweld.evaluate(
            alignment, folder / "gold.tsv", no_counterpart=alone if alone.exists() else None
        )
    )


def main(data: Path, only: list[str]) -> None:
    for setting, runs, figures in (
        (Setting.CLOSED, CLOSED, CLOSED_FIGURES),
        (Setting.OPEN, OPEN, OPEN_FIGURES),
    ):
        print_row(f"{setting} setting", "evidence", "seeds", *figures)
        for name, evidence, share in runs:
            if name in only or not only:
                folder = data / "benchmarks" / name
                splits = 1 if share == 0 else SPLITS
                result = benchmark(
                    folder, setting=setting, evidence=evidence, seed_share=share, splits=splits
                )
                print_row(name, evidence, share, *(result["mean"][figure] for figure in figures))
    for name in TASKS:
        if name in only or not only:
            score = score_task(data / "tasks" / name)
            print_row(name, "all", "its own", *(score[figure] for figure in OPEN_FIGURES))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
