"""A real scheduler and two worker processes, all on 127.0.0.1."""

import json
import socket
import subprocess
import sys
import threading

import pytest
from distributed import Client
from polars.testing import assert_frame_equal

import kgweld
from kgweld.evaluation.generator import generate
from kgweld.evaluation.registers import generate_registers

LOCAL = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder, processes = tmp_path_factory.mktemp("cluster"), []
    meeting = folder / "scheduler.json"

    def start(role, *options):
        command = [
            sys.executable,
            "-m",
            "dask",
            role,
            "--scheduler-file",
            meeting,
            *LOCAL,
            *options,
        ]
        processes.append(subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL))

    start("scheduler", "--port", "0")
    for _ in range(2):
        start("worker", "--no-nanny", "--nthreads", "1", "--local-directory", folder)
    try:
        with Client(scheduler_file=str(meeting), timeout=60, set_as_default=False) as client:
            client.wait_for_workers(2, 60)
            yield client, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def assert_same(ours, theirs):
    for name in ("links", "unmatched", "relations"):
        assert_frame_equal(getattr(ours, name), getattr(theirs, name), check_exact=True)


def test_the_command_gives_the_links_of_a_local_run(cluster, run, tmp_path):
    pair = generate_registers(1200, seed=3)
    pair.left.write_csv(tmp_path / "left.csv")
    pair.right.write_csv(tmp_path / "right.csv")
    assert run(f"align left.csv right.csv -o far --cluster {cluster[0].scheduler.address}")[0] == 0
    run("align left.csv right.csv -o near")
    assert (tmp_path / "far/links.csv").read_bytes() == (tmp_path / "near/links.csv").read_bytes()
    assert json.loads((tmp_path / "far/run.json").read_text())["counts"]["links"] > 600


def test_killing_a_worker_changes_nothing(cluster):
    client, workers = cluster
    pair = generate(2500, seed=4)

    def kill_one_at_work(stage, done, _):
        if (stage, done) == ("matching", 2):
            tasks = client.run(lambda dask_worker: dask_worker.state.executed_count)
            assert min(tasks.values()) > 0
            threading.Timer(0.15, workers[0].kill).start()

    given = {"left": pair.left, "right": pair.right, "seeds": pair.seeds(0.1)}
    survived = kgweld.align(**given, cluster=client, progress=kill_one_at_work)
    assert workers[0].poll() is not None
    assert_same(survived, kgweld.align(**given))


def test_an_unreachable_scheduler_is_reported_before_reading():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(kgweld.InputError, match="No Dask scheduler answers"):
            kgweld.align("absent", "absent", cluster=f"tcp://127.0.0.1:{closed.getsockname()[1]}")
