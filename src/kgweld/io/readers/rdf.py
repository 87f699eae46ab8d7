"""N-Triples, N-Quads, Turtle, TriG, RDF/XML and JSON-LD."""

import re
from collections.abc import Iterator
from functools import partial

import polars as pl
from pyoxigraph import BlankNode, Literal, NamedNode, RdfFormat, parse

from kgweld.core.errors import InputError
from kgweld.core.graph import ATTRIBUTE_SCHEMA, IRI_DATATYPE, RDF_TYPE
from kgweld.io.readers import cim
from kgweld.io.readers.facts import Facts, text_frame
from kgweld.io.readers.files import File
from kgweld.io.readers.jsonld import as_self_contained
from kgweld.io.readers.limits import DEEPEST_NESTING, check_nesting, too_long
from kgweld.io.readers.markup import decoded_xml, elements
from kgweld.io.readers.ntriples import XSD_STRING, Statement, read_lines

IMPLIED_DATATYPES = [
    XSD_STRING,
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
    "jsonld": RdfFormat.JSON_LD,
}
# Of Turtle: triple terms, then what may hold any quote, then a quote that is left over.
TOKENS = (
    r"<<|>>|<[^>\n]*>|#.*|\\."
    + "".join(rf"|{q * 3}(?s:\\.|[^\\])*?{q * 3}|{q}(?:\\.|[^{q}\\\n])*+{q}" for q in "\"'")
    + "|[\"']"
)


def read_rdf(file: File, scope: str = "") -> Facts:
    """All graphs of a file as one. `scope` keeps its blank nodes apart from other files'."""
    parse_text = partial(_statements, file, scope)
    if file.format in ("nt", "nq"):
        statements = read_lines(file, parse_text)
    else:
        statements = text_frame(parse_text(text := _document(file)), ATTRIBUTE_SCHEMA)
        if file.format in ("ttl", "trig") and statements["value"].str.contains("\n").any():
            _check_tokens(text, file)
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


def _document(file: File) -> str:
    if file.format == "rdf":
        # The RDF parser would take a truncated document for a whole one.
        for element, _ in elements(text := decoded_xml(file), file):
            element.clear()
        return cim.as_rdf(text, file.path) if cim.is_cim(text) else text
    return as_self_contained(file, BASE) if file.format == "jsonld" else file.text()


def _check_tokens(text: str, file: File) -> None:
    """Refuse an unclosed quote, or triple terms that are nested too deeply.

    The lenient parser reads on past an open quote, and deep triple terms crash it.
    """
    depth = 0
    for token in re.finditer(TOKENS, text):
        if token[0] == "<<":
            depth += 1
        elif token[0] == ">>":
            depth -= 1
        if token[0] in "\"'" or depth > DEEPEST_NESTING:
            line = text.count("\n", 0, token.start()) + 1
            check_nesting(depth, file.path, line)
            raise InputError("A quote is not closed on this line", "Close it.", file.path, line)


def _statements(file: File, scope: str, text: str) -> Iterator[Statement]:
    if file.format not in ("rdf", "jsonld") and text.count("<<") > DEEPEST_NESTING:
        _check_tokens(text, file)
    anonymous: dict[str, str] = {}

    def other_id(node: object) -> str:
        if not isinstance(node, BlankNode):
            return f"<<( {node} )>>"
        label = node.value
        # The parser gives anonymous nodes long random labels, which would change with each run.
        if file.format not in ("nt", "nq") and re.fullmatch("[0-9a-f]{24,32}", label):
            label = anonymous.setdefault(label, f"anonymous{len(anonymous)}")
        return f"_:{scope}{label}"

    try:
        # Lenient, since real dumps hold IRIs with spaces and quotes.
        for quad in parse(text, SYNTAXES[file.format], base_iri=BASE, lenient=True):
            subject, name, target = quad.subject, quad.predicate.value, quad.object
            head = subject.value if type(subject) is NamedNode else other_id(subject)
            if type(target) is NamedNode:
                yield head, name, target.value, None, None
            elif type(target) is Literal:
                yield head, name, target.value, target.datatype.value, target.language
            else:
                yield head, name, other_id(target), None, None
    except MemoryError as error:
        raise too_long(file.path) from error
    except SyntaxError as error:
        reason = re.sub(r"^Parser error [^:]*: ", "", error.args[0])
        if file.format in ("ttl", "trig"):
            _check_tokens(text, file)
        raise InputError(
            f"It is not valid {SYNTAXES[file.format].name}: {reason}",
            "Correct it, or use --format if the file is in another format.",
            file.path,
            None if file.format == "jsonld" else error.lineno,
        ) from error
