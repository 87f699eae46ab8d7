import json
import os
import subprocess
import sys


def test_the_cli_equals_the_api(run, pair, alignment, tmp_path):
    pair.left.write_csv(tmp_path / "left.csv")
    pair.right.write_parquet(tmp_path / "right.parquet")
    pair.seeds(0.2).write_csv(tmp_path / "seeds.tsv", separator="\t", include_header=False)
    code, printed = run("align left.csv right.parquet --seeds seeds.tsv -o cli --json")
    alignment.write(tmp_path / "api")
    assert code == 0
    assert json.loads(printed.out)["counts"] == alignment.run["counts"]
    for name in ("links.csv", "unmatched.csv", "relations.csv"):
        assert (tmp_path / "cli" / name).read_bytes() == (tmp_path / "api" / name).read_bytes()


def test_the_demo_prints_the_score_that_evaluate_gives(run):
    demo = run("demo")[1].out
    evaluated = run("evaluate kgweld-demo/run/links.csv kgweld-demo/gold.csv")[1].out
    assert demo.endswith(evaluated)
    assert float(evaluated.split()[-1]) > 0.9


def test_the_demo_spares_a_users_files(run, file):
    file("left.csv", "mine")
    assert "would overwrite" in run("demo -o .")[0]


def test_inspect_shows_the_columns(run, file):
    file("g.csv", "code,title,mw\nP1,Melk,187\n")
    assert "code: id" in run("inspect g.csv")[1].out
    assert json.loads(run("inspect g.csv --json")[1].out)["label_properties"] == ["title"]


def test_reading_options_apply_to_each_graph(run, file, tmp_path):
    file("g.csv", "id,name,alias\n1,Melk,Ybbs\n2,Ybbs,Melk\n")
    run("align g.csv g.csv --label auto --label alias -o out")
    assert "1,2," in (tmp_path / "out/links.csv").read_text()


def test_unknown_seeds_are_shown(run, file):
    file("g.csv", "id,name\n1,Melk\n2,Ybbs\n")
    file("seeds.csv", "1,1\n2,99\n")
    assert "1 of 2 pairs were left out" in run("align g.csv g.csv --seeds seeds.csv -o out")[1].err


def test_a_bad_input_gives_one_message_and_keeps_the_earlier_run(run, file, tmp_path):
    file("g.csv", "id,name\n1,Melk\n")
    run("align g.csv g.csv -o out")
    before = (tmp_path / "out/run.json").read_bytes()
    command = [sys.executable, "-m", "kgweld", "align", "g.csv", "gone.nt", "-o", "out"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr == "Error: gone.nt: No such file or directory. Check the path.\n"
    assert (tmp_path / "out/run.json").read_bytes() == before


def test_a_terminal_gets_progress_bars(run, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setitem(os.environ, "TERM", "xterm")
    printed = run("demo")[1]
    assert "Matching" in printed.err
    assert "Matching" not in printed.out


def test_help_loads_no_heavy_library():
    script = "import sys, kgweld.cli; assert not {'numba', 'polars', 'numpy'} & set(sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_a_second_seeds_file_is_not_dropped(run):
    code, printed = run("align a.csv b.csv --seeds one.csv --seeds two.csv -o out")
    assert code == 2
    assert "give it once" in printed.err


def test_ipea_settings_reach_the_run(run, file):
    file("g.csv", "id,name\n1,Melk\n2,Ybbs\n3,Aschach\n")
    printed = run("align g.csv g.csv -o out --json --method ipea --ipea k=3 --ipea relations=no")[1]
    settings = json.loads(printed.out)["settings"]["ipea"]
    assert (settings["k"], settings["relations"]) == (3, False)
    assert "k cannot be 'x'" in run("align g.csv g.csv -o out --method ipea --ipea k=x")[0]
    assert run("align g.csv g.csv -o out --ipea k=3")[0] == 2


def test_from_aligning_to_explaining_exporting_and_fusing(run, file, tmp_path):
    file("north.csv", "id,name,mw\nn1,Melk,187\nn2,Ybbs,236\n")
    file("south.csv", "id,name,mw\ns1,Ybbs,236\ns2,Melk,188\n")
    run("align north.csv south.csv -o out")
    assert "Linked to: Melk (s2)" in run("explain out n1")[1].out
    assert "2 links" in run("export out -o links.rdf")[1].out
    printed = run("fuse north.csv south.csv --links links.rdf --rule mw=max -o all.ttl --json")[1]
    assert json.loads(printed.out)["files"] == ["all.ttl", "all.ttl.conflicts.csv"]
    assert '"187"' not in (tmp_path / "all.ttl").read_text()
    assert "format is not known" in run("fuse absent.csv south.csv -o all.docx")[0]
