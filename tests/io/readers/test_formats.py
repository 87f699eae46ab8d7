import datetime
import json

import networkx as nx
import openpyxl
import pytest

import kgweld
from kgweld import InputError


def facts(graph):
    values = graph.attributes.select("entity", "property", "value")
    return sorted(graph.entities["id"]), sorted(graph.edges.rows()), sorted(values.rows())


@pytest.fixture
def workbook(tmp_path):
    def save(**sheets):
        book = openpyxl.Workbook()
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return save


def test_a_workbook_equals_its_csv(workbook, file):
    rows = [
        ["Plants of Austria"],
        ["As of", datetime.date(2021, 5, 1)],
        [],
        ["id", "name", "MW", "built"],
        ["007", "NA", 48.123456789012, datetime.date(1982, 1, 31)],
        [],
        [12, "Ybbs", 0.1 + 0.2, None],
        [None, "Total", 48.42],
    ]
    graph = kgweld.read(workbook(plants=rows, Notes=[["Made by", "us"]]))
    clean = file("clean.csv", "id,name,MW,built\n007,NA,48.123456789012,1982-01-31\n12,Ybbs,0.3,\n")
    assert facts(graph) == facts(kgweld.read(clean))
    assert "line 8: left out, as a total" in graph.notes[0]


def test_the_sheets_of_a_workbook_are_one_graph(workbook):
    buses = [["id", "name"], ["a", "Melk"], ["b", "Ybbs"]]
    path = workbook(buses=buses, lines=[["source", "target"], ["a", "b"]])
    assert kgweld.read(path).edges.rows() == [("a", "lines", "b")]
    assert kgweld.read(path, sheet="buses").edges.is_empty()
    with pytest.raises(InputError, match="no sheet 'x'"):
        kgweld.read(path, sheet="x")
    with pytest.raises(InputError, match="several sheets"):
        kgweld.evaluate(path, path)


def test_merged_cells_two_header_rows_subtotals_and_footnotes(tmp_path, file):
    book = openpyxl.Workbook()
    rows = [["id", "where", None], [None, "city", "mw"], ["a", "Graz", 1], ["b", None, 2]]
    for row in [*rows, ["Subtotal", None, 3], ["c", "Linz", 4], [], ["Source: our own"]]:
        book.active.append([None, *row])
    for cells in ("B1:B2", "C1:D1", "C3:C4"):
        book.active.merge_cells(cells)
    book.save(tmp_path / "g.xlsx")
    clean = file("g.csv", "id,city,mw\na,Graz,1\nb,Graz,2\nc,Linz,4\n")
    assert facts(kgweld.read(tmp_path / "g.xlsx")) == facts(kgweld.read(clean))


def test_a_header_with_empty_cells_is_no_title(file):
    graph = kgweld.read(file("g.csv", "ID;Name;;;\na;Melk;x;1;2\nb;Ybbs;y;3;4\n"))
    assert dict(graph.entities.rows()) == {"a": "Melk", "b": "Ybbs"}


def test_an_apoc_export(file):
    text = "_id,_labels,name,_start,_end,_type\n1,:A:B,Melk,,,\n2,,,,,\n,,,1,2,FEEDS\n"
    values = [("1", ":LABEL", "A"), ("1", ":LABEL", "B"), ("1", "name", "Melk")]
    assert facts(kgweld.read(file("g.csv", text))) == (["1", "2"], [("1", "FEEDS", "2")], values)


def test_a_no_is_never_taken_for_a_link(file):
    text = "left,right,{}\na,x,yes\nb,y,no\n"
    assert kgweld.evaluate({"a": "x"}, file("gold.csv", text.format("Match?"))).f1 == 1
    with pytest.raises(InputError, match="'checked' says no"):
        kgweld.evaluate({"a": "x"}, file("gold.csv", text.format("checked")))


def test_seeds_may_be_a_workbook(workbook):
    path = workbook(pairs=[["left", "right"], [1, "007"], [2, "NA"]])
    assert kgweld.evaluate({"1": "007", "2": "NA"}, path).f1 == 1


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
def test_graphml_equals_the_networkx_graph(tmp_path, kind):
    network = kind()
    network.add_node("007", name="A & <B>", mw=1.5)
    network.add_node("alone")
    network.add_edge("007", "b", relation="feeds", weight=2)
    network.add_edge("b", "c")
    nx.write_graphml(network, tmp_path / "g.graphml")
    assert facts(kgweld.read(tmp_path / "g.graphml")) == facts(kgweld.read(network))


def test_graphml_defaults_and_yed_labels(file):
    text = """<graphml xmlns="http://graphml.graphdrawing.org/xmlns" xmlns:y="y">
    <key id="d0" for="node" attr.name="kV"><default>380</default></key>
    <key id="d1" for="node" yfiles.type="nodegraphics"/>
    <graph><node id="n"><data key="d1"><y:Shape><y:NodeLabel>Melk</y:NodeLabel></y:Shape></data>
    </node></graph></graphml>"""
    assert facts(kgweld.read(file("g.graphml", text)))[2] == [
        ("n", "kV", "380"),
        ("n", "label", "Melk"),
    ]
    with pytest.raises(InputError, match="not valid XML"):
        kgweld.read(file("cut.graphml", text[:-12]))


def test_json_ld_equals_turtle(file):
    context = {"@vocab": "http://v/", "feeds": {"@type": "@id"}}
    node = {
        "@id": "http://g/a",
        "name": {"@value": "Melk", "@language": "de"},
        "feeds": "http://g/b",
    }
    turtle = '<http://g/a> <http://v/name> "Melk"@de ; <http://v/feeds> <http://g/b> .'
    graph = kgweld.read(file("g.jsonld", json.dumps({"@context": context, "@graph": [node]})))
    assert facts(graph) == facts(kgweld.read(file("g.ttl", turtle)))


def test_json_ld_fetches_nothing_and_drops_no_key(file):
    def read(**document):
        return kgweld.read(file("g.jsonld", json.dumps({"@id": "a", "name": "Melk"} | document)))

    assert facts(read())[2] == [("a", "name", "Melk")]
    assert facts(read(**{"@context": "https://schema.org"}))[2][0][1] == "http://schema.org/name"
    with pytest.raises(InputError, match="fetches nothing"):
        read(**{"@context": ["http://127.0.0.1:9/context.jsonld"]})


def test_neo4j_import_files(file):
    file("db/movies_header.csv", "movieId:ID(Movie),title,year:int,:LABEL,note:IGNORE\n")
    file("db/movies.csv", "1,The Matrix,1999,Movie;Classic,x\n")
    file("db/actors.csv", "name,:ID(Actor),aka:string[]\nKeanu,1,Neo;John\n")
    roles = file("db/roles.csv", ":START_ID(Actor),role,:END_ID(Movie),:TYPE\n1,Neo,1,ACTED_IN\n")
    graph = kgweld.read(roles.parent)
    assert dict(graph.entities.rows()) == {"Actor:1": "Keanu", "Movie:1": "The Matrix"}
    assert graph.edges.rows() == [("Actor:1", "ACTED_IN", "Movie:1")]
    values = {"Keanu", "Neo", "John", "The Matrix", "1999", "Movie", "Classic"}
    assert set(graph.attributes["value"]) == values
    assert kgweld.read(roles.parent / "actors.csv").entities["id"].to_list() == ["1"]


BAD = {
    "g.nt": '<a:a> <a:p> "x" .\n<a:b> <a:p> "open .\n<a:c> <a:p> shut" .\n<a:d> <a:p> "é".\n',
    "g.csv": 'id,name\na:a,x\na:b,one,two\n,"no id"\na:d,é\n',
}


@pytest.mark.parametrize("name", BAD)
def test_a_bad_line_stops_the_run_or_is_counted(file, name):
    with pytest.raises(InputError, match=r"line [23]: .*--skip-bad-lines"):
        kgweld.read(file(name, BAD[name]))
    graph = kgweld.read(file(name, BAD[name]), skip_bad_lines=True)
    assert graph.attributes.select("entity", "value").rows() == [("a:a", "x"), ("a:d", "é")]
    assert graph.counts()["skipped_lines"] == 2
    assert "Lines skipped: 2" in graph.notes[0]


@pytest.mark.parametrize(
    ("name", "text"),
    [("g.ttl", BAD["g.nt"]), ("g.csv", 'id,name\na,"open\nb,x\n')],
)
def test_an_open_quote_never_swallows_lines(file, name, text):
    with pytest.raises(InputError, match="line 2"):
        kgweld.read(file(name, text), skip_bad_lines=True)


@pytest.mark.parametrize(
    ("name", "text"), [("g.nt", ""), ("g.ttl", "# none"), ("g.csv", "id,name\n")]
)
def test_an_empty_graph_gives_no_links_and_says_so(file, tmp_path, name, text):
    other = file("other.csv", "id,name\n1,Melk\n")
    for sides in ((file(name, text), other), (other, file(name, text))):
        alignment = kgweld.align(*sides)
        alignment.write(tmp_path / "run")
        assert (alignment.links.height, alignment.unmatched.height) == (0, 1)
        assert "holds no entities" in alignment.run["notes"][0]
        assert kgweld.fuse(alignment).entities.height == 1


def test_a_table_copied_from_markdown(file):
    assert kgweld.read(file("g.csv", "```csv\nid,name\n1,Melk\n```\n")).entities.rows() == [
        ("1", "Melk")
    ]


def test_a_row_that_is_there_twice_counts_once(file):
    graph = kgweld.read(file("g.csv", "plant,mw,town,fuel\nA,1,x,gas\nB,2,x,gas\nA,1,x,gas\n"))
    assert graph.entities["id"].to_list() == ["A", "B"]
