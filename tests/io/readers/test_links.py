import polars as pl
import pytest

import kgweld
from kgweld.io.readers.links import read_links

PAIRS = [("http://l/a", "http://r/x"), ("http://l/b", "http://r/y")]
SSSOM = """#curie_map:
#  l: "http://l/"
#  r: http://r/
subject_id\tpredicate_id\tpredicate_modifier\tobject_id
l:a\tskos:exactMatch\t\tr:x
l:a\tskos:broadMatch\t\tr:y
l:b\towl:sameAs\tNot\tr:x
l:b\towl:sameAs\t\tr:y
"""


def pairs(source, known=()):
    return (
        read_links(source, pl.Series(known, dtype=pl.String)).pairs.select("left", "right").rows()
    )


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("s.tsv", "http://l/a\thttp://r/x\nhttp://l/b\thttp://r/y\n"),
        ("s.txt", "<http://l/a> <http://r/x>\n<http://l/b> <http://r/y>\n"),
        (
            "s.csv",
            "ours;theirs\nhttp://l/a;http://r/x\n\nhttp://l/b;http://r/y\nhttp://l/b;http://r/y",
        ),
        ("s.csv", "note,Right,Left\nok,http://r/x,http://l/a\n,http://r/y,http://l/b\n"),
        ("s.tsv", SSSOM),
        (
            "s.nt",
            "".join(f"<{a}> <http://www.w3.org/2002/07/owl#sameAs> <{b}> .\n" for a, b in PAIRS),
        ),
    ],
)
def test_link_files(file, name, text):
    assert pairs(file(name, text)) == PAIRS


@pytest.mark.parametrize("source", [PAIRS, dict(PAIRS), pl.DataFrame(PAIRS, orient="row")])
def test_link_objects(source):
    assert pairs(source) == PAIRS


def test_a_known_id_is_never_a_header(file):
    assert pairs(file("s.csv", "source,target\nb1,c1\n"), ["source"]) == [
        ("source", "target"),
        ("b1", "c1"),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [("a1,x1\nb1,\n", "line 2"), ("a1\nb1\n", "only one column"), ("", "is empty")],
)
def test_bad_link_files(file, text, message):
    with pytest.raises(kgweld.InputError, match=message):
        pairs(file("s.csv", text))
