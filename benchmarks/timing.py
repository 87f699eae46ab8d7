"""Timing whole processes, on Linux."""

import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

import kgweld

# A child inherits the peak memory of its parent, so a small process stands between them.
MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def time_command(folder: Path, arguments: list, **environment: str) -> tuple[float, float]:
    """Seconds, and peak memory in GB."""
    command = [sys.executable, "-S", "-c", MEASURE, sys.executable, "-m", "kgweld", *arguments]
    start = time.perf_counter()
    kilobytes = subprocess.check_output(command, cwd=folder, env=os.environ | environment)
    return time.perf_counter() - start, int(kilobytes) * 1024 / 1e9


def report_alignment(
    name: str, inputs: Path, output: Path, *options: str, repeats: int = 1, **environment: str
) -> None:
    """`inputs` holds `left`, `right`, `gold` and perhaps `seeds`."""
    files = {path.name.split(".")[0]: path.resolve() for path in inputs.iterdir()}
    seeds = ["--seeds", files["seeds"]] if "seeds" in files else []
    arguments = ["align", files["left"], files["right"], *seeds, "-o", "run", *options]
    runs = [time_command(output, arguments, **environment) for _ in range(repeats)]
    seconds, memory = map(median, zip(*runs, strict=True))
    alone = files.get("no_counterpart")
    f1 = kgweld.evaluate(output / "run/links.csv", files["gold"], no_counterpart=alone).f1
    print(f"| {name} | {seconds:.1f} s | {memory:.2f} GB | {f1:.3f} |", flush=True)
