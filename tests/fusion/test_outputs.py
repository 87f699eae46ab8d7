"""Each output, in a reader that is not kgweld's."""

import csv
import json
import warnings

import networkx
import polars as pl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import kgweld
from kgweld.core.graph import ATTRIBUTE_SCHEMA, EDGE_SCHEMA, Graph
from kgweld.io.spreadsheets import unescaped

with warnings.catch_warnings(action="ignore"):
    import rdflib
    from sssom.parsers import parse_sssom_table

pytestmark = pytest.mark.filterwarnings("ignore:::rdflib", "ignore:::sssom")
OWN = "urn:kgweld:"
IDS = ["1", "2", "b:1", "_:x", "=1+1", "http://e/a b", "http://e/c", "电站 7"]
ids, terms = st.sampled_from(IDS), st.sampled_from(["p", "q r", "http://e/p"])
texts = st.text(st.characters(codec="utf-8"), min_size=1, max_size=6) | st.just('"\\\n<&')


@st.composite
def graphs(draw):
    edges = draw(st.sets(st.tuples(ids, terms, ids), max_size=5))
    values = draw(st.sets(st.tuples(ids, terms, texts), max_size=5))
    return Graph(
        pl.DataFrame({"id": sorted(IDS), "label": None}, dict.fromkeys(["id", "label"], pl.String)),
        pl.DataFrame(sorted(edges), EDGE_SCHEMA, orient="row"),
        pl.DataFrame([(*v, None, None) for v in sorted(values)], ATTRIBUTE_SCHEMA, orient="row"),
    )


def facts_of(graph):
    values = graph.attributes.select("entity", "property", "value").rows()
    return {("edge", *row) for row in graph.edges.rows()} | {("value", *row) for row in values}


def from_table(path, source):
    if path.suffix == ".csv":
        table = pl.DataFrame(map(unescaped, pl.read_csv(path, infer_schema=False)))
    else:
        table = pl.read_parquet(path).cast(pl.String)
    table = table.filter(source=source)
    own = dict(table.filter(kind="id").select("subject", "object").rows())
    facts = set()
    for row in table.filter(pl.col("kind") != "id").iter_rows(named=True):
        ends = [own[row["subject"]], own[row["object"]] if row["kind"] == "edge" else row["object"]]
        head, tail = ends[:: -1 if row["inverted"] == "true" else 1]
        facts.add((row["kind"], head, row["source_predicate"], tail))
    return facts


def from_quads(path, source):
    data = rdflib.Dataset()
    data.parse(data=path.read_bytes(), format={".nq": "nquads", ".trig": "trig"}[path.suffix])
    names = data.graph(f"{OWN}source:{source}:names")

    def original(node, kind):
        stated = names.value(node, rdflib.URIRef(OWN + kind))
        return None if stated is None else str(stated)

    facts = set()
    for subject, predicate, target in data.graph(f"{OWN}source:{source}"):
        is_value = isinstance(target, rdflib.Literal)
        inverse = None if is_value else original(predicate, "inverseRelation")
        name = inverse or original(predicate, "property" if is_value else "relation")
        ends = [
            (None if end is target and is_value else original(end, "id")) or str(end)
            for end in (subject, target)
        ]
        head, tail = ends[:: -1 if inverse else 1]
        facts.add(("value" if is_value else "edge", head, name or str(predicate), tail))
    return facts


RECOVERY = {"csv": from_table, "parquet": from_table, "nq": from_quads, "trig": from_quads}


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(graphs(), graphs(), st.permutations(IDS), st.integers(1, len(IDS)))
def test_each_input_can_be_recovered(tmp_path, first, second, partners, count):
    links = list(zip(IDS, partners, strict=True))[:count]
    fused = kgweld.fuse(first, second, links=links, names=["a", "b"], same_ids=False)
    for suffix, recovered in RECOVERY.items():
        [path, *_] = fused.write(tmp_path / f"fused.{suffix}")
        assert (recovered(path, "a"), recovered(path, "b")) == (facts_of(first), facts_of(second))
    [path, *_] = fused.write(tmp_path / "fused.graphml")
    assert len(networkx.read_graphml(path)) == 2 * len(IDS) - count


@pytest.fixture(scope="module")
def fused(alignment):
    return kgweld.fuse(alignment)


@pytest.mark.parametrize("suffix", RECOVERY)
def test_merged_and_inverted_terms_are_recovered_too(alignment, fused, tmp_path, suffix):
    assert fused.terms["inverted"].any()
    [path, *_] = fused.write(tmp_path / f"fused.{suffix}")
    assert RECOVERY[suffix](path, "right") == facts_of(alignment.right)


@pytest.mark.parametrize("suffix", ["nt", "ttl"])
def test_triples_are_the_facts_and_the_aliases(alignment, fused, tmp_path, suffix):
    [path, *_] = fused.write(tmp_path / f"fused.{suffix}")
    graph, counts = rdflib.Graph().parse(data=path.read_bytes(), format=suffix), fused.counts()
    aliases = len(list(graph.triples((None, rdflib.OWL.sameAs, None))))
    assert aliases == alignment.links.height
    assert len(graph) == counts["edges"] + counts["values"] + aliases


def test_property_graphs_hold_every_node_and_edge_with_its_sources(alignment, fused, tmp_path):
    counts, link = fused.counts(), alignment.links.drop_nulls(["left_label", "right_label"])[0]
    id, names = link["left"][0], [link["left_label"][0], link["right_label"][0]]
    network = fused.to_networkx()
    written = networkx.read_graphml(fused.write(tmp_path / "fused.graphml")[0])
    nodes, edges = (
        list(csv.DictReader(path.read_text("utf-8").splitlines()))
        for path in fused.write(tmp_path / "neo", "neo4j")[:2]
    )
    sizes = {(len(g), g.number_of_edges()) for g in (network, written)} | {(len(nodes), len(edges))}
    assert sizes == {(counts["entities"], counts["edges"])}
    [node] = [node for node in nodes if node["id:ID"] == id]
    assert network.nodes[id]["name"] == json.loads(written.nodes[id]["name"]) == names
    assert node["name:string[]"].split("\x1f") == names
    assert network.nodes[id]["name_source"] == ["left", "right"]


@pytest.mark.parametrize("name", ["links.nt", "links.ttl", "links.sssom.tsv", "links.rdf"])
def test_link_files_open_elsewhere_and_read_back_as_seeds(tmp_path, name):
    odd = ["1", "a b", "电站 7", "http://e/a b", "http://e/电站_(x)", "http://e/x/", "x&<y>", "50%"]
    graph = pl.DataFrame({"id": odd, "name": [f"plant {c}" for c in "abcdefgh"]})
    seeds = list(zip(odd, [*odd[1:], odd[0]], strict=True))
    kgweld.align(graph, graph, seeds=seeds).write_links(path := tmp_path / name)
    if name.endswith("tsv"):
        assert len(parse_sssom_table(path).df) == len(seeds)
    else:
        read = rdflib.Graph().parse(
            data=path.read_bytes(), format="xml" if name.endswith("rdf") else "ttl"
        )
        assert sum(p.endswith(("sameAs", "entity1")) for p in read.predicates()) == len(seeds)
    links = kgweld.align(graph, graph, seeds=path).links.filter(origin="seed")
    assert set(links.select("left", "right").rows()) == set(seeds)
