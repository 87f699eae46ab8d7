"""Between the user's ids and the numbers that matching works on."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from kgweld.core.candidates import Candidates
from kgweld.core.graph import ABSOLUTE_IRI, Graph
from kgweld.core.hashing import hash_texts
from kgweld.core.kernels import Ints, Mask
from kgweld.core.topology import Topology

MOST_NAMES = 4  # for one entity


@dataclass(frozen=True)
class Numbered:
    """A graph whose entities and relations are numbered by their row here."""

    graph: Graph
    entities: pl.DataFrame  # id, label
    relations: pl.Series

    @classmethod
    def pair(cls, left: Graph, right: Graph) -> tuple["Numbered", "Numbered"]:
        """Order entities by a hash, with another salt on each side.

        Ties then fall the same way whatever the order of rows, and alike ids give nothing away.
        """

        def numbered(graph: Graph, salt: int) -> "Numbered":
            entities = graph.entities.sort(pl.Series(hash_texts(graph.entities["id"], salt)), "id")
            return cls(graph, entities, graph.edges["relation"].unique().sort())

        return numbered(left, 1), numbered(right, 2)

    def __len__(self) -> int:
        return self.entities.height

    def numbers(self, ids: pl.Series) -> Ints:
        return _positions(ids, self.entities["id"])

    def mask(self, ids: pl.Series) -> Mask:
        return self.entities["id"].is_in(ids.implode()).to_numpy()

    def topology(self) -> Topology:
        edges = self.graph.edges
        heads, tails = self.numbers(edges["head"]), self.numbers(edges["tail"])
        relations = _positions(edges["relation"], self.relations)
        return Topology.of(heads, relations, tails, len(self), len(self.relations))

    def names(self, other: Graph) -> pl.Series:
        """Each entity's names as one text, in the languages that the other graph uses too."""
        theirs = other.labels()["language"].unique()
        language = pl.col("language")
        names = (
            self.graph.labels()
            .filter(language.is_null() | language.is_in(theirs.implode()))
            .group_by(id="entity")
            .agg(name=pl.col("value").unique().sort().head(MOST_NAMES).str.join(" "))
        )
        named = self.entities.join(names, on="id", how="left", maintain_order="left")
        return named["name"].fill_null(named["label"])

    def ids(self) -> pl.Series:
        """The ids, or null where one is an IRI, a blank node or already the entity's name."""
        id = pl.col("id")
        is_name = pl.col("label").is_not_null() & (not self.graph.label_properties)
        is_other = id.str.contains(ABSOLUTE_IRI) | id.str.starts_with("_:") | is_name
        return self.entities.select(pl.when(~is_other).then(id)).to_series()

    def no_ids(self) -> pl.Series:
        return self.entities["id"].clear(len(self))

    def values(self) -> pl.DataFrame:
        """The attributes that are no names, by entity number, in an order of their own."""
        rows = self.graph.attributes.filter(~pl.col("property").is_in(self.graph.label_properties))
        rows = rows.with_columns(entity=self.numbers(rows["entity"])).drop("language")
        return rows.sort(pl.all())


def numbered_pairs(pairs: pl.DataFrame, left: Numbered, right: Numbered) -> Candidates:
    ends = left.numbers(pairs["left"]), right.numbers(pairs["right"])
    return Candidates.of(*ends, 1.0, (len(left), len(right)))


def _positions(values: pl.Series, order: pl.Series) -> Ints:
    numbers = order.to_frame("value").with_row_index("number")
    joined = values.to_frame("value").join(numbers, on="value", how="left", maintain_order="left")
    return joined["number"].to_numpy().astype(np.int32)
