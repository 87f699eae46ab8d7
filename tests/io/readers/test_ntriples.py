"""The fast path for N-Triples and N-Quads reads what pyoxigraph reads."""

from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyoxigraph import BlankNode, Literal, RdfFormat, parse

from kgweld.io.readers import ntriples
from kgweld.io.readers.files import as_file
from kgweld.io.readers.options import ReadOptions
from kgweld.io.readers.rdf import _statements

XSD = "http://www.w3.org/2001/XMLSchema#"
IN_IRIS = [*"aZ1/#.@^$'é中", "%20", r"\u00e9", r"\U0001F600"]
IN_TEXTS = [*IN_IRIS, *" \t<>\x85\u2028", "> ", " .", "^^", " <a:g> .", r"\"", r"\\", r"\n", r"\t"]


def joined(*parts):
    return st.tuples(*(st.just(p) if isinstance(p, str) else p for p in parts)).map("".join)


def words(pieces):
    return st.lists(st.sampled_from(pieces), max_size=3).map("".join)


iris = joined("<", st.sampled_from(["http://example.org/", "urn:x:", "A+b:"]), words(IN_IRIS), ">")
blanks = st.sampled_from(["_:b", "_:B.1", "_:" + "0a" * 16])
nodes = st.sampled_from([iris, iris, iris, blanks]).flatmap(lambda kind: kind)
languages = st.sampled_from(["@en", "@zh", "@EN", "@en-gb", "@en-GB", "@zh-Hans-CN"])
datatypes = joined("^^", iris | st.sampled_from([f"<{XSD}string>", f"<{XSD}integer>"]))
literals = joined('"', words(IN_TEXTS), '"', st.just("") | languages | datatypes)
margins = st.sampled_from(["", " ", "\t", "  "])
comments = joined("#", words([*IN_TEXTS, '"']))


@st.composite
def documents(draw, format):
    """Each statement comes twice: spaced as the fast path needs it, and in any other way."""
    lines = []
    for _ in range(draw(st.integers(0, 5))):
        terms = [draw(nodes), draw(iris), draw(nodes | literals)]
        if format == "nq" and draw(st.booleans()):
            terms.append(draw(nodes))
        apart = [f"{term} " if term.startswith("_:") else term for term in terms]
        spaced = "".join(draw(margins) + term for term in [*apart, "."])
        lines += [" ".join([*terms, "."]), spaced + draw(margins | comments)]
        lines += draw(st.lists(margins | comments, max_size=1))
    text = "".join(line + draw(st.sampled_from(["\n", "\r\n", "\r"])) for line in lines)
    return text if draw(st.booleans()) else text.rstrip("\r\n")


def by_pyoxigraph(text, format):
    def name(term):
        return str(term) if isinstance(term, BlankNode) else term.value

    for quad in parse(text, RdfFormat.from_extension(format), lenient=True):
        target = quad.object
        tags = (target.datatype.value, target.language) if type(target) is Literal else (None, None)
        yield name(quad.subject), quad.predicate.value, name(target), *tags


def by_fast_path(text, format, parsed):
    """Adds the lines that the fast path hands on to `parsed`."""
    file = as_file(Path(f"g.{format}"), text.encode(), ReadOptions())

    def parse_line(line):
        parsed.append(line)
        return _statements(file, "", line)

    return ntriples.read_lines(file, parse_line).rows()


def comparable(statements):
    """Without the datatype of a literal with a language tag, which `read_rdf` drops too."""
    return [(s, p, o, None if tag else datatype, tag) for s, p, o, datatype, tag in statements]


@pytest.mark.parametrize("format", ["nt", "nq"])
@given(data=st.data(), block=st.sampled_from([ntriples.BLOCK, 150]))
def test_it_agrees_with_pyoxigraph(format, data, block):
    text = data.draw(documents(format))
    with patch.object(ntriples, "BLOCK", block):
        found = by_fast_path(text, format, [])
    assert comparable(found) == comparable(by_pyoxigraph(text, format))


@pytest.mark.parametrize(("format", "end"), [("nt", "."), ("nq", "."), ("nq", "<a:g> .")])
def test_plain_lines_are_not_parsed(format, end):
    targets = ["<a:o>", '""', '"x> y"', '"x"@en', f'"1"^^<{XSD}integer>']
    text, parsed = "\r\n".join(f"<a:s> <a:p> {target} {end}" for target in targets), []
    assert comparable(by_fast_path(text, format, parsed)) == comparable(by_pyoxigraph(text, format))
    assert parsed == []
