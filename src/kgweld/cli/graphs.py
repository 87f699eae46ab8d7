"""The commands that show or fuse graphs."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

import kgweld
from kgweld.cli import printing
from kgweld.cli.options import AsJson, OutputFile, SameIds, Threshold, assignments, single
from kgweld.cli.progress import showing_progress
from kgweld.cli.reading import Reading, with_reading
from kgweld.core.settings import Settings

app = typer.Typer()


@app.command()
@with_reading
def fuse(
    graphs: Annotated[list[Path], typer.Argument(help="Two or more. The first one's ids stay.")],
    output: OutputFile,
    links: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="All the links; else it aligns first.")
    ] = None,
    seeds: Annotated[list[Path] | None, typer.Option(metavar="FILE", help="Known links.")] = None,
    to: Annotated[
        str | None,
        typer.Option(metavar="FORMAT", help="nt, nq, ttl, trig, csv, parquet, graphml or neo4j."),
    ] = None,
    rule: Annotated[
        list[str] | None,
        typer.Option(metavar="PROPERTY=RULE", help="For conflicts: mean, min, max, prefer:SOURCE."),
    ] = None,
    name: Annotated[
        list[str] | None, typer.Option("--name", help="What to call each source, in order.")
    ] = None,
    threshold: Threshold = Settings.threshold,
    same_ids: SameIds = Settings.same_ids,
    as_json: AsJson = False,
    *,
    reading: Reading,
) -> None:
    """Make one graph of several, keeping every fact and its source."""
    from kgweld.fusion.writers.formats import check_output

    options = reading.for_each(len(graphs))
    check_output(output, to, [*graphs, *(links or []), *(seeds or [])])
    with showing_progress() as progress:
        fused = kgweld.fuse(
            *(kgweld.read(graph, **own) for graph, own in zip(graphs, options, strict=True)),
            links=single(links, "--links"),
            seeds=single(seeds, "--seeds"),
            rules=dict(assignments(rule, "--rule", "PROPERTY=RULE")),
            names=name,
            threshold=threshold,
            same_ids=same_ids,
            progress=progress,
        )
    result = fused.counts() | {"files": [str(path) for path in fused.write(output, to)]}
    printing.show(
        result | {"notes": fused.notes}, printing.describe_fusion(result), as_json, fused.notes
    )


@app.command()
@with_reading
def inspect(
    graph: Annotated[Path, typer.Argument(help="RDF, a table, or a folder or zip of them.")],
    as_json: AsJson = False,
    *,
    reading: Reading,
) -> None:
    """Show how a graph is read: counts, labels, columns and problems."""
    [options] = reading.for_each(1)
    read = kgweld.read(graph, **options)
    result = read.counts() | {
        "sources": [asdict(source) for source in read.sources],
        "notes": read.notes,
    }
    printing.show(result, printing.describe_graph(read), as_json, read.notes)
