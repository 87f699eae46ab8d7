"""Where CIM XML, the format of CGMES grid models, departs from RDF/XML."""

import re
from pathlib import Path

import polars as pl

from kgweld.core.errors import InputError
from kgweld.core.graph import Graph

NAMESPACE = r"https?://(?:iec\.ch/TC57|entsoe\.eu/CIM|cim\.ucaiug\.io)/"
ENUMERATION = rf"^{NAMESPACE}[^#]*#\w+\.\w+$"  # such as PhaseCode.ABC: a value, and no entity
UUID = r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"


def is_cim(text: str) -> bool:
    return bool(re.search(rf"xmlns:\w+\s*=\s*[\"']{NAMESPACE}", text[:20_000]))


def as_rdf(text: str, path: Path) -> str:
    """Rewrite CIM XML as valid RDF/XML.

    An object gets one id, in every file and however it is spelt.
    """
    if re.search(r"""\srdf:parseType\s*=\s*["']Statements""", text):
        raise InputError(
            "It is a difference model, which only lists changes", "Export the full model.", path
        )
    text = re.sub(r"""\sxml:base\s*=\s*(["']).*?\1""", "", text, count=1)
    # RDF/XML refuses an rdf:ID that starts with a digit, or that is given twice.
    text = re.sub(r"""(\srdf:)ID\s*=\s*(["'])#?""", r"\1about=\2#", text)
    text = re.sub(r"""<[\w:.]+\s+rdf:resource\s*=\s*(["'])#?\1\s*/>""", "", text)
    spellings = rf"""(\srdf:(?:about|resource)\s*=\s*["'])(?:urn:uuid:|#)?_?({UUID})(?=["'])"""
    return re.sub(spellings, r"\1#_\2", text)


def unresolved_notes(graph: Graph, name: str) -> tuple[str, ...]:
    """A note if the model refers to objects that none of its files describes."""
    relation = pl.col("relation")
    references = graph.edges.filter(relation.str.contains(f"^{NAMESPACE}"))
    if references.is_empty():
        return ()
    missing = (
        references.filter(~relation.str.contains("#Model.", literal=True))
        .join(graph.attributes, left_on="tail", right_on="entity", how="anti")["tail"]
        .unique()
        .sort()
    )
    if missing.is_empty():
        return ()
    return (
        f"{name}: {len(missing):,} objects, such as {missing[0]}, are referred to but not "
        "described. Is a profile or the boundary set missing?",
    )
