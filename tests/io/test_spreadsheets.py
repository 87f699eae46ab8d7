import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgweld.io.spreadsheets import escape_formulas, unescaped


def apply(function, text):
    return pl.DataFrame({"text": [text]}).select(function(pl.col("text"))).item()


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", "-cmd|'/c calc'!A0"])
def test_formulas_become_text(text):
    assert apply(escape_formulas, text) == "'" + text


@pytest.mark.parametrize("text", ["@alice", "-5", "+1.5", "a=b", "'s-Hertogenbosch"])
def test_harmless_text_stays(text):
    assert apply(escape_formulas, text) == text


@given(st.text("'=+-@( a1\n", max_size=6))
def test_escaping_can_be_undone(text):
    assert unescaped(pl.Series([apply(escape_formulas, text)]))[0] == text
