"""The times of docs/performance.md on public data: whole `kgweld align` processes.

python benchmarks/speed.py DATA
"""

import sys
import tempfile
from pathlib import Path

from inputs import benchmark
from timing import report_alignment

TASKS = (
    *("zh_en_orphans", "ga16k", "douban", "foursquare_twitter"),
    *("cgmes_mini", "cgmes_mini_nameless", "oaei_restaurants"),
)


def main(data: Path, folder: Path) -> None:
    for language in ("zh", "ja", "fr"):
        for named in (False, True):
            benchmark(folder, data / f"benchmarks/dbp15k_{language}_en", named)
            name = f"DBP15K {language}-en, {'names' if named else 'structure'}"
            report_alignment(name, folder, folder, repeats=3)
    report_alignment("The same, first run", folder, folder, NUMBA_CACHE_DIR=str(folder / "empty"))
    for name in ("srprs_en_fr", "openea_d_w_v1"):
        benchmark(folder, data / "benchmarks" / name, named=False)
        report_alignment(f"`{name}`", folder, folder, repeats=3)
    for task in TASKS:
        report_alignment(f"`{task}`", data / "tasks" / task, folder, repeats=3)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
