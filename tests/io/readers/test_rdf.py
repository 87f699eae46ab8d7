import gzip

import pytest
from pyoxigraph import RdfFormat, parse, serialize

import kgweld

TURTLE = """
@prefix : <http://example.org/> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
:e1 a :Plant ; :name "Kraftwerk Süd"@de ; :capacity "007.50"^^xsd:decimal ; :feeds :North_Bus .
"""
E = "http://example.org/"


@pytest.mark.parametrize("zipped", [False, True])
@pytest.mark.parametrize("suffix", ["nt", "nq", "ttl", "trig", "rdf"])
def test_every_syntax_gives_the_same_graph(file, suffix, zipped):
    content = serialize(parse(TURTLE, RdfFormat.TURTLE), format=RdfFormat.from_extension(suffix))
    path = (
        file(f"g.{suffix}.gz", gzip.compress(content)) if zipped else file(f"g.{suffix}", content)
    )
    graph = kgweld.read(path)
    assert graph.entities.rows() == [(f"{E}North_Bus", "North Bus"), (f"{E}e1", "Kraftwerk Süd")]
    assert graph.edges.rows() == [(f"{E}e1", f"{E}feeds", f"{E}North_Bus")]
    assert set(graph.attributes.select("value", "datatype", "language").rows()) == {
        (f"{E}Plant", "@id", None),
        ("Kraftwerk Süd", None, "de"),
        ("007.50", "http://www.w3.org/2001/XMLSchema#decimal", None),
    }


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_other_encodings(file, encoding):
    xml = f"""<?xml version="1.0" encoding="{encoding.removesuffix("-sig")}"?>
    <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:e="{E}">
    <rdf:Description rdf:about="{E}e1"><e:name>Süd</e:name></rdf:Description></rdf:RDF>"""
    for name, text in (("g.owl", xml), ("g.nt", f'<{E}e1> <{E}name> "Süd" .\r\n')):
        assert kgweld.read(file(name, text.encode(encoding))).entities.rows() == [(f"{E}e1", "Süd")]


def test_named_graphs_are_read_as_one(file):
    quads = (
        f"<{E}a> <{E}p> <{E}b> <{E}g1> .\n<{E}a> <{E}p> <{E}b> <{E}g2> .\n<{E}b> <{E}p> <{E}c> .\n"
    )
    assert kgweld.read(file("g.nq", quads)).edges.height == 2


def test_relative_iris_stay_relative(file):
    graph = kgweld.read(file("g.ttl", "@prefix : <#> . :a :p <b>, <> ."))
    assert graph.edges.rows() == [("#a", "#p", "b"), ("#a", "#p", ".")]


@pytest.mark.parametrize("name", ["g.nt", "g.ttl"])
def test_imperfect_iris_are_kept(file, name):
    graph = kgweld.read(file(name, f'<{E}"Weird Al"> <{E}p> <{E}b> .\n'))
    assert graph.edges["head"].to_list() == [f'{E}"Weird Al"']


def test_blank_nodes_are_repeatable_and_belong_to_their_file(file):
    file("g/one.ttl", f"_:x <{E}p> [] .")
    folder = file("g/two.ttl", f"_:x <{E}p> [] .").parent
    assert kgweld.read(folder).entities.height == 4
    assert kgweld.read(folder).edges.equals(kgweld.read(folder).edges)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            "g.nt",
            f"<{E}a> <{E}p> <{E}b> .\n<{E}a> oops .\n",
            "g.nt, line 2: It is not valid N-Triples",
        ),
        (
            "g.rdf",
            '<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#">\n<r:Description>',
            "g.rdf, line 2",
        ),
        ("g.nt.gz", gzip.compress(b"<a> <b> <c> .")[:-6], "damaged gzip"),
        ("g.pdf", "%PDF", "'.pdf' is not known"),
    ],
)
def test_bad_files_name_their_place(file, name, content, message):
    with pytest.raises(kgweld.InputError, match=message):
        kgweld.read(file(name, content))
