"""The commands that make a run folder, or read one."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

import kgweld
from kgweld.cli import printing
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
from kgweld.core.settings import Device, Method, Settings, Side

app = typer.Typer()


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
    only: Annotated[
        list[str] | None, typer.Option(metavar="CLASS", help="List only the links of this class.")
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
    from kgweld.io.staging import check_folder
    from kgweld.results.run_folder import CHECKPOINTS, FILES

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
            only=only or (),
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
    from kgweld.api.export import export_links

    print(f"Wrote {export_links(folder, output):,} links to {output}")
