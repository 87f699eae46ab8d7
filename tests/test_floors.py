"""Floors close under the measured F1 on real tasks, so that a loss of quality fails a test.

They guard the shipped weights, which were trained on most of these tasks. They are no benchmark.
"""

from pathlib import Path

import pytest
from suite import run_draw
from tasks import find_tasks

DATA = Path(__file__).parents[2] / "shared" / "data"
FLOORS = {
    "abt_buy": 0.96,
    "amazon_google": 0.75,
    "anatomy": 0.91,
    "cgmes_mini": 0.99,
    "dblp_acm:quarter": 0.97,
    "dbp15k_zh_en:structure:2%": 0.805,
    "douban": 0.6,
    "febrl4:quarter": 0.99,
    "imdb_tvdb": 0.88,
    "openea_d_w_v1:structure:20%": 0.785,
    "plants_eprtr": 0.845,
    "plants_kwl": 0.96,
    "yago_wiki:no-seeds": 0.885,
    "zh_en_orphans": 0.905,
}
pytestmark = pytest.mark.skipif(not DATA.is_dir(), reason="needs the benchmark data")


def measured(name):
    [task] = (task for task in find_tasks(DATA) if task.name == name)
    return run_draw(task.cases(), 0)


@pytest.mark.parametrize(("task", "floor"), FLOORS.items())
def test_f1(task, floor):
    assert measured(task)["f1"] >= floor


@pytest.mark.parametrize("task", ["abt_buy:disjoint", "febrl4:disjoint", "plants_kwl_disjoint"])
def test_tasks_that_share_nothing_get_next_to_no_links(task):
    figures = measured(task)
    assert figures["links"] <= 10
    assert figures["sure_links"] == 0
