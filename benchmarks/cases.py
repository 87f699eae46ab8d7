"""Two graphs with their known answers, and the ways to make them harder."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import polars as pl

import kgweld
from kgweld.core.graph import Graph
from kgweld.evaluation.generator import GraphPair
from kgweld.evaluation.seeds import SeedKind, chosen_seeds

SIDES = ["left", "right"]


@dataclass(frozen=True)
class Case:
    """Two graphs with their known answers. Pairs have the columns left and right."""

    left: Graph
    right: Graph
    gold: pl.DataFrame
    seeds: pl.DataFrame
    alone: pl.Series  # ids that are known to have no counterpart
    options: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def generated(cls, pair: GraphPair, seeds: pl.DataFrame) -> Case:
        left, right = kgweld.read(pair.left), kgweld.read(pair.right)
        everyone = pl.concat([left.entities["id"], right.entities["id"]])
        return cls(left, right, pair.gold.join(seeds, SIDES, "anti"), seeds, everyone)

    def align(self, **options: Any) -> kgweld.Alignment:
        seeds = self.seeds if self.seeds.height else None
        return kgweld.align(self.left, self.right, seeds=seeds, **self.options, **options)

    def evaluate(self, links: pl.DataFrame) -> kgweld.Score:
        many = self.options.get("many")
        return kgweld.evaluate(links, self.gold, no_counterpart=self.alone, many=many)

    def renamed(self, draw: int) -> Case:
        """With new random ids. An id that both graphs have stays, unless the task ignores that."""
        ids = pl.concat([self.left.entities["id"], self.right.entities["id"]])
        old = ids.filter(ids.is_unique() | (not self.options.get("same_ids", True)))
        old = old.unique().sort()
        new = "e" + pl.Series(np.random.default_rng(draw).permutation(len(old))).cast(pl.String)
        new = ("_:" + new).zip_with(old.str.starts_with("_:"), new)

        def rename(table: pl.DataFrame, *columns: str) -> pl.DataFrame:
            return table.with_columns(pl.col(columns).replace(old, new))

        left, right = (
            replace(
                graph,
                entities=rename(graph.entities, "id").sort("id"),
                edges=rename(graph.edges, "head", "tail"),
                attributes=rename(graph.attributes, "entity"),
                edge_values=rename(graph.edge_values, "head", "tail"),
            )
            for graph in (self.left, self.right)
        )
        gold, seeds = rename(self.gold, *SIDES), rename(self.seeds, *SIDES)
        return Case(left, right, gold, seeds, self.alone.replace(old, new), self.options)

    def cut(self, share: float, seed: int = 0) -> Case:
        """With only that share of the gold links. Each of the others loses one end at random."""
        gold, random = self.gold.sort(SIDES), np.random.default_rng(seed)
        lost = gold.filter(random.random(gold.height) >= share)
        loses_left = pl.Series(random.random(lost.height) < 0.5)
        gone = lost["left"].filter(loses_left), lost["right"].filter(~loses_left)
        left, right = map(Graph.without, (self.left, self.right), gone)
        stays = [~pl.col(side).is_in(ids.implode()) for side, ids in zip(SIDES, gone, strict=True)]
        alone = pl.concat([self.alone, lost["left"], lost["right"]])
        return Case(left, right, gold.filter(stays), self.seeds.filter(stays), alone, self.options)

    def reseeded(self, kind: SeedKind, count: int | None = None, seed: int = 0) -> Case:
        """With seeds of another kind, by default as many. The other links become the gold."""
        links = pl.concat([self.gold, self.seeds]).unique().sort(SIDES)
        links = links[np.random.default_rng(seed).permutation(links.height)]
        single = links.filter(pl.col(side).is_first_distinct() for side in SIDES)
        count = self.seeds.height if count is None else count
        seeds = chosen_seeds(single, self.left.edges, count, kind)
        return replace(self, seeds=seeds).beside(seeds, links)

    def beside(self, seeds: pl.DataFrame, gold: pl.DataFrame | None = None) -> Case:
        """Scored only on the links that have no end among these seeds."""
        gold = self.gold if gold is None else gold
        for side in SIDES:
            gold = gold.join(seeds, side, "anti", maintain_order="left")
        return replace(self, gold=gold)
