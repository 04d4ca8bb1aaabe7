"""The interactive page, in a real browser. These tests skip where there is none."""

import shutil

import numpy as np
import pandas as pd
import pytest

import fasdag
from fasdag.graphs.pages import page_of
from fasdag.graphs.scenes import scene_of
from fasdag.graphs.simulation import random_dag
from fasdag.workflow.cli import main

BROWSERS = ["chromium", "chromium-browser", "google-chrome"]
NAMES = ["</script><b>bold</b>", "<!--<script>", "$scene ${x}", 'a "b" & \\', "天气"]


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    programs = [path for path in map(shutil.which, BROWSERS) if path]
    if not programs:
        pytest.skip("Chromium is not installed")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=programs[0])


@pytest.fixture
def visit(browser, tmp_path):
    """Opens some HTML offline. It must fetch nothing more, and log no error."""
    tab = browser.new_page(offline=True, viewport={"width": 1000, "height": 640})
    requests = []
    errors = []
    tab.on("request", lambda request: requests.append(request.url))
    tab.on("pageerror", lambda error: errors.append(error))
    tab.on("console", lambda line: errors.append(line.text))
    path = tmp_path / "visited.html"

    def visit(html):
        path.write_text(html, encoding="utf-8")
        tab.goto(path.as_uri())
        redrawn(tab)
        return tab

    yield visit
    tab.close()
    assert (errors, set(requests)) == ([], {path.as_uri()})


def chain(names, **columns):
    edges = pd.DataFrame({"source": names[:-1], "target": names[1:], **columns})
    return scene_of(names, edges)


def names_of(tab, selector):
    return set(
        tab.evaluate("s => cy.nodes(s).map(node => node.data('name'))", selector)
    )


def place_of(tab, node):
    return tab.evaluate("id => cy.getElementById(id).renderedPosition()", str(node))


def redrawn(tab):
    """The page answers an event over the next frames."""
    for _ in range(3):
        tab.evaluate("new Promise(done => requestAnimationFrame(done))")


def find(tab, name):
    tab.fill("#search", name)
    tab.press("#search", "Enter")


def test_pan_zoom_click_and_slide(visit):
    scene = chain(list("abcd"), weight=[0.5, np.nan, -2], confidence=[1, 0.6, 0.9])
    tab = visit(page_of(scene).html)
    start = place_of(tab, 1)
    tab.mouse.move(20, 20)
    tab.mouse.down()
    tab.mouse.move(120, 20, steps=4)
    tab.mouse.up()
    redrawn(tab)
    assert place_of(tab, 1)["x"] > start["x"] + 50
    zoom = tab.evaluate("cy.zoom()")
    tab.mouse.wheel(0, 100)
    tab.wait_for_function("zoom => cy.zoom() < zoom", arg=zoom)
    redrawn(tab)

    tab.mouse.click(**place_of(tab, 1))
    redrawn(tab)
    assert names_of(tab, ".near") == set("abc") and names_of(tab, ".far") == {"d"}
    assert "weight 0.5, confidence 1.00" in tab.inner_text("#chosen")
    assert "no single slope, confidence 0.60" in tab.inner_text("#chosen")

    tab.fill("#slider", "0.9")
    assert tab.inner_text("#count") == "2 of 3 arcs"
    tab.wait_for_function("() => cy.edges(':visible').length == 2", timeout=8000)
    assert names_of(tab, ".near") == set("ab")
    tab.keyboard.press("Escape")
    redrawn(tab)
    assert not names_of(tab, ".far")


def test_names_stay_text_in_a_notebook_frame(visit):
    page = page_of(chain(NAMES), summary=NAMES[0])
    frame = visit('<meta charset="utf-8">' + page._repr_html_()).frames[1]
    assert frame.inner_text("#summary") == NAMES[0]
    assert frame.is_hidden("#slider")  # since these arcs have no confidence
    for name in NAMES:
        find(frame, name)
        assert frame.inner_text("#chosen h2") == name
    assert frame.locator("b").count() == 0


def test_tiers_lags_and_factors(visit):
    arcs = [("a", "a", 1), ("a", "b", 0), ("a", "b", 2), ("b", "a", 1), ("h", "b", 0)]
    edges = pd.DataFrame(arcs, columns=["source", "target", "lag"])
    scene = scene_of(["a", "b", "h", "alone"], edges, [["a"], ["b"]], ["h"])
    tab = visit(page_of(scene).html)
    assert place_of(tab, 0)["y"] < place_of(tab, 1)["y"] < place_of(tab, 3)["y"]
    lags = tab.evaluate("cy.edges().map(arc => arc.style('label'))")
    assert lags == ["1", "", "2", "1", ""]
    assert "hidden factor" in tab.inner_text("#legend")


def test_a_graph_with_no_arcs(visit):
    tab = visit(page_of(chain(["alone"])).html)
    find(tab, "ALO")
    assert tab.inner_text("#chosen").split("\n")[0] == "alone"


def test_two_thousand_nodes(visit):
    names = [f"gene {i}" for i in range(2000)]
    graph = random_dag(2000, degree=3).to_networkx(names)
    edges = pd.DataFrame(list(graph.edges), columns=["source", "target"])
    tab = visit(page_of(scene_of(names, edges)).html)
    find(tab, "gene 12")
    near = {"gene 12", *graph.pred["gene 12"], *graph.succ["gene 12"]}
    assert len(near) > 1 and names_of(tab, ".near") == near
    assert tab.evaluate("cy.zoom()") >= 1  # so that their names can be read
    neighbour = tab.inner_text("#chosen button")
    tab.click("#chosen button")
    assert tab.inner_text("#chosen h2") == neighbour


def test_the_commands_write_pages(visit, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    fasdag.simulate(4, degree=3).table.to_csv("table.csv", index=False)
    assert main(["learn", "table.csv", "-o", "net.html"]) == 0
    tab = visit((tmp_path / "net.html").read_text(encoding="utf-8"))
    assert names_of(tab, "*") == {"x0", "x1", "x2", "x3"} and tab.is_visible("#slider")

    (tmp_path / "ring.csv").write_text("source,target,weight\na,b,3\nb,c,2\nc,a,1\n")
    assert main(["fas", "ring.csv", "-o", "cut.html"]) == 0
    tab = visit((tmp_path / "cut.html").read_text(encoding="utf-8"))
    find(tab, "a")
    assert "c\nweight 1, removed" in tab.inner_text("#chosen")
    assert place_of(tab, 0)["y"] < place_of(tab, 1)["y"] < place_of(tab, 2)["y"]


def test_a_large_cut_shows_its_tangles(visit):
    arcs = [(node, node + 1) for node in range(6000)] + [(12, 10)]
    tab = visit(fasdag.feedback_arc_set(arcs).view().html)
    assert names_of(tab, "*") == {"10", "11", "12"}
    assert "only the tangles" in tab.inner_text("#summary")
