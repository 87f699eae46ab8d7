import pytest

import kgweld

PREFIXES = """
@prefix l: <http://left.example/> . @prefix r: <http://right.example/> .
@prefix w: <http://world.example/> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
"""
TOWNS = ["Ashford", "Birchmoor", "Caldwell", "Dunmore", "Elmstead", "Foxhollow"]


@pytest.fixture
def align(file):
    def run(left, right, **options):
        files = file("left.ttl", PREFIXES + left), file("right.ttl", PREFIXES + right)
        return kgweld.align(*files, **options)

    return run


def each(statement):
    return " ".join(statement.format(n=n, town=town) for n, town in enumerate(TOWNS))


def short(links):
    return {tuple(id.rsplit("/", 1)[1] for id in pair) for pair in links["left", "right"].rows()}


def test_a_stated_link_is_a_seed_and_makes_no_entity(align):
    left = each('l:a{n} rdfs:label "{town}" .') + 'l:old rdfs:label "Wye"; owl:sameAs r:new .'
    alignment = align(left, each('r:b{n} rdfs:label "{town}" .') + 'r:new rdfs:label "Zeal" .')
    assert short(alignment.links.filter(origin="stated")) == {("old", "new")}
    assert alignment.links.height == alignment.left.entities.height == 7


def test_stated_links_that_conflict_are_no_seeds(align):
    left = each('l:a{n} rdfs:label "{town}" .') + "l:a0 owl:sameAs r:b0, r:b1 ."
    alignment = align(left, each('r:b{n} rdfs:label "{town}" .'))
    assert set(alignment.links["origin"]) == {"found"}
    assert "several counterparts" in alignment.run["notes"][0]


def test_many_admits_stated_links_to_one_entity(align):
    left = each('l:a{n} rdfs:label "Unit {n}"; owl:sameAs r:b0 .')
    links = align(left, each('r:b{n} rdfs:label "{town}" .'), many="left").links
    assert short(links.filter(origin="stated")) == {(f"a{n}", "b0") for n in range(6)}


def test_fusing_the_links_of_a_run_does_not_bring_back_a_rejected_one(align):
    left = each('l:a{n} rdfs:label "{town}"; owl:sameAs r:b{n} .')
    rejected = {"http://left.example/a0": "http://right.example/b0"}
    run = align(left, each('r:b{n} rdfs:label "{town}" .'), reject=rejected)
    assert kgweld.fuse(run.left, run.right, links=run.links).entities.height == 7


def test_pointing_at_the_same_third_thing_is_evidence(align):
    left = each('l:a{n} rdfs:label "Mill"; owl:sameAs w:Q{n}4{n}17 .')
    right = each('r:b{n} rdfs:label "Mill"; owl:sameAs w:Q{n}4{n}17 .')
    assert short(align(left, right).links) == {(f"a{n}", f"b{n}") for n in range(6)}


def test_a_class_is_never_a_property(align):
    left = each('l:a{n} a owl:Class; rdfs:label "{town}" .')
    right = each('r:b{n} a owl:ObjectProperty; rdfs:label "{town}" .')
    assert align(left, right).links.is_empty()


STATIONS = """
{0}:town{{n}} a w:Town; rdfs:label "{{town}}" .
{0}:stop{{n}} a w:Halt; rdfs:label "Halt"; w:in {0}:town{{n}} .
"""


def test_only_limits_the_links_and_the_rest_is_evidence(align):
    left = each(STATIONS.format("l")) + "w:Halt rdfs:subClassOf w:Station ."
    alignment = align(left, each(STATIONS.format("r")), only="Station")
    assert short(alignment.links) == {(f"stop{n}", f"stop{n}") for n in range(6)}
    assert alignment.unmatched.is_empty()
    assert "left out of the tables" in str(alignment.explain("http://left.example/town0"))


def test_an_unknown_class_is_refused(align):
    with pytest.raises(kgweld.InputError, match="No class is called 'Port'"):
        align(each(STATIONS.format("l")), each(STATIONS.format("r")), only="Port")
