"""The tasks of a data folder: finding them, reading them, cutting them and renaming their ids."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from fnmatch import fnmatch
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

import kgweld
from kgweld.core.graph import Graph
from kgweld.core.settings import BenchmarkEvidence
from kgweld.evaluation import protocols

SIDES = ["left", "right"]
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
}
FIT_FOR_CUTTING = ("abt_buy", "dblp_acm", "febrl4")
CUTS = {"quarter": 0.25, "disjoint": 0.0}  # the share of the links that stays
# The evidence and the share of seeds with which a benchmark folder runs.
PROTOCOLS = {
    "dbp15k_*": [("structure", 0.3), ("names", 0.3), ("translated", 0.0)],
    "dbp15k_zh_en": [("structure", 0.1), ("structure", 0.02), ("names", 0.0)],
    "srprs_*": [("structure", 0.3)],
    "openea_*": [("structure", 0.2)],
}


@dataclass(frozen=True)
class Case:
    """Two graphs with their known answers. Pairs have the columns left and right."""

    left: Graph
    right: Graph
    gold: pl.DataFrame
    seeds: pl.DataFrame
    alone: pl.Series  # ids that are known to have no counterpart
    options: dict[str, Any] = field(default_factory=dict)

    def align(self, **options: Any) -> kgweld.Alignment:
        seeds = self.seeds if self.seeds.height else None
        return kgweld.align(self.left, self.right, seeds=seeds, **self.options, **options)

    def evaluate(self, links: pl.DataFrame) -> kgweld.Score:
        many = self.options.get("many")
        return kgweld.evaluate(links, self.gold, no_counterpart=self.alone, many=many)

    def renamed(self, draw: int) -> "Case":
        """With new random ids. An id that both graphs have stays, unless the task ignores that."""
        ids = pl.concat([self.left.entities["id"], self.right.entities["id"]])
        old = ids.filter(ids.is_unique() | (not self.options.get("same_ids", True)))
        old = old.unique().sort()
        new = "e" + pl.Series(np.random.default_rng(draw).permutation(len(old))).cast(pl.String)

        def rename(table: pl.DataFrame, *columns: str) -> pl.DataFrame:
            return table.with_columns(pl.col(columns).replace(old, new))

        left, right = (
            replace(
                graph,
                entities=rename(graph.entities, "id").sort("id"),
                edges=rename(graph.edges, "head", "tail"),
                attributes=rename(graph.attributes, "entity"),
            )
            for graph in (self.left, self.right)
        )
        gold, seeds = rename(self.gold, *SIDES), rename(self.seeds, *SIDES)
        return Case(left, right, gold, seeds, self.alone.replace(old, new), self.options)

    def cut(self, share: float, seed: int = 0) -> "Case":
        """With only that share of the gold links. Each of the others loses one end at random."""
        gold, random = self.gold.sort(SIDES), np.random.default_rng(seed)
        lost = gold.filter(random.random(gold.height) >= share)
        loses_left = pl.Series(random.random(lost.height) < 0.5)
        gone = lost["left"].filter(loses_left), lost["right"].filter(~loses_left)
        left, right = map(without_entities, (self.left, self.right), gone)
        stays = [~pl.col(side).is_in(ids.implode()) for side, ids in zip(SIDES, gone, strict=True)]
        alone = pl.concat([self.alone, lost["left"], lost["right"]])
        return Case(left, right, gold.filter(stays), self.seeds.filter(stays), alone, self.options)


@dataclass(frozen=True)
class Task:
    """One row of the suite. The counts of its cases are added up."""

    folder: Path
    cut: str | None = None
    protocol: tuple[str, float] | None = None

    @property
    def name(self) -> str:
        variant = self.cut or (self.protocol and "{}:{:.0%}".format(*self.protocol))
        return f"{self.folder.name}:{variant}" if variant else self.folder.name

    @property
    def family(self) -> str:
        for family, patterns in FAMILIES.items():
            if any(fnmatch(self.folder.name, pattern) for pattern in patterns.split()):
                return family
        return "Others"

    def cases(self) -> list[Case]:
        """Raises `kgweld.InputError` with the reason if the task cannot run."""
        if self.protocol:
            return [_benchmark_case(self.folder, *self.protocol)]
        cases = list(_folder_cases(self.folder))
        return [case.cut(CUTS[self.cut]) for case in cases] if self.cut else cases


def find_tasks(data: Path) -> list[Task]:
    tasks = []
    for folder in _subfolders(data / "tasks"):
        tasks += [Task(folder, cut) for cut in [None, *CUTS] if _may_cut(folder, cut)]
    for folder in _subfolders(data / "benchmarks"):
        own = [
            p for pattern, each in PROTOCOLS.items() if fnmatch(folder.name, pattern) for p in each
        ]
        tasks += [Task(folder, protocol=protocol) for protocol in own or [("structure", 0.3)]]
    return tasks


def fold_name(family: str) -> str:
    """That of the file with the weights that were trained without a family."""
    return f"without-{family.split()[0].lower()}.json"


def _may_cut(folder: Path, cut: str | None) -> bool:
    return cut is None or folder.name in FIT_FOR_CUTTING


def _subfolders(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*") if path.is_dir())


def _benchmark_case(folder: Path, evidence: str, share: float) -> Case:
    data = protocols.load(folder, BenchmarkEvidence(evidence))
    [seeds] = protocols.seed_sets(data, None if data.folds else share, 1)
    test = data.gold.join(seeds, SIDES, "anti")
    return Case(data.left, data.right, test, seeds, _ids([]), {"same_ids": False})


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


def without_entities(graph: Graph, ids: pl.Series) -> Graph:
    def kept(table: pl.DataFrame, *columns: str) -> pl.DataFrame:
        return table.filter(~pl.any_horizontal(pl.col(columns).is_in(ids.implode())))

    return replace(
        graph,
        entities=kept(graph.entities, "id"),
        edges=kept(graph.edges, "head", "tail"),
        attributes=kept(graph.attributes, "entity"),
    )
