"""Finding what entities are called."""

import re
from urllib.parse import unquote

import polars as pl

from kgweld.core.errors import InputError
from kgweld.core.graph import ABSOLUTE_IRI, IRI_DATATYPE
from kgweld.core.names import last_step, local_names

LABEL_NAMES = ("preflabel", "name", "label", "title")  # the first that an entity has is shown
NAME_PARTS = ("firstname", "givenname", "forename", "lastname", "familyname", "surname")
SYNONYM = (
    r"synonyms?$|alias(es)?$|^aka$|knownas$|^(alt|alternat\w+|other|hidden)(name|label|title)s?$"
)


def find_label_properties(attributes: pl.DataFrame, chosen: str | None) -> tuple[str, ...]:
    """The properties that hold names: the user's choice, the usual ones, or the most name-like."""
    literals = attributes.filter(pl.col("datatype").ne_missing(IRI_DATATYPE))
    # Shorter names first: `name` is the entity's own, and `owner/name` is another's.
    properties = sorted(literals["property"].unique(), key=lambda name: (len(name), name))
    if chosen is not None:
        return _chosen_properties(properties, chosen)
    # A path is another thing's property, and Neo4j's `:LABEL` is a class.
    own = [name for name in properties if re.match(f"{ABSOLUTE_IRI}|[^:/][^/]*$", name)]
    for wanted in (LABEL_NAMES, NAME_PARTS):
        if found := tuple(name for word in wanted for name in own if last_step(name) == word):
            return found
    return _most_name_like(literals)


def find_synonym_properties(attributes: pl.DataFrame, labels: tuple[str, ...]) -> tuple[str, ...]:
    """The properties that hold further names, such as `skos:altLabel`."""
    properties = sorted(set(attributes["property"].unique()) - set(labels))
    return tuple(name for name in properties if re.search(SYNONYM, last_step(name)))


def _chosen_properties(properties: list[str], chosen: str) -> tuple[str, ...]:
    if chosen in properties:
        return (chosen,)
    if matches := tuple(name for name in properties if last_step(name) == last_step(chosen)):
        return matches
    raise InputError(
        f"No column or property is called {chosen!r}",
        f"Give --label one of: {', '.join(properties[:20]) or '(the graph has no values)'}.",
    )


def _most_name_like(literals: pl.DataFrame) -> tuple[str, ...]:
    value = pl.col("value")
    is_name = value.str.contains(r"\p{L}{2}") & (value.str.len_chars() <= 100)
    is_name &= ~value.str.contains(ABSOLUTE_IRI) & ~_is_code(value).over("property")
    hint = pl.when(pl.col("property").str.contains("(?i)name|label|title")).then(2).otherwise(1)
    ranking = (
        literals.with_columns(is_name=is_name)
        .group_by("property")
        .agg(names=value.filter("is_name").n_unique(), values=pl.len())
        .filter(pl.col("names") * hint > 0.7 * pl.col("values"))
        .filter(pl.col("names") >= literals["entity"].n_unique() / 20)
        .sort(pl.col("names") * hint, "property", descending=[True, False])
    )
    return tuple(ranking["property"].head(1))


def label_entities(
    ids: pl.Series, attributes: pl.DataFrame, label_properties: tuple[str, ...]
) -> pl.DataFrame:
    """Each id with its label: a value of a label property, or else its own local name."""
    rank = pl.col("property").replace_strict(
        label_properties, range(len(label_properties)), return_dtype=pl.Int32
    )
    in_parts = all(last_step(name) in NAME_PARTS for name in label_properties)
    foreign = ~pl.col("language").str.contains(r"^en\b").fill_null(True)
    labels = (
        attributes.filter(pl.col("property").is_in(label_properties))
        .filter(pl.col("value").str.strip_chars() != "")
        .sort(foreign, rank, "language", "value")
        .group_by(id="entity")
        .agg(label=pl.col("value").str.join(" ") if in_parts else pl.col("value").first())
    )
    entities = ids.to_frame("id").join(labels, on="id", how="left", maintain_order="left")
    return entities.with_columns(pl.col("label").fill_null(labels_from_ids(ids)))


def labels_from_ids(ids: pl.Series) -> pl.Series:
    """The readable end of each id, or null where it is a code."""
    names = pl.select(local_names(pl.lit(ids))).to_series()
    escaped = names.str.contains("%", literal=True).arg_true()
    names = names.scatter(
        escaped, pl.Series([unquote(name) for name in names[escaped]], dtype=pl.String)
    )
    name = pl.col("name")
    readable = ~_is_code(name) & ~name.str.starts_with("_:")
    label = pl.when(readable).then(name.str.replace_all("_", " ", literal=True))
    return names.to_frame("name").select(label).to_series()


def _is_code(name: pl.Expr) -> pl.Expr:
    """Which names are codes rather than words.

    `Q145`, `bus-12` and hashes can be equal on both sides by accident. `Apollo_11` is a name.
    """
    template = name.str.replace_all(r"\d+", "0")
    numbered = name.str.contains(r"\d")
    in_a_series = ~template.is_unique() & (pl.len().over(template) > pl.len() / 100)
    scrambled = name.str.contains(r"\d[a-zA-Z]+\d.*\d[a-zA-Z]|^[0-9a-fA-F_-]+$")
    wordless = ~name.str.contains(r"\p{L}{2}")
    return numbered & (in_a_series | scrambled | wordless)
