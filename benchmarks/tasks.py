"""The tasks of a data folder: finding them, reading them, and varying them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fnmatch import fnmatch
from functools import partial
from itertools import combinations
from pathlib import Path

import polars as pl
from cases import SIDES, Case

import kgweld
from kgweld.core.graph import Graph
from kgweld.core.settings import BenchmarkEvidence
from kgweld.evaluation import protocols
from kgweld.evaluation.generator import generate
from kgweld.evaluation.seeds import SeedKind

FAMILIES = {
    "Products": "abt_buy amazon_google",
    "Papers": "dblp_acm dedupe_cora",
    "Films and music": "imdb_* doremus",
    "People": "febrl4 dedupe_people",
    "Names and addresses": "names dedupe_sites oaei_restaurants",
    "Plants": "plants_*",
    "Knowledge graphs": "dbp15k_* srprs_* openea_* zh_en_orphans ga16k dbp5l yago_wiki contea_*",
    "Social networks": "douban foursquare_twitter",
    "Ontologies": "anatomy conference thesauri",
    "Grids": "grid_* cgmes_*",
    "Generated": "generated",
}
VARIANTS: dict[str, Callable[[Case], Case]] = {
    "quarter": lambda case: case.cut(0.25),
    "fifth": lambda case: case.cut(0.2),
    "tenth": lambda case: case.cut(0.1),
    "disjoint": lambda case: case.cut(0),
    # These two are scored on the same links: those that neither is given.
    "hubs": lambda case: case.reseeded(SeedKind.HUBS).beside(case.seeds),
    "no-hubs": lambda case: case.beside(case.reseeded(SeedKind.HUBS).seeds),
    "corner": lambda case: case.reseeded(SeedKind.CORNER),
    "wrong": lambda case: case.reseeded(SeedKind.WRONG),
    "five": lambda case: case.reseeded(SeedKind.HUBS, 5),
    "no-seeds": lambda case: case.reseeded(SeedKind.RANDOM, 0),
    "no-years": lambda case: replace(case, options={"ignore": _edge_properties(case)}),
}
VARIED = {
    "abt_buy": "quarter disjoint",
    "dblp_acm": "quarter disjoint",
    "febrl4": "quarter disjoint",
    "dbp15k_zh_en:structure:30%": "hubs no-hubs corner wrong five fifth tenth",
    "dbp15k_ja_en:structure:30%": "hubs no-hubs",
    "dbp15k_fr_en:structure:30%": "hubs no-hubs",
    "openea_d_w_v1:structure:20%": "fifth tenth",
    "yago_wiki": "no-years no-seeds",
}
OVERLAPS = (0.1, 0.2, 0.3)  # of generated graphs without names
# The evidence and the share of seeds with which a benchmark folder runs.
PROTOCOLS = {
    "dbp15k_*": [("structure", 0.3), ("names", 0.3), ("translated", 0.0)],
    "dbp15k_zh_en": [("structure", 0.1), ("structure", 0.02), ("names", 0.0)],
    "srprs_*": [("structure", 0.3)],
    "openea_*": [("structure", 0.2)],
}


@dataclass(frozen=True)
class Task:
    """One row of the suite. The counts of its cases are added up."""

    name: str
    cases: Callable[[], list[Case]]  # raises `kgweld.InputError` if the task cannot run
    is_variant: bool = False

    @property
    def family(self) -> str:
        for family, patterns in FAMILIES.items():
            if any(fnmatch(self.name.split(":")[0], pattern) for pattern in patterns.split()):
                return family
        return "Others"


def find_tasks(data: Path) -> list[Task]:
    tasks = [Task(each.name, partial(_cases_in, each)) for each in _subfolders(data / "tasks")]
    for folder in _subfolders(data / "benchmarks"):
        own = [
            p for pattern, each in PROTOCOLS.items() if fnmatch(folder.name, pattern) for p in each
        ]
        tasks += [
            Task("{}:{}:{:.0%}".format(folder.name, *p), partial(_benchmark_cases, folder, *p))
            for p in own or [("structure", 0.3)]
        ]
    tasks += [
        Task(f"{task.name}:{variant}", partial(_varied, task, variant), True)
        for task in tasks
        for variant in VARIED.get(task.name, "").split()
    ]
    return tasks + [Task(f"generated:{o:.0%}", partial(_generated, o), True) for o in OVERLAPS]


def fold_name(family: str) -> str:
    """That of the file with the weights that were trained without a family."""
    return f"without-{family.split()[0].lower()}.json"


def _varied(task: Task, variant: str) -> list[Case]:
    return [VARIANTS[variant](case) for case in task.cases()]


def _edge_properties(case: Case) -> list[str]:
    values = pl.concat([case.left.edge_values, case.right.edge_values])
    return values["property"].drop_nulls().unique().to_list()


def _generated(overlap: float) -> list[Case]:
    """Sparse and dense graphs, with half of their links as seeds."""
    pairs = (generate(5000, seed=6 + n, overlap=overlap, named=0, density=n) for n in (1, 2, 3))
    return [Case.generated(pair, pair.seeds(0.5)) for pair in pairs]


def _subfolders(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*") if path.is_dir())


def _benchmark_cases(folder: Path, evidence: str, share: float) -> list[Case]:
    data = protocols.load(folder, BenchmarkEvidence(evidence))
    [seeds] = protocols.seed_sets(data, None if data.folds else share, 1)
    test = data.gold.join(seeds, SIDES, "anti")
    return [Case(data.left, data.right, test, seeds, _ids([]), {"same_ids": False})]


def _cases_in(folder: Path) -> list[Case]:
    return list(_folder_cases(folder))


def _folder_cases(folder: Path) -> Iterator[Case]:
    files = {path.name.split(".")[0]: path for path in folder.iterdir()}
    if "clusters" in files:
        raise kgweld.InputError("kgweld does not find duplicates inside one table", "")
    if "gold" not in files and not _subfolders(folder):
        raise kgweld.InputError("It has no gold links to score by", "")
    if "gold" not in files:
        for part in _subfolders(folder):
            yield from _folder_cases(part)
        return
    gold, seeds = _pairs(files.pop("gold")), _pairs(files.pop("seeds", None))
    alone = _ids(_words(files.get("no_counterpart")))
    words = _words(files.get("options"))
    options = {flag.removeprefix("--"): v for flag, v in zip(words[::2], words[1::2], strict=True)}
    if "left" in files:
        yield Case(*(kgweld.read(files[side]) for side in SIDES), gold, seeds, alone, options)
        return
    for left, right in combinations(map(kgweld.read, sorted(files.values())), 2):
        yield Case(left, right, _between(gold, left, right), _between(seeds, left, right), alone)


def _between(pairs: pl.DataFrame, left: Graph, right: Graph) -> pl.DataFrame:
    return pl.concat([pairs, pairs.select(left="right", right="left")]).filter(
        pl.col(side).is_in(graph.entities["id"].implode())
        for side, graph in zip(SIDES, (left, right), strict=True)
    )


def _pairs(path: Path | None) -> pl.DataFrame:
    rows = [line.split("\t") for line in path.read_text("utf-8").splitlines()] if path else []
    return pl.DataFrame(rows, dict.fromkeys(SIDES, pl.String), orient="row")


def _words(path: Path | None) -> list[str]:
    return path.read_text("utf-8").split() if path else []


def _ids(ids: list[str]) -> pl.Series:
    return pl.Series(ids, dtype=pl.String)
