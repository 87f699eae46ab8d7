"""Grid models in CIM XML."""

import io
import uuid
import zipfile

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import kgweld

CIM16, CIM100 = "http://iec.ch/TC57/2013/CIM-schema-cim16#", "http://iec.ch/TC57/CIM100#"
RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"


def document(body, cim=CIM16):
    return f'<?xml version="1.0"?><rdf:RDF xmlns:rdf="{RDF}" xmlns:cim="{cim}">{body}</rdf:RDF>'


def mrid(name, cim):
    return f"_{uuid.uuid5(uuid.NAMESPACE_URL, cim + name)}"


def thing(cim, kind, name, values=(), **references):
    lines = [f"<cim:{key}>{value}</cim:{key}>" for key, value in dict(values).items()]
    lines += [
        f'<cim:{kind}.{key} rdf:resource="#{mrid(to, cim)}"/>' for key, to in references.items()
    ]
    return f'<cim:{kind} rdf:ID="{mrid(name, cim)}">{"".join(lines)}</cim:{kind}>'


def nameless_grid(cim):
    """Twelve substations in a row, each with a load. The first also has two identical bays."""
    parts = []
    for n in range(12):
        line = {"ACLineSegment.r": 0.37 + n * 1.31, "Conductor.length": 11.3 + n * 7.7}
        parts += [
            thing(cim, "Substation", f"s{n}"),
            thing(cim, "ACLineSegment", f"l{n}", line, From=f"s{n}", To=f"s{(n + 1) % 12}"),
            thing(cim, "EnergyConsumer", f"c{n}", Container=f"s{n}"),
        ]
    for n in range(2):
        parts += [
            thing(cim, "Bay", f"bay{n}", Container="s0"),
            thing(cim, "Breaker", f"b{n}", Bay=f"bay{n}"),
        ]
    return document("".join(parts), cim)


def test_two_versions_without_names_align_and_symmetric_bays_are_ambiguous(file):
    alignment = kgweld.align(
        file("a.xml", nameless_grid(CIM16)), file("b.xml", nameless_grid(CIM100))
    )
    names = [f"{kind}{n}" for kind in ("s", "l", "c", "bay", "b") for n in range(12)]
    named = {f"#{mrid(name, cim)}": name for name in names for cim in (CIM16, CIM100)}
    links = alignment.links.with_columns(pl.col("left", "right").replace_strict(named))
    clear, unclear = links.filter(ambiguous=False), links.filter(ambiguous=True)
    assert clear.height == 36
    assert (clear["left"] == clear["right"]).all()
    assert sorted(unclear["left"]) == ["b0", "b1", "bay0", "bay1"]
    assert unclear["confidence"].is_between(0.25, 0.5).all()


def test_a_breaker_is_not_linked_to_a_bus_of_its_name(file):
    def model(cim, odd_kind):
        towns = ["Melk", "Ybbs", "Aschach", "Kaprun", "Wallsee", "Theiss", "Hessenberg"]
        kinds = ["Breaker", "BusbarSection"] * 3 + [odd_kind]
        things = (
            thing(cim, k, t, {"IdentifiedObject.name": t})
            for k, t in zip(kinds, towns, strict=True)
        )
        return document("".join(things), cim)

    left = file("a.xml", model(CIM16, "Breaker"))
    assert kgweld.align(left, file("b.xml", model(CIM100, "Breaker"))).links.height == 7
    links = kgweld.align(left, file("c.xml", model(CIM100, "BusbarSection"))).links
    assert links.height == 6
    assert "Hessenberg" not in links["left_label"]


def test_every_spelling_of_an_mrid_is_one_entity_and_enumerations_are_values(file):
    id = "3eb1cdd1-7eff-451b-838c-38ab2442d9ad"
    phases = f'<cim:Terminal.phases rdf:resource="{CIM16}PhaseCode.ABC"/>'
    empty = '<cim:Terminal.ConnectivityNode rdf:resource=""/>'
    file("model/EQ.xml", document(f'<cim:Terminal rdf:ID="{id}">{phases}{empty}</cim:Terminal>'))
    file("model/TP.xml", document(f'<cim:Terminal rdf:about="#_{id}"/>'))
    last = file("model/SSH.xml", document(f'<cim:Terminal rdf:about="urn:uuid:{id}"/>'))
    graph = kgweld.read(last.parent)
    assert graph.entities["id"].to_list() == [f"#_{id}"]
    assert sorted(graph.attributes["value"]) == [f"{CIM16}PhaseCode.ABC", f"{CIM16}Terminal"]


def test_a_missing_boundary_is_noted_and_a_difference_model_is_refused(file):
    graph = kgweld.read(file("EQ.xml", document(thing(CIM16, "Terminal", "t", Node="far"))))
    assert "boundary" in graph.notes[0]
    changes = '<cim:Model rdf:about="#m"><cim:forward rdf:parseType="Statements"/></cim:Model>'
    with pytest.raises(kgweld.InputError, match="difference model"):
        kgweld.read(file("DIFF.xml", document(changes)))


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def test_a_zip_of_zips_reads_like_its_files(file):
    grid = nameless_grid(CIM16)
    members = {"export/EQ.zip": zipped({"EQ.xml": grid}), "__MACOSX/._EQ.xml": "?", "map.png": ""}
    graph = kgweld.read(file("model.zip", zipped(members)))
    assert_frame_equal(graph.edges, kgweld.read(file("EQ.xml", grid)).edges)
    assert "map.png" in graph.notes[0]


def test_a_damaged_or_oversized_zip_is_refused(file, monkeypatch):
    content = zipped({"EQ.xml": nameless_grid(CIM16)})
    for damaged in (content[:-30], content[:60] + bytes(20) + content[80:]):
        with pytest.raises(kgweld.InputError, match="cannot be unzipped"):
            kgweld.read(file("damaged.zip", damaged))
    monkeypatch.setattr("kgweld.io.readers.limits.ALWAYS_UNPACKED", 1000)
    monkeypatch.setattr("kgweld.io.readers.limits.HIGHEST_RATIO", 0)
    with pytest.raises(kgweld.InputError, match="unpacks to over"):
        kgweld.read(file("large.zip", content))
