import sys

import pytest
from hypothesis import settings

import kgweld
from kgweld.cli import main
from kgweld.evaluation.generator import generate

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def pair():
    return generate(1500, seed=1)


@pytest.fixture(scope="session")
def alignment(pair):
    return kgweld.align(pair.left, pair.right, seeds=pair.seeds(0.2))


@pytest.fixture
def file(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def run(monkeypatch, capsys, tmp_path):
    """Run a command in `tmp_path`, and return its exit code or message, and what it printed."""
    monkeypatch.chdir(tmp_path)

    def call(command):
        monkeypatch.setattr(sys, "argv", ["kgweld", *command.split()])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, capsys.readouterr()

    return call
