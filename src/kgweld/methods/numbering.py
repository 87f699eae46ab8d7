"""Between the user's ids and the numbers that matching works on."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from kgweld.core.candidates import Candidates
from kgweld.core.edge_values import TRIPLE
from kgweld.core.graph import ABSOLUTE_IRI, Graph
from kgweld.core.hashing import hash_texts
from kgweld.core.kernels import Ints, Mask
from kgweld.core.names import last_step
from kgweld.core.parameters import PARAMETERS
from kgweld.core.topology import Topology
from kgweld.io.readers.labels import NAME_PARTS

MOST_NAMES, MOST_FURTHER_NAMES = 4, 32  # for one entity


@dataclass(frozen=True)
class Numbered:
    """A graph whose entities and relations are numbered by their row here."""

    graph: Graph
    entities: pl.DataFrame  # id, label
    relations: pl.Series

    @classmethod
    def pair(cls, left: Graph, right: Graph) -> tuple[Numbered, Numbered]:
        """Order entities by a hash, with another salt on each side.

        Ties then fall the same way whatever the order of rows, and alike ids give nothing away.
        """

        def numbered(graph: Graph, salt: int) -> Numbered:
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
        names = (
            self.graph.labels()
            .filter(_is_spoken(other))
            .group_by(id="entity")
            .agg(name=pl.col("value").unique().sort().head(MOST_NAMES).str.join(" "))
        )
        named = self.entities.join(names, on="id", how="left", maintain_order="left")
        # An id has no spaces, and so marks its words by capitals.
        spaced = named["label"].str.replace_all(r"(\p{Ll})(\p{Lu})", "$1 $2")
        return named["name"].fill_null(spaced)

    def further_names(self, other: Graph) -> pl.DataFrame:
        """The synonyms, and the single names of entities with several: entity, name, is_synonym."""
        graph, name = self.graph, pl.col("name")
        labels = [each for each in graph.label_properties if last_step(each) not in NAME_PARTS]
        is_synonym = pl.col("property").is_in(graph.synonym_properties)
        rows = graph.attributes.filter(is_synonym | pl.col("property").is_in(labels))
        rows = rows.filter(_is_spoken(other)).select("entity", name="value", is_synonym=is_synonym)
        is_synonym = pl.col("is_synonym")
        rows = (
            rows.filter(is_synonym | ((~is_synonym).sum().over("entity") > 1))
            .with_columns(name.str.extract_all("[^;|]+"))  # a cell may list several
            .explode("name")
            .filter(pl.col("entity").n_unique().over(name) <= PARAMETERS.most_namesakes)
            .sort(is_synonym, name.str.len_bytes(), name)
            .unique(["entity", "name"], keep="first", maintain_order=True)
            .filter(pl.int_range(pl.len()).over("entity") < MOST_FURTHER_NAMES)
        )
        return (
            rows.drop_nulls()
            .with_columns(entity=self.numbers(rows.drop_nulls()["entity"]))
            .sort(pl.all())
        )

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

    def edge_values(self) -> pl.DataFrame:
        """The columns head, tail, edge, property and value. Each edge has a number of its own."""
        rows = self.graph.edge_values.drop_nulls("value")
        rows = rows.with_columns(
            head=self.numbers(rows["head"]),
            tail=self.numbers(rows["tail"]),
            relation=_positions(rows["relation"], self.relations),
        ).sort(pl.all())
        return rows.with_columns(edge=pl.struct(*TRIPLE, "edge").rle_id()).drop("relation")


def _is_spoken(graph: Graph) -> pl.Expr:
    """Whether a value has no language, or one that this graph has names in."""
    language = pl.col("language")
    return language.is_null() | language.is_in(graph.labels()["language"].unique().implode())


def numbered_pairs(pairs: pl.DataFrame, left: Numbered, right: Numbered) -> Candidates:
    ends = left.numbers(pairs["left"]), right.numbers(pairs["right"])
    return Candidates.of(*ends, 1.0, (len(left), len(right)))


def _positions(values: pl.Series, order: pl.Series) -> Ints:
    numbers = order.to_frame("value").with_row_index("number")
    joined = values.to_frame("value").join(numbers, on="value", how="left", maintain_order="left")
    return joined["number"].to_numpy().astype(np.int32)
