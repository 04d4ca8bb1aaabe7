"""Layouts and plots."""

import subprocess
import sys
from io import BytesIO
from itertools import combinations

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fasdag
from fasdag.graphs.plots import draw
from fasdag.graphs.scenes import box_sizes, in_rows, labels, scene_of
from fasdag.graphs.simulation import random_dag


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def texts(ax):
    return [text.get_text() for text in ax.texts]


def keys(ax):
    return [text.get_text() for text in ax.get_legend().texts]


@st.composite
def scenes(draw):
    """A DAG in tiers, with any lagged arcs on top: loops, twins and cycles."""
    d = draw(st.integers(2, 14))
    node = st.integers(0, d - 1)
    pairs = draw(st.sets(st.tuples(node, node), max_size=25))
    arcs = [(a, b, 0) for a, b in sorted(pairs) if a < b]
    arcs += draw(st.lists(st.tuples(node, node, st.integers(1, 3)), max_size=12))
    cuts = sorted(draw(st.lists(node, max_size=3)))
    free = draw(st.sets(node, max_size=2))
    tiers = [set(tier) - free for tier in np.split(np.arange(d), cuts)] if cuts else []
    edges = pd.DataFrame(arcs, columns=["source", "target", "lag"])
    return scene_of(range(d), edges, tiers)


@given(scenes())
def test_boxes_are_apart_arcs_join_them_and_tiers_are_rows(scene):
    layout = in_rows(scene)
    centres = layout.centres
    half = box_sizes(scene) / 2
    for a, b in combinations(scene.nodes, 2):
        assert (abs(centres[a] - centres[b]) >= half[a] + half[b]).any()
        if 0 <= scene.tier[a] < scene.tier[b]:
            assert centres[a, 1] > centres[b, 1]
    for (tail, head), route in zip(scene.graph.arcs, layout.routes, strict=True):
        assert (abs(route.points[0] - centres[tail]) < half[tail] + 3).all()
        assert (abs(route.points[-1] - centres[head]) < half[head] + 3).all()
    now = scene.graph.only(~scene.loose)
    step = centres[now.head] - centres[now.tail]
    assert (step[:, 1] < 0).all() or (step[:, 0] > 0).all()


@pytest.mark.parametrize(
    "linked, isolated, kind, is_graph",
    [
        (150, 500, "auto", True),
        (200, 0, "auto", False),
        (200, 0, "graph", True),
        (5, 0, "matrix", False),
    ],
)
def test_graph_or_matrix(linked, isolated, kind, is_graph):
    graph = nx.DiGraph((node // 3, node) for node in range(1, linked))
    graph.add_nodes_from(range(linked, linked + isolated))
    ax = draw(graph, kind=kind)
    assert len(ax.patches) == (linked - 1) * is_graph
    if isolated:
        assert "With no arcs here (the first 40 of 500)" in texts(ax)


def test_bad_choices_are_refused_and_leave_no_figure():
    chain = nx.path_graph(1200, nx.DiGraph)
    for options, remedy in [
        ({"kind": "graph"}, "kind='matrix'"),
        ({"kind": "matirx"}, "Did you mean 'matrix'"),
        ({"min_confidence": 80}, "at most 1"),
        ({"min_confidence": 0.5}, "have no confidence"),
    ]:
        with pytest.raises(fasdag.InputError, match=remedy):
            draw(chain, **options)
    assert not plt.get_fignums()


@pytest.fixture
def series():
    edges = pd.DataFrame(
        [
            ("a", "b", 0.5, 10, False, 1.0, 0),
            ("a", "b", -0.5, 20, True, 0.9, 1),
            ("b", "a", np.nan, 5, True, 0.6, 2),
            ("b", "b", 1.0, np.inf, True, 1.0, 1),
            ("h", "a", 2.0, 7, True, np.nan, 0),
        ],
        columns=["source", "target", "weight", "gain", "oriented", "confidence", "lag"],
    )
    return scene_of(["a", "b", "h"], edges, hidden=["h"])


def test_every_mark_has_a_key_and_each_variable_is_drawn_once(series):
    ax = draw(series)
    assert sorted(texts(ax)) == ["1", "1", "2", "a", "b", "h"]
    assert keys(ax) == [
        "positive",
        "negative",
        "no single slope",
        "direction decided",
        "direction undecided",
        "pale: confidence below 0.8",
        "wider: larger gain",
        "lag, in steps",
        "hidden factor",
    ]
    assert [min(arc.get_edgecolor()) > 0.6 for arc in ax.patches] == [0, 0, 1, 0, 0]


def test_doubtful_arcs_can_be_hidden(series):
    ax = draw(series, min_confidence=0.9)
    assert len(ax.patches) == 4 and "no single slope" not in keys(ax)
    assert ax.get_legend().get_title().get_text().endswith("below 0.9: 1")


@pytest.mark.parametrize("kind", ["graph", "matrix"])
def test_the_legend_covers_nothing(kind):
    graph = fasdag.simulate(55, 2).graph
    ax = draw(nx.relabel_nodes(graph, "a rather long name, {}".format), kind=kind)
    ax.figure.canvas.draw()
    legend = ax.get_legend().get_window_extent()
    others = [*ax.get_xticklabels(), ax.xaxis.label]
    others = ax.texts if kind == "graph" else others
    assert not any(legend.overlaps(other.get_window_extent()) for other in others)
    assert ax.figure.bbox.contains(*legend.min) and ax.figure.bbox.contains(*legend.max)


@pytest.mark.parametrize("inches", [2, 12])
def test_names_do_not_collide_on_axes_of_any_size(inches):
    graph = random_dag(20, 3).to_networkx([f"WIDE NAME {i}" for i in range(20)])
    ax = draw(graph, plt.subplots(figsize=(inches, inches), dpi=300)[1])
    ax.figure.canvas.draw()
    boxes = [text.get_window_extent() for text in ax.texts]
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
    assert max(text.get_fontsize() for text in ax.texts) < 11


def test_long_names_stay_distinct():
    names = [f"{'start ' * 9}{middle}{' end' * 12}" for middle in "ab"]
    assert len(set(labels(names))) == 2
    assert len(labels(names[:1])[0]) <= 56


def test_scattering_is_silent_and_repeatable():
    code = """
from fasdag.graphs.layout import scattered
from fasdag.graphs.simulation import random_dag
assert (scattered(random_dag(50, 2)) == scattered(random_dag(50, 2))).all()
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


def test_a_network_draws_its_tiers_and_writes_its_page(tmp_path):
    table = fasdag.simulate(4, degree=3, weights=(0.8, 1)).table
    known = fasdag.Knowledge(tiers=[["x3", "x2"], ["x1", "x0"]])
    net = fasdag.learn(table, knowledge=known)
    height = {text.get_text(): text.get_position()[1] for text in net.plot().texts}
    assert min(height["x3"], height["x2"]) > max(height["x1"], height["x0"])
    assert height["tier 0"] > height["tier 1"]
    assert "a tier begins" in keys(net.plot(kind="matrix"))
    net.export(tmp_path / "net.html")
    assert (tmp_path / "net.html").read_text(encoding="utf-8") == net.view().html


@pytest.mark.parametrize("kind", ["graph", "matrix", "cut"])
@pytest.mark.parametrize("form, messages", [("png", 1), ("pdf", 1), ("svg", 0)])
def test_a_missing_font_is_named_once(kind, form, messages, caplog, recwarn):
    graph = nx.DiGraph([("\U00013000", "\U00013001\U00013002")])
    if kind == "cut":
        figure = fasdag.feedback_arc_set(graph, "greedy").plot().figure
    else:
        figure = draw(graph, kind=kind).figure
    with plt.rc_context({"svg.fonttype": "none"}):
        figure.savefig(BytesIO(), format=form, bbox_inches="tight")
    assert caplog.text.count("font lacks") == messages
    assert not recwarn
