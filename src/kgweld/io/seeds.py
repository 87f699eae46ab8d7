"""What is known before matching: given links, rejected pairs, and ids that both graphs share."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import polars as pl

from kgweld.core.errors import InputError, reading
from kgweld.core.graph import Graph, Source
from kgweld.core.settings import Settings, Side
from kgweld.io.contradictions import contradiction_notes
from kgweld.io.readers.links import read_links
from kgweld.io.same_ids import same_ids_of
from kgweld.io.stated_links import stated_links

PAIR = ["left", "right"]


@dataclass(frozen=True)
class Known:
    """The seeds and rejected pairs of a run, checked against the two graphs."""

    seeds: pl.DataFrame  # left, right, origin
    rejected: pl.DataFrame  # left, right
    unknown_seeds: int  # given pairs with an id that its graph lacks
    sources: dict[str, Source]
    notes: tuple[str, ...]

    def mentioned(self) -> list[pl.Series]:
        """The ids of each side that are in any pair."""
        return [pl.concat([self.seeds[side], self.rejected[side]]) for side in PAIR]


@dataclass(frozen=True)
class _Given:
    pairs: pl.DataFrame  # left, right, line
    unknown: int = 0
    source: Source | None = None
    notes: tuple[str, ...] = ()

    @property
    def name(self) -> str | None:
        return self.source.name if self.source else None


def gather_known(
    left: Graph, right: Graph, seeds: Any, reject: Any, settings: Settings, stated: bool = True
) -> Known:
    ids = left.entities["id"], right.entities["id"]
    given, rejected = _read_given(seeds, *ids, same=True), _read_given(reject, *ids, same=False)
    _check_seeds(given, rejected, settings.many)
    known = given.pairs.select(*PAIR, origin=pl.lit("seed"))
    notes = given.notes + rejected.notes + contradiction_notes(known, left, right)
    for origin, (shared, doubts) in own_links(left, right, settings, stated):
        notes += doubts
        shared = shared.join(rejected.pairs, on=PAIR, how="anti")
        shared = shared.join(known, on="left", how="anti").join(known, on="right", how="anti")
        known = pl.concat([known, shared.with_columns(origin=pl.lit(origin))])
    sources = {"seeds": given.source, "reject": rejected.source}
    return Known(
        known,
        rejected.pairs.select(PAIR),
        given.unknown,
        {role: source for role, source in sources.items() if source},
        notes,
    )


def own_links(
    left: Graph, right: Graph, settings: Settings, stated: bool
) -> Iterator[tuple[str, tuple[pl.DataFrame, tuple[str, ...]]]]:
    """The links that the graphs hold themselves, with their origin and notes. The first prevail."""
    if settings.same_ids and stated:
        yield "stated", stated_links(left, right, settings.many)
    if settings.same_ids:
        yield "same id", same_ids_of(left, right)


def orient(pairs: pl.DataFrame, left_ids: pl.Series, right_ids: pl.Series) -> pl.DataFrame:
    """Turn round the pairs that are written right first, and add the column `known`."""
    first, second = pl.col("left"), pl.col("right")
    fits = first.is_in(left_ids.implode()) & second.is_in(right_ids.implode())
    fits_turned = second.is_in(left_ids.implode()) & first.is_in(right_ids.implode())
    fitting = pairs.select(straight=fits, turned=fits_turned)
    straight, turned = fitting["straight"], fitting["turned"]
    # Where both graphs use the same ids, a pair that only fits when turned may just be stale.
    if (straight & turned).any():
        if turned.sum() > straight.sum():
            raise InputError(
                "More of its pairs fit the graphs with the two columns swapped",
                "Put the left ids first, or call the columns left and right.",
            )
        turned &= False
    return pairs.with_columns(
        left=pl.when(turned).then(second).otherwise(first),
        right=pl.when(turned).then(first).otherwise(second),
        known=straight | turned,
    ).unique(PAIR, keep="first", maintain_order=True)


def _read_given(source: Any, left_ids: pl.Series, right_ids: pl.Series, same: bool) -> _Given:
    if source is None:
        return _Given(
            pl.DataFrame(schema={"left": pl.String, "right": pl.String, "line": pl.Int64})
        )
    ids = pl.concat([left_ids, right_ids])
    links = read_links(source, ids, same=same)
    with reading(links.source.name):
        pairs = orient(links.pairs, left_ids, right_ids)
    unknown = pairs.filter(~pl.col("known"))
    if unknown.is_empty():
        notes = (f"{links.source.name}: it holds no pairs.",) if pairs.is_empty() else ()
        return _Given(pairs, 0, links.source, notes)
    examples = ", ".join(f"({a}, {b})" for a, b in unknown.select(PAIR).head(3).iter_rows())
    if unknown.height == pairs.height:
        raise InputError(
            f"None of its pairs, such as {examples}, joins the two graphs",
            f"Write ids as the graphs do, like ({left_ids[0]}, {right_ids[0]}).",
            links.source.name,
        )
    note = (
        f"{links.source.name}: {unknown.height:,} of {pairs.height:,} pairs were left out, "
        f"as they hold an unknown id: {examples}{', ...' if unknown.height > 3 else ''}."
    )
    return _Given(pairs.filter("known"), unknown.height, links.source, (note,))


def _check_seeds(seeds: _Given, rejected: _Given, many: Side | None) -> None:
    for side, other in (pair for pair in (PAIR, PAIR[::-1]) if pair[1] != many):
        for again in seeds.pairs.filter(~pl.col(side).is_first_distinct()).iter_rows(named=True):
            first = seeds.pairs.filter(pl.col(side) == again[side]).row(0, named=True)
            place = f" on line {first['line']}" if first["line"] else ""
            raise InputError(
                f"{again[side]} is paired with {again[other]}, but also with {first[other]}{place}",
                f"Keep one of the two. Only `align --many {other}` allows both.",
                seeds.name,
                again["line"],
            )
    for both in seeds.pairs.join(rejected.pairs, on=PAIR, how="semi").iter_rows(named=True):
        raise InputError(
            f"The pair ({both['left']}, {both['right']}) is also rejected in {rejected.name}",
            "Remove it from one of the two.",
            seeds.name,
            both["line"],
        )
