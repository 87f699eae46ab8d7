"""Rows that share much and are different things, and rows that share little and are the same."""

import random
import string
from datetime import date, timedelta

import polars as pl
import pytest

import kgweld


class Maker:
    def __init__(self, seed):
        self.dice = random.Random(seed)

    def word(self):
        syllables = (self.dice.choice("bdgklmnprstvz") + self.dice.choice("aeiou") for _ in "1234")
        return "".join(syllables).title()

    def code(self, size=12, letters=string.ascii_uppercase + string.digits):
        return "7" + "".join(self.dice.choices(letters, k=size))

    def date(self):
        return str(date(1940, 1, 1) + timedelta(self.dice.randrange(24_000)))

    def person(self):
        return {
            "name": f"{self.word()} {self.word()}",
            "birthday": self.date(),
            "street": f"{self.word()} Lane {self.dice.randint(1, 90)}",
            "passport": self.code(9, string.digits),
        }

    def boiler(self, name):
        return {
            "name": name,
            "tonnes": self.dice.randint(20, 900),
            "built": self.dice.randint(1960, 2020),
            "serial": self.code(),
        }


@pytest.fixture(params=range(2))
def make(request):
    return Maker(request.param)


def linked(left, right, **options):
    """The rows that are linked, with their confidence."""
    left, right = (
        pl.DataFrame([{"id": f"{side}{n}", **row} for n, row in enumerate(rows)])
        for side, rows in (("a", left), ("b", right))
    )
    links = kgweld.align(left, right, threads=1, **options).links
    return {(int(a[1:]), int(b[1:])): c for a, b, c in links["left", "right", "confidence"].rows()}


def diagonal(count):
    return {(n, n) for n in range(count)}


@pytest.mark.parametrize(("same", "siblings"), [(0, 3), (0, 60), (50, 50), (200, 10)])
def test_siblings_are_not_linked(make, same, siblings):
    sites = [{"site": make.word(), "town": make.word()} for _ in range(same + siblings)]
    left = [make.boiler(f"{each['site']} Boiler 1") | {"town": each["town"]} for each in sites]
    others = [make.boiler(f"{each['site']} Boiler 2") | {"town": each["town"]} for each in sites]
    assert set(linked(left, left[:same] + others[same:])) == diagonal(same)


@pytest.mark.parametrize(("same", "namesakes"), [(0, 20), (120, 30)])
def test_namesakes_are_not_linked(make, same, namesakes):
    left = [make.person() for _ in range(same + namesakes)]
    others = [make.person() | {"name": row["name"]} for row in left[same:]]
    assert set(linked(left, left[:same] + others)) == diagonal(same)


def test_a_namesake_among_a_few_rows_is_doubtful_at_most(make):
    left = [make.person() for _ in range(4)]
    links = linked(left, [*left[:3], make.person() | {"name": left[3]["name"]}])
    assert {pair for pair, confidence in links.items() if confidence > 0.6} == diagonal(3)


@pytest.mark.parametrize(("same", "twins"), [(1, 1), (200, 10)])
def test_twins_are_never_sure_links(make, same, twins):
    left = [make.person() for _ in range(same + twins)]
    others = [
        row
        | {"name": f"{make.word()} {row['name'].split()[1]}", "passport": make.person()["passport"]}
        for row in left[same:]
    ]
    links = linked(left, left[:same] + others)
    assert {pair for pair, confidence in links.items() if confidence >= 0.9} == diagonal(same)


@pytest.mark.parametrize("size", [5, 17, 18, 80])
def test_two_sites_that_number_their_boilers_share_none(make, size):
    left, right = (
        [make.boiler(f"Boiler {n + 1}") | {"site": site} for n in range(size)]
        for site in ("Melk", "Ybbs")
    )
    assert not linked(left, right)


@pytest.mark.parametrize("size", [1, 2, 3, 4, 60])
def test_equal_codes_suffice_and_near_ones_do_not(make, size):
    codes = [int(make.code(12, string.digits)) for _ in range(size + size // 4)]
    left = [{"title": make.word(), "barcode": code} for code in codes]
    right = [{"title": make.word(), "barcode": c + 3 * (n >= size)} for n, c in enumerate(codes)]
    assert set(linked(left, right)) == diagonal(size)


def test_symbols_tell_names_apart():
    left, right = (["Rust", "F#", "Pixel 9+"], ["Rust", "F++", "Pixel 9"])
    assert set(linked(*([{"name": n} for n in names] for names in (left, right)))) == {(0, 0)}


@pytest.mark.parametrize("placeholder", ["Not specified", "(empty)", "Anonymous", "inconnu"])
def test_placeholders_are_no_evidence(placeholder):
    rows = [{"name": "Melk"}, {"name": "Aschach"}, {"name": placeholder}]
    assert set(linked(rows, rows)) == diagonal(2)


def test_long_texts_count_to_their_end(make):
    opening = " ".join(make.word() for _ in range(40))
    texts = [[make.word() for _ in range(12)] for _ in range(40)]
    left = [{"terms": f"{opening} {' '.join(words)}"} for words in texts]
    right = [{"terms": f"{opening} {' '.join(words[:2:-1])}"} for words in texts]
    assert set(linked(left, right)) == diagonal(40)


def test_a_year_in_a_title_answers_a_column_of_years(make):
    films = [
        (title, 1950 + 7 * k + n) for n in range(30) for title in [make.word()] for k in (0, 1)
    ]
    left = [{"title": title, "year": year} for title, year in films]
    right = [{"title": f"{title} ({year})"} for title, year in films]
    assert set(linked(left, right)) == diagonal(60)


def test_model_numbers_are_found_inside_titles(make):
    models = [
        (f"{make.code(1, 'KLM')[1]}X{make.dice.randint(100, 999)}", make.code(2)) for _ in range(50)
    ]
    left = [{"name": f"Acme kettle {a}-{b} steel"} for a, b in models]
    right = [{"name": f"{a}{b} Electric Kettle by Acme".lower()} for a, b in models]
    assert set(linked(left, right)) == diagonal(50)


def test_the_last_name_may_come_first(make):
    names = [(make.word(), make.word()) for _ in range(3)]
    left = [{"name": f"{first} {last}"} for first, last in names]
    links = linked(left, [{"name": f"{last}, {first}"} for first, last in names])
    assert links == pytest.approx(linked(left, left), abs=0.05)
