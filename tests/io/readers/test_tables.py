import csv
import io

import networkx as nx
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import kgweld

PLANTS = "id,name,mw\n007,Süd,1.50\nNA,Nord,\n"


def values(graph):
    return set(graph.attributes.select("entity", "property", "value").rows())


@pytest.mark.parametrize(
    "content",
    [
        PLANTS,
        PLANTS.replace(",", ";"),
        PLANTS.replace(",", "\t"),
        PLANTS.replace(",", ", "),
        PLANTS.replace("\n", "\r\n"),
        PLANTS.replace("\n", "\r"),
        PLANTS.replace("\n", ",,\n\n"),
        "Plant register\n\n" + PLANTS,
        "# exported, today\n" + PLANTS,
        ",id,name,mw\n0,007,Süd,1.50\n1,NA,Nord,\n",
        PLANTS.encode("utf-8-sig"),
        PLANTS.encode("utf-16"),
        PLANTS.encode("cp1252"),
    ],
)
def test_an_entity_table_as_people_save_it(file, content):
    graph = kgweld.read(file("plants.csv", content))
    assert graph.entities.rows() == [("007", "Süd"), ("NA", "Nord")]
    assert values(graph) == {("007", "name", "Süd"), ("007", "mw", "1.50"), ("NA", "name", "Nord")}


@given(
    st.lists(st.text('ab |"\né', min_size=1).map(lambda text: f"x{text}"), min_size=1, max_size=5),
    st.sampled_from(",;\t"),
)
def test_literals_are_kept_as_written(tmp_path_factory, texts, delimiter):
    rows = [(f"e{number}", text.replace("|", delimiter)) for number, text in enumerate(texts)]
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=delimiter).writerows([("id", "note"), *rows])
    path = tmp_path_factory.mktemp("tables") / "notes.csv"
    path.write_bytes(buffer.getvalue().encode())
    assert kgweld.read(path).attributes.select("entity", "value").rows() == rows


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("g.csv", "source,target\n1,2\n2,3\n"),
        ("g.csv", "Target,Weight,Source\n2,0.5,1\n3,0.7,2\n"),
        ("g.csv", "person,friend\n1,2\n2,3\n"),
        ("g.csv", "1,2,0.5\n2,3,0.7\n"),
        ("g.tsv", "1\t2\n2\t3"),
        ("g.txt", "# Nodes: 3, Edges: 2\n1 2\n2 3\n"),
    ],
)
def test_edge_lists(file, name, text):
    assert kgweld.read(file(name, text)).edges.select("head", "tail").rows() == [
        ("1", "2"),
        ("2", "3"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Graz\tin\tStyria\nStyria\tin\tAustria\n",
        "Graz\tStyria\tin\nStyria\tAustria\tin\n",
        "subject,predicate,object\nGraz,in,Styria\nStyria,in,Austria\n",
        ":START_ID,:END_ID,:TYPE\nGraz,Styria,in\nStyria,Austria,in\n",
    ],
)
def test_triple_tables(file, text):
    assert kgweld.read(file("g.txt", text)).edges.rows() == [
        ("Graz", "in", "Styria"),
        ("Styria", "in", "Austria"),
    ]


def test_a_triple_table_tells_values_from_entities(file):
    text = "e1\tin\te2\ne1\tname\tGraz\ne1\tarea\t127.6\n"
    text += 'e1\tmotto\t"Servus"@de\ne3\tsaid\t"Weird" Al\n'
    graph = kgweld.read(file("g.tsv", text))
    assert graph.edges.rows() == [("e1", "in", "e2")]
    assert graph.attributes["value"].to_list() == ["Graz", "127.6", "Servus", '"Weird" Al']


def test_a_folder_is_one_graph(file):
    file("grid/buses.csv", "id,name,circuits\n1,North,2\n2,South,1\n")
    file("grid/lines.csv", "id,from_bus,to_bus\nL1,1,2\n")
    file("grid/more/near.csv", "source,target\n2,1\n")
    graph = kgweld.read(file("grid/README.md", "Hello").parent)
    assert set(graph.edges.rows()) == {
        ("L1", "from_bus", "1"),
        ("L1", "to_bus", "2"),
        ("2", "near", "1"),
    }
    assert ("1", "circuits", "2") in values(graph)
    assert "README.md" in graph.notes[0]


def test_row_numbers_of_two_tables_do_not_merge(file):
    file("grid/buses.csv", "id,name\n1,North\n")
    with pytest.raises(kgweld.InputError, match=r"id 1 is also an id in .*buses.csv"):
        kgweld.read(file("grid/plants.csv", "id,name\n1,Melk\n").parent)


def test_frames_and_parquet_equal_text(file, tmp_path):
    columns = {"id": [1, 2], "name": ["Melk", None], "parent_id": [None, 1.0], "mw": [1.5, None]}
    pl.DataFrame(columns).write_parquet(tmp_path / "g.parquet")
    text = file("g.csv", "id,name,parent_id,mw\n1,Melk,,1.5\n2,,1,\n")
    for source in (
        text,
        tmp_path / "g.parquet",
        pl.DataFrame(columns),
        pl.LazyFrame(columns),
        pd.DataFrame(columns),
        pd.DataFrame(columns).set_index("id"),
    ):
        graph = kgweld.read(source)
        assert values(graph) == {("1", "name", "Melk"), ("1", "mw", "1.5")}
        assert graph.edges.rows() == [("2", "parent_id", "1")]


def test_nested_columns_become_values():
    frame = pl.DataFrame({"id": ["a"], "fuels": [["gas", "oil"]], "place": [{"lat": 1.5}]})
    assert values(kgweld.read(frame)) == {
        ("a", "fuels", "gas"),
        ("a", "fuels", "oil"),
        ("a", "place/lat", "1.5"),
    }


def test_networkx():
    network = nx.DiGraph([(1, 2, {"relation": "feeds"})])
    network.add_node(3, name="Melk")
    graph = kgweld.read(network)
    assert graph.entities.rows() == [("1", None), ("2", None), ("3", "Melk")]
    assert graph.edges.rows() == [("1", "feeds", "2")]


def test_detection_can_be_overridden(file):
    path = file("g.dat", "id,code,name,alias\n1,Ł1,Melk,Lodz\n".encode("cp1250"))
    options = {"format": "csv", "encoding": "cp1250"}
    assert kgweld.read(path, id="code", label="alias", **options).entities.rows() == [
        ("Ł1", "Lodz")
    ]
    edges = kgweld.read(path, edges=["3", "2", "4"], header=False, **options).edges
    assert edges.rows() == [("name", "code", "alias"), ("Melk", "Ł1", "Lodz")]


@pytest.mark.parametrize(
    ("name", "text", "options", "message"),
    [
        ("g.csv", 'id,name\n1,"two\nlines"\n2,b,c\n', {}, "line 4: This row has 3 fields"),
        ("g.csv", 'id,name\n1,a\n2,"open\n3,c\n', {}, "line 3: This row cannot be read"),
        ("g.csv", "id,name\n1,a\n\n,b\n", {}, "line 4: This row has nothing in 'id'"),
        ("g.csv", "\n", {}, "no graph"),
        ("g.csv", "a,b,c,d,e\nx,y,z,u,v\nx,y,z,u,w\nt,y,z,u,w\n", {}, "--id"),
        (
            "g.csv",
            PLANTS,
            {"id": "key"},
            "g.csv: There is no column 'key'. Use one of: id, name, mw",
        ),
        ("g.csv", PLANTS, {"label": "title"}, "g.csv: No column or property is called 'title'"),
        ("g.csv", PLANTS, {"encoding": "nonsense"}, "--encoding"),
        ("g.csv", "id,name\n1,a\0\n", {}, "line 2: It holds a NUL"),
        ("g.parquet", PLANTS, {}, "not valid Parquet"),
    ],
)
def test_bad_tables_name_their_place(file, name, text, options, message):
    with pytest.raises(kgweld.InputError, match=message):
        kgweld.read(file(name, text), **options)


def test_short_utf_8_text_is_not_taken_for_another_encoding(file):
    graph = kgweld.read(file("g.csv", "id,name\nP1,R1\nP2,角抖沉呵\n"))
    assert graph.entities["label"].to_list() == ["R1", "角抖沉呵"]


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        (",name\n0,Ann\n1,Bob\n", ["Ann", "Bob"]),
        (",name\nx1,Ann\nx2,Bob\n", ["x1", "x2"]),
        ("id,name,source,target\n1,Ann,OSM,2030\n2,Bob,survey,2040\n", ["1", "2"]),
        ("id,name\n1,Ann\nid,name\n2,Bob\n", ["1", "2"]),
        ("mw,name\n1.5,Ann\n2.5,Bob\n", ["Ann", "Bob"]),
    ],
)
def test_finds_the_id_column(file, text, ids):
    assert kgweld.read(file("g.csv", text)).entities.rows() == [(ids[0], "Ann"), (ids[1], "Bob")]


@pytest.mark.parametrize(
    ("lines", "options", "edges"),
    [
        ("name,bus0,bus1,total\nL1,1,2,2\n", {}, {("L1", "bus0", "1"), ("L1", "bus1", "2")}),
        ("id,name,bus\nL1,a,2.0\nL2,b,\n", {}, {("L1", "bus", "2")}),
        ("from_bus,to_bus,r,x\n1,2,0.1,0.2\n", {}, {("1", "lines", "2")}),
        ("Source,Target,Type,Label\n1,2,Directed,feeds\n", {}, {("1", "feeds", "2")}),
        ("a,b,r,x\n1,2,0.1,0.2\n", {"edges": ["b", "a"]}, {("2", "lines", "1")}),
    ],
)
def test_lines_between_numbered_buses(file, lines, options, edges):
    file("grid/buses.csv", "id,name\n1,North\n2,South\n")
    assert set(kgweld.read(file("grid/lines.csv", lines).parent, **options).edges.rows()) == edges


def test_an_option_that_fits_no_table_of_a_folder_is_an_error(file):
    file("grid/a.csv", "id,name\nx,North\n")
    with pytest.raises(kgweld.InputError, match="--id"):
        kgweld.read(file("grid/b.csv", "id,name\ny,South\n").parent, id="code")


def test_the_keys_of_a_multigraph_are_relations():
    network = nx.MultiDiGraph([(1, 2, "knows", {}), (1, 2, "likes", {}), (2, 1)])
    assert kgweld.read(network).edges["relation"].to_list() == ["knows", "likes", "linked"]
