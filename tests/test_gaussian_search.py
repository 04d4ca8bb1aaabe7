"""The order search on tables of numbers."""

import tracemalloc

import networkx as nx
import numpy as np
import pytest
from helpers import arcs, links
from hypothesis import given
from hypothesis import strategies as st

import fasdag
from fasdag.data.tables import as_table
from fasdag.models.choosing import plain_model
from fasdag.models.gaussian import regress
from fasdag.runtime.run import Run
from fasdag.search.problem import linear_problem, solve
from fasdag.search.subsets import best_dag, local_costs


def annealed(table, most=None, effort=1, seed=0):
    run = Run(seed)
    model = plain_model(as_table(table), "bic", 2, run)
    return model, solve(linear_problem(model, most, run), None, effort, run).best


@given(st.integers(1, 40), st.integers(2, 60), st.integers(0, 1000), st.floats(0.3, 4))
def test_any_table_gives_a_dag_with_a_finite_score(d, n, seed, penalty):
    rng = np.random.default_rng(seed)
    X = (rng.normal(size=(n, d)) @ (rng.random((d, d)) < 0.15)).round(seed % 3)
    net = fasdag.learn(X, fasdag.OrderSearch(penalty=penalty, effort=0.2), seed=seed)
    assert nx.is_directed_acyclic_graph(net.to_networkx()) and net.nodes == tuple(
        range(d)
    )
    assert np.isfinite([net.score, *net.edges.gain]).all()
    assert net.edges.confidence.between(0, 1).all()


@given(st.integers(0, 1000), st.sampled_from([None, 1, 3]))
def test_the_costs_that_annealing_carries_are_those_of_a_fresh_fit(seed, most):
    table = fasdag.simulate(25, 200, degree=6, seed=seed).table
    model, (dag, cost) = annealed(table, most, 0.1, seed)
    size = np.bincount(dag.head, minlength=25)
    residual = regress(model.products.dense[0], dag).residual
    assert np.allclose(
        cost, 200 * np.log(residual) + model.prices.base * size, atol=1e-5
    )
    assert size.max() <= (most or 24)


def test_annealing_nearly_always_finds_the_optimum():
    gaps = []
    for seed in range(20):
        model, best = annealed(fasdag.simulate(12, degree=4, seed=seed).table)
        costs = local_costs(model.products.dense[0], model.prices, 11)
        gaps.append(best.total - best_dag(costs)[1].sum())
    assert min(gaps) > -1e-5 and np.sum(np.array(gaps) < 1e-5) >= 18


@pytest.mark.parametrize(
    ("d", "n", "graph", "degree"),
    [
        (120, 1000, "erdos-renyi", 16),
        (120, 1000, "scale-free", 8),
        (200, 20_000, "erdos-renyi", 20),
        (100, 5000, "erdos-renyi", 40),
    ],
)
def test_dense_graphs_are_recovered(d, n, graph, degree):
    sim = fasdag.simulate(d, n, graph=graph, degree=degree, standardise=True, seed=1)
    net = fasdag.learn(sim.table)
    assert net.score > fasdag.fit(sim.graph, sim.table, score="bic").score - 20
    assert fasdag.cpdag_shd(net, sim.graph) < 0.01 * len(sim.graph.edges) + 5
    assert not net.notes


def test_an_unrelated_category_changes_nothing():
    table = fasdag.simulate(100, degree=8).table
    colour = np.random.default_rng(0).choice(list("rgb"), len(table))
    assert arcs(fasdag.learn(table.assign(colour=colour))) == arcs(fasdag.learn(table))


def test_a_wide_table_needs_no_matrix_of_all_its_pairs():
    sim = fasdag.simulate(8500, 300, standardise=True)
    fasdag.learn(sim.table, score="bic", effort=0.1)  # compiles
    tracemalloc.start()
    net = fasdag.learn(sim.table, score="bic")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    true = set(map(frozenset, sim.graph.edges))
    assert len(links(net) & true) > 0.8 * len(true) > 50 * len(links(net) - true)
    assert peak < 8 * 8500**2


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
    default = fasdag.learn(X, score="bic").score
    assert fasdag.learn(X, score="bic", effort=16).score > default
    assert fasdag.learn(X, score="bic", time_limit=3).score > default


def test_threads_change_nothing_on_a_table_of_several_tiles():
    table = fasdag.simulate(4200, 100).table
    assert fasdag.learn(table, n_jobs=2).edges.equals(fasdag.learn(table).edges)


def test_real_tables(public_data):
    sachs = fasdag.learn(public_data / "tables/sachs/sachs.2005.continuous.txt.gz")
    strongest = {
        frozenset(arc) for arc in sachs.edges.head(8)[["source", "target"]].to_numpy()
    }
    assert {
        frozenset(pair.split()) for pair in ("raf mek", "plc pip2", "erk akt")
    } <= strongest
    khan = fasdag.learn(public_data / "tables/wide/Khan_xtrain.csv.gz")
    assert 0.5 < len(khan.edges) / len(khan.nodes) < 2
