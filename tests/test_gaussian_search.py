"""The order search on tables of numbers."""

import networkx as nx
import numpy as np
import pytest
from helpers import arcs
from hypothesis import given
from hypothesis import strategies as st

import fasdag
from fasdag.data.tables import as_table
from fasdag.graphs.digraphs import as_digraph
from fasdag.models.correlation import moments
from fasdag.models.gaussian import fit_gaussian, regress
from fasdag.runtime.run import Run
from fasdag.search.annealing import Annealer, anneal
from fasdag.search.subsets import best_dag, local_costs


@given(st.integers(1, 40), st.integers(2, 60), st.integers(0, 1000), st.floats(0.3, 4))
def test_any_table_gives_a_dag_with_a_finite_score(d, n, seed, penalty):
    rng = np.random.default_rng(seed)
    X = (rng.normal(size=(n, d)) @ (rng.random((d, d)) < 0.15)).round(seed % 3)
    net = fasdag.learn(X, fasdag.OrderSearch(penalty=penalty, effort=0.2), seed=seed)
    assert nx.is_directed_acyclic_graph(net.to_networkx()) and net.nodes == tuple(
        range(d)
    )
    assert np.isfinite([net.score, *net.edges.weight, *net.edges.gain]).all()


@given(st.integers(0, 1000), st.sampled_from([None, 1, 3]))
def test_the_costs_that_annealing_carries_are_those_of_a_fresh_fit(seed, most):
    data = moments(as_table(fasdag.simulate(25, 200, degree=6, seed=seed).table), Run())
    search = Annealer(data, 10.0, most, Run(seed))
    anneal(search, effort=0.1)
    dag, cost = search.best
    size = np.bincount(dag.head, minlength=25)
    assert np.allclose(
        cost, data.n * np.log(regress(data.corr, dag)[2]) + 10 * size, atol=1e-5
    )
    assert size.max() <= (most or 24)


def test_annealing_nearly_always_finds_the_optimum():
    gaps = []
    for seed in range(20):
        data = moments(as_table(fasdag.simulate(12, degree=4, seed=seed).table), Run())
        search = Annealer(data, 14.0, None, Run())
        anneal(search, effort=1)
        optimum = best_dag(local_costs(data.corr, data.n, 14.0, 11))[1].sum()
        gaps.append(search.best.cost.sum() - optimum)
    assert min(gaps) > -1e-5 and np.sum(np.array(gaps) < 1e-5) >= 18


@pytest.mark.parametrize(("graph", "degree"), [("erdos-renyi", 16), ("scale-free", 8)])
def test_dense_graphs_are_recovered(graph, degree):
    sim = fasdag.simulate(120, graph=graph, degree=degree, standardise=True, seed=1)
    net, table = fasdag.learn(sim.table), as_table(sim.table.to_numpy())
    truth = fit_gaussian(
        moments(table, Run()), as_digraph(sim.graph)[1], net.settings["penalty"]
    )
    assert net.score > truth.score - 20
    assert fasdag.cpdag_shd(net, sim.graph) < 0.03 * len(sim.graph.edges)


def test_there_is_no_hidden_cap_on_parents():
    X = np.random.default_rng(0).normal(size=(5000, 151))
    X[:, 0] += X[:, 1:].sum(axis=1)
    assert arcs(fasdag.learn(X)) == {(parent, 0) for parent in range(1, 151)}


@pytest.mark.parametrize("most", [0, 1, 2])
def test_max_parents(sim, most):
    net = fasdag.learn(sim.table, fasdag.OrderSearch(max_parents=most))
    assert max(dict(net.to_networkx().in_degree).values()) == most


def test_effort_and_time_buy_a_better_graph():
    rng = np.random.default_rng(1)
    X = rng.normal(size=(300, 4)) @ rng.normal(size=(4, 60)) + rng.normal(
        size=(300, 60)
    )
    default = fasdag.learn(X).score
    assert fasdag.learn(X, fasdag.OrderSearch(effort=16)).score > default
    assert fasdag.learn(X, time_limit=3).score > default


def test_threads_change_nothing_on_a_table_of_several_tiles():
    table = fasdag.simulate(2200, 100).table
    assert fasdag.learn(table, n_jobs=2).edges.equals(fasdag.learn(table).edges)


def test_real_tables(public_data):
    sachs = fasdag.learn(public_data / "tables/sachs/sachs.2005.continuous.txt.gz")
    strongest = {
        frozenset(arc) for arc in sachs.edges.head(6)[["source", "target"]].to_numpy()
    }
    assert {
        frozenset(pair.split()) for pair in ("raf mek", "plc pip2", "erk akt")
    } <= strongest
    khan = fasdag.learn(public_data / "tables/wide/Khan_xtrain.csv.gz")
    assert 0.5 < len(khan.edges) / len(khan.nodes) < 2
