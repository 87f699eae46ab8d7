"""Links in the formats that other tools take. kgweld reads each of them as seeds too."""

import hashlib
import json
from pathlib import Path

import polars as pl

from kgweld.core.errors import InputError
from kgweld.core.iris import OWN, SAME_AS, as_iris
from kgweld.io.staging import lines_writer, write_together
from kgweld.io.xml import xml_text

FORMATS = {".nt": "sameas", ".ttl": "sameas", ".tsv": "sssom", ".rdf": "oaei", ".xml": "oaei"}
ALIGNMENT = "http://knowledgeweb.semanticweb.org/heterogeneity/alignment#"
RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
FLOAT = "http://www.w3.org/2001/XMLSchema#float"


def write_links(links: pl.DataFrame, path: Path) -> None:
    format = FORMATS.get(path.suffix.lower())
    if format is None:
        raise InputError(
            "Its format is not known",
            "End it in .nt or .ttl (owl:sameAs), .tsv (SSSOM) or .rdf (OAEI Alignment).",
            path,
        )
    links = links.with_columns(as_iris(links[side], side).alias(side) for side in ("left", "right"))
    lines = {"sameas": _same_as, "sssom": _sssom, "oaei": _oaei}[format](links)
    write_together(path.parent, {path.name: lines_writer(lines)})


def _same_as(links: pl.DataFrame) -> pl.Series:
    return links.select(pl.format(f"<{{}}> <{SAME_AS}> <{{}}> .", "left", "right")).to_series()


def _sssom(links: pl.DataFrame) -> pl.Series:
    """The lines of an SSSOM table.

    Readers silently drop a CURIE with odd characters, so any such go into its prefix.
    """
    local = r"[A-Za-z0-9_](?:[A-Za-z0-9_.-]|%[0-9A-F]{2})*$"
    iris = pl.concat([links["left"], links["right"]])
    namespaces = iris.str.replace(local, "")
    distinct = namespaces.unique().sort()
    prefixes = {namespace: f"ns{number}" for number, namespace in enumerate(distinct, 1)}
    curies = (
        namespaces.replace_strict(prefixes, return_dtype=pl.String)
        + ":"
        + iris.str.extract(local, 0).fill_null("")
    )
    digest = hashlib.sha256("\n".join(iris).encode()).hexdigest()[:16]
    header = [
        "# curie_map:",
        *(
            f"#   {prefix}: {json.dumps(namespace, ensure_ascii=False)}"
            for namespace, prefix in prefixes.items()
        ),
        '#   owl: "http://www.w3.org/2002/07/owl#"',
        '#   semapv: "https://w3id.org/semapv/vocab/"',
        '# license: "https://w3id.org/sssom/license/unspecified"',
        f'# mapping_set_id: "{OWN}links:{digest}"',
        "subject_id\tpredicate_id\tobject_id\tmapping_justification\tconfidence",
    ]
    how = (
        pl.when(origin="found")
        .then(pl.lit("CompositeMatching"))
        .otherwise(pl.lit("UnspecifiedMatching"))
    )
    ends = curies.head(links.height), curies.tail(links.height)
    rows = links.select(pl.format("{}\towl:sameAs\t{}\tsemapv:{}\t{}", *ends, how, "confidence"))
    return pl.concat([pl.Series(header), rows.to_series().alias("")])


def _oaei(links: pl.DataFrame) -> pl.Series:
    cell = (
        '<map><Cell><entity1 rdf:resource="{}"/><entity2 rdf:resource="{}"/><relation>=</relation>'
        f'<measure rdf:datatype="{FLOAT}">{{}}</measure></Cell></map>'
    )
    opening = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        f'<rdf:RDF xmlns="{ALIGNMENT}" xmlns:rdf="{RDF}">',
        "<Alignment><xml>yes</xml><level>0</level><type>??</type>",
    ]
    cells = links.select(
        pl.format(cell, xml_text(pl.col("left")), xml_text(pl.col("right")), "confidence")
    )
    return pl.concat(
        [pl.Series(opening), cells.to_series().alias(""), pl.Series(["</Alignment></rdf:RDF>"])]
    )
