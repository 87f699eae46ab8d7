import polars as pl
import pytest

import kgweld
from kgweld.methods.folding import folded

PREFIXES = """
@prefix : <http://{}.example/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
"""
NAMES = ["Aorta", "Femur", "Retina", "Larynx"]
NOBODY = pl.Series([], dtype=pl.String)


@pytest.fixture
def graph(file):
    def read(statements, side="left"):
        lines = (statements.format(n=n, name=name) for n, name in enumerate(NAMES))
        return kgweld.read(file(f"{side}.ttl", PREFIXES.format(side) + "\n".join(lines)))

    return read


@pytest.mark.parametrize(
    "statements",
    [
        ':c{n} xl:prefLabel :l{n} . :l{n} xl:literalForm "{name}" .',
        ':c{n} rdfs:label "{name}"; :hasSynonym :s{n} . :s{n} rdfs:label "{name} proper" .',
        ':c{n} rdfs:label "{name}"; :address :a{n} . :a{n} :street "Row {n}"; :town "Ely" .',
        ':c{n} rdfs:label "{name}"; :at [ :place [ :street "Row {n}" ] ] .',
    ],
)
def test_only_the_owners_remain(graph, statements):
    rest = folded(graph(statements), NOBODY)
    assert sorted(rest.entities["label"]) == sorted(NAMES)
    assert rest.edges.is_empty()


def test_a_label_that_cites_its_source_is_still_a_label(graph):
    statements = ':c{n} xl:prefLabel :l{n} . :l{n} xl:literalForm "{name}"; :source :fao .'
    rest = folded(graph(statements), NOBODY)
    assert sorted(rest.entities["label"]) == sorted([*NAMES, "fao"])
    assert rest.edges["relation"].to_list() == ["prefLabel/source"] * 4


def test_a_restriction_becomes_an_edge(graph):
    statements = ':c{n} rdfs:label "{name}"; rdfs:subClassOf [ owl:someValuesFrom :body ] .'
    rest = folded(graph(statements), NOBODY)
    assert rest.edges["relation"].to_list() == ["subClassOf/someValuesFrom"] * 4


@pytest.mark.parametrize(
    "statements",
    [
        ':c{n} rdfs:label "{name}"; :capital :t{n} . :t{n} rdfs:label "Town {n}" .',
        ':c{n} rdfs:label "{name}"; :order :o{n}, :p{n} . :o{n} :sum {n} . :p{n} :sum 9 .',
        ':c{n} rdfs:label "{name}"; :author :p{n} . :p{n} :familyName "Roe{n}" .',
        ':c{n} rdfs:label "{name}"; :meter :m{n} . :m{n} :serialNumber "SN-{n}" .',
        ':c{n} rdfs:label "{name}"; :address :home . :home :street "Mill Row" .',
    ],
)
def test_things_of_their_own_stay(graph, statements):
    whole = graph(statements)
    assert folded(whole, NOBODY).entities.equals(whole.entities)


def test_a_synonym_finds_its_owner_and_fusion_keeps_its_node(graph):
    left = graph(':c{n} rdfs:label "Part {n}x"; :hasSynonym :s{n} . :s{n} rdfs:label "{name}" .')
    right = graph(':d{n} rdfs:label "{name}" .', "right")
    alignment = kgweld.align(left, right)
    assert sorted((a[-2:], b[-2:]) for a, b in alignment.links["left", "right"].rows()) == [
        (f"c{n}", f"d{n}") for n in range(4)
    ]
    assert "4 nodes of the left graph only describe another" in alignment.run["notes"][0]
    assert kgweld.fuse(alignment).edges.height == 4


def test_a_seed_makes_entities_of_the_nodes_of_its_kind(graph):
    whole = graph(':c{n} rdfs:label "{name}"; :address :a{n} . :a{n} :street "Row {n}" .')
    kept = pl.Series(["http://left.example/a1"])
    assert folded(whole, kept).entities.height == 8


def test_only_makes_entities_of_its_class(graph):
    facts = ':c{n} rdfs:label "{name}"; :address :a{n} . :a{n} a :Address; :street "{name} Row" .'
    links = kgweld.align(graph(facts), graph(facts, "right"), only="Address").links
    assert sorted(id[-2:] for id in links["left"]) == ["a0", "a1", "a2", "a3"]


def test_the_nodes_of_an_ignored_relation_do_not_take_their_owners_place(graph):
    left = graph(':c{n} rdfs:label "Part {n}x"; :hasSynonym :s{n} . :s{n} rdfs:label "{name}" .')
    right = graph(':d{n} rdfs:label "{name}" .', "right")
    assert kgweld.align(left, right, ignore="hasSynonym").links.is_empty()
