"""Why an entity got its link, or none."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl

from kgweld.core.errors import InputError
from kgweld.core.names import local_name
from kgweld.features.values.ids import ID
from kgweld.results.run_folder import EVIDENCE_STORE
from kgweld.results.store import EvidenceStore
from kgweld.results.tables import SIDES

MOST_SHOWN = 8
Row = dict[str, Any]


@dataclass(frozen=True)
class Case:
    """One candidate. In `neighbours` and `values`, `own` is the explained entity's side."""

    id: str
    label: str | None
    confidence: float
    evidence: dict[str, float]  # each kind's part of the score
    unit: str | None
    neighbours: list[Row]  # own, other, their labels, relations and values, and `shared`
    values: list[Row]  # own_property, own, other_property, other, log_odds
    linked_to: str | None  # another entity that has taken the candidate


@dataclass(frozen=True)
class Explanation:
    """Why one entity got its link, or none. `str` gives it as text."""

    side: str
    id: str
    label: str | None
    origin: str | None  # seed, stated, same id or found; None without a link
    candidate: Case | None = None  # its link, or else its best candidate
    runner_up: Case | None = None
    group: str | None = None  # as in links.csv
    is_listed: bool = True  # False if `--only` keeps it out of the run's tables

    def __str__(self) -> str:
        lines = [f"{_named(self.id, self.label)}, in the {self.side} graph"]
        if not self.is_listed:
            lines[0] += " (left out of the tables by --only)"
        if self.candidate is None:
            return f"{lines[0]}\nNo link: nothing in the other graph was alike enough to weigh."
        titles = {None: "No link. Best candidate", "found": "Linked to"}
        lines += _described(titles.get(self.origin, f"Linked ({self.origin}) to"), self.candidate)
        if self.group:
            lines.append(f"  Ambiguous: these cannot be told apart: {self.group}")
        if self.runner_up:
            lines += _described("Runner-up", self.runner_up)
        return "\n".join("".join(c if c.isprintable() else " " for c in line) for line in lines)


def explain(folder: str | PathLike[str], id: str, side: str | None = None) -> Explanation:
    """Explain an entity from a run folder. `side` is needed where both graphs have the id."""
    return explain_entity(EvidenceStore.load(Path(folder, EVIDENCE_STORE)), id, side)


def explain_entity(store: EvidenceStore, id: str, side: str | None) -> Explanation:
    entity = _find(store.entities, str(id), side)
    own, id = entity["side"], entity["id"]
    other = "right" if own == "left" else "left"
    link = next(store.links.filter(pl.col(own) == id).iter_rows(named=True), {})
    ranked = store.candidates.filter(pl.col(own) == id).sort(
        "confidence", other, descending=[True, False]
    )
    rivals = ranked.filter(pl.col(other).ne_missing(link.get(other))).rows(named=True)
    if link:
        weighed = ranked.filter(pl.col(other) == link[other]).rows(named=True)
        rivals[:0] = weighed or [{name: link[name] for name in (*SIDES, "confidence")}]
    first, second = [*(_case(store, pair, own, other) for pair in rivals[:2]), None, None][:2]
    is_listed = entity["wanted"] or store.wanted(store.links.filter(pl.col(own) == id)).height > 0
    return Explanation(
        own, id, entity["label"], link.get("origin"), first, second, link.get("group"), is_listed
    )


def _find(entities: pl.DataFrame, text: str, side: str | None) -> Row:
    """The entity with this id or, failing that, this label."""
    entities = entities.filter(side=side) if side else entities
    found = entities.filter(pl.col("id").is_in([text, text.strip("<>"), f"#{text}"]))
    if found.height > 1 and found["side"].n_unique() > 1:
        raise InputError(f"Both graphs have the id {text}", "Add --side left or --side right.")
    found = found if found.height else entities.filter(label=text).sort("side", "id")
    if found.is_empty():
        raise InputError(
            f"No entity has the id or label {text!r}",
            "Write it as links.csv or unmatched.csv does. For a node that only describes, "
            "such as an address, give its owner.",
        )
    namesakes = found.filter(side=found["side"][0], label=text)["id"]
    if len(namesakes) > 1:
        raise InputError(
            f"Several entities are called {text!r}", f"Give an id, such as {namesakes[0]}."
        )
    return found.row(0, named=True)


def _case(store: EvidenceStore, pair: Row, own: str, other: str) -> Case:
    parts = {k: v for k, v in pair.items() if k not in (*SIDES, "confidence", "unit")}
    takers = store.links.filter(pl.col(other) == pair[other], pl.col(own) != pair[own])[own]
    return Case(
        pair[other],
        store.entities.filter(side=other, id=pair[other])["label"][0],
        pair["confidence"],
        dict(sorted(parts.items(), key=lambda part: -part[1])),
        pair.get("unit"),
        _neighbours(store, pair, own, other),
        _values(store, pair, own, other),
        takers[0] if len(takers) else None,
    )


def _neighbours(store: EvidenceStore, pair: Row, own: str, other: str) -> list[Row]:
    """The links that have an end next to one of the pair's entities.

    A link is `shared`, and speaks for the pair, if both its ends are.
    """
    rows = store.links.select(
        own=own,
        other=other,
        own_label=f"{own}_label",
        other_label=f"{other}_label",
        confidence="confidence",
    ).filter(pl.col("own") != pair[own], pl.col("other") != pair[other])
    for role, side in (("own", own), ("other", other)):
        edges = store.edges.filter(side=side)
        around = pl.concat(
            edges.filter(pl.col(near) == pair[side]).select(
                pl.col(far).alias(role), "values", name=mark + pl.col("relation")
            )
            for near, far, mark in (("head", "tail", ""), ("tail", "head", "^"))
        )
        relations = (
            around.sort("name")
            .group_by(role)
            .agg(
                pl.col("name").alias(f"{role}_relations"),
                pl.col("values").drop_nulls().alias(f"{role}_values"),
            )
        )
        rows = rows.join(relations, role, "left")
    present = pl.col("own_relations", "other_relations").is_not_null()
    rows = rows.filter(pl.any_horizontal(present)).with_columns(shared=pl.all_horizontal(present))
    return rows.sort("shared", "confidence", "own", descending=[True, True, False]).rows(named=True)


def _values(store: EvidenceStore, pair: Row, own: str, other: str) -> list[Row]:
    def held(side: str, names: str) -> str | None:
        if names == ID:
            return pair[side]
        values = store.values.filter(side=side, entity=pair[side])
        wanted = [names] if names in values["property"] else names.split(", ")
        return (
            ", ".join(v for name in wanted for v in values.filter(property=name)["value"]) or None
        )

    compared = store.agreements.filter(left=pair["left"], right=pair["right"])
    return [
        {
            "own_property": row[f"{own}_property"],
            "own": held(own, row[f"{own}_property"]),
            "other_property": row[f"{other}_property"],
            "other": held(other, row[f"{other}_property"]),
            "log_odds": row["log_odds"],
        }
        for row in compared.sort("log_odds", descending=True, maintain_order=True).iter_rows(
            named=True
        )
    ]


def _described(title: str, case: Case) -> list[str]:
    lines = ["", f"{title}: {_named(case.id, case.label)}, confidence {case.confidence:.2f}"]
    if case.linked_to:
        lines.append(f"  It is linked to {case.linked_to}")
    if any(case.evidence.values()):
        parts = ", ".join(f"{kind} {part:+.2f}" for kind, part in case.evidence.items() if part)
        lines.append(f"  Evidence ({case.unit}): {parts}")
    for heading, is_for in (("For", True), ("Against", False)):
        values = [_value_line(row) for row in case.values if (row["log_odds"] > 0) == is_for]
        neighbours = [_neighbour_line(row) for row in case.neighbours if row["shared"] == is_for]
        if values or neighbours:
            lines.append(f"  {heading}:")
        for texts in (values, neighbours):
            lines += [f"    {text}" for text in texts[:MOST_SHOWN]]
            if len(texts) > MOST_SHOWN:
                lines.append(f"    and {len(texts) - MOST_SHOWN:,} more")
    return lines


def _value_line(row: Row) -> str:
    sides = (f"{_short(row[f'{r}_property'])} {(row[r] or '')[:60]}" for r in ("own", "other"))
    return f"{row['log_odds']:+.1f}  " + " | ".join(sides)


def _neighbour_line(row: Row) -> str:
    def text(role: str) -> str:
        relations = ", ".join(map(_short, row[f"{role}_relations"] or ["no edge to"]))
        values = "; ".join(row[f"{role}_values"] or [])[:60]
        return f"{relations} {row[f'{role}_label'] or row[role]}" + (values and f" ({values})")

    return f"{text('own')} | {text('other')}"


def _short(name: str) -> str:
    return f"^{local_name(name[1:])}" if name.startswith("^") else local_name(name)


def _named(id: str, label: str | None) -> str:
    return f"{label} ({id})" if label and label != id else id
