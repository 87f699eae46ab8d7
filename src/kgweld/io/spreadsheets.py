"""Keeping users' text as text when a CSV file is opened in a spreadsheet."""

import polars as pl

# `-5` and `@alice` are harmless. Leading apostrophes count too, so that escaping can be undone.
FORMULA = r"^'*\s*(?:=|[+-].*[^\d.,]|@.*[(|!])"


def escape_formulas(text: pl.Expr) -> pl.Expr:
    return (
        pl.when(text.str.contains(f"(?s){FORMULA}"))
        .then(text.str.replace("^", "'"))
        .otherwise(text)
        .name.keep()
    )


def unescaped(texts: pl.Series) -> pl.Series:
    if not texts.str.starts_with("'").any():
        return texts
    is_escaped = texts.str.contains(f"(?s){FORMULA}").fill_null(False)
    return texts.str.strip_prefix("'").zip_with(is_escaped, texts)
