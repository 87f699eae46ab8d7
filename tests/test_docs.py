"""The examples of the manual run as they are written."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = ["README.md", *sorted(f"docs/{path.name}" for path in ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


def commands(page):
    """Those that need neither the benchmark data nor a cluster."""
    lines = (re.sub(r"\s+#.*", "", line) for b in blocks(page, "sh") for line in b.splitlines())
    needs_more = r"DATA|ga16k|--cluster"
    return [
        line[7:] for line in lines if line.startswith("kgweld ") and not re.search(needs_more, line)
    ]


@pytest.fixture(autouse=True)
def inputs(file, tmp_path, monkeypatch):
    file("left.csv", "id,name,mw\nbus-12,Melk,187\nbus-13,Ybbs,236\n")
    file("right.csv", "id,Bezeichnung\na,Melk\nb,Ybbs\n")
    file("right.ttl", '@prefix : <http://r/> . :e1 :name "Ybbs" . :e2 :name "Melk" .')
    file("known.csv", "bus-12,http://r/e2\nbus-13,http://r/e1\n")
    file("seeds.csv", "bus-12,a\n")
    file("reject.csv", "bus-13,a\n")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")])
def test_python_examples(page):
    for example in blocks(page, "python"):
        exec(example, names := {})
        results = [names[name] for name in ("alignment", "advice", "fused") if name in names]
        assert results
        assert "alignment" not in names or names["alignment"].links.height == 2


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)])
def test_commands(page, run):
    run("align left.csv right.ttl -o out")
    for command in commands(page):
        assert run(command)[0] == 0, command
