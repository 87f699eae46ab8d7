import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.mark.parametrize("page", ["README.md", "docs/reference.md"])
def test_python_examples_run(page, file, tmp_path, monkeypatch):
    file("left.csv", "id,name\n1,Melk\n2,Ybbs\n")
    file("right.ttl", '@prefix : <http://r/> . :e1 :name "Ybbs" . :e2 :name "Melk" .')
    file("known.csv", "1,http://r/e2\n")
    monkeypatch.chdir(tmp_path)
    [example] = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    names = {}
    exec(example, names)
    assert names["alignment"].links.height == 2
