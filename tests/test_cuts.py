"""What a cut tells its user: cycles, tangles, pictures, files and exit statuses."""

from itertools import pairwise
from pathlib import Path

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pandas as pd
import pytest

import fasdag
from fasdag.workflow.cli import main


def awkward_graph(seed):
    """Loops, parallel arcs, and weights of zero and below."""
    rng = np.random.default_rng(seed)
    graph = nx.empty_graph(30, nx.MultiDiGraph)
    ends = rng.integers(30, size=(2, 20 + 4 * seed)).tolist()
    weights = rng.integers(-1, 6, len(ends[0])).tolist()
    graph.add_weighted_edges_from(zip(*ends, weights, strict=True))
    return graph


@pytest.mark.parametrize("method", ["auto", "greedy", "most-out"])
@pytest.mark.parametrize("seed", range(20))
def test_each_arc_has_a_shortest_cycle(method, seed):
    graph = awkward_graph(seed)
    cut = fasdag.feedback_arc_set(graph, method)
    rest = graph.copy()
    rest.remove_edges_from(cut.arcs)
    for (tail, head, key), cycle in zip(cut.arcs, cut.cycles, strict=True):
        within = rest if nx.has_path(rest, head, tail) else graph
        if method == "auto" and graph.edges[tail, head, key]["weight"] >= 0:
            assert within is rest
        if not nx.has_path(within, head, tail):
            assert cycle == []
            continue
        first, *others = pairwise([*cycle, tail])
        assert first == (tail, head) and all(within.has_edge(*arc) for arc in others)
        assert len(others) == nx.shortest_path_length(within, head, tail)
    assert len(cut.explain().splitlines()) == len(cut.arcs)


@pytest.mark.parametrize("seed", range(20))
def test_tangles_are_the_strong_components_with_cycles(seed):
    graph = awkward_graph(seed)
    tangles = fasdag.feedback_arc_set(graph).tangles
    expected = {
        frozenset(nodes)
        for nodes in nx.strongly_connected_components(graph)
        if graph.subgraph(nodes).size()
    }
    sizes = [len(nodes) for nodes in tangles]
    assert set(map(frozenset, tangles)) == expected and len(tangles) == len(expected)
    assert sizes == sorted(sizes, reverse=True)


@pytest.mark.parametrize("graph", [nx.DiGraph(), nx.DiGraph(["ab"])])
def test_a_dag_has_nothing_to_explain(graph):
    cut = fasdag.feedback_arc_set(graph)
    assert (cut.cycles, cut.tangles, cut.explain()) == ([], [], "")
    assert "no cycle" in cut.summary()


def test_a_large_graph_is_drawn_and_named_by_its_tangles():
    graph = nx.path_graph(500, nx.DiGraph)
    nx.add_cycle(graph, ["north", "east", "south\x1b[2J"])
    cut = fasdag.feedback_arc_set(graph)
    ax = cut.plot()
    assert len(ax.get_yticklabels()) == 3 and "3 of 503 nodes" in ax.get_title()
    plt.close(ax.figure)
    assert "'north'" in cut.summary() and "\x1b" not in cut.summary() + cut.explain()


@pytest.fixture
def ring(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [
        "source,target,weight",
        "a,=b,3",
        "a,=b,1",
        '=b,"c ""x""",2',
        '"c ""x""",a,0.5',
    ]
    Path("ring.csv").write_text("\n".join(rows))
    Path("line.csv").write_text("source,target,weight\na,b,-1\n")


@pytest.mark.usefixtures("ring")
def test_check_fails_only_on_a_cycle():
    assert main(["fas", "ring.csv", "--check"]) == 1
    assert main(["fas", "ring.csv"]) == main(["fas", "line.csv", "--check"]) == 0


@pytest.mark.usefixtures("ring")
def test_explain_and_order(capsys):
    assert main(["fas", "ring.csv", "--explain", "--order", "rank.csv"]) == 0
    reason = 'c "x" -> a (weight 0.5) closes c "x" -> a -> =b -> c "x"\n'
    assert capsys.readouterr().out == reason
    assert pd.read_csv("rank.csv").node.tolist() == ["a", "'=b", 'c "x"']
    assert main(["fas", "ring.csv", "--order", "ring.csv"]) == 2
    assert main(["fas", "ring.csv", "--order", "same.csv", "-o", "same.csv"]) == 2


@pytest.mark.usefixtures("ring")
@pytest.mark.parametrize("name", ["cut.dot", "cut.graphml"])
def test_graph_files_mark_the_removed_arcs(name):
    assert main(["fas", "ring.csv", "-o", name]) == 0
    written = fasdag.read_graph(name)
    assert sorted(written.edges.weight) == [0.5, 1, 2, 3]
    read = nx.read_graphml if name.endswith("ml") else nx.nx_agraph.read_dot
    marks = read(name).edges(data="removed")
    removed = [(tail, head) for tail, head, mark in marks if mark in (True, "true")]
    assert removed == [('c "x"', "a")]
