import json

import polars as pl
import pytest

import kgweld


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def small():
    table = pl.DataFrame({"id": ["=cmd()", "-5"], "name": ["=Melk+1", "Ybbs"]})
    return kgweld.align(table, table)


def test_a_new_run_replaces_the_earlier_one_and_nothing_else(alignment, small, tmp_path, file):
    alignment.write(tmp_path)
    file("notes.txt", "mine")
    small.write(tmp_path)
    assert set(contents(tmp_path)) == {
        "evidence.zip",
        "links.csv",
        "report.html",
        "unmatched.csv",
        "relations.csv",
        "run.json",
        "notes.txt",
    }
    run = json.loads((tmp_path / "run.json").read_text())
    assert (run["format"], run["counts"]["links"]) == (1, 2)


def test_a_failed_write_leaves_the_earlier_run(alignment, small, tmp_path, monkeypatch):
    alignment.write(tmp_path)
    before, write_csv = contents(tmp_path), pl.DataFrame.write_csv

    def until_the_disk_is_full(table, path):
        if path.name == "relations.csv":
            raise OSError(28, "No space left on device")
        write_csv(table, path)

    monkeypatch.setattr(pl.DataFrame, "write_csv", until_the_disk_is_full)
    with pytest.raises(kgweld.InputError, match="No space left"):
        small.write(tmp_path)
    assert contents(tmp_path) == before


def test_a_users_own_links_file_is_not_overwritten(small, file):
    with pytest.raises(kgweld.InputError, match="no earlier run"):
        small.write(file("links.csv", "mine").parent)


def test_an_input_is_not_overwritten(small, tmp_path):
    small.write(tmp_path)
    with pytest.raises(kgweld.InputError, match="input would be overwritten"):
        kgweld.align(small.left, small.right, seeds=tmp_path / "links.csv").write(tmp_path)


def test_formulas_stay_text_and_links_serve_as_seeds(small, tmp_path):
    small.write(tmp_path)
    written = pl.read_csv(tmp_path / "links.csv", infer_schema=False).sort("left")
    assert written.select("left", "left_label").rows() == [("'=cmd()", "'=Melk+1"), ("-5", "Ybbs")]
    again = kgweld.align(small.left, small.right, seeds=tmp_path / "links.csv")
    assert again.run["counts"]["seeds"] == 2
