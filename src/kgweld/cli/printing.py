"""Results as text for people."""

import json
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from kgweld import Graph, Score


def show(result: Mapping[str, Any], text: str, as_json: bool, notes: Iterable[str] = ()) -> None:
    for note in notes:
        print(f"Note: {note}", file=sys.stderr)
    # A console in a legacy code page must not fail on the user's labels.
    encoding = sys.stdout.encoding or "utf-8"
    print(
        json.dumps(result, indent=2)
        if as_json
        else text.encode(encoding, "replace").decode(encoding)
    )


def show_fields(result: Mapping[str, Any], as_json: bool, notes: Iterable[str] = ()) -> None:
    lines = {
        name.capitalize(): "\n".join(value) if isinstance(value, list) else f"{value:,}"
        for name, value in result.items()
    }
    show(result, aligned(lines), as_json, notes)


def describe_counts(counts: Mapping[str, Any]) -> str:
    origin = ", ".join(counts["label_properties"]) or "ids"
    labels = f"{counts['labelled']:,} labels from {origin}" if counts["labelled"] else "no labels"
    return f"{counts['entities']:,} entities, {counts['edges']:,} edges, {labels}"


def describe_run(run: Mapping[str, Any], folder: Path) -> str:
    counts = run["counts"]
    origins = {"found": "found", "seeds": "seeds", "same_ids": "with the same id"}
    origins |= {"stated": "stated in the graphs", "ambiguous": "of them ambiguous"}
    parts = [f"{counts[key]:,} {words}" for key, words in origins.items() if counts[key]]
    return aligned(
        {
            "Left": describe_counts(run["graphs"]["left"]),
            "Right": describe_counts(run["graphs"]["right"]),
            "Links": f"{counts['links']:,}" + (f" ({', '.join(parts)})" if parts else ""),
            "Unmatched": f"{counts['unmatched_left']:,} left, {counts['unmatched_right']:,} right",
            "Written": str(folder / "links.csv"),
            "Review": str(folder / "report.html"),
        }
    )


def describe_fusion(result: Mapping[str, Any]) -> str:
    return aligned(
        {
            "Sources": ", ".join(result["sources"]),
            "Entities": f"{result['entities']:,} ({result['merged_entities']:,} merged)",
            "Facts": f"{result['edges']:,} edges, {result['values']:,} values",
            "Terms": f"{result['merged_terms']:,} relations and properties merged",
            "Conflicts": f"{result['conflicts']:,}",
            "Written": "\n".join(result["files"]),
        }
    )


def describe_score(score: Score) -> str:
    judged = f"{score.correct:,} right of {score.judged:,} judged, {score.links:,} found"
    return aligned(
        {
            "Precision": f"{score.precision:.3f} ({judged})",
            "Recall": f"{score.recall:.3f} (of {score.gold:,} gold links)",
            "F1": f"{score.f1:.3f}",
        }
    )


def describe_graph(graph: Graph) -> str:
    counts = graph.counts()
    examples = graph.entities.sort(graph.entities["label"].is_null(), "id").head(3).iter_rows()
    lines = {
        "Graph": describe_counts(counts),
        "Relations": _commonest(graph.edges["relation"]),
        "Properties": _commonest(graph.attributes["property"]),
        "Examples": "\n".join(f"{id}  {label or ''}".rstrip() for id, label in examples),
    }
    files = [
        f"{source.name} ({source.sheet or source.format})"
        + "".join(f"\n  {name}: {role}" for name, role in source.columns.items())
        for source in graph.sources
    ]
    return aligned(lines | {"Read from": "\n".join(files)})


def describe_trials(title: str, rows: Mapping[str, Mapping[str, float]]) -> str:
    first = next(iter(rows.values()))
    columns = list(first)
    decimals = {c: 4 if isinstance(first[c], float) else 0 for c in columns}
    table = [["split", *columns]]
    for name, row in rows.items():
        table.append([name, *(f"{row[c]:.{decimals[c]}f}" for c in columns)])
    return f"{title}\n{_columns(table)}"


def describe_methods(result: Mapping[str, Any]) -> str:
    forms = {"resolved": ".1%", "worse": ".1%", "power_flows": ".1f", "megawatts": ".0f"}
    forms["opened"] = ".2f"
    table = [["", "resolved", "made worse", "power flows", "MW moved", "lines opened"]]
    for name, row in result["methods"].items():
        cells = ((row[key], *row[f"{key}_interval"], form) for key, form in forms.items())
        table.append([name, *(f"{x:{f}} ({low:{f}}-{high:{f}})" for x, low, high, f in cells)])
    events = ", ".join(f"{count:,} {fate}" for fate, count in sorted(result["events"].items()))
    return f"Events: {events}. In brackets: 95% intervals.\n{_columns(table)}"


def describe_warning(row: Mapping[str, Any]) -> str:
    text = f"{row['row']}: {row['status']}" + (f", {row['limit']}" if row["limit"] else "")
    if row["status"] == "violated":
        return text
    risk = "unknown" if row["risk"] is None else f"{row['risk']:.0%}"
    outages = "unknown" if row["outages"] is None else ", ".join(row["outages"]) or "none"
    kind = "critical outages" if row["verified"] else "critical outages (unverified)"
    return f"{text}; risk {risk}; {kind}: {outages}"


def _columns(table: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return "\n".join("  ".join(map(str.rjust, row, widths)) for row in table)


def _commonest(names: Any, most: int = 10) -> str:
    counts = names.alias("name").value_counts().sort("count", "name", descending=[True, False])
    lines = [f"{name} ({count:,})" for name, count in counts.head(most).iter_rows()]
    if counts.height > most:
        lines.append(f"and {counts.height - most:,} more")
    return "\n".join(lines) or "none"


def aligned(fields: Mapping[str, str]) -> str:
    return "\n".join(
        f"{name:<12}" + text.replace("\n", "\n" + " " * 12) for name, text in fields.items()
    )
