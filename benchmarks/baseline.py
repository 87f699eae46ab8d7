"""The plain baseline: character TF-IDF with one assignment, at the cut that suits the gold best."""

import numpy as np
import polars as pl
from cases import SIDES, Case
from sklearn.feature_extraction.text import TfidfVectorizer

from kgweld.core.candidates import Candidates
from kgweld.core.graph import Graph
from kgweld.resolve.assignment import assign

CANDIDATES, BLOCK = 10, 500
SHORT = 100  # characters, on average, of a property that is part of an entity's text
CUTS = np.arange(0, 1, 0.025)


def baseline_links(case: Case) -> pl.DataFrame:
    """Links with their cosine as the confidence. Seeded entities take no part."""
    left, right = (
        _texts(graph).join(case.seeds, left_on="id", right_on=side, how="anti")
        for side, graph in zip(SIDES, (case.left, case.right), strict=True)
    )
    pairs = Candidates.none((left.height, right.height))
    if left.height and right.height:
        pairs = _nearest(left["text"], right["text"])
    many = case.options.get("many")
    links = getattr(pairs, f"best_of_each_{many}")() if many else assign(pairs)
    ends = {"left": left["id"].gather(links.left), "right": right["id"].gather(links.right)}
    return pl.DataFrame(ends | {"confidence": links.score})


def _texts(graph: Graph) -> pl.DataFrame:
    is_short = pl.col("value").str.len_chars().mean().over("property") <= SHORT
    values = graph.attributes.filter(is_short).select(id="entity", text="value")
    texts = pl.concat([graph.entities.select("id", text="label").drop_nulls(), values]).unique()
    return texts.group_by("id").agg(pl.col("text").sort().str.join(" ")).sort("id")


def _nearest(left: pl.Series, right: pl.Series) -> Candidates:
    vectorizer = TfidfVectorizer(
        analyzer="char_wb", ngram_range=(3, 3), sublinear_tf=True, dtype=np.float32
    )
    vectors = vectorizer.fit_transform([*left, *right])
    ours, theirs = vectors[: len(left)], vectors[len(left) :].T.tocsr()
    count, shape, parts = min(CANDIDATES, len(right)), (len(left), len(right)), []
    for start in range(0, len(left), BLOCK):
        cosines = (ours[start : start + BLOCK] @ theirs).toarray()
        best = np.argpartition(-cosines, count - 1)[:, :count]
        rows, columns = np.repeat(np.arange(len(best)), count), best.ravel()
        parts.append(Candidates.of(start + rows, columns, cosines[rows, columns], shape))
        rows, columns = cosines.argmax(axis=0), np.arange(len(right))
        back = Candidates.of(start + rows, columns, cosines[rows, columns], shape)
        parts.append(back.without(parts[-1]))
    return Candidates.union(*parts)
