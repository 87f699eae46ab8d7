"""Users' text inside XML."""

import polars as pl

XML_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"}
XML_ESCAPES |= {"\n": "&#10;", "\r": "&#13;", "\t": "&#9;"}


def xml_text(text: pl.Expr) -> pl.Expr:
    controls = {chr(code): f"\\u{code:04x}" for code in (*range(32), 0xFFFE, 0xFFFF)}
    return text.str.replace_many(controls | XML_ESCAPES)
