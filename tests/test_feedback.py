"""Feedback arc sets: every method against brute force, and graphs that have broken
other tools.
"""

import signal
import threading
import time
from itertools import permutations

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

import fasdag
from fasdag.feedback import components, sampler, strategy
from fasdag.feedback.crew import Crew
from fasdag.feedback.cycles import Separator
from fasdag.feedback.greedy import RULES, greedy_order
from fasdag.feedback.problem import cost, matrix
from fasdag.feedback.programs import PROGRAMS
from fasdag.feedback.strategy import FAS_METHODS
from fasdag.feedback.subsets import solve_tiny
from fasdag.runtime.run import Run
from fasdag.solvers import scip

WEIGHTS = st.sampled_from(
    [st.integers(-1, 4), st.floats(0.01, 1), st.integers(-9, 12).map(lambda e: 10.0**e)]
)


@st.composite
def multigraphs(draw):
    graph = nx.empty_graph(6, nx.MultiDiGraph)
    arc = st.tuples(st.integers(0, 5), st.integers(0, 5), draw(WEIGHTS))
    graph.add_weighted_edges_from(draw(st.lists(arc, min_size=8, max_size=24)))
    return graph


def brute_force(graph, keep=()):
    arcs = list(graph.edges(data="weight"))
    return min(
        sum(
            w
            for u, v, w in arcs
            if (w < 0 or place[u] >= place[v]) and (u, v) not in keep
        )
        for place in permutations(range(len(graph)))
        if all(place[u] < place[v] for u, v in keep)
    )


def without(graph, cut):
    """What is left, after checking that the cut is valid."""
    rest = graph.copy()
    rest.remove_edges_from(cut.arcs)
    place = {node: p for p, node in enumerate(cut.order)}
    assert place.keys() == set(graph) and all(
        place[u] < place[v] for u, v in rest.edges()
    )
    assert cut.weight == pytest.approx(
        sum(graph.edges[arc].get("weight", 1) for arc in cut.arcs)
    )
    return rest


def random_graph(d, arcs, seed=0):
    graph = nx.gnm_random_graph(d, arcs, seed, directed=True)
    weights = np.random.default_rng(seed).integers(1, 30, arcs).tolist()
    nx.set_edge_attributes(
        graph, dict(zip(graph.edges, weights, strict=True)), "weight"
    )
    return graph


@pytest.mark.parametrize("method", FAS_METHODS)
@settings(max_examples=25)
@given(multigraphs(), st.integers(0, 3))
def test_every_method_gives_a_valid_cut_and_bound(method, graph, kept):
    keep = [(u, v) for u, v in graph.edges() if u < v][:kept]
    cut, optimum = (
        fasdag.feedback_arc_set(graph, method, keep=keep),
        brute_force(graph, keep),
    )
    rest, slack = without(graph, cut), 2e-9 * abs(cut.weight) + 1e-18
    assert all(rest.has_edge(*arc) for arc in keep)
    assert cut.lower_bound - slack <= optimum <= cut.weight + slack
    assert not cut.optimal or cut.weight <= optimum + slack
    assert cut.optimal or method not in ("auto", "exact", *PROGRAMS)
    for u, v, _ in cut.arcs:
        weightless = not any(arc["weight"] for arc in graph[u][v].values())
        assert not weightless or nx.has_path(rest, v, u)


@pytest.mark.parametrize("solver", ["scip", "gurobi"])
@pytest.mark.parametrize("program", PROGRAMS)
@settings(max_examples=15)
@given(multigraphs())
def test_every_program_in_both_forms_is_exact(program, solver, graph):
    optimum, total = brute_force(graph), graph.size("weight")
    cut = fasdag.feedback_arc_set(graph, program, solver=solver)
    dag = fasdag.maximum_acyclic_subgraph(graph, program, solver=solver)
    assert cut.weight == pytest.approx(optimum, rel=2e-9, abs=0) and cut.optimal
    assert dag.size("weight") == pytest.approx(total - optimum) and dag.graph["optimal"]
    assert nx.is_directed_acyclic_graph(dag)


@pytest.mark.parametrize("solver", ["scip", "gurobi"])
@pytest.mark.parametrize("seed", range(6))
def test_branch_and_cut_agrees_with_the_plain_program(monkeypatch, solver, seed):
    monkeypatch.setattr(
        strategy, "_budget", lambda arcs: 1.0
    )  # so that the solver has work to do
    graph = random_graph(28, 200, seed)
    keep = [(u, v) for u, v in graph.edges if u < v][::15]
    cut = fasdag.feedback_arc_set(graph, "exact", keep=keep, solver=solver)
    plain = fasdag.feedback_arc_set(graph, "lazy-cover", keep=keep, solver="gurobi")
    assert (
        cut.optimal
        and cut.weight == plain.weight
        and set(keep) <= without(graph, cut).edges
    )


@pytest.mark.parametrize(
    ("d", "arcs"), [(1500, 6000), (70, 2500)], ids=["sparse", "dense"]
)
def test_auto_is_minimal_repeatable_and_better_than_greedy(d, arcs):
    graph = random_graph(d, arcs)
    keep = [(u, v) for u, v in graph.edges if u < v][::20]
    cut = fasdag.feedback_arc_set(graph, keep=keep)
    rest = without(graph, cut)
    assert all(nx.has_path(rest, v, u) for u, v in cut.arcs) and set(keep) <= rest.edges
    assert cut.arcs == fasdag.feedback_arc_set(graph, keep=keep).arcs
    assert (
        cut.weight < 0.99 * fasdag.feedback_arc_set(graph, "greedy", keep=keep).weight
    )


def test_many_components():
    one = nx.to_scipy_sparse_array(random_graph(20, 90))
    cut = fasdag.feedback_arc_set(sparse.kron(sparse.eye_array(230), one))
    optimum = 230 * fasdag.feedback_arc_set(one, "exact").weight
    assert cut.lower_bound <= optimum <= cut.weight < 1.02 * optimum


@pytest.mark.parametrize("method", ["auto", "greedy", "anneal", "exact"])
def test_graphs_with_nothing_to_remove(method):
    for graph in (
        nx.DiGraph(),
        np.zeros((0, 0)),
        np.triu(np.ones((9, 9)), 1),
        sparse.eye_array(10**6, k=1),
    ):
        cut = fasdag.feedback_arc_set(graph, method)
        assert (cut.arcs, cut.weight, cut.lower_bound, cut.optimal) == ([], 0, 0, True)


def test_every_kind_of_input_gives_the_same_cut():
    graph = random_graph(15, 60)
    W, expected = nx.to_numpy_array(graph), fasdag.feedback_arc_set(graph).weight
    mixed = nx.relabel_nodes(graph, {0: ("a", 1), 1: "b", 2: frozenset()})
    for same in (
        W,
        W.astype(int),
        sparse.coo_matrix(W),
        pd.DataFrame(W),
        nx.to_pandas_edgelist(graph),
        mixed,
    ):
        assert fasdag.feedback_arc_set(same).weight == expected
    unweighted = fasdag.feedback_arc_set(graph, weight=None)
    assert (
        unweighted.weight
        == len(unweighted.arcs)
        == fasdag.feedback_arc_set(W > 0).weight
    )


@pytest.mark.parametrize(
    ("graph", "options", "message"),
    [
        (nx.path_graph(3), {}, "undirected"),
        (np.ones((2, 3)), {}, "square"),
        (np.array([[0, np.nan], [1, 0]]), {}, "nan"),
        (nx.DiGraph([(0, 1, {"weight": "heavy"})]), {}, "must be a number"),
        (np.ones((2, 2)), {"keep": [(0, 7)]}, "not an arc"),
        (np.ones((2, 2)), {"keep": [(0, 1), (1, 0)]}, "0 -> 1 -> 0"),
        (np.ones((2, 2)), {"method": "exakt"}, "Did you mean 'exact'"),
        (np.ones((14, 14)), {"method": "full-cover"}, "cycles"),
        (np.ones((200, 200)), {"method": "tournament"}, "120 nodes"),
        (
            np.ones((25, 25)),
            {"method": "tournament", "solver": "gurobi"},
            "licence too small",
        ),
    ],
)
def test_errors_name_the_cause(graph, options, message):
    with pytest.raises(fasdag.InputError, match=message):
        fasdag.feedback_arc_set(graph, **options)


@pytest.mark.parametrize("limit", [0, 0.3])
@pytest.mark.parametrize(
    "method", ["auto", "anneal", "exact", "tournament", "lazy-cover"]
)
def test_a_time_limit_leaves_a_valid_answer(method, limit):
    graph = random_graph(110, 1300)
    cut = fasdag.feedback_arc_set(graph, method, time_limit=limit)
    assert cut.stopped_early and not cut.optimal and without(graph, cut)
    assert 0 <= cut.lower_bound <= fasdag.feedback_arc_set(graph, "anneal").weight


@pytest.mark.parametrize(
    ("method", "solver"),
    [("exact", "scip"), ("lazy-cover", "scip"), ("lazy-cover", "gurobi")],
)
def test_ctrl_c_raises_with_a_valid_answer(method, solver):
    graph = random_graph(110, 1300)
    fasdag.feedback_arc_set(graph)  # compiles
    threading.Timer(0.7, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(fasdag.Interrupted) as stop:
        fasdag.feedback_arc_set(graph, method, solver=solver)
    assert stop.value.result.stopped_early and without(graph, stop.value.result)


def test_ctrl_c_ends_one_long_relaxation(monkeypatch):
    """The first relaxation of this tournament is long, with no callback in it."""
    weights = np.random.default_rng(0).random((60, 60))
    statuses = []

    def interrupted(model, errors, run):
        threading.Timer(1, signal.raise_signal, [signal.SIGINT]).start()
        optimise(model, errors, run)
        statuses.append((model.getStatus(), model.getNNodes()))

    optimise = scip._optimise
    monkeypatch.setattr(scip, "_optimise", interrupted)
    with pytest.raises(fasdag.Interrupted) as stop:
        fasdag.feedback_arc_set(weights, "tournament")
    assert statuses in ([("userinterrupt", 0)], [("userinterrupt", 1)])
    assert 0 <= stop.value.result.lower_bound < stop.value.result.weight


def test_ctrl_c_twice_in_a_callback_keeps_the_answer(monkeypatch):
    def interrupting(*arguments):
        for _ in range(2):
            signal.raise_signal(signal.SIGINT)
            time.sleep(0.1)
        monkeypatch.undo()
        return Separator.uncut(*arguments)

    graph = random_graph(110, 1300)
    monkeypatch.setattr(Separator, "uncut", interrupting)
    with pytest.raises(fasdag.Interrupted) as stop:
        fasdag.feedback_arc_set(graph, "lazy-cover")
    assert without(graph, stop.value.result)


@pytest.mark.parametrize("rule", RULES)
def test_a_single_rule_runs_on_the_graph_as_given(rule):
    W = nx.to_numpy_array(random_graph(50, 120))
    assert fasdag.feedback_arc_set(W, rule).order == greedy_order(W, rule).tolist()


@pytest.mark.parametrize(("d", "arcs"), [(0, 0), (6, 12), (40, 400), (200, 300)])
def test_every_size_can_be_drawn(d, arcs):
    graph = nx.relabel_nodes(random_graph(d, arcs), {0: r"$\nope$"})
    figure = fasdag.feedback_arc_set(graph, "greedy").plot().figure
    figure.canvas.draw()
    assert "arcs removed" in figure.axes[0].get_title()
    plt.close(figure)


@pytest.mark.parametrize(
    "pattern", ["baharev/problem_9.txt", "iscas/mm4a.d", "lolib/IO/N-be75np"]
)
def test_published_optima(public_data, pattern):
    manifest = pd.read_csv(public_data / "manifest.csv", index_col="path")
    cut = fasdag.feedback_arc_set(public_data / "fas" / pattern)
    assert cut.optimal and cut.weight == manifest.reference_value["fas/" + pattern]


def best_cost(W):
    order = np.arange(W.shape[0])
    solve_tiny(W, np.array([len(order)]), order, Run())
    return cost(W, order)


@pytest.mark.parametrize("spread", [0, 1, 12])
@pytest.mark.parametrize("seed", range(15))
def test_every_bound_is_below_the_optimum(seed, spread):
    """At any budget, from any order, with weights of any range and arcs that stay."""
    rng = np.random.default_rng(seed)
    tail, head = rng.integers(12, size=(2, 30 + 6 * seed))
    weight = rng.lognormal(0, spread, len(tail))
    weight[(tail < head) & (rng.random(len(tail)) < 0.15)] = np.inf
    W = matrix(12, tail, head, weight)
    optimum = best_cost(W)
    part = components.Component(W, np.arange(12), rng, Run(), Crew())
    for step in (components.pack, components.relax):
        for work in (1, 1e3, 1e5, 1e7):
            step(part, work)
            assert part.trader.bound() <= optimum * (1 + 1e-12)
            assert (
                part.cost - part.gap <= optimum * (1 + 2e-9) <= part.cost * (1 + 3e-9)
            )
    assert part.bound > 0.8 * optimum


def test_the_bound_is_close_on_a_ranking_too_large_to_prove():
    rng = np.random.default_rng(0)
    one, other = rng.integers(600, size=(2, 6000))
    won = other - one + rng.normal(0, 150, 6000) > 0
    games = pd.DataFrame(
        {"source": np.where(won, one, other), "target": np.where(won, other, one)}
    )
    cut = fasdag.feedback_arc_set(games)
    assert 0.9 * cut.weight < cut.lower_bound <= cut.weight


def test_threads_do_not_change_the_answer(monkeypatch):
    monkeypatch.setattr(strategy, "_budget", lambda arcs: 2e8)
    monkeypatch.setattr(sampler, "_LARGE_COLOUR", 20_000)
    W = sparse.random_array((25_000, 25_000), density=2e-4, rng=0)
    one, *others = [fasdag.feedback_arc_set(W, n_jobs=n_jobs) for n_jobs in (1, 2, 3)]
    for other in others:
        assert (other.order, other.lower_bound) == (one.order, one.lower_bound)
