"""Every command and its Python call, on a small and a large generated input.

python benchmarks/commands.py [WORD]     a word limits the run to the rows that hold it

A command is a whole process. The call runs in a process that has its libraries loaded.
"""

import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import chdir
from functools import partial
from pathlib import Path

import inputs
import polars as pl
from openpyxl import Workbook
from pyoxigraph import parse, serialize
from timing import time_command

import kgweld
from kgweld import dispatch
from kgweld.api.export import export_links
from kgweld.fusion.writers.formats import FORMATS

SEED = 11  # which nothing was tuned on
SIZES = ((2_000, "case30", 50), (50_000, "case118", 100))  # entities; a grid and its episodes
Job = tuple[str, str | None, Callable[[], object]]  # name, command, call


def graph_jobs(size: int) -> Iterator[Job]:
    for folder, make, share in (
        ("t", inputs.tables, 1),
        ("i", inputs.graphs, 10),
        (".", inputs.graphs, 1),
    ):
        Path(folder).mkdir(exist_ok=True)
        make(Path(folder), size // share, SEED)

    def align(folder: str, suffix: str, **options: object) -> None:
        paths = (f"{folder}/{side}.{suffix}" for side in ("left", "right"))
        kgweld.align(*paths, **options).write(f"{folder}/run")

    graphs, links = "left.nt right.nt", "run/links.csv"
    yield (
        "align",
        f"align {graphs} --seeds seeds.csv -o run",
        partial(align, ".", "nt", seeds="seeds.csv"),
    )
    yield "align, tables", "align t/left.csv t/right.csv -o t/run", partial(align, "t", "csv")
    yield (
        "align --method ipea, on a tenth of the size",
        "align i/left.nt i/right.nt --seeds i/seeds.csv --method ipea -o i/run",
        partial(align, "i", "nt", seeds="i/seeds.csv", method="ipea"),
    )
    alignment = kgweld.align("left.nt", "right.nt", seeds="seeds.csv")
    alignment.write("run")
    yield "Writing the run folder, with its page", None, partial(alignment.write, "run")
    entity = alignment.links["left"][-1]
    yield "explain", f"explain run {entity}", partial(kgweld.explain, "run", entity)
    yield "evaluate", f"evaluate {links} gold.csv", partial(kgweld.evaluate, links, "gold.csv")
    for name in ("links.nt", "links.tsv", "links.rdf"):
        yield (
            f"export to {name}",
            f"export run -o {name}",
            partial(export_links, Path("run"), Path(name)),
        )
    for form in FORMATS:
        yield (
            f"fuse --links, to {form}",
            f"fuse {graphs} --links {links} -o fused.{form} --to {form}",
            lambda form=form: kgweld.fuse(*graphs.split(), links=links).write(
                f"fused.{form}", form
            ),
        )
    fused = kgweld.fuse(alignment)
    for form in FORMATS:
        fused.write(f"g.{form}", form)
    for form in ("rdf", "jsonld"):
        serialize(parse(path="g.nt"), f"g.{form}")
    table, book = pl.read_csv("t/left.csv"), Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in [table.columns, *table.iter_rows()]:
        sheet.append(row)
    book.save("g.xlsx")
    for form in (*FORMATS, "rdf", "jsonld", "xlsx"):
        yield f"inspect {form}", f"inspect g.{form}", partial(kgweld.read, f"g.{form}")


def dispatch_jobs(case: str, episodes: int) -> Iterator[Job]:
    def simulate(name: str, seed: int) -> None:
        dispatch.simulate(case, episodes, centre=name, seed=seed).write(f"{name}.csv")

    for seed, name in enumerate("ab", SEED):
        simulate(name, seed)
        dispatch.build(f"{name}.csv").write(f"{name}.zip")
    jobs = {
        f"simulate --case {case} --episodes {episodes} --seed {SEED} -o a.csv": partial(
            simulate, "a", SEED
        ),
        "build a.csv -o a.zip": lambda: dispatch.build("a.csv").write("a.zip"),
        "fuse a.zip b.zip -o c.zip": lambda: dispatch.fuse("a.zip", "b.zip").write("c.zip"),
        f"recommend a.zip b.csv --row 2 --case {case}": partial(
            dispatch.recommend, "a.zip", "b.csv", case, row=2
        ),
        "warn a.zip b.csv": partial(dispatch.warn, "a.zip", "b.csv"),
        "export a.zip -o agent": partial(dispatch.export, "a.zip", "agent"),
        f"evaluate a.zip --case {case} --emergencies 20": partial(
            dispatch.evaluate, "a.zip", case, 20
        ),
    }
    for command, call in jobs.items():
        yield f"dispatch {command.split()[0]}", f"dispatch {command}", call


def main(word: str) -> None:
    rows = defaultdict(list)
    for size, case, episodes in SIZES:
        with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
            for jobs in (graph_jobs(size), dispatch_jobs(case, episodes)):
                for name, command, call in (job for job in jobs if word in job[0]):
                    whole = f"{time_command(Path(), command.split())[0]:.1f}" if command else ""
                    if size == SIZES[0][0]:
                        call()  # loads the libraries
                    start = time.perf_counter()
                    call()
                    rows[name] += [whole, f"{time.perf_counter() - start:.2f}"]
    print(f"| --help | {time_command(Path(), ['--help'])[0]:.2f} | | | |")
    for name, cells in rows.items():
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main("".join(sys.argv[1:]))
