"""Model numbers and the like, wherever they stand in a record."""

import polars as pl

from kgweld.core.graph import IRI_DATATYPE
from kgweld.core.parameters import PARAMETERS
from kgweld.core.sparse import Csr
from kgweld.features.text.vectors import Tokens, character_grams, hash_words, tf_idf

SHORTEST, LONGEST = 4, 20  # characters. Longer ones are hashes, which are only ever equal


def code_vectors(names: tuple[pl.Series, pl.Series], values: tuple[pl.DataFrame, ...]) -> Csr:
    """TF-IDF vectors of the words with letters and digits, in which `DVP-NS57` is `DVPNS57`.

    The right entities follow the left ones.
    """
    text, code, first_right = pl.col("value"), pl.col("code"), len(names[0])
    named = pl.concat(names).to_frame("value").with_row_index("entity").cast({"entity": pl.Int32})
    valued = (
        rows.filter(pl.col("datatype").ne_missing(IRI_DATATYPE)).select(
            pl.col("entity") + first, text
        )
        for rows, first in zip(values, (0, first_right), strict=True)
    )
    codes = (
        pl.concat([named, *valued])
        .filter(text.str.len_bytes() <= PARAMETERS.spelt_characters, text.str.contains(r"\d"))
        .filter(text.str.contains("[A-Za-z]"))
        .select("entity", code=text.str.extract_all(r"[A-Za-z0-9./-]*[0-9][A-Za-z0-9./-]*"))
        .explode("code")
        .with_columns(code.str.replace_all(r"[./-]", "").str.to_lowercase())
        .filter(code.str.len_bytes().is_between(SHORTEST, LONGEST), code.str.contains("[a-z]"))
    )
    entities = codes["entity"].to_numpy(writable=True)
    grams = character_grams(codes["code"], 4)
    parts = [
        Tokens(entities, hash_words(codes["code"])),
        Tokens(entities[grams.rows], grams.hashes),
    ]
    return tf_idf(parts, len(named))
