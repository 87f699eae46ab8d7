"""The commands. Each imports what it needs, so that `--help` is quick."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

import kgweld
from kgweld.cli import dispatch, printing
from kgweld.cli.options import (
    AsJson,
    Devices,
    Encoders,
    IpeaSettings,
    Methods,
    Output,
    OutputFile,
    SameIds,
    Threshold,
    assignments,
    chosen_method,
    limit_threads,
    single,
)
from kgweld.cli.progress import showing_progress
from kgweld.cli.reading import Reading, with_reading
from kgweld.settings import Device, Evidence, Method, Setting, Settings, Side

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
app.add_typer(dispatch.app, name="dispatch")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"kgweld {version('kgweld')}")
        raise typer.Exit


@app.callback()
def _common(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Find which entities of two knowledge graphs are the same."""


@app.command()
def demo(output: Output = Path("kgweld-demo"), as_json: AsJson = False) -> None:
    """Align and fuse two generated registers of a power grid, and score the links."""
    from kgweld.evaluation.demo import FUSED, run_demo

    with showing_progress() as progress:
        alignment, score = run_demo(output, progress)
    text = (
        f"{printing.describe_run(alignment.run, output / 'run')}\n"
        f"Fused       {output / 'run' / FUSED}\n{printing.describe_score(score)}"
    )
    printing.show(alignment.run | {"score": asdict(score)}, text, as_json)


@app.command()
@with_reading
def align(
    left: Annotated[Path, typer.Argument(help="RDF, a table, or a folder or zip of them.")],
    right: Annotated[Path, typer.Argument(help="The other graph.")],
    output: Output,
    seeds: Annotated[list[Path] | None, typer.Option(metavar="FILE", help="Known links.")] = None,
    reject: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="Pairs that must not be linked.")
    ] = None,
    threshold: Threshold = Settings.threshold,
    many: Annotated[
        Side | None, typer.Option(help="Let several entities of this side link to the same one.")
    ] = None,
    pin: Annotated[
        list[str] | None, typer.Option(metavar="LEFT=RIGHT", help="Properties that correspond.")
    ] = None,
    ignore: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A property that is no evidence.")
    ] = None,
    encoder: Encoders = None,
    method: Methods = Method.FAST,
    device: Devices = Device.CPU,
    ipea: IpeaSettings = None,
    same_ids: SameIds = Settings.same_ids,
    threads: Annotated[int | None, typer.Option(metavar="N", help="All cores by default.")] = None,
    cluster: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="A Dask scheduler to work with.")
    ] = None,
    memory: Annotated[
        float | None, typer.Option(metavar="GB", help="The machine's by default.")
    ] = None,
    resume: Annotated[
        bool, typer.Option("--resume", help="Go on with an interrupted run.")
    ] = False,
    as_json: AsJson = False,
    *,
    reading: Reading,
) -> None:
    """Link the entities of two graphs."""
    limit_threads(threads)
    from kgweld.writers.run_folder import CHECKPOINTS, FILES
    from kgweld.writers.staging import check_folder

    options = reading.for_each(2)
    check_folder(output, FILES, [left, right, *(seeds or []), *(reject or [])])
    with showing_progress() as progress:
        alignment = kgweld.align(
            left,
            right,
            seeds=single(seeds, "--seeds"),
            reject=single(reject, "--reject"),
            threshold=threshold,
            many=many,
            pin=assignments(pin, "--pin", "LEFT=RIGHT"),
            ignore=ignore or (),
            encoder=encoder,
            method=chosen_method(method, ipea),
            device=device,
            same_ids=same_ids,
            threads=threads,
            cluster=cluster,
            memory=memory,
            checkpoints=output / CHECKPOINTS,
            resume=resume,
            left_options=options[0],
            right_options=options[1],
            progress=progress,
        )
    alignment.write(output)
    run = alignment.run
    printing.show(run, printing.describe_run(run, output), as_json, run["notes"])


@app.command()
def explain(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="What `align` wrote.")],
    id: Annotated[str, typer.Argument(help="An entity's id, or its label.")],
    side: Annotated[Side | None, typer.Option(help="Needed if both graphs have the id.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show why an entity got its link, or none."""
    explanation = kgweld.explain(folder, id, side)
    printing.show(asdict(explanation), str(explanation), as_json)


@app.command()
def export(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="What `align` wrote.")],
    output: OutputFile,
) -> None:
    """Write a run's links as owl:sameAs (.nt, .ttl), SSSOM (.tsv) or an OAEI Alignment (.rdf)."""
    from kgweld.writers.links import export_links

    print(f"Wrote {export_links(folder, output):,} links to {output}")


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
    from kgweld.writers.fused import check_output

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
def evaluate(
    links: Annotated[Path, typer.Argument(help="A links.csv, or any two columns of ids.")],
    gold: Annotated[Path, typer.Argument(help="The true links.")],
    no_counterpart: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Ids known to have none, one on each line.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Score links against a gold standard, leaving out the seeds."""
    score = kgweld.evaluate(links, gold, no_counterpart=no_counterpart)
    printing.show(asdict(score), printing.describe_score(score), as_json)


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


@app.command()
def benchmark(
    folder: Annotated[Path, typer.Argument(help="A DBP15K or OpenEA folder.")],
    setting: Annotated[
        Setting, typer.Option(help="Candidates: every entity, or only test entities.")
    ] = Setting.OPEN,
    evidence: Annotated[
        Evidence, typer.Option(help="What to use beside the structure.")
    ] = Evidence.STRUCTURE,
    seed_share: Annotated[
        float | None, typer.Option(metavar="P", help="By default the folder's folds, or else 0.3.")
    ] = None,
    splits: Annotated[
        int, typer.Option(metavar="N", min=1, help="How many splits to average.")
    ] = 1,
    encoder: Encoders = None,
    method: Methods = Method.FAST,
    device: Devices = Device.CPU,
    ipea: IpeaSettings = None,
    as_json: AsJson = False,
) -> None:
    """Split a benchmark's gold links into seeds and tests, align, and score."""
    from kgweld.evaluation import protocols

    with showing_progress() as progress:
        trials = protocols.benchmark(
            folder,
            setting=setting,
            evidence=evidence,
            seed_share=seed_share,
            splits=splits,
            encoder=encoder,
            method=chosen_method(method, ipea),
            device=device,
            progress=progress,
        )
    title = f"{folder.resolve().name}: {setting} setting, evidence: {evidence}, method: {method}"
    rows = {str(split): row for split, row in enumerate(trials["splits"], 1)} | {
        "mean": trials["mean"]
    }
    printing.show(trials, printing.describe_trials(title, rows), as_json)
