import random

import networkx as nx
import polars as pl
import pytest

import kgweld

STAYS = {
    ("ann", "playsFor", "ajax", 1, "year", "1995"),
    ("ann", "playsFor", "ajax", 2, "year", "2003"),
    ("bob", "playsFor", "ajax", 1, "year", "1999"),
}
ROWS = ["ann,playsFor,ajax,2003", "bob,playsFor,ajax,1999", "ann,playsFor,ajax,1995"]


def as_network():
    network = nx.MultiDiGraph()
    for head, relation, tail, year in (row.split(",") for row in ROWS):
        network.add_edge(head, tail, relation=relation, year=int(year))
    return network


@pytest.mark.parametrize("form", ["table", "neo4j", "graphml", "networkx"])
def test_each_format_keeps_values_and_parallel_edges(form, file, tmp_path):
    nx.write_graphml(as_network(), tmp_path / "stays.graphml")
    file("neo/nodes.csv", ":ID\nann\nbob\najax\n")
    file("neo/edges.csv", "\n".join([":START_ID,:TYPE,:END_ID,year:int", *ROWS]))
    sources = {
        "table": file("stays.csv", "\n".join(["source,type,target,year", *ROWS])),
        "neo4j": tmp_path / "neo",
        "graphml": tmp_path / "stays.graphml",
        "networkx": as_network(),
    }
    graph = kgweld.read(sources[form])
    assert graph.edges.height == 2
    assert set(graph.edge_values.rows()) == STAYS


def random_edges(seed):
    dice = random.Random(seed)
    texts = [None, "7", "007", 'a "b", c', "=1+1", "x\\y", "é"]
    rows = [
        (
            f"n{dice.randrange(4)}",
            dice.choice("pq"),
            f"m{dice.randrange(3)}",
            *dice.sample(texts, 2),
        )
        for _ in range(25)
    ]
    schema = dict.fromkeys(["source", "type", "target", "since", "weight"], pl.String)
    return pl.DataFrame(rows, schema, orient="row")


@pytest.mark.parametrize("seed", range(3))
def test_the_order_of_rows_does_not_number_parallel_edges(seed):
    table = random_edges(seed)
    assert kgweld.read(table).edge_values.equals(kgweld.read(table.reverse()).edge_values)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("name", ["all.csv", "all.parquet", "all.graphml", "neo4j"])
def test_values_survive_fusion(seed, name, tmp_path):
    graph = kgweld.read(random_edges(seed))
    other = pl.DataFrame({"id": ["z"], "name": ["Zed"]})
    fused = kgweld.fuse(graph, other, links=[("n0", "z")])
    fused.write(tmp_path / name, None if "." in name else name)

    def values(graph):
        rows = graph.edge_values.drop_nulls().filter(~pl.col("property").str.starts_with("sources"))
        edges = rows.sort("property").group_by("head", "relation", "tail", "edge")
        return sorted(edges.agg("property", "value").drop("edge").rows())

    assert values(kgweld.read(tmp_path / name)) == values(graph)


def test_rdf_states_the_values_of_each_parallel_edge(file, tmp_path):
    stays = file("stays.csv", "\n".join(["source,type,target,year", *ROWS]))
    other = file("clubs.ttl", '_:e0 <urn:x:name> "Zed" . <urn:x:a> <urn:x:name> "Ajax" .')
    kgweld.fuse(stays, other, links=[("ajax", "urn:x:a")]).write(tmp_path / "all.nt")
    facts = kgweld.read(tmp_path / "all.nt").attributes
    years = facts.filter(pl.col("property").str.ends_with("year"))
    assert sorted(years["value"]) == ["1995", "1999", "2003"]
    assert years["entity"].n_unique() == 3
    assert facts.filter(value="Zed")["entity"].item() not in years["entity"]
