import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest

from kgweld import InputError
from kgweld.io.staging import csv_writer, text_writer, write_together

NAMES = ["record", "middle", "last"]
DYING = """
import os, sys
from pathlib import Path
from kgweld.io.staging import text_writer
from kgweld.io.staging import write_together
moves, replace = iter(range(int(sys.argv[2]))), Path.replace
Path.replace = lambda *paths: os._exit(9) if next(moves, None) is None else replace(*paths)
write_together(Path(sys.argv[1]), dict.fromkeys(["record", "middle", "last"], text_writer("new")))
"""


def write(folder, text):
    write_together(folder, dict.fromkeys(NAMES, text_writer(text)))


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir() if path.is_file()}


@pytest.mark.parametrize("moves", range(6))
def test_a_killed_process_never_mixes_two_outputs(tmp_path, moves):
    write(tmp_path, "old")
    assert subprocess.call([sys.executable, "-c", DYING, tmp_path, str(moves)]) == 9
    left = contents(tmp_path)
    assert len(set(left.values())) <= 1
    assert sorted(left) == sorted(NAMES[: len(left)])
    write(tmp_path, "next")
    assert sorted(path.name for path in tmp_path.iterdir()) == sorted(NAMES)


@pytest.mark.parametrize("moves", range(6))
def test_ctrl_c_leaves_the_earlier_output(tmp_path, monkeypatch, moves):
    write(tmp_path, "old")
    calls, replace = iter(range(100)), Path.replace

    def interrupted(*paths):
        replace(*paths)
        if next(calls) == moves:
            raise KeyboardInterrupt

    monkeypatch.setattr(Path, "replace", interrupted)
    with pytest.raises(KeyboardInterrupt):
        write(tmp_path, "new")
    assert contents(tmp_path) == dict.fromkeys(NAMES, "old")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="it needs a full device")
@pytest.mark.parametrize("format", ["csv", "parquet"])
def test_a_full_disk_leaves_the_earlier_output(tmp_path, format):
    write(tmp_path, "old")
    table = pl.DataFrame({"a": ["x"]})
    writer = csv_writer(table) if format == "csv" else table.write_parquet
    with pytest.raises(InputError, match="could not be written"):
        write_together(
            tmp_path, {"record": text_writer("new"), "last": lambda _: writer("/dev/full")}
        )
    assert contents(tmp_path) == dict.fromkeys(NAMES, "old")
    assert len(list(tmp_path.iterdir())) == len(NAMES)
