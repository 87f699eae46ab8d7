"""N-Triples, N-Quads, Turtle, TriG and RDF/XML."""

import re
from collections.abc import Iterator
from xml.parsers import expat

import polars as pl
from pyoxigraph import BlankNode, Literal, NamedNode, RdfFormat, parse

from kgweld.errors import InputError
from kgweld.graph import ATTRIBUTE_SCHEMA, IRI_DATATYPE, RDF_TYPE
from kgweld.readers import cim
from kgweld.readers.facts import Facts, text_frame
from kgweld.readers.files import File

IMPLIED_DATATYPES = [
    "http://www.w3.org/2001/XMLSchema#string",
    "http://www.w3.org/1999/02/22-rdf-syntax-ns#langString",
]
# Relative IRIs need a base to be parsed. It is no part of the user's ids, and is cut off again.
BASE = "kgweld-base:/"
SYNTAXES = {
    "nt": RdfFormat.N_TRIPLES,
    "nq": RdfFormat.N_QUADS,
    "ttl": RdfFormat.TURTLE,
    "trig": RdfFormat.TRIG,
    "rdf": RdfFormat.RDF_XML,
}
Statement = tuple[str, str, str, str | None, str | None]


def read_rdf(file: File, scope: str = "") -> Facts:
    """All graphs of a file as one. `scope` keeps its blank nodes apart from other files'."""
    try:
        statements = text_frame(_statements(file, scope), ATTRIBUTE_SCHEMA)
    except (SyntaxError, expat.ExpatError) as error:
        reason = re.sub(r"^Parser error [^:]*: |: line \d+, column \d+$", "", error.args[0])
        raise InputError(
            f"It is not valid {SYNTAXES[file.format].name}: {reason}",
            "Correct it, or use --format if the file is in another format.",
            file.path,
            error.lineno,
        ) from error
    # The document itself, `<>`, would be left with an empty id.
    statements = statements.select(pl.all().replace(BASE, ".").str.strip_prefix(BASE))
    datatype = pl.col("datatype")
    is_term = (pl.col("property") == RDF_TYPE) | pl.col("value").str.contains(cim.ENUMERATION)
    # A blank class means nothing apart from its own statements, so it stays an entity.
    is_edge = datatype.is_null() & (~is_term | pl.col("value").str.starts_with("_:"))
    edges = statements.filter(is_edge).select(head="entity", relation="property", tail="value")
    attributes = statements.filter(~is_edge).with_columns(
        datatype.fill_null(IRI_DATATYPE).replace(IMPLIED_DATATYPES, None)
    )
    return Facts(file.source(), edges, attributes)


def _statements(file: File, scope: str) -> Iterator[Statement]:
    text = file.text()
    if file.format == "rdf":
        # The RDF parser takes a truncated document for a whole one, and only reads UTF-8.
        expat.ParserCreate().Parse(text, True)
        text = re.sub(r"^<\?xml[^>]*\?>", "", text)
        text = cim.as_rdf(text, file.path) if cim.is_cim(text) else text
    anonymous: dict[str, str] = {}

    def other_id(node: object) -> str:
        if not isinstance(node, BlankNode):
            return f"<<( {node} )>>"
        label = node.value
        # The parser gives anonymous nodes long random labels, which would change with each run.
        if file.format not in ("nt", "nq") and re.fullmatch("[0-9a-f]{24,32}", label):
            label = anonymous.setdefault(label, f"anonymous{len(anonymous)}")
        return f"_:{scope}{label}"

    # Lenient, since real dumps hold IRIs with spaces and quotes.
    for quad in parse(text, SYNTAXES[file.format], base_iri=BASE, lenient=True):
        subject, target = quad.subject, quad.object
        head = subject.value if type(subject) is NamedNode else other_id(subject)
        if type(target) is NamedNode:
            yield head, quad.predicate.value, target.value, None, None
        elif type(target) is Literal:
            yield head, quad.predicate.value, target.value, target.datatype.value, target.language
        else:
            yield head, quad.predicate.value, other_id(target), None, None
