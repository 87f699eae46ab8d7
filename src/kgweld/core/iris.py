"""Making IRIs of ids and names that are not IRIs, such as a table's, and turning them back."""

import re
from collections.abc import Callable
from functools import partial
from urllib.parse import quote, unquote

import polars as pl

from kgweld.core.graph import ABSOLUTE_IRI

OWN = "urn:kgweld:"
SAME_AS = "http://www.w3.org/2002/07/owl#sameAs"
FORBIDDEN = r'[\x00-\x20\x7f-\x9f<>"{}|^`\\]'


def is_iri(ids: pl.Series) -> pl.Series:
    return ids.str.contains(ABSOLUTE_IRI)


def as_iris(ids: pl.Series, scope: str | pl.Series) -> pl.Series:
    """Each id as an IRI.

    An absolute IRI stays, with forbidden characters escaped. Any other id becomes
    `urn:kgweld:SCOPE:ID`.
    """
    absolute = is_iri(ids)
    escaped = _mapped(ids, absolute & _is_suspect(ids), _escape_forbidden)
    return escaped.zip_with(absolute, minted(ids.set(absolute, ""), scope))


def minted(ids: pl.Series, scope: str | pl.Series) -> pl.Series:
    quoted = _mapped(ids, ids.str.contains(r"[^A-Za-z0-9_.~-]"), partial(quote, safe=""))
    return pl.select(pl.concat_str(pl.lit(OWN), pl.lit(scope), pl.lit(":"), quoted)).to_series()


def as_ids(iris: pl.Series, known: pl.Series) -> pl.Series:
    """Undo `as_iris`, except where the IRI is itself a known id."""
    unknown = ~iris.is_in(known.implode())
    is_minted = unknown & iris.str.starts_with(OWN)
    bare = _mapped(iris.str.replace(f"^{OWN}[^:]*:", ""), is_minted, unquote)
    suspects = unknown & iris.str.contains("%", literal=True)
    if suspects.any():
        odd = known.filter(is_iri(known) & _is_suspect(known)).unique()
        iris = iris.replace(as_iris(odd, ""), odd)
    return bare.zip_with(is_minted.fill_null(False), iris).alias(iris.name)


def _escape_forbidden(iri: str) -> str:
    """Percent-encode what an IRI may not hold.

    Brackets are for an IPv6 host alone, `%` for an escape, and `#` comes once.
    """
    host = re.match(r"[^/]*//\[[0-9A-Fa-f:.]+\]|", iri)
    start, rest = (host[0], iri[host.end() :]) if host else ("", iri)
    rest = re.sub(rf"{FORBIDDEN}|[\[\]]|%(?![0-9A-Fa-f]{{2}})", lambda found: quote(found[0]), rest)
    before, mark, fragment = rest.partition("#")
    return start + before + mark + fragment.replace("#", "%23")


def _is_suspect(iris: pl.Series) -> pl.Series:
    return iris.str.contains(rf"{FORBIDDEN}|[\[\]]|#.*#|%(?:.?[^0-9A-Fa-f]|.?$)")


def _mapped(texts: pl.Series, chosen: pl.Series, change: Callable[[str], str]) -> pl.Series:
    places = chosen.arg_true()
    changed = pl.Series([change(text) for text in texts[places]], dtype=pl.String)
    return texts.clone().scatter(places, changed)
