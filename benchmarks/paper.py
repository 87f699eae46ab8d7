"""The paper's Tables IV to VI and Figs. 6 to 10, as Markdown tables and plots.

python benchmarks/paper.py DATA OUT [--splits N] [--threads N] [--device cuda]

After an interruption the same command goes on where it stopped. Delete OUT to start afresh.
"""

import argparse
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import mean, stdev
from typing import NamedTuple

from matplotlib.figure import Figure
from paper_trials import KS, Trial, Trials

from kgweld.core.settings import Choice, Ipea, Setting, ViewWeighting, available_cores
from kgweld.methods.ipea.method import using_threads

LANGUAGES = ("zh", "ja", "fr")
FULL, ONCE = Ipea(), Ipea(iterations=1)


class Cell(NamedTuple):
    """One figure of the last iteration, averaged over the splits."""

    options: Ipea = FULL
    figure: str = "hits_at_1"
    splits: int = 1
    seed_share: float = 0.3
    setting: Setting = Setting.CLOSED

    def trials(self, language: str) -> list[Trial]:
        return [
            Trial(language, self.options, split, self.seed_share, self.setting)
            for split in range(self.splits)
        ]


@dataclass(frozen=True)
class Exhibit:
    name: str
    title: str
    rows: dict[str, dict[str, Cell]]  # series -> column -> what to measure
    is_plotted: bool = False


def exhibits(splits: int) -> list[Exhibit]:
    ranking = {"Hits@1": "hits_at_1", "Hits@10": "hits_at_10", "MRR": "mrr"}
    table_4 = {name: Cell(figure=figure, splits=splits) for name, figure in ranking.items()}
    table_4["Open F1"] = Cell(figure="f1", splits=min(splits, 3), setting=Setting.OPEN)
    encoders = {"GAT": replace(ONCE, relations=False), "KGAT": ONCE}
    ablations = {
        "Whole": FULL,
        "Plain sum": Ipea(fusion=ViewWeighting.SUM),
        "Independent choice": Ipea.dat_style(),
        "No iteration": ONCE,
    }
    stages = {"KGAT": "encoder", "Fused": "independent", "Assigned": "hits_at_1"}
    penalties = {"None": replace(ONCE, dropout=0.0)}
    for name, values in (("dropout", (0.2, 0.5)), ("l1", (0.01, 0.1)), ("l2", (0.01, 0.1))):
        penalties |= {f"{name} {v}": replace(penalties["None"], **{name: v}) for v in values}
    systems = {"IPEA": FULL, "DAT-style": Ipea.dat_style(), "CEA-style": Ipea.cea_style()}
    return [
        Exhibit("table-4", f"Table IV, {splits} splits (open F1: at most 3)", {"IPEA": table_4}),
        Exhibit(
            "table-5",
            "Table V: the encoder alone, one iteration",
            {"Encoder": {name: Cell(options, "encoder") for name, options in encoders.items()}},
        ),
        Exhibit(
            "table-6",
            "Table VI: ablations",
            {"IPEA": {name: Cell(options) for name, options in ablations.items()}},
        ),
        Exhibit(
            "figure-6",
            "Fig. 6: iterations",
            {
                name: {str(done): Cell(Ipea(iterations=done), figure) for done in range(1, 6)}
                for name, figure in stages.items()
            },
            is_plotted=True,
        ),
        Exhibit(
            "figure-7",
            "Fig. 7: three choices from the same similarities",
            {"IPEA": {choice: Cell(figure=choice) for choice in reversed(Choice)}},
            is_plotted=True,
        ),
        Exhibit(
            "figure-8",
            "Fig. 8: regularisation of the encoder alone, one iteration",
            {"KGAT": {name: Cell(options, "encoder") for name, options in penalties.items()}},
            is_plotted=True,
        ),
        Exhibit(
            "figure-9",
            "Fig. 9: share of seeds",
            {
                name: {f"{s:.0%}": Cell(options, seed_share=s) for s in (0.1, 0.2, 0.3, 0.4)}
                for name, options in systems.items()
            },
            is_plotted=True,
        ),
        Exhibit(
            "figure-10",
            "Fig. 10: k, from the same similarities",
            {"IPEA": {str(k): Cell(figure=f"k={k}") for k in KS}},
            is_plotted=True,
        ),
    ]


def measured(trials: Trials, cell: Cell, language: str) -> list[float]:
    return [trials.figures(trial)[-1][cell.figure] for trial in cell.trials(language)]


def table(exhibit: Exhibit, trials: Trials) -> str:
    columns = list(next(iter(exhibit.rows.values())))
    lines = [["", *columns], ["---"] * (len(columns) + 1)]
    for language in LANGUAGES:
        for series, cells in exhibit.rows.items():
            runs = [measured(trials, cell, language) for cell in cells.values()]
            texts = [f"{mean(r):.4f}" + (f" ± {stdev(r):.4f}" if r[1:] else "") for r in runs]
            lines.append([f"{language}-en, {series}", *texts])
    return f"## {exhibit.title}\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in lines)


def plot(exhibit: Exhibit, trials: Trials) -> Figure:
    figure = Figure(figsize=(12, 3.5), layout="constrained")
    figure.suptitle(exhibit.title)
    for language, axes in zip(LANGUAGES, figure.subplots(1, len(LANGUAGES)), strict=True):
        for series, cells in exhibit.rows.items():
            hits = [mean(measured(trials, cell, language)) for cell in cells.values()]
            axes.plot(list(cells), hits, marker="o", label=series)
        axes.set(title=f"{language}-en", ylabel="Closed Hits@1")
        axes.tick_params("x", labelrotation=30)
        axes.legend()
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--splits", type=int, default=10)
    parser.add_argument("--threads", type=int, default=available_cores())
    parser.add_argument("--device", default="cpu")
    arguments = parser.parse_args()
    wanted = exhibits(arguments.splits)
    trials = Trials(arguments.data, arguments.out / "trials", arguments.device)
    cells = [cell for exhibit in wanted for row in exhibit.rows.values() for cell in row.values()]
    with using_threads(arguments.threads):
        trials.complete({t for cell in cells for name in LANGUAGES for t in cell.trials(name)})
    text = "\n".join(table(exhibit, trials) for exhibit in wanted)
    (arguments.out / "tables.md").write_text(text, encoding="utf-8")
    for exhibit in wanted:
        if exhibit.is_plotted:
            plot(exhibit, trials).savefig(arguments.out / f"{exhibit.name}.png")
    print(text)


if __name__ == "__main__":
    main()
