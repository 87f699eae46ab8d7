"""Fusing the graphs of centres that may each have their own names for everything."""

from collections.abc import Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl

from kgweld.core.errors import InputError, reading
from kgweld.core.settings import Ipea
from kgweld.dispatch.graph.equipment import link_equipment
from kgweld.dispatch.graph.groups import DispatchGraph, load
from kgweld.dispatch.graph.merging import merged
from kgweld.dispatch.records.states import CONTROLS, SEPARATOR
from kgweld.grid.manifest import Manifest


def fuse(
    *graphs: DispatchGraph | str | PathLike[str],
    links: Any = None,
    seeds: Any = None,
    method: str | Ipea = "fast",
) -> DispatchGraph:
    """Make one graph of several centres', in the names and with the limits of the first.

    Args:
        links: Pairs of names for the same equipment, the first centre's first. Without them, the
            equipment in the manifests is aligned.
        seeds, method: As for `kgweld.align`.
    """
    if len(graphs) < 2:
        raise InputError("There is nothing to fuse one graph with", "Give two or more.")
    fused, *others = map(load, graphs)
    for other in others:
        with reading(other.inputs[0] if other.inputs else other.centres[0]):
            names = link_equipment(fused.manifest, other.manifest, links, seeds, method)
            fused = merged([fused, _translated(other, fused.manifest, names)])
    given = tuple(Path(path) for path in (links, seeds) if isinstance(path, str | PathLike))
    return replace(fused, inputs=fused.inputs + given)


def _translated(graph: DispatchGraph, into: Manifest, linked: Mapping[str, str]) -> DispatchGraph:
    """The graph in the names of the manifest `into`.

    A name with no counterpart gets its centre as a prefix, and so stays apart.
    """
    own, centre = graph.manifest, graph.centres[0]

    def equipment(name: str) -> str:
        return name and linked.get(name, f"{centre}/{name}")

    def counterparts(
        theirs: Mapping[str, Any], ours: Mapping[str, Any], *keys: str
    ) -> dict[str, str]:
        """Map their indicators or actions to ours.

        A counterpart is of the same equipment, and is the only one there with the same value for
        one of the keys.
        """
        names: dict[str, str] = {}
        for name, each in theirs.items():
            rivals = [n for n, o in ours.items() if o.equipment == equipment(each.equipment)]
            alike = (
                [n for n in rivals if getattr(ours[n], key) == getattr(each, key) is not None]
                for key in keys
            )
            found = next((found[0] for found in alike if len(found) == 1 and each.equipment), None)
            found = name if name in rivals else found
            names[name] = found if found and found not in names.values() else f"{centre}/{name}"
        return names

    indicators = counterparts(own.indicators, into.indicators, "kind", "unit")
    actions = counterparts(own.actions, into.actions, "kind")
    for name, ours in indicators.items():
        units = own.indicators[name].unit, into.indicators.get(ours, own.indicators[name]).unit
        if all(units) and units[0] != units[1]:
            raise InputError(
                f"{name} is in {units[0]}, but {ours} is in {units[1]}", "Convert one of the two."
            )
    if not set(indicators.values()) & set(into.indicators):
        raise InputError(
            "It shares no indicator with the first graph",
            "Give links of equipment with --links, or describe the equipment in both manifests.",
        )
    manifest = Manifest(
        {
            indicators[n]: replace(e, equipment=equipment(e.equipment))
            for n, e in own.indicators.items()
        },
        {actions[n]: replace(e, equipment=equipment(e.equipment)) for n, e in own.actions.items()},
        {equipment(n): replace(e, at=[*map(equipment, e.at)]) for n, e in own.equipment.items()},
    )
    controls = {f"{kind}:{n}": f"{kind}:{equipment(n)}" for kind in CONTROLS for n in own.equipment}
    parts = pl.col("outages", "critical").str.split(SEPARATOR)
    renamed = {name: equipment(name) for name in [*own.equipment, *linked]}
    records = graph.records.rename(controls | indicators, strict=False).with_columns(
        pl.col("action").replace(actions),
        parts.list.eval(pl.element().str.strip_chars().replace(renamed)).list.join(SEPARATOR),
    )
    changed = [(centre, ours, theirs) for theirs, ours in sorted(linked.items()) if ours != theirs]
    translations = graph.translations.with_columns(pl.col("name").replace(renamed))
    return replace(
        graph,
        manifest=manifest,
        records=records,
        rules=tuple(rule.translated(indicators) for rule in graph.rules),
        outage_rules=tuple(
            replace(rule.translated(indicators), name=equipment(rule.name))
            for rule in graph.outage_rules
        ),
        translations=translations.vstack(pl.DataFrame(changed, translations.schema, orient="row")),
    )
