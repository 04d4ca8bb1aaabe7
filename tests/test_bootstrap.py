"""Resampling, on one core and on a cluster; and the scikit-learn estimator."""

import signal
import threading

import joblib
import networkx as nx
import numpy as np
import pytest
from distributed import Client
from helpers import arcs
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from sklearn.base import clone

import fasdag

SIM = fasdag.simulate(20, 400, degree=2.5, seed=2)


def test_frequencies_follow_the_truth():
    edges, truth = fasdag.bootstrap(SIM.table, 50).edges, SIM.graph.to_undirected()
    true = np.array(
        [truth.has_edge(a, b) for a, b in zip(edges.source, edges.target, strict=True)]
    )
    assert (
        edges.frequency[true].sum() > 0.8 * len(truth.edges)
        and edges.frequency[~true].sum() < 2
    )
    assert np.allclose(
        edges.frequency, edges.forward + edges.backward + edges.undecided
    )


@settings(max_examples=15)
@given(st.integers(0, 1000), st.sampled_from([0, 0.5, 1]), st.floats(0, 1))
def test_the_consensus_is_a_dag_that_honours_the_knowledge(
    seed, categorical, threshold
):
    table = fasdag.simulate(7, 60, degree=4, categorical=categorical, seed=seed).table
    table = table.assign(
        rare=np.arange(60) == 7, x6=table.x6.mask(table.index % 9 == 0)
    )
    known = fasdag.Knowledge([("x0", "x1")], [("x2", "x3")])
    net = fasdag.bootstrap(table, 6, knowledge=known, seed=seed).consensus(threshold)
    assert nx.is_directed_acyclic_graph(net.to_networkx()) and np.isfinite(net.score)
    assert ("x0", "x1") in arcs(net) and ("x2", "x3") not in arcs(net)
    assert (net.edges.confidence >= threshold).all()


def test_processes_and_a_dask_cluster_give_the_same_result():
    table = fasdag.simulate(20, 20_000, seed=2).table
    expected = fasdag.bootstrap(table, 16).edges
    assert fasdag.bootstrap(table, 16, n_jobs=2).edges.equals(expected)
    local = {"host": "127.0.0.1", "dashboard_address": None}
    with (
        Client(n_workers=2, threads_per_worker=1, **local) as client,
        joblib.parallel_config(backend="dask"),
    ):
        assert fasdag.bootstrap(table, 16).edges.equals(expected)
        logs = client.run(
            lambda dask_worker: [entry[:2] for entry in dask_worker.state.log]
        )
    for log in (
        logs.values()
    ):  # the table is scattered, or fetched from a neighbour, at most once
        arrivals = [
            key
            for key, event in log
            if str(key).startswith("ndarray") and event == "put-in-memory"
        ]
        assert len(arrivals) == 1


def test_settings_given_in_the_tables_order_reach_every_sample():
    sim = fasdag.simulate(
        12, 3000, weights=(0.5, 1), signed=False, noise_scale=(0.3, 3)
    )
    by_place, by_name = (
        sim.noise_scale**2,
        dict(zip(sim.table, sim.noise_scale**2, strict=True)),
    )
    one, other = (
        fasdag.bootstrap(sim.table, 2, fasdag.NonNegative(noise=n))
        for n in (by_place, by_name)
    )
    assert one.edges.equals(other.edges)


def test_the_consensus_keeps_to_max_parents():
    table = fasdag.simulate(10, 150, degree=5, seed=5).table
    net = fasdag.bootstrap(table, 20, fasdag.OrderSearch(max_parents=1)).consensus(0.2)
    assert net.edges.target.is_unique


def test_a_time_limit_and_ctrl_c_keep_the_finished_samples():
    fasdag.learn(SIM.table)  # compiles
    hurried = fasdag.bootstrap(SIM.table, 10**6, time_limit=0.5)
    threading.Timer(0.5, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(fasdag.Interrupted) as stop:
        fasdag.bootstrap(SIM.table, 10**6)
    for result in (hurried, stop.value.result):
        assert result.samples and result.stopped_early and len(result.consensus().edges)
    assert fasdag.bootstrap(SIM.table, time_limit=0).consensus().stopped_early


def test_the_estimators_score_is_the_held_out_log_likelihood():
    train, test = SIM.table[:300], SIM.table[300:]
    model = clone(fasdag.DAGLearner(penalty=2)).fit(train)
    rest = np.eye(20) - model.network_.to_adjacency().to_numpy()
    fitted, held_out = (
        ((rows - train.mean()) @ rest).to_numpy() for rows in (train, test)
    )
    expected = stats.norm.logpdf(held_out, scale=fitted.std(axis=0)).sum(axis=1).mean()
    assert model.score(test) == pytest.approx(expected)


@pytest.mark.parametrize("categorical", [0.5, 1])
def test_the_estimator_copes_with_gaps_and_unseen_levels(categorical):
    table = fasdag.simulate(8, 600, weights=(0.7, 1), categorical=categorical).table
    table = table.mask(np.random.default_rng(0).random(table.shape) < 0.05)
    table.loc[599, "x0"] = "unseen"
    good, empty = (
        fasdag.DAGLearner(max_parents=most).fit(table[:500]) for most in (None, 0)
    )
    assert -np.inf < empty.score(table[500:]) < good.score(table[500:])
    assert np.isfinite(good.score(table[599:]))
