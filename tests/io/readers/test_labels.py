import polars as pl
import pytest

import kgweld
from kgweld.io.readers.labels import labels_from_ids


@pytest.mark.parametrize(
    ("id", "label"),
    [
        ("http://dbpedia.org/resource/Apollo_11", "Apollo 11"),
        ("http://dbpedia.org/resource/AC/DC", "AC/DC"),
        ("http://example.org/places#S%C3%BCd", "Süd"),
        ("Senta_Berger", "Senta Berger"),
        ("http://www.wikidata.org/entity/Q145", None),
        ("urn:uuid:0b1c2d3e-4f50-4172-8394-a5b6c7d8e9f0", None),
        ("_:node", None),
        ("17", None),
    ],
)
def test_a_local_name_is_a_label_unless_it_is_a_code(id, label):
    assert labels_from_ids(pl.Series([id])).to_list() == [label]


def test_ids_in_a_series_are_codes():
    assert labels_from_ids(pl.Series(["bus-1", "bus-2", "Apollo_11"])).to_list() == [
        None,
        None,
        "Apollo 11",
    ]


@pytest.mark.parametrize(
    ("columns", "chosen"),
    [
        ({"owner/name": ["Verbund", "EVN"], "Name": ["Melk", "Ybbs"]}, "Name"),
        ({"owner": ["Verbund", "EVN"], "plant_name": ["Melk", "Ybbs"]}, "plant_name"),
        (
            {
                "Typ": ["Wasser", "Wasser"],
                "Kennung": ["KW-1", "KW-2"],
                "Kraftwerk": ["Melk", "Ybbs"],
            },
            "Kraftwerk",
        ),
    ],
)
def test_finds_the_label_column(columns, chosen):
    graph = kgweld.read(pl.DataFrame({"id": [1, 2], **columns}))
    assert graph.label_properties == (chosen,)
    assert graph.entities["label"].to_list() == ["Melk", "Ybbs"]


def test_name_parts_are_joined():
    people = pl.DataFrame({"id": [1], "last_name": ["Lee"], "first_name": ["Ann"]})
    assert kgweld.read(people).entities["label"].to_list() == ["Ann Lee"]


def test_a_neo4j_label_is_no_name():
    films = pl.DataFrame({"movieId:ID": ["m1"], ":LABEL": ["Movie"], "title": ["Matrix"]})
    assert kgweld.read(films).entities.rows() == [("m1", "Matrix")]


def test_a_rare_property_is_no_label():
    frame = pl.DataFrame(
        {"id": range(100), "mw": range(100), "closed": ["true", "false"] + [None] * 98}
    )
    assert kgweld.read(frame).label_properties == ()
