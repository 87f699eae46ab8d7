"""Evidence from the values on edges, such as years, weights and lengths."""

from functools import partial
from types import MappingProxyType
from typing import NamedTuple

import numpy as np
import polars as pl

from kgweld.blocking.search import Search
from kgweld.core.candidates import Candidates
from kgweld.core.hashing import Hashes, hash_texts, mixed
from kgweld.core.kernels import Floats, Ints
from kgweld.core.names import name_keys
from kgweld.core.parameters import PARAMETERS
from kgweld.core.sparse import Csr, paired_dots
from kgweld.features.context import AGAINST, FOR, Context, Evidence, SideBeliefs
from kgweld.features.text.vectors import Tokens, in_ascii, tf_idf
from kgweld.features.values.forms import informative, typed

YEARS = 1500, 2100
TOKEN_BITS = 0xFFFFFFFF
ALL_TOGETHER = "\0"  # stands for a property whose value is all of an edge's values
PRECISELY = "\1"  # marks the property that holds four digits of another


class EdgeValues:
    """A source of evidence. Values are compared as tokens, whatever their properties are called."""

    def __init__(self, tokens: list[pl.DataFrame], shape: tuple[int, int]) -> None:
        ends = [_at_both_ends(rows) for rows in tokens]
        self.sides = [_Ties.of(rows, count) for rows, count in zip(ends, shape, strict=True)]
        held = [
            Tokens(rows["entity"].to_numpy() + first, rows["token"].to_numpy())
            for rows, first in zip(ends, (0, shape[0]), strict=True)
        ]
        self.bags = tf_idf([Tokens.joined(held)], sum(shape))  # all the values around each entity

    @classmethod
    def of(cls, values: tuple[pl.DataFrame, ...], shape: tuple[int, int]) -> EdgeValues | None:
        """None if the graphs have no values in common."""
        if not all(rows.height for rows in values):
            return None
        names = [
            set(rows.select(name_keys(pl.col("property").unique())).to_series()) for rows in values
        ]
        left, right = (_tokens(rows, names[0] & names[1]) for rows in values)
        kept = []
        for own, other in ((left, right), (right, left)):
            is_met = pl.col("token").is_in(other["token"].unique().implode())
            kept.append(own.filter(is_met.mean().over("property") >= PARAMETERS.met_edge_values))
        return cls(kept, shape) if all(rows.height for rows in kept) else None

    def __call__(self, context: Context) -> Evidence:
        return EdgeValueEvidence(self.sides[0], self.sides[1], context)


def _tokens(values: pl.DataFrame, shared: set[str]) -> pl.DataFrame:
    """Head, tail, property and token. A `shared` property is only compared with itself."""
    rows = typed(informative(values.with_columns(datatype=pl.lit(None, pl.String)), [], []))
    # On an edge, 43610 is a length rather than a postcode.
    whole = pl.when(pl.col("code").str.len_bytes() < 8).then("code").cast(pl.Float64, strict=False)
    forms = rows.select(
        "property",
        "value",
        code=pl.when(whole.is_null()).then("code"),
        size=pl.coalesce("number", pl.col("year").floor(), whole).abs(),
    )
    size = pl.col("size")
    is_year = ((size == size.round()) & size.is_between(*YEARS)).mean().over("property") > 0.5
    forms = forms.with_columns(is_year=is_year).unique(["property", "value"])
    # Leading digits survive both rounding and a change from metres to kilometres.
    mantissa = size / 10 ** size.replace(0, 1).log10().floor()
    key = name_keys(pl.col("property"))

    def tokens(text: pl.Expr) -> pl.DataFrame:
        keyed = forms.select(pl.when(key.is_in(shared)).then(key + "=" + text).otherwise(text))
        hashes = hash_texts(keyed.to_series().fill_null("")).astype(np.uint32)
        distinct = forms.with_columns(token=hashes).filter(keyed.to_series().is_not_null())
        return (
            rows.select("head", "tail", "edge", "property", "value")
            .join(distinct.select("property", "value", "token"), ["property", "value"])
            .drop("value")
        )

    digits = pl.when("is_year").then(size).otherwise(mantissa.round(1)).cast(pl.String)
    single = tokens(pl.coalesce("code", digits, pl.lit(in_ascii(forms["value"]))))
    # Where both graphs are precise, more digits single an edge out.
    is_precise = ~pl.col("is_year") & (mantissa.round(3) != mantissa.round(1))
    precise = tokens(pl.when(is_precise).then(mantissa.round(3).cast(pl.String)))
    precise = precise.with_columns(property=pl.col("property") + PRECISELY)
    sums = single.group_by("head", "tail", "edge").agg(
        pl.len(), pl.col("token").cast(pl.UInt64).sum()
    )
    sums = sums.filter(pl.col("len") > 1).drop("len")
    token = mixed(sums["token"].to_numpy()).astype(np.uint32)
    together = sums.with_columns(property=pl.lit(ALL_TOGETHER), token=token)
    return pl.concat([single, precise, together], how="diagonal").drop("edge")


def _at_both_ends(tokens: pl.DataFrame) -> pl.DataFrame:
    tokens = tokens.filter(pl.col("head") != pl.col("tail"))
    ends = (("head", "tail"), ("tail", "head"))
    return pl.concat(tokens.select("token", entity=a, neighbour=b) for a, b in ends).unique()


class _Ties(NamedTuple):
    """A tie is a neighbour with a value on the edge to it, as `Ajax in 1995`."""

    keys: Ints  # ascending: the neighbour, then the token's 32 bits
    of_entity: Csr  # entity -> ties, valued by their rarity
    holders: Csr

    @classmethod
    def of(cls, rows: pl.DataFrame, count: int) -> _Ties:
        keys = rows["neighbour"].to_numpy().astype(np.int64) << 32 | rows["token"].to_numpy()
        keys, tie, holders = np.unique(keys, return_inverse=True, return_counts=True)
        held = Csr.summing(
            rows["entity"].to_numpy(), tie, holders[tie] ** -0.25, (count, len(keys))
        )
        return cls(keys, held, held.transposed())

    def translation(self, side: SideBeliefs, other: _Ties) -> Csr:
        """Tie -> the other graph's ties with the same value and a matching neighbour."""
        matches = side.likely.take(self.keys >> 32)
        keys = (
            matches.columns.astype(np.int64) << 32
            | self.keys[matches.row_of_entries()] & TOKEN_BITS
        )
        places = np.minimum(other.keys.searchsorted(keys), len(other.keys) - 1)
        found = Csr(matches.starts, places.astype(np.int32), matches.values, len(other.keys))
        return found.keeping(other.keys[places] == keys)

    def tokens(self) -> tuple[Ints, Hashes]:
        """Each entity with each of the values on its edges."""
        return self.of_entity.row_of_entries(), mixed(
            self.keys[self.of_entity.columns] & TOKEN_BITS
        )

    def matched(self, side: SideBeliefs) -> Floats:
        """Per entity, the weight of its ties to matched neighbours."""
        return self.of_entity.weighted_squares(side.matched[self.keys >> 32])


class EdgeValueEvidence(Evidence):
    kind = "edge values"
    signs = MappingProxyType(
        {
            "ties: shared": FOR,
            "ties: lesser share": FOR,
            "ties: greater share": FOR,
            "ties: missed": AGAINST,
        }
    )

    def __init__(self, left: _Ties, right: _Ties, context: Context) -> None:
        self._ties, self._context = (left, right), context
        forth = left.translation(context.left, right)
        self._translations = forth, forth.transposed()
        self._matched = left.matched(context.left), right.matched(context.right)
        # Missed ties count only as far as links are seen to keep theirs.
        links = Candidates.of_rows(context.left.likely)[: PARAMETERS.most_examples]
        shared, least, _ = self._sums(links)
        self._kept = (links.score @ shared) / (links.score @ least + PARAMETERS.counterpart_doubt)

    def searches(self, backwards: bool) -> list[Search]:
        near, far = self._context.sides(backwards)
        ours, theirs = self._ties[::-1] if backwards else self._ties
        images = partial(ours.of_entity.through, other=self._translations[backwards])
        return [
            Search.of(
                images, near.searching, theirs.holders, far.appeal(), PARAMETERS.tie_candidates
            )
        ]

    def measure(self, pairs: Candidates) -> dict[str, Floats]:
        shared, least, most = self._sums(pairs)
        missed = np.log(1 + np.maximum(least - shared, 0)) * 2 * self._kept
        measured = (
            np.log(1 + 2 * shared),
            2 * shared / (most + 0.5),
            2 * shared / (least + 0.5),
            missed,
        )
        return dict(zip(self.signs, measured, strict=True))

    def _sums(self, pairs: Candidates) -> tuple[Floats, Floats, Floats]:
        """The weight of the shared ties, and the lesser and greater one of the matched ties."""
        entities, row = pairs.distinct_lefts()
        images = self._ties[0].of_entity.through(entities, self._translations[0])
        shared = paired_dots(images, self._ties[1].of_entity, row, pairs.right)
        left, right = self._matched[0][pairs.left], self._matched[1][pairs.right]
        return shared, np.minimum(left, right), np.maximum(left, right)
