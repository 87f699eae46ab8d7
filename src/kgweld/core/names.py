"""The short forms of IRIs and property names, and finding a property by what a user typed."""

import re

import polars as pl

from kgweld.core.errors import InputError

# A namespace ends at the last separator, except that DBpedia's names may hold slashes.
# Python, polars and the review page's JavaScript all read this pattern.
NAMESPACE = r"^(?:[A-Za-z][A-Za-z0-9+.-]*://(?:.*?/resource/|.*[/#])|(?:urn|URN):.*:|#)(.)"


def local_name(iri: str) -> str:
    """The IRI without its namespace. Other text stays as it is."""
    return re.sub(NAMESPACE, r"\1", iri.removesuffix("/"))


def local_names(iris: pl.Expr) -> pl.Expr:
    """`local_name` for a column."""
    return iris.str.strip_suffix("/").str.replace(NAMESPACE, "$1")


def name_keys(names: pl.Expr) -> pl.Expr:
    """Properties or classes without namespace, case and punctuation, to compare them by."""
    return local_names(names).str.to_lowercase().str.replace_all(r"[\W_]+", "")


def last_step(name: str) -> str:
    """The end of a path such as `owner/name` or `cim:Bus.name`, without case and punctuation."""
    return re.sub(r"[\W_]+", "", re.split(r"[#/.]|:(?=.)", local_name(name))[-1]).lower()


def called(name: str, known: list[str], option: str, what: str = "column or property") -> list[str]:
    """The known properties or classes that a user means. `name` may leave out the namespace."""
    found = [name] if name in known else [each for each in known if _ends_in(each, name)]
    if not found:
        raise InputError(
            f"No {what} is called {name!r}",
            f"Give {option} one of: {', '.join(sorted(set(known))[:20]) or '(there are none)'}.",
        )
    return found


def _ends_in(full: str, name: str) -> bool:
    if "." in name:  # as in CIM's IdentifiedObject.name
        return full.endswith((f"#{name}", f"/{name}"))
    return last_step(full) == last_step(name)
