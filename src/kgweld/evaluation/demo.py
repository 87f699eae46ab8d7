"""The built-in example."""

from pathlib import Path

from kgweld.api.alignment import Alignment, align
from kgweld.api.fused_graph import fuse
from kgweld.core.errors import InputError
from kgweld.evaluation.generator import generate
from kgweld.evaluation.metrics import Score, evaluate
from kgweld.runtime.stages import Progress

FUSED = "fused.trig"


def run_demo(folder: Path, progress: Progress | None = None) -> tuple[Alignment, Score]:
    """Write two generated registers into `folder`, and the results into `folder/run`."""
    pair = generate(3000)
    tables = {"left": pair.left, "right": pair.right, "seeds": pair.seeds(0.1), "gold": pair.gold}
    files = {folder / f"{name}.csv": table.write_csv().encode() for name, table in tables.items()}
    for path, content in files.items():
        if path.exists() and path.read_bytes() != content:
            raise InputError("The demo would overwrite it", "Choose another folder with -o.", path)
    folder.mkdir(parents=True, exist_ok=True)
    for path, content in files.items():
        path.write_bytes(content)
    left, right, seeds, gold = files
    alignment = align(left, right, seeds=seeds, progress=progress)
    alignment.write(folder / "run")
    fuse(alignment).write(folder / "run" / FUSED)
    return alignment, evaluate(alignment, gold)
