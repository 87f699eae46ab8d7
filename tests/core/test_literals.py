from datetime import date

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgweld.core.literals import as_number, as_vector, as_year


def parsed(parse, *texts):
    return pl.DataFrame({"value": texts}).select(parse(pl.col("value"))).to_series().to_list()


@pytest.mark.parametrize(
    ("texts", "numbers"),
    [
        (["1,5", "1.234,5", "1.234"], [1.5, 1234.5, 1234]),
        (["1.5", "1,234.5", "1,234"], [1.5, 1234.5, 1234]),
        (["1 234", "1'234.5", "-0", "1e3", ".5"], [1234, 1234.5, 0, 1000, 0.5]),
        (["\uff11\uff12.\uff15"], [12.5]),
        (["800 kW", "1.2 MW", "12 m", "5%"], [8e5, 1.2e6, 12, 5]),
        (["12 Main Street", "2020-01-02", "inf", "1.2.3"], [None] * 4),
    ],
)
def test_numbers_as_people_write_them(texts, numbers):
    assert parsed(as_number, *texts) == numbers


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1, max_size=5))
def test_any_float_reads_back(numbers):
    assert parsed(as_number, *map(repr, numbers)) == numbers


@given(st.dates(date(1900, 1, 1), date(2099, 1, 1)))
def test_a_date_is_the_same_in_every_format(date):
    formats = ["%Y-%m-%d", "%Y-%m-%dT10:30:00Z", "%d.%m.%Y", "%d/%m/%Y", "%d %B %Y", "%d-%b-%Y"]
    formats += ["%Y%m%d", "%d.%m.%y", "%d-%b-%y"] * (1950 <= date.year < 2050)
    [year] = set(parsed(as_year, *(date.strftime(format) for format in formats)))
    assert int(year) == date.year


def test_the_whole_column_decides_whether_months_come_first():
    assert parsed(as_year, "02/01/2020", "12/31/2020")[0] == parsed(as_year, "2020-02-01")[0]
    assert parsed(as_year, "02/01/2020", "31/12/2020")[0] == parsed(as_year, "2020-01-02")[0]


def test_vectors_and_points():
    texts = "[0.5, -1e-3, 2]", "POINT (15.3 48.2)", "030 123 456", "Block 1.5 2"
    assert parsed(as_vector, *texts) == [[0.5, -0.001, 2], [15.3, 48.2], None, None]
