"""Splink beside kgweld on the plant tasks, as whole processes. It needs `pip install splink`.

python benchmarks/splink_plants.py DATA

Splink is told which columns correspond and how to compare them. It is trained by EM, cut at 0.5,
and made one-to-one greedily. kgweld gets the two paths.
"""

import csv
import subprocess
import sys
import tempfile
import time
from pathlib import Path

TASKS = ("plants_kwl", "plants_kwl_third", "plants_kwl_disjoint", "plants_hydro")
CLEAN = "nullif(trim(regexp_replace(lower(strip_accents({})), '[^a-z0-9]+', ' ', 'g')), '')"
GENERIC = "hydroelectric|pumped storage|power ?(plant|station)"
KWL = f"""
    id AS unique_id,
    {CLEAN.format(f"regexp_replace(replace(name, '_', ' '), '{GENERIC}', '', 'gi')")} AS name,
    {CLEAN.format('"isOwnedBy/hasName"')} AS owner,
    "realizes/consumesPrimaryFuel" AS fuel,
    "designCapacity/hasValue/numericalValue"::DOUBLE AS capacity,
    "hasYearOfBuilt/hasValue/numericalValue"::DOUBLE AS year
"""
HYDRO_LEFT = f"""
    id AS unique_id, {CLEAN.format("name")} AS name, installed_capacity_MW::DOUBLE AS capacity,
    lat::DOUBLE AS lat, lon::DOUBLE AS lon, 'Hydro' AS fuel
"""
HYDRO_RIGHT = f"""
    id AS unique_id, {CLEAN.format(f"regexp_replace(name, '({GENERIC}).*', '', 'i')")} AS name,
    capacity_mw::DOUBLE AS capacity, latitude::DOUBLE AS lat, longitude::DOUBLE AS lon,
    primary_fuel AS fuel
"""


def run_splink(folder: Path, output: Path) -> None:
    import duckdb
    import splink.comparison_level_library as levels
    import splink.comparison_library as compare
    from splink import DuckDBAPI, Linker, SettingsCreator, block_on

    def graded(column: str, *near: object) -> object:
        steps = [levels.NullLevel(column), levels.ExactMatchLevel(column), *near]
        return compare.CustomComparison([*steps, levels.ElseLevel()], column)

    name = compare.JaroWinklerAtThresholds("name", [0.92, 0.85, 0.7])
    comparisons = [
        name.configure(term_frequency_adjustments=True),
        graded("capacity", *(levels.PercentageDifferenceLevel("capacity", p) for p in (0.02, 0.2))),
    ]
    same_start, same_size = block_on("substr(name, 1, 4)"), block_on("round(capacity)", "fuel")
    if "hydro" in folder.name:
        columns = HYDRO_LEFT, HYDRO_RIGHT
        comparisons.append(compare.DistanceInKMAtThresholds("lat", "lon", [0.1, 1, 10, 50]))
        blocks = [block_on("round(lat)", "round(lon)", "fuel"), block_on("name", "fuel")]
        training = [block_on("name"), block_on("round(lat, 2)", "round(lon, 2)")]
    else:
        columns = KWL, KWL
        owner = compare.JaroWinklerAtThresholds("owner", [0.9, 0.8])
        comparisons += [
            owner.configure(term_frequency_adjustments=True),
            compare.ExactMatch("fuel").configure(term_frequency_adjustments=True),
            graded("year", levels.AbsoluteDifferenceLevel("year", 2)),
        ]
        blocks = [same_start, same_size, block_on("substr(owner, 1, 5)")]
        training = [block_on("name"), block_on("capacity")]

    connection = duckdb.connect()
    for side, selected in zip(("left", "right"), columns, strict=True):
        source = "read_csv(?, all_varchar = true)"
        query = f"CREATE TABLE {side}_plants AS SELECT {selected} FROM {source}"
        connection.execute(query, [str(folder / f"{side}.csv")])
    engine = DuckDBAPI(connection)
    settings = SettingsCreator(
        link_type="link_only",
        comparisons=comparisons,
        blocking_rules_to_generate_predictions=blocks,
    )
    linker = Linker([engine.register(f"{side}_plants") for side in ("left", "right")], settings)
    linker.training.estimate_probability_two_random_records_match([block_on("name", "fuel")], 0.6)
    linker.training.estimate_u_using_random_sampling(max_pairs=1e6, seed=0)
    for rule in training:
        linker.training.estimate_parameters_using_expectation_maximisation(rule)
    found = linker.inference.predict(threshold_match_probability=0.5).as_duckdbpyrelation()
    pairs = found.order("match_weight DESC, unique_id_l, unique_id_r")
    taken: set[str] = set()
    with output.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["left", "right"])
        for pair in pairs.select("unique_id_l, unique_id_r").fetchall():
            if taken.isdisjoint(pair):
                taken.update(pair)
                writer.writerow(pair)


def main(data: Path, scratch: Path) -> None:
    import kgweld

    print("| Task | System | F1 | Links | Seconds |")
    for task in TASKS:
        folder = data / "tasks" / task
        files = [folder / "left.csv", folder / "right.csv"]
        systems = {
            "Splink": ([__file__, folder, scratch / "splink.csv"], "splink.csv"),
            "kgweld": (["-m", "kgweld", "align", *files, "-o", scratch / "run"], "run/links.csv"),
        }
        alone = folder / "no_counterpart.txt"
        for system, (arguments, links) in systems.items():
            times = []
            for _ in range(3):
                start = time.perf_counter()
                subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
                times.append(time.perf_counter() - start)
            score = kgweld.evaluate(
                scratch / links,
                folder / "gold.tsv",
                no_counterpart=alone if alone.exists() else None,
            )
            row = task, system, f"{score.f1:.3f}", score.links, f"{sorted(times)[1]:.1f}"
            print("|", " | ".join(map(str, row)), "|", flush=True)


if __name__ == "__main__":
    if len(sys.argv) == 3:
        run_splink(*map(Path, sys.argv[1:]))
    else:
        with tempfile.TemporaryDirectory() as folder:
            main(Path(sys.argv[1]), Path(folder))
