import json
import os
import subprocess
import sys

import pytest
from polars.testing import assert_frame_equal

import kgweld
from kgweld.evaluation.registers import generate_registers


def interrupted(rounds, **given):
    def interrupt(stage, done, _):
        if (stage, done) == ("matching", rounds):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        kgweld.align(**given, progress=interrupt)


@pytest.mark.parametrize("rounds", [1, 4, 6])
@pytest.mark.parametrize("kind", ["seeds", "no seeds", "tables"])
def test_a_resumed_run_gives_the_same_links(pair, tmp_path, kind, rounds):
    pair = generate_registers(300) if kind == "tables" else pair
    seeds = pair.seeds(0.2) if kind == "seeds" else None
    given = {"left": pair.left, "right": pair.right, "seeds": seeds}
    interrupted(rounds, **given, checkpoints=tmp_path)
    resumed = kgweld.align(**given, checkpoints=tmp_path, resume=True)
    assert resumed.run["resumed_rounds"] == rounds
    assert_frame_equal(resumed.links, kgweld.align(**given).links, check_exact=True)


def test_the_command_resumes_only_the_same_job(run, pair, tmp_path):
    pair.left.write_csv(left := tmp_path / "left.csv")
    pair.right.write_csv(right := tmp_path / "right.csv")
    interrupted(3, left=left, right=right, checkpoints=tmp_path / "out/.kgweld-rounds")
    assert "other inputs" in run("align right.csv left.csv -o out --resume")[0]
    printed = run("align left.csv right.csv -o out --resume --json")[1]
    assert json.loads(printed.out)["resumed_rounds"] == 3
    assert not list(tmp_path.glob("out/.*"))
    assert "began afresh" in run("align left.csv right.csv -o out --resume")[1].err


def test_a_job_that_will_not_fit_is_refused(pair):
    with pytest.raises(kgweld.InputError, match=r"need about 0\.\d GB.*--memory"):
        kgweld.align(pair.left, pair.right, memory=0.1)


def test_threads_limit_every_library(file):
    script = (
        "import atexit, sys; from kgweld.cli import main;"
        "atexit.register(lambda: print(sys.modules['polars'].thread_pool_size(), *("
        "p['num_threads'] for p in sys.modules['threadpoolctl'].threadpool_info()))); main()"
    )
    graph = file("g.csv", "id,name\n1,Melk\n")
    command = ["align", graph, graph, "-o", graph.parent / "out", "--threads", "1"]
    printed = subprocess.check_output([sys.executable, "-c", script, *command], env=os.environ)
    assert set(printed.splitlines()[-1].split()) == {b"1"}
