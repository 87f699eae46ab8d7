import shutil

import polars as pl
import pytest
from playwright.sync_api import sync_playwright

import kgweld
from kgweld.review.queue import review_queue

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def opened(browser, tmp_path):
    """Opens a run's page. It must raise no error and ask for nothing but itself."""
    page, faults = browser.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda r: r.url.endswith("report.html") or faults.append(r.url))

    def open_page(alignment):
        alignment.write(tmp_path / "run")
        page.goto((tmp_path / "run/report.html").as_uri())
        return page

    yield open_page
    page.close()
    assert faults == []


def downloads(page, folder):
    for name in ("seeds", "reject"):
        with page.expect_download() as download:
            page.click(f"#download-{name}")
        download.value.save_as(folder / f"{name}.csv")
    return folder / "seeds.csv", folder / "reject.csv"


def pairs(path):
    return set(pl.read_csv(path, infer_schema=False).rows())


def test_answers_by_keyboard_survive_a_reload_and_feed_the_next_run(
    opened, pair, alignment, tmp_path
):
    page, queue = opened(alignment), review_queue(alignment._store).rows()
    picked = next(
        id
        for id in alignment.unmatched.filter(side="right")["id"]
        if len(id) == 6 and id not in dict(queue[:3]).values()
    )
    for key in "araup":
        page.keyboard.press(key)
    page.keyboard.type(picked)
    page.keyboard.press("Enter")
    page.reload()
    assert page.inner_text("#answered") == "2 accepted, 2 rejected"
    seeds, reject = downloads(page, tmp_path)
    assert pairs(seeds) == {*pair.seeds(0.2).rows(), queue[0], (queue[2][0], picked)}
    assert pairs(reject) == {queue[1], queue[2]}
    again = kgweld.align(pair.left, pair.right, seeds=seeds, reject=reject)
    assert again.run["counts"]["seeds"] == alignment.run["counts"]["seeds"] + 2


def test_the_slider_counts_the_links_that_reach_it(opened, alignment):
    page = opened(alignment)
    page.fill("#slider", "90")
    passing = alignment.links.filter(pl.col("confidence") >= 0.9, origin="found").height
    assert page.inner_text("#passing").startswith(f"{passing:,} of")
    page.click("#tabs >> text=Relations")
    assert "inverse relation" in page.inner_text("#detail")


def test_markup_quotes_and_other_scripts_stay_text(opened, tmp_path):
    names = [
        "</script><img src=x onerror=alert(1)>",
        "<!-- \"Melk\" & 'Ybbs' $x",
        "محطة الكهرباء \u202e",
    ]
    ids = ['=cmd|"x"', "a,b", "<b>"]
    graph = pl.DataFrame({"id": ids, "name": names, "<i>feeds</i>": [*ids[1:], ids[0]]})
    page = opened(kgweld.align(graph, graph))
    page.click("#tabs >> text=Links")
    shown = set()
    for _ in names:
        shown |= set(page.locator("h2").all_text_contents())
        page.keyboard.press("a")
    assert shown == set(names)
    assert page.locator("img, b, i").count() == 0
    seeds, reject = downloads(page, tmp_path)
    assert kgweld.align(graph, graph, seeds=seeds, reject=reject).run["counts"]["seeds"] == 3
    page.fill("#search", "melk")
    assert page.locator(".row").count() == 1


def test_a_large_run_states_its_selection(opened, alignment, monkeypatch):
    for name in ("MOST_LINKS", "MOST_UNMATCHED", "MOST_EDGES"):
        monkeypatch.setattr(f"kgweld.review.page.{name}", 20)
    notes = opened(alignment).inner_text("#notes")
    assert "This page lists" in notes
    assert "left out" in notes


def test_a_run_without_links_opens(opened):
    chain = pl.DataFrame({"source": ["n1", "n2"], "target": ["n2", "n3"]})
    page = opened(kgweld.align(chain, chain))
    page.click("#tabs >> text=Unmatched")
    page.keyboard.press("a")
    assert "No candidate" in page.inner_text("#detail")
