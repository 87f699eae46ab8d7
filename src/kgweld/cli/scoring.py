"""The commands that score links."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

import kgweld
from kgweld.cli import printing
from kgweld.cli.options import AsJson, Devices, Encoders, IpeaSettings, Methods, chosen_method
from kgweld.cli.progress import showing_progress
from kgweld.core.settings import BenchmarkEvidence, Device, Method, Setting, Side

app = typer.Typer()


@app.command()
def evaluate(
    links: Annotated[Path, typer.Argument(help="A links.csv, or any two columns of ids.")],
    gold: Annotated[Path, typer.Argument(help="The true links.")],
    no_counterpart: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Ids known to have none, one on each line.")
    ] = None,
    many: Annotated[
        Side | None, typer.Option(help="As for align. Recall is then over that side's entities.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Score links against a gold standard, leaving out the seeds."""
    score = kgweld.evaluate(links, gold, no_counterpart=no_counterpart, many=many)
    printing.show(asdict(score), printing.describe_score(score), as_json)


@app.command()
def benchmark(
    folder: Annotated[Path, typer.Argument(help="A DBP15K or OpenEA folder.")],
    setting: Annotated[
        Setting, typer.Option(help="Candidates: every entity, or only test entities.")
    ] = Setting.OPEN,
    evidence: Annotated[
        BenchmarkEvidence, typer.Option(help="What to use beside the structure.")
    ] = BenchmarkEvidence.STRUCTURE,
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
