"""Equivalence classes, simulation and metrics."""

import networkx as nx
import numpy as np
import pytest
from ges.utils import dag_to_cpdag
from hypothesis import given
from hypothesis import strategies as st

import fasdag
from fasdag.graphs.digraphs import Digraph
from fasdag.graphs.equivalence import canonical
from fasdag.graphs.simulation import random_dag

dags = st.builds(
    random_dag, st.integers(7, 14), st.floats(0, 6), seed=st.integers(0, 10**6)
)


@given(dags)
def test_cpdag_agrees_with_a_peer(dag):
    theirs = dag_to_cpdag((dag.to_matrix() != 0).astype(int))
    assert np.array_equal(nx.to_numpy_array(fasdag.cpdag(dag)), theirs)


@given(dags)
def test_reversing_a_covered_arc_keeps_the_canonical_member(dag):
    parents = dag.parents()
    for e, (a, b) in enumerate(dag.arcs):
        other = Digraph.from_arcs(dag.d, [*dag.arcs[:e], (b, a), *dag.arcs[e + 1 :]])
        if parents[b] == parents[a] | {a}:
            assert canonical(other).arcs == canonical(dag).arcs
            assert (fasdag.cpdag_shd(other, dag), fasdag.shd(other, dag)) == (0, 1)


def test_a_long_chain_needs_no_recursion():
    chain = nx.path_graph(20_000, create_using=nx.DiGraph)
    assert fasdag.cpdag(chain).number_of_edges() == 2 * 19_999


@pytest.mark.parametrize("graph", ["erdos-renyi", "scale-free"])
def test_simulation_follows_its_settings(graph):
    sim = fasdag.simulate(
        400, 20, graph=graph, degree=4, weights=(0.5, 2), signed=False
    )
    weights = [weight for *_, weight in sim.graph.edges(data="weight")]
    assert 700 < len(weights) < 900 and 0.5 <= min(weights) < max(weights) <= 2
    assert nx.is_directed_acyclic_graph(sim.graph) and list(sim.graph) == list(
        sim.table
    )


def test_one_seed_gives_one_simulation():
    assert fasdag.simulate(seed=3).table.equals(fasdag.simulate(seed=3).table)
    assert not fasdag.simulate(seed=3).table.equals(fasdag.simulate(seed=4).table)


@pytest.mark.parametrize(
    "settings",
    [
        {"d": 0},
        {"degree": 20},
        {"graph": "scale-free", "degree": 3},
        {"weights": (1, 0.5)},
        {"noise": "pink"},
        {"d": 10**6, "n": 10**6},
    ],
)
def test_bad_simulations_are_refused(settings):
    with pytest.raises(fasdag.InputError):
        fasdag.simulate(**settings)


def test_metrics_of_empty_graphs():
    empty, one = np.zeros((2, 2)), np.triu(np.ones((2, 2)), 1)
    assert (fasdag.precision(empty, one), fasdag.recall(empty, one)) == (1, 0)
    assert (
        fasdag.average_precision(empty, one),
        fasdag.average_precision(one, one),
    ) == (0, 1)


def test_an_arc_with_no_slope_is_an_arc():
    sim = fasdag.simulate(6, 3000, categorical=0.5, weights=(0.8, 1))
    net = fasdag.learn(sim.table)
    assert net.edges.weight.isna().any()
    plain = nx.empty_graph(net.nodes, nx.DiGraph)
    plain.add_edges_from(net.to_networkx().edges)
    for form in (net, net.to_networkx(), net.to_adjacency()):
        assert fasdag.shd(form, plain) == fasdag.cpdag_shd(form, plain) == 0
        assert fasdag.recall(form, plain) == fasdag.precision(plain, form) == 1
        assert fasdag.average_precision(form, plain) == pytest.approx(1)
        with pytest.raises(fasdag.InputError, match="compares slopes"):
            fasdag.normalised_error(form, sim.graph)


def test_a_warm_start_may_have_an_arc_with_no_slope():
    sim = fasdag.simulate(2, degree=1, weights=(1, 1))
    net = fasdag.learn(sim.table, fasdag.ProxiMAS(start=[("x0", "x1", np.nan)]))
    assert fasdag.cpdag_shd(net, sim.graph) == 0
