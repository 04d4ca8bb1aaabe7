"""The result: its views, its files, and the names in them."""

import json
from xml.etree import ElementTree

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from helpers import ROOT, arcs

import fasdag
from fasdag.results.exports import export

NAMES = ["two words", 'say "hi"', "größe", "<b>x</b>", r"$\nope$", "=1+1"]


def learn_with(names):
    chain = np.random.default_rng(0).normal(size=(200, len(names))).cumsum(axis=1)
    return fasdag.learn(pd.DataFrame(chain, columns=names))


@pytest.mark.parametrize(
    "names",
    [NAMES, [3, 1, 2], [1, "1", 2.5], pd.MultiIndex.from_product([["a", "b"], [1, 2]])],
)
def test_save_and_load_keep_everything(tmp_path, names):
    net = learn_with(names)
    net.save(tmp_path / "net.json")
    again = fasdag.load(tmp_path / "net.json")
    assert again.edges.equals(net.edges) and again.nodes == tuple(names)
    assert repr(again) == repr(net) and again.settings == net.settings
    assert set(again.to_networkx().edges) == arcs(net)


RESULTS = {
    "categories": lambda: fasdag.learn(fasdag.simulate(5, 200, categorical=1).table),
    "descent": lambda: fasdag.learn(
        fasdag.simulate(5, 200).table, fasdag.ProxiMAS(every=200)
    ),
    "consensus": lambda: fasdag.bootstrap(fasdag.simulate(5, 200).table, 5).consensus(),
    "needed-arc": lambda: fasdag.learn(
        fasdag.LocalScores.from_dicts("ab", [{(): 0}, {(0,): 1}])
    ),
}


@pytest.mark.parametrize("kind", RESULTS)
def test_every_part_of_a_result_is_saved_as_strict_json(tmp_path, kind):
    net = RESULTS[kind]()
    net.save(tmp_path / "net.json")
    again = fasdag.load(tmp_path / "net.json")
    assert json.loads(again.to_json(), parse_constant=pytest.fail) == json.loads(
        net.to_json()
    )
    assert again.edges.equals(net.edges) and repr(again.stability) == repr(
        net.stability
    )
    for node in net.nodes if kind == "categories" else ():
        assert again.probabilities(node).equals(net.probabilities(node))
    assert net.raw is None or again.raw.equals(net.raw)


@pytest.mark.parametrize(
    "path", sorted(ROOT.glob("tests/saved/*.json")), ids=lambda p: p.name
)
def test_files_of_every_format_version_open_whole(path):
    saved, net = json.loads(path.read_text()), fasdag.load(path)
    counts, again = saved.pop("counts", []), json.loads(net.to_json())
    assert {key: again[key] for key in saved} == saved | {"version": again["version"]}
    for family in counts:  # version 1 spread one imaginary row over each table
        shape = [
            len(net.models[x].levels) for x in (*family["parents"], family["node"])
        ]
        table = np.full(shape, 1 / np.prod(shape))
        table[tuple(family["cells"])] += family["counts"]
        table = table.reshape(-1, shape[-1])
        expected = table / table.sum(axis=1, keepdims=True)
        assert np.allclose(net.probabilities(family["node"]), expected)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda saved: saved.update(version=99), "newer fasdag"),
        (lambda saved: saved.pop("score"), "lacks 'score'"),
        (lambda saved: saved["edges"]["gain"].pop(), "do not match"),
        (lambda saved: saved["edges"].update(target=saved["edges"]["source"]), "cycle"),
    ],
)
def test_a_damaged_file_is_refused(tmp_path, change, message):
    learn_with(NAMES).save(tmp_path / "net.json")
    saved = json.loads((tmp_path / "net.json").read_text())
    change(saved)
    (tmp_path / "net.json").write_text(json.dumps(saved))
    with pytest.raises(fasdag.InputError, match=message):
        fasdag.load(tmp_path / "net.json")


def test_a_failed_save_leaves_the_old_file(tmp_path):
    (tmp_path / "net.json").write_text("old")
    with pytest.raises(fasdag.InputError, match="Cannot save the name"):
        learn_with([frozenset("a"), "b"]).save(tmp_path / "net.json")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_names_stay_text(tmp_path):
    net = learn_with(NAMES)
    assert "<b>" not in net._repr_html_() and "&lt;b&gt;" in net._repr_html_()
    export(net, tmp_path / "net.csv")
    written = pd.read_csv(tmp_path / "net.csv")
    assert {*written.source, *written.target} == {*NAMES[:-1], "'=1+1"}
    with plt.rc_context({"svg.fonttype": "none"}):
        export(net, tmp_path / "net.svg")
    assert set(NAMES) <= set(
        ElementTree.parse(tmp_path / "net.svg").getroot().itertext()
    )


@pytest.mark.parametrize("d", [1, 5, 50, 80, 300])
@pytest.mark.parametrize("time_limit", [None, 0], ids=["learned", "no arcs"])
def test_every_size_can_be_drawn(d, time_limit):
    net = fasdag.learn(fasdag.simulate(d, 200).table, time_limit=time_limit)
    ax = net.plot()
    ax.figure.canvas.draw()
    cells = [] if ax.texts else ax.collections
    points = sum(len(collection.get_offsets()) for collection in cells)
    assert len(ax.patches) + points == len(net.edges)
    plt.close(ax.figure)


def test_a_plot_can_focus_and_compare():
    net = learn_with(list("abcde"))
    assert {text.get_text() for text in net.plot(focus="c").texts} == set("bcd")
    cyclic = nx.DiGraph(["ba", "bc", "ce", "eb"])
    ax = net.plot(truth=cyclic)
    ax.figure.canvas.draw()
    labels = [text.get_text() for text in ax.get_legend().texts]
    assert {"right", "extra", "missing", "direction undecided"} <= set(labels)
    assert len(ax.patches) == 6
    with pytest.raises(fasdag.InputError, match="Did you mean 'c'"):
        net.plot(focus="C")
    plt.close("all")
