"""Which relations and properties of several graphs are one."""

from collections.abc import Mapping
from itertools import combinations

import polars as pl

from kgweld.core.candidates import Candidates
from kgweld.core.graph import Graph
from kgweld.core.names import last_step
from kgweld.core.parameters import PARAMETERS
from kgweld.core.settings import available_cores
from kgweld.features.values.learning import Values
from kgweld.features.values.weighing import Weighing
from kgweld.fusion.clusters import Clusters
from kgweld.io.readers.labels import LABEL_NAMES
from kgweld.methods.numbering import Numbered
from kgweld.methods.problem import Problem
from kgweld.methods.result import Matching
from kgweld.results.relations import relations_table
from kgweld.results.tables import SIDES
from kgweld.runtime.execution import working
from kgweld.runtime.workers import Workers

# A narrower relation covers little of the broader one. A property may just have gaps on one side.
RELATION_SHARE, PROPERTY_SHARE = 0.7, 0.8
SCHEMA = dict.fromkeys(["source", "kind", "source_name", "name"], pl.String) | {
    "inverted": pl.Boolean
}


def merged_terms(graphs: Mapping[str, Graph], clusters: Clusters) -> pl.DataFrame:
    """A row for each relation or property that gets another name.

    A term takes the name of its equivalent in an earlier source. A property that has such a
    source's name but another unit gets its own source as a prefix.
    """
    used = {
        (name, kind): set(terms.unique())
        for name, graph in graphs.items()
        for kind, terms in (
            ("relation", graph.edges["relation"]),
            ("property", graph.attributes["property"]),
        )
    }
    renamed: dict[tuple[str, str, str], tuple[str, bool]] = {}
    for left, right in combinations(graphs, 2):
        table = _correspondences(graphs[left], graphs[right], clusters.between(left, right))
        other_unit = (pl.col("left") == pl.col("right")) & (pl.col("factor") != 1)
        for name in table.filter(other_unit)["right"]:
            renamed[right, "property", name] = f"{right}:{name}", False
        for kind, ours, theirs, is_inverse in _equivalents(graphs[left], graphs[right], table):
            name, is_turned = renamed.get((left, kind, ours), (ours, False))
            # Two terms of one source never merge, or its facts could not be told apart again.
            is_free = (right, kind, theirs) not in renamed and name not in used[right, kind]
            if is_free and ours in used[left, kind] and theirs in used[right, kind]:
                renamed[right, kind, theirs] = name, is_inverse != is_turned
                used[right, kind].add(name)
    rows = [(*term, *target) for term, target in sorted(renamed.items())]
    return pl.DataFrame(rows, SCHEMA, orient="row")


def _correspondences(left: Graph, right: Graph, links: pl.DataFrame) -> pl.DataFrame:
    """The corresponding relations and properties of two graphs, as in relations.csv."""
    sides = Numbered.pair(left, right)
    with working(available_cores()) as workers:
        problem = Problem.of(*sides, links, links.clear(), workers.here)
        nothing = Candidates.none(problem.seeds.shape)
        weighing = _weighing(problem, workers) if links.height else None
        return relations_table(
            problem, Matching(nothing, nothing, weighing=weighing), *sides, workers
        )


def _equivalents(
    left: Graph, right: Graph, table: pl.DataFrame
) -> list[tuple[str, str, str, bool]]:
    """The terms that mean the same: their kind, two names, and whether they are inverses."""
    is_relation, shares = pl.col("kind") == "relation", pl.col("left_share", "right_share")
    same_values = (pl.col("kind") != "category") & (pl.col("factor").fill_null(1) == 1)
    # A point in one column answers two others, but is neither of them.
    is_part = pl.any_horizontal(pl.len().over(side, "kind") > 1 for side in SIDES)
    found = (
        table.filter(
            pl.when(is_relation)
            .then(pl.min_horizontal(shares) >= RELATION_SHARE)
            .otherwise(same_values & (pl.max_horizontal(shares) >= PROPERTY_SHARE))
        )
        .filter(~(is_part & (pl.col("kind") == "vector")))
        .with_columns(kind=pl.when(is_relation).then("kind").otherwise(pl.lit("property")))
        .filter(pl.col(side).is_first_distinct().over("kind") for side in SIDES)
        .select("kind", *SIDES, pl.col("direction") == "inverse")
        .rows()
    )
    labels = [graph.label_properties for graph in (left, right)]
    if all(len(each) == 1 and last_step(each[0]) in LABEL_NAMES for each in labels):
        found.append(("property", labels[0][0], labels[1][0], False))
    return found


def _weighing(problem: Problem, workers: Workers) -> Weighing | None:
    fields = problem.fields(workers)
    if fields is None:
        return None
    values, links = Values(fields, (), problem.seeds.shape, workers), problem.seeds
    return values.weighing(
        values.learnt(values.paired_on(links), links[: PARAMETERS.most_examples])
    )
