"""Aligning two graphs, and the result."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl

from kgweld.api.property_options import compared_ids, ignoring, pinned, unused_pins
from kgweld.api.wanted import wanted_ids
from kgweld.core.errors import InputError
from kgweld.core.graph import Graph
from kgweld.core.settings import Ipea, Method, Settings
from kgweld.features.encoders import EncoderChoice, encoder_name, load_encoder
from kgweld.io.link_files import write_links
from kgweld.io.readers.graphs import read
from kgweld.io.seeds import gather_known
from kgweld.io.staging import csv_writer, spare_inputs, text_writer
from kgweld.methods.folding import folded_ignoring
from kgweld.methods.learnt import IpeaModel
from kgweld.methods.numbering import Numbered
from kgweld.methods.problem import Problem
from kgweld.methods.registry import matcher
from kgweld.results.explanation import Explanation, explain_entity
from kgweld.results.record import folding_notes, run_record, why_few
from kgweld.results.relations import relations_table
from kgweld.results.run_folder import EVIDENCE_STORE, REPORT, recorded_inputs, write_run
from kgweld.results.store import EvidenceStore
from kgweld.results.tables import links_table, named_groups, named_model, unmatched_table
from kgweld.review.page import render
from kgweld.runtime.execution import Execution, working
from kgweld.runtime.memory import check_memory
from kgweld.runtime.stages import Progress, Stages

NOTHING_TO_RESUME = "No finished round was found to resume from, so the run began afresh."


@dataclass(frozen=True, repr=False, eq=False)
class Alignment:
    """The tables are those of a run folder, and `run` is its `run.json`."""

    left: Graph
    right: Graph
    links: pl.DataFrame
    unmatched: pl.DataFrame
    relations: pl.DataFrame
    run: dict[str, Any]
    _store: EvidenceStore
    model: IpeaModel | None = None  # what the method ipea has learnt

    def write(self, folder: str | PathLike[str]) -> None:
        """Write a run folder, replacing any earlier run in it."""
        files = {
            "links.csv": csv_writer(self.links),
            "unmatched.csv": csv_writer(self.unmatched),
            "relations.csv": csv_writer(self.relations),
            EVIDENCE_STORE: self._store.save,
            REPORT: text_writer(render(self._store, self.relations, self.run)),
        }
        write_run(Path(folder), files, self.run)

    def write_links(self, path: str | PathLike[str]) -> None:
        """As `owl:sameAs` (`.nt`, `.ttl`), SSSOM (`.tsv`) or an OAEI Alignment (`.rdf`)."""
        spare_inputs([Path(path)], recorded_inputs(self.run))
        write_links(self.links, Path(path))

    def explain(self, id: str, side: str | None = None) -> Explanation:
        """Why an entity got its link, or none. `side` is needed where both graphs have the id."""
        return explain_entity(self._store, id, side)

    def __repr__(self) -> str:
        return f"Alignment({self.links.height:,} links, {self.unmatched.height:,} unmatched)"


def align(
    left: Any,
    right: Any,
    *,
    seeds: Any = None,
    reject: Any = None,
    threshold: float = Settings.threshold,
    many: str | None = None,
    pin: Mapping[str, str] | Iterable[tuple[str, str]] = (),
    ignore: str | Iterable[str] = (),
    only: str | Iterable[str] = (),
    encoder: EncoderChoice | None = None,
    method: str | Ipea = "fast",
    device: str = "cpu",
    same_ids: bool = Settings.same_ids,
    threads: int | None = None,
    cluster: Any = None,
    memory: float | None = None,
    checkpoints: str | PathLike[str] | None = None,
    resume: bool = False,
    left_options: Mapping[str, Any] | None = None,
    right_options: Mapping[str, Any] | None = None,
    progress: Progress | None = None,
) -> Alignment:
    """Find which entities of two graphs are the same.

    Args:
        left, right: Anything that `kgweld.read` takes, or the `Graph` that it returns.
        seeds: Known links: a file, a frame, a mapping or a sequence of (left, right) ids.
        reject: Pairs that must not be linked, in the same forms.
        threshold: The least confidence of a link.
        many: `left` or `right`, if several entities of that side may link to the same one.
        pin: Left properties with the right ones that they are known to correspond to.
        ignore: Properties and relations that are no evidence.
        only: The classes whose links are wanted. Other entities are evidence all the same.
        encoder: Compares names by meaning: a hub name, a folder, or any object with `encode`.
        method: `fast`, or the paper's `ipea`, whose settings an `Ipea` can change.
        device: `cpu` or, for `ipea`, `cuda`.
        same_ids: Whether equal IRIs, UUIDs, distinctive ids and `owl:sameAs` are evidence.
        threads: All cores by default. The default method's links do not depend on it.
        cluster: A Dask client or a scheduler's address, whose workers then weigh the evidence.
        memory: The gigabytes that the run may take. By default, the machine's.
        checkpoints: A folder in which each finished round is kept.
        resume: Whether to go on from the rounds in `checkpoints`.
        left_options, right_options: Keyword arguments for `kgweld.read`.
        progress: Called with the stage's name, its steps done and its steps in all.

    Raises:
        InputError: For a problem with the inputs, naming its place and the remedy.
    """
    settings = Settings.of(
        method,
        device,
        threshold=threshold,
        same_ids=same_ids,
        threads=threads,
        many=many,
        pin=tuple(pin.items() if isinstance(pin, Mapping) else pin),
        ignore=(ignore,) if isinstance(ignore, str) else tuple(ignore),
        only=(only,) if isinstance(only, str) else tuple(only),
        encoder=None if encoder is None else encoder_name(encoder),
    )
    if settings.method == Method.IPEA and (cluster is not None or resume):
        raise InputError(
            "The method ipea takes no --cluster or --resume", "Use the default method."
        )
    if resume and checkpoints is None:
        raise InputError("There is nothing to resume from", "Give `checkpoints`.")
    match, stages = matcher(settings), Stages(progress)
    with working(settings.threads, cluster) as workers:
        loaded = None if encoder is None else load_encoder(encoder)
        with stages.stage("reading"):
            left, right = workers.here(_read, (left, right), (left_options, right_options))
            wanted = wanted_ids(left, right, settings.only)
            heeded = ignoring(left, right, settings.ignore)
            known = gather_known(*heeded, seeds, reject, settings)
        check_memory((left, right), memory, cluster is not None)
        with stages.stage("indexing"):
            kept = known.mentioned()
            if settings.only:
                kept = [pl.concat(ids) for ids in zip(kept, wanted, strict=True)]
            ours, theirs = workers.here(folded_ignoring, (left, right), heeded, kept)
            sides = Numbered.pair(ours, theirs)
            problem = Problem.of(*sides, known.seeds, known.rejected, workers.here)
            pins = pinned(ours, theirs, settings.pin)
            ids = compared_ids(sides, pins, settings.same_ids)
            problem = replace(problem, ids=ids, pins=pins, many=settings.many)
        if loaded is not None:
            with stages.stage("encoding"):
                problem = problem.encoded(loaded)
        execution = Execution(workers, None if checkpoints is None else Path(checkpoints), resume)
        matching = match(problem, settings, stages, execution)
        with stages.stage("listing"):
            groups = named_groups(matching, *sides)
            links = links_table(matching, known.seeds, groups, *sides)
            relations = relations_table(problem, matching, *sides, workers)
            store = EvidenceStore.of(matching, links, known.rejected, wanted, *sides)
            unmatched = unmatched_table(matching, links, groups, wanted, *sides)
            links = store.wanted(links)
    notes = [NOTHING_TO_RESUME] if resume and not matching.resumed_rounds else []
    notes += folding_notes((left, right), (ours, theirs))
    notes += unused_pins(problem.pins, matching.weighing)
    notes += matching.notes or why_few(ours, theirs, known, matching)
    run = run_record(left, right, known, settings, links, unmatched, notes)
    run |= {"seconds": stages.seconds, "resumed_rounds": matching.resumed_rounds}
    model = named_model(matching.learnt, *sides) if matching.learnt else None
    return Alignment(left, right, links, unmatched, relations, run, store, model)


def _read(source: Any, options: Mapping[str, Any] | None) -> Graph:
    return read(source, **(options or {}))
