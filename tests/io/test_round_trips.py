"""What kgweld writes, kgweld reads."""

from itertools import pairwise

import polars as pl
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import kgweld
from kgweld.core.graph import EDGE_SCHEMA, Source
from kgweld.core.iris import as_ids
from kgweld.io.readers.facts import Facts, build_graph, plain_values

AWKWARD = ["=1+1", "'=x", "007", "NA", "@alice", "-5", '["a"]', "a;b", '"', "<a&b>", "a\nb", "é中"]
letters = st.characters(
    exclude_categories=["Cs", "Cc", "Z"], exclude_characters="<\ufeff\ufffe\uffff"
)
ids = st.sampled_from(AWKWARD) | st.text(letters, min_size=1, max_size=5)
texts = ids | st.sampled_from([" x ", "a\tb", "a\r\nb", "\\n"])
graphs = st.tuples(
    st.lists(st.tuples(ids, ids), max_size=4), st.lists(st.tuples(ids, texts), max_size=4)
)


def graph_of(edges, values):
    edges = pl.DataFrame([(a, "feeds", b) for a, b in edges], EDGE_SCHEMA, orient="row")
    values = pl.DataFrame([(a, "note", text) for a, text in values], EDGE_SCHEMA, orient="row")
    return build_graph([Facts(Source("given", "frame"), edges, plain_values(values))])


@pytest.mark.parametrize(
    "format", ["nt", "nq", "ttl", "trig", "csv", "parquet", "graphml", "neo4j"]
)
@settings(max_examples=15)
@example((list(pairwise(AWKWARD)), [(a, a) for a in AWKWARD]))
@given(graphs)
def test_a_fused_graph_reads_back(tmp_path_factory, format, parts):
    if format == "neo4j":  # its importer would not undo an escape, so none is written
        parts = [[row for row in part if "'=x" not in row] for part in parts]
    graph, path = graph_of(*parts), tmp_path_factory.mktemp("fused") / f"g.{format}"
    other = graph_of([], [("other", "x")])
    kgweld.fuse(graph, other, links=[]).write(path, format)
    back, known = kgweld.read(path), graph.entities["id"]

    def rows(table, name, *columns):
        own = table.filter(pl.nth(1).str.ends_with(name))
        return set(own.with_columns(as_ids(own[c], known) for c in columns)[:, [0, 2]].rows())

    assert rows(back.edges, "feeds", "head", "tail") == set(parts[0])
    assert rows(back.attributes, "note", "entity") - {("other", "x")} == set(parts[1])


@pytest.mark.parametrize("name", ["links.csv", "links.nt", "links.tsv", "links.rdf"])
@settings(max_examples=10)
@example(AWKWARD)
@given(st.lists(ids, min_size=1, max_size=5, unique=True))
def test_links_read_back_as_seeds(tmp_path_factory, name, names):
    graph, folder = graph_of([], [(name, "x") for name in names]), tmp_path_factory.mktemp("run")
    pairs = list(zip(names, names[::-1], strict=True))
    alignment = kgweld.align(graph, graph, seeds=pairs)
    alignment.write(folder) if name == "links.csv" else alignment.write_links(folder / name)
    again = kgweld.align(graph, graph, seeds=folder / name).links.filter(origin="seed")
    assert sorted(again.select("left", "right").rows()) == sorted(pairs)


@pytest.mark.parametrize("method", ["fast", "ipea"])
@pytest.mark.parametrize(
    "parts",
    [
        ([], []),
        ([], [("a", "x")]),
        ([], [(f"e{n}", "same") for n in range(30)]),
        (
            [(f"e{n}", f"e{(n + 1) % 30}") for n in range(30)],
            [(f"e{n}", "same") for n in range(30)],
        ),
    ],
    ids=["empty", "single", "edgeless and identical", "a ring of identical entities"],
)
def test_degenerate_graphs_give_a_whole_run_and_no_confident_guess(tmp_path, parts, method):
    graph = graph_of(*parts)
    alignment = kgweld.align(graph, graph, method=method)
    alignment.write(tmp_path)
    assert 2 * alignment.links.height + alignment.unmatched.height == 2 * graph.entities.height
    assert (alignment.links["confidence"] > 0.5).sum() <= 1
