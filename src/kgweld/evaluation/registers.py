"""Seeded pairs of plant registers: flat tables with their own columns, units and habits."""

import numpy as np
import polars as pl

from kgweld.evaluation.generator import GraphPair, misspelt, place_names

FUELS = {"wind": "WND", "solar": "PV", "gas": "NG", "hydro": "WAT", "coal": "HC", "waste": "MSW"}
RENAMED = {
    "id": "key",
    "name": "title",
    "owner": "operator",
    "fuel": "carrier",
    "capacity_mw": "kW",
    "height_m": "feet",
    "commissioned": "since",
    "serial": "permit",
    "lat": "northing",
    "lon": "easting",
}


def generate_registers(
    size: int, *, seed: int = 0, overlap: float = 0.6, gaps: float = 0.2, noise: float = 0.2
) -> GraphPair:
    """Two tables of power plants, in which no column has the same name.

    Args:
        size: About how many rows each table has.
        overlap: The share of each table's plants that the other has too.
        gaps: The share of cells that are empty.
        noise: The share of the right table's cells that say something else altogether.
    """
    random = np.random.default_rng(seed)
    count = round(size * (2 - overlap))
    plants = _plants(count, random)
    others = _plants(count, random)
    right = _restated(
        plants.with_columns(
            others[name].zip_with(pl.Series(random.random(count) < noise), plants[name])
            for name in plants.columns
        ),
        random,
    )
    lot = random.random(count) * (2 - overlap)
    ids = {side: side[0] + pl.Series(random.permutation(count)).cast(str) for side in "LR"}
    left, right = (
        table.select(
            pl.when(pl.Series(random.random(count) >= gaps)).then(name) for name in table.columns
        )
        .insert_column(0, ids[side].alias("id"))
        .filter(present)
        .sort("id")
        for table, side, present in ((plants, "L", lot < 1), (right, "R", lot >= 1 - overlap))
    )
    gold = pl.DataFrame({"left": ids["L"], "right": ids["R"]}).filter(
        (lot < 1) & (lot >= 1 - overlap)
    )
    return GraphPair(left, right.rename(RENAMED), gold)


def _plants(count: int, random: np.random.Generator) -> pl.DataFrame:
    """A table of random power plants.

    Plants come in clusters that share a town, an owner and a fuel, which makes look-alikes.
    """
    towns = max(count // 3, 1)
    town = random.integers(towns, size=count)

    def mostly_by_town(choices: pl.Series) -> pl.Series:
        draws = (random.random(towns + count) ** 3 * len(choices)).astype(int)
        return choices.gather(np.where(random.random(count) < 0.6, draws[town], draws[towns:]))

    where = random.normal((51, 10), 2, (towns, 2))[town] + random.normal(0, 0.05, (count, 2))
    site = place_names(count, random).str.head(4)
    return pl.DataFrame(
        {
            "name": (place_names(towns, random).gather(town) + " " + site).str.to_titlecase(),
            "owner": mostly_by_town(place_names(towns, random).str.to_titlecase() + " Energy"),
            "fuel": mostly_by_town(pl.Series(list(FUELS))),
            "capacity_mw": random.lognormal(3, 1.2, count).round(1),
            "height_m": random.lognormal(4, 0.5, count).round(),
            "commissioned": pl.Series(random.integers(0, 20_000, count)).cast(pl.Date),
            "serial": pl.Series(random.integers(10**6, 10**7, count)).cast(str),
            "lat": where[:, 0].round(4),
            "lon": where[:, 1].round(4),
        }
    )


def _restated(plants: pl.DataFrame, random: np.random.Generator) -> pl.DataFrame:
    def jitter(spread: float) -> pl.Series:
        return pl.Series(random.normal(0, spread, plants.height))

    serial = pl.col("serial")
    return plants.with_columns(
        name=misspelt(plants["name"], random).str.to_uppercase() + " power station",
        owner=misspelt(plants["owner"], random).str.replace("Energy", "Ltd"),
        fuel=pl.col("fuel").replace_strict(FUELS),
        capacity_mw=(pl.col("capacity_mw") * 1000 * (1 + jitter(0.01))).round(),
        height_m=(pl.col("height_m") / 0.3048).round(1).cast(str).str.replace(r"\.", ","),
        commissioned=pl.col("commissioned").dt.strftime("%d.%m.%Y"),
        serial=serial.str.head(3) + "-" + serial.str.tail(4),
        lat=(pl.col("lat") + jitter(0.002)).round(3),
        lon=(pl.col("lon") + jitter(0.002)).round(3),
    )
