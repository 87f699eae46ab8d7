"""Refusing a job that will not fit, before it has taken any time."""

import sys
from contextlib import suppress
from pathlib import Path

import psutil

from kgweld.core.errors import InputError
from kgweld.core.graph import Graph

# Bytes at the peak, for each of these in either graph. docs/performance.md has the measurements.
PER_ENTITY, PER_EDGE, PER_VALUE, BASE = 1750, 350, 250, 450e6
CENTRAL_SHARE = 0.9  # of that, if a cluster holds the measurements
MOST_ENTITIES = 20_000_000  # with some 50 tokens or candidates each, positions fit 32 bits
GIGABYTE = 1e9
CGROUP_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def check_memory(graphs: tuple[Graph, Graph], gigabytes: float | None, on_cluster: bool) -> None:
    needed = BASE + (CENTRAL_SHARE if on_cluster else 1) * sum(
        PER_ENTITY * g.entities.height
        + PER_EDGE * g.edges.height
        + PER_VALUE * (g.attributes.height + g.edge_values.height)
        for g in graphs
    )
    if max(graph.entities.height for graph in graphs) > MOST_ENTITIES:
        raise InputError(
            f"A graph has over {MOST_ENTITIES:,} entities", "Align one class of entities at a time."
        )
    limit = _limit() if gigabytes is None else gigabytes * GIGABYTE
    if needed > limit:
        raise InputError(
            f"These graphs need about {needed / GIGABYTE:.1f} GB of memory, and there is "
            f"{limit / GIGABYTE:.1f} GB",
            "Use a larger machine, align one class of entities at a time, or try "
            "anyway with a larger --memory.",
        )


def _limit() -> float:
    """The machine's memory, or less in a container or under `ulimit`."""
    limits = [psutil.virtual_memory().total]
    for path in CGROUP_LIMITS:
        with suppress(OSError, ValueError):
            limits.append(int(Path(path).read_text()))
    if sys.platform != "win32":
        import resource

        limits += [resource.getrlimit(r)[0] for r in (resource.RLIMIT_AS, resource.RLIMIT_DATA)]
    return min(limit for limit in limits if limit > 0)
