"""How time and memory grow: whole `kgweld align` processes on generated inputs.

python benchmarks/scale.py [KIND...]
"""

import sys
import tempfile
from pathlib import Path

import inputs
from timing import report_alignment

SIZES = {
    "graphs": (10_000, 20_000, 100_000, 1_000_000),
    "tables": (10_000, 100_000, 1_000_000),
    "hub": (10_000, 100_000),
    "chain": (10_000, 100_000),
    "equal_names": (10_000, 100_000),
}

if __name__ == "__main__":
    for kind in sys.argv[1:] or SIZES:
        for size in SIZES[kind]:
            with tempfile.TemporaryDirectory() as scratch:
                getattr(inputs, kind)(folder := Path(scratch), size)
                report_alignment(f"{kind}, {size:,}", folder, folder)
                if (kind, size) == ("graphs", 1_000_000):
                    report_alignment("The same, on one thread", folder, folder, "--threads", "1")
