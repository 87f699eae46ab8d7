"""The commands under `kgweld dispatch`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from kgweld import dispatch
from kgweld.cli import printing
from kgweld.cli.options import AsJson, Methods, Output, single
from kgweld.cli.progress import showing_progress
from kgweld.core.settings import Method, Region, Tree

app = typer.Typer(no_args_is_help=True, help="Power grid dispatch graphs: decision support.")

CASE_HELP = "A MATPOWER .m or .mat file, or a name such as case39."
GraphFile = Annotated[Path, typer.Argument(help="What `build` or `fuse` wrote.")]
NewGraph = Annotated[Path, typer.Option("-o", "--output", metavar="FILE", help="A .zip to write.")]
Case = Annotated[str, typer.Option(metavar="CASE", help=CASE_HELP)]
Model = Annotated[str | None, typer.Option(metavar="CASE", help=f"To verify in. {CASE_HELP}")]
Openable = Annotated[
    list[str] | None,
    typer.Option(metavar="LINES", help="The lines that may be opened, with commas, or none."),
]
Seed = Annotated[int, typer.Option(metavar="N", min=0, help="Of the random draws.")]
Episodes = Annotated[
    int, typer.Option(metavar="N", min=1, help="Emergencies in a centre's records.")
]
Emergencies = Annotated[int, typer.Option(metavar="N", min=1, help="Emergencies to test on.")]


@app.command()
def demo(
    output: Output = Path("kgweld-dispatch-demo"),
    episodes: Episodes = 2000,
    emergencies: Emergencies = 1000,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Simulate two centres on IEEE 39, fuse their graphs, and measure the recommendations."""
    with showing_progress() as progress:
        summary = dispatch.demo(
            output, episodes=episodes, emergencies=emergencies, seed=seed, progress=progress
        )
    fusion = {
        "One centre": f"{summary['best_centre_resolved']:.1%} resolved by the better graph alone",
        "Fused": f"{summary['fused_resolved']:.1%}",
        "Renamed": f"{summary['renamed_fused_resolved']:.1%} with one centre's names unknown",
        "Page": str(output / "report.html"),
    }
    text = f"{printing.describe_methods(summary)}\n\n{printing.aligned(fusion)}"
    printing.show(summary, text, as_json)


@app.command()
def simulate(
    output: Annotated[
        Path, typer.Option("-o", "--output", metavar="FILE", help="A .csv or .parquet to write.")
    ],
    case: Case = "case39",
    episodes: Episodes = 2000,
    region: Annotated[Region, typer.Option(help="Whose outages the centre sees.")] = Region.ALL,
    centre: Annotated[
        str | None, typer.Option(metavar="NAME", help="By default the file's.")
    ] = None,
    openable: Openable = None,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Write the records of a simulated centre, and their manifest."""
    from kgweld.dispatch.records.episodes import check_records_path

    check_records_path(output)
    with showing_progress() as progress:
        records = dispatch.simulate(
            case,
            episodes,
            centre=centre or output.stem,
            region=region,
            openable=openable,
            seed=seed,
            progress=progress,
        )
    files = [str(path) for path in records.write(output)]
    printing.show_fields({"states": records.table.height, "files": files}, as_json)


@app.command()
def build(
    records: Annotated[Path, typer.Argument(help="A table with a row for each state.")],
    output: NewGraph,
    manifest: Annotated[
        Path | None, typer.Option(metavar="FILE", help="By default NAME.manifest.json beside it.")
    ] = None,
    tree: Annotated[
        Tree, typer.Option(help="Split first by limit, or only by action.")
    ] = Tree.LIMIT,
    as_json: AsJson = False,
) -> None:
    """Make a dispatch graph from records."""
    _save(dispatch.build(records, manifest, tree=tree), output, as_json)


@app.command()
def fuse(
    graphs: Annotated[list[Path], typer.Argument(help="Two or more. The first one's names stay.")],
    output: NewGraph,
    links: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="All links of equipment.")
    ] = None,
    seeds: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="Some links of equipment.")
    ] = None,
    method: Methods = Method.FAST,
    as_json: AsJson = False,
) -> None:
    """Make one graph of several centres', aligning their equipment where the names differ."""
    known = {"links": single(links, "--links"), "seeds": single(seeds, "--seeds")}
    with showing_progress():
        fused = dispatch.fuse(*graphs, method=method, **known)
    _save(fused, output, as_json)


@app.command()
def recommend(
    graph: GraphFile,
    state: Annotated[Path, typer.Argument(help="A table with the columns of a record.")],
    case: Model = None,
    row: Annotated[int | None, typer.Option(metavar="N", help="Which state, from 1.")] = None,
    target: Annotated[str, typer.Option(metavar="GROUP", help="Where to go.")] = "secure",
    openable: Openable = None,
    as_json: AsJson = False,
) -> None:
    """Rank the actions for a state, and find a path to a secure one."""
    advice = dispatch.recommend(graph, state, case, row=row, target=target, openable=openable)
    printing.show(asdict(advice), str(advice), as_json)


@app.command()
def warn(
    graph: GraphFile,
    states: Annotated[Path, typer.Argument(help="A table with a row for each state.")],
    case: Model = None,
    as_json: AsJson = False,
) -> None:
    """Show which states drift towards a violation, and which next outages would break a limit."""
    rows = dispatch.warn(graph, states, case).to_dicts()
    printing.show({"states": rows}, "\n".join(map(printing.describe_warning, rows)), as_json)


@app.command()
def export(graph: GraphFile, output: Output, as_json: AsJson = False) -> None:
    """Write demonstrations and action masks for agents, and the groups with their rules."""
    printing.show_fields({"files": [str(path) for path in dispatch.export(graph, output)]}, as_json)


@app.command()
def evaluate(
    graph: GraphFile,
    case: Case = "case39",
    emergencies: Emergencies = 1000,
    impedance_error: Annotated[
        float, typer.Option(metavar="SHARE", help="How far off the screening model is.")
    ] = 0.0,
    openable: Openable = None,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Measure recommendations on fresh emergencies, beside four other methods."""
    with showing_progress() as progress:
        result = dispatch.evaluate(
            graph,
            case,
            emergencies,
            impedance_error=impedance_error,
            openable=openable,
            seed=seed,
            progress=progress,
        )
    printing.show(result, printing.describe_methods(result), as_json)


def _save(graph: dispatch.DispatchGraph, output: Path, as_json: bool) -> None:
    graph.write(output)
    printing.show_fields(graph.counts() | {"files": [str(output)]}, as_json, graph.notes)
