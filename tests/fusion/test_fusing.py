import polars as pl
import pyoxigraph
import pytest

import kgweld
from kgweld.evaluation.generator import generate
from kgweld.evaluation.registers import generate_registers

NORTH = pl.DataFrame({"id": ["1", "2"], "name": ["Melk", "Ybbs"], "mw": ["187", "236"]})
SOUTH = pl.DataFrame({"id": ["1", "2"], "title": ["Kaprun", "Melk"], "mw": ["833", "190.0"]})


def fused(**options):
    return kgweld.fuse(NORTH, SOUTH, links=[("1", "2")], names=["north", "south"], **options)


def test_linked_entities_take_the_first_id_and_equal_ids_stay_apart():
    assert fused().members.select("id", "source", "source_id").rows() == [
        ("1", "north", "1"),
        ("2", "north", "2"),
        ("south:1", "south", "1"),
        ("1", "south", "2"),
    ]


def test_both_values_of_a_conflict_are_kept_and_listed():
    graph = fused()
    assert graph.conflicts.select("entity", "property", "source", "value", "kept").rows() == [
        ("1", "mw", "north", "187", True),
        ("1", "mw", "south", "190.0", True),
    ]
    assert graph.attributes.height == 8
    assert set(graph.attributes["property"]) == {"name", "mw"}


def test_one_number_in_two_spellings_is_no_conflict():
    south = SOUTH.with_columns(mw=pl.lit("187.0"))
    assert kgweld.fuse(NORTH, south, links=[("1", "2")]).conflicts.is_empty()


@pytest.mark.parametrize(
    ("rule", "value"),
    [("mean", "188.5"), ("min", "187"), ("max", "190.0"), ("prefer:south", "190.0")],
)
def test_a_rule_leaves_one_value_and_lists_the_others(rule, value):
    graph = fused(rules={"mw": rule})
    assert graph.attributes.filter(entity="1", property="mw")["value"].to_list() == [value]
    assert graph.attributes.filter(entity="2", property="mw")["value"].to_list() == ["236"]
    assert {"187", "190.0"} <= set(graph.conflicts["value"])
    assert graph.conflicts.filter("kept")["value"].to_list() == [value]


@pytest.mark.parametrize("rules", [{"mw": "median"}, {"mw": "prefer:west"}, {"kw": "max"}])
def test_an_unknown_rule_or_property_is_refused(rules):
    with pytest.raises(kgweld.InputError):
        fused(rules=rules)


def test_equivalent_relations_merge_and_narrower_ones_do_not(alignment):
    graph = kgweld.fuse(alignment)
    merged = set(graph.terms.select("source_name", "name", "inverted").rows())
    assert {("contains", "inRegion", True), ("owner", "operatedBy", False)} <= merged
    assert "connects" not in graph.terms["source_name"]
    regions = graph.edges.filter(relation="inRegion")
    assert regions.select("head", "tail").is_duplicated().mean() > 0.4


def test_properties_in_other_units_or_codes_do_not_merge():
    pair = generate_registers(300, gaps=0.05, noise=0.05)
    merged = set(kgweld.fuse(pair.left, pair.right).terms.select("source_name", "name").rows())
    assert {("permit", "serial"), ("since", "commissioned"), ("title", "name")} <= merged
    assert not {"kW", "feet", "carrier"} & {name for name, _ in merged}


def test_three_graphs_give_clusters_with_one_entity_of_each():
    pair = generate(600, seed=2, overlap=1)
    third = pair.right.with_columns(pl.col("subject", "object").str.replace("^EQ", "X"))
    graph = kgweld.fuse(pair.left, pair.right, third, seeds=pair.seeds(0.2))
    assert graph.members.select("id", "source").is_unique().all()
    assert (graph.members.group_by("id").len()["len"] == 3).sum() > 0.9 * pair.gold.height


def test_colliding_ids_of_three_graphs_need_their_sources(file):
    graphs = [file(f"{name}.csv", NORTH.write_csv()) for name in "abc"]
    with pytest.raises(kgweld.InputError, match="left_source"):
        kgweld.fuse(*graphs, links=file("vague.csv", "1,2\n"))
    graph = kgweld.fuse(*graphs, links=file("links.csv", "1,2,a,b\n1,2,c,b\n"))
    assert graph.members.filter(id="1")["source_id"].to_list() == ["1", "2", "1"]
    with pytest.raises(kgweld.InputError, match=r"line 3.*two entities of one graph"):
        kgweld.fuse(*graphs, links=file("circle.csv", "1,2,a,b\n2,1,b,c\n1,2,c,a\n"))


def test_an_input_is_never_overwritten(file):
    north, south = file("north.csv", NORTH.write_csv()), file("south.csv", SOUTH.write_csv())
    with pytest.raises(kgweld.InputError, match="overwritten"):
        kgweld.fuse(north, south, links=[("1", "2")]).write(south)
    assert south.read_text() == SOUTH.write_csv()


@pytest.mark.parametrize(
    ("ours", "theirs", "conflicts"),
    [
        ("007", "7", 2),
        ("9007199254740992", "9007199254740993", 2),
        ("40", "n/a", 0),
        ("http://iec.ch/TC57/cim16#Phase.A", "http://iec.ch/TC57/CIM100#Phase.A", 0),
    ],
)
def test_what_counts_as_a_conflict(ours, theirs, conflicts):
    north, south = NORTH.with_columns(mw=pl.lit(ours)), SOUTH.with_columns(mw=pl.lit(theirs))
    assert kgweld.fuse(north, south, links=[("1", "2")]).conflicts.height == conflicts


def test_one_name_in_two_units_stays_two_properties():
    left = generate_registers(60, gaps=0).left.select("id", "name", "capacity_mw")
    right = left.with_columns(pl.col("capacity_mw") * 1000)
    links = left.select(left="id", right="id")
    graph = kgweld.fuse(left, right, links=links, rules={"capacity_mw": "mean"})
    assert set(graph.attributes["property"]) == {"name", "capacity_mw", "right:capacity_mw"}
    assert graph.conflicts.is_empty()


def test_blank_classes_and_invalid_iris_give_valid_rdf_with_the_same_meaning(file, tmp_path):
    graphs = [
        file(f"{name}.ttl", f'<http://{name}/x[1]%zz#a#b> a _:c . _:c <http://a/n> "{name}" .')
        for name in "ab"
    ]
    [path] = kgweld.fuse(*graphs, links=[]).write(tmp_path / "fused.nt")
    triples = list(pyoxigraph.parse(path=path))
    described = {triple.subject: triple.object for triple in triples}
    classes = [triple.object for triple in triples if triple.predicate.value.endswith("#type")]
    assert sorted(described[each].value for each in classes) == ["a", "b"]


def test_the_seeds_of_an_alignment_are_never_overwritten(file):
    seeds = file("known.csv", "left,right\n1,2\n")
    with pytest.raises(kgweld.InputError, match="overwritten"):
        kgweld.fuse(kgweld.align(NORTH, SOUTH, seeds=seeds)).write(seeds)
    assert seeds.read_text() == "left,right\n1,2\n"
