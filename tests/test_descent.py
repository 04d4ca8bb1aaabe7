"""ProxiMAS, OptiMAS and non-negative DAGs, on every device that this machine has."""

from collections import Counter
from functools import partial
from itertools import islice

import networkx as nx
import numpy as np
import pytest
import torch
from helpers import arcs, links
from hypothesis import given, settings
from hypothesis import strategies as st

import fasdag
from benchmarks.baseline import iterates
from fasdag.continuous.logdet import logdet
from fasdag.continuous.multipliers import multipliers
from fasdag.continuous.proximal import PROXIMAL
from fasdag.runtime.run import Run

THESIS = partial(fasdag.simulate, weights=(0.5, 2), noise_scale=(0.5, 1.5))
POSTER = partial(fasdag.simulate, degree=4, weights=(0.5, 1), signed=False)
GPU = pytest.param(
    "cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")
)


def weights(arcs, d):
    W = np.zeros((d, d))
    W[arcs.source.astype(int), arcs.target.astype(int)] = arcs.weight
    return W


@pytest.mark.parametrize("device", ["cpu", "torch", GPU])
@pytest.mark.parametrize(
    ("d", "n", "degree"), [(40, 400, 2), (40, 400, 4), (300, 30, 2)]
)
def test_the_iterates_are_those_of_the_thesis(device, d, n, degree):
    X, seen = THESIS(d, n, degree=degree).table.to_numpy(), []
    plain = {"published": True, "every": 1}
    fasdag.learn(
        X, fasdag.ProxiMAS(0.1, 20, 60, device=device, callback=seen.append, **plain)
    )
    expected = islice(
        iterates(torch.from_numpy(np.cov(X.T, bias=True)), 0.1, 20, True), 60
    )
    for ours, theirs in zip(seen, expected, strict=True):
        assert np.allclose(ours.acyclic.to_matrix(), theirs, atol=1e-4)


@pytest.mark.parametrize("device", ["torch", GPU])
@pytest.mark.parametrize(
    "method",
    [
        *(partial(fasdag.ProxiMAS, optimizer=name) for name in PROXIMAL),
        partial(fasdag.ProxiMAS, presolve=0.2, convex=0.5, constant=0.9),
        partial(fasdag.ProxiMAS, l0=True),
        partial(fasdag.ProxiMAS, basis=True),
        fasdag.OptiMAS,
        partial(
            fasdag.OptiMAS, optimizer=partial(torch.optim.AdamW, weight_decay=0.001)
        ),
    ],
)
def test_every_device_finds_the_same_good_graph(device, method):
    sim = THESIS(20, 2000, degree=3, seed=1)
    net = fasdag.learn(sim.table, method(iterations=300))
    assert arcs(net) == arcs(
        fasdag.learn(sim.table, method(iterations=300, device=device))
    )
    assert fasdag.recall(net, sim.graph) > 0.75


@settings(max_examples=25)
@given(
    st.integers(2, 30),
    st.integers(3, 60),
    st.integers(0, 1000),
    st.sampled_from(["proximas", "optimas", "gd", "nonnegative"]),
)
def test_any_table_gives_a_dag_with_a_finite_score(d, n, seed, method):
    rng = np.random.default_rng(seed)
    X = (
        rng.normal(size=(n, d))
        @ (rng.random((d, d)) < 0.15)
        * 10 ** rng.uniform(-3, 3, d)
    )
    net = fasdag.learn(X, fasdag.GD(iterations=2) if method == "gd" else method)
    assert nx.is_directed_acyclic_graph(net.to_networkx())
    assert np.isfinite([net.score, *net.edges.weight]).all()


def test_unpruned_curves_on_few_rows_have_a_finite_score():
    method = fasdag.ProxiMAS(iterations=50, basis=True, published=True)
    assert np.isfinite(fasdag.learn(fasdag.simulate(60, 8).table, method).score)


def test_pruning_only_removes_links_and_the_raw_weights_remain():
    X = THESIS(50, 500, degree=3).table.to_numpy()
    net, raw = (
        fasdag.learn(X, fasdag.ProxiMAS(polish=False)),
        fasdag.learn(X, fasdag.ProxiMAS(prune=False)),
    )
    assert np.array_equal(weights(net.raw, 50), weights(raw.edges, 50))
    assert (
        links(net) < links(raw)
        and fasdag.learn(X, "proximas").score >= net.score - 1e-6
    )


@pytest.mark.parametrize("method", ["proximas", "optimas", "nonnegative"])
def test_the_scale_of_the_whole_table_does_not_matter(method):
    table = POSTER(20).table
    assert arcs(fasdag.learn(1000 * table, method)) == arcs(fasdag.learn(table, method))


@pytest.mark.parametrize("units", ["raw", "standard", "arbitrary"])
@pytest.mark.parametrize("method", ["proximas", "optimas", "gd", "nonnegative"])
def test_the_defaults_are_sound_in_any_units(method, units):
    sim = (POSTER if method == "nonnegative" else THESIS)(40, 2000, degree=4, seed=7)
    factors = {
        "raw": 1,
        "standard": 1 / sim.table.std(),
        "arbitrary": 10 ** np.random.default_rng(0).uniform(-3, 3, 40),
    }
    net = fasdag.learn(sim.table * factors[units], method)
    assert fasdag.cpdag_shd(net, sim.graph) < 0.1 * len(sim.graph.edges)


def test_one_setting_gives_the_published_algorithm():
    table = THESIS(15, 150).table
    spelt = {"ramp": 0, "precondition": False, "early_stop": False, "prune": False}
    for short, long in [
        (fasdag.ProxiMAS(published=True), fasdag.ProxiMAS(0.1, 100, 150, **spelt)),
        (fasdag.OptiMAS(published=True), fasdag.OptiMAS(0.1, 100, 150, **spelt)),
        (fasdag.GD(published=True), fasdag.GD(0.1, prune=False)),
    ]:
        net = fasdag.learn(table, short)
        assert net.edges.equals(fasdag.learn(table, long).edges)
        assert sorted(net.edges.weight) == sorted(net.raw.weight)


@pytest.mark.parametrize(
    ("schedule", "claim", "holds"),
    [
        ({"constant": 0.9, "decay": 0.2}, "the steps shrink faster than 1/k", False),
        ({"ramp": 1}, "the steps shrink faster than 1/k", False),
        ({"ramp": 1}, "the pull is constant", False),
        ({"constant": 0.9}, "the steps shrink faster than 1/k", True),
        ({"constant": 0.9}, "the steps shrink faster than 1/k^2", False),
        ({"constant": 0.9, "decay": 2.1}, "the steps shrink faster than 1/k^2", True),
        ({}, "the pull is constant", True),
        ({}, "the optimiser is ISTA", True),
        ({"convex": 0.5}, "the optimiser is ISTA", False),
        ({"l0": True}, "the optimiser is ISTA", False),
    ],
)
def test_the_stability_report_follows_the_schedule(schedule, claim, holds):
    method = fasdag.ProxiMAS(optimizer="ista", **schedule)
    assert fasdag.learn(THESIS(6).table, method).stability.observed[claim] is holds


def test_an_early_stop_waits_for_the_decay():
    def steps(**settings):
        method = fasdag.ProxiMAS(iterations=2000, ramp=0, **settings)
        return fasdag.learn(THESIS(6).table, method).stability.history.step.iloc[-1]

    assert steps() < 1800 < steps(constant=0.9) < 2000


def test_only_greedy_orders_on_a_card_need_triton_and_a_compiler(monkeypatch):
    devices = "fasdag.continuous.devices"
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    monkeypatch.delenv("CC", raising=False)
    monkeypatch.setattr(f"{devices}.which", lambda name: None)
    monkeypatch.setattr(f"{devices}.find_spec", lambda name: True)
    with pytest.raises(fasdag.InputError, match="C compiler.*gcc"):
        fasdag.ProxiMAS(device="cuda")
    monkeypatch.setattr(f"{devices}.find_spec", lambda name: name != "triton")
    with pytest.raises(fasdag.InputError, match="needs Triton"):
        fasdag.OptiMAS(device="cuda")
    assert fasdag.NonNegative(device="cuda").device == "cuda"


class Calls(torch.overrides.TorchFunctionMode):
    """Counts the calls of each tensor function."""

    def __init__(self):
        self.counts = Counter()

    def __torch_function__(self, function, types, arguments=(), options=None):
        self.counts[function.__name__] += 1
        return function(*arguments, **options or {})


def test_a_step_of_the_multipliers_waits_for_the_device_once():
    G = torch.from_numpy(np.cov(POSTER(10).table.T))
    with Calls() as calls:
        multipliers(G, 1 - torch.eye(10), 0.01, logdet, Run())
    reads = ["__array__", "__bool__", "__float__", "__int__", "item", "tolist"]
    steps = calls.counts["linalg_lu_factor_ex"]
    assert steps > 100 and sum(calls.counts[name] for name in reads) == steps


def test_a_warm_start_keeps_its_graph_and_stops_when_settled():
    sim = THESIS(30, 1000, degree=3)
    warm = fasdag.ProxiMAS(iterations=10**5, ramp=0, start=sim.graph)
    net = fasdag.learn(sim.table, warm)
    assert fasdag.shd(net, sim.graph) == 0 and not net.stopped_early
    assert net.stability.settled and net.stability.history.step.iloc[-1] < 2000


def test_threads_change_nothing():
    table, method = THESIS(600, 300).table, fasdag.ProxiMAS(iterations=20)
    assert fasdag.learn(table, method, n_jobs=2).raw.equals(
        fasdag.learn(table, method).raw
    )


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda t: fasdag.ProxiMAS(device="tpu"), "device must be"),
        (lambda t: fasdag.ProxiMAS(optimizer="adam"), "optimizer must be"),
        (lambda t: fasdag.learn(t, fasdag.ProxiMAS(start=np.eye(2))), "start has 2"),
        (
            lambda t: fasdag.learn(t.assign(x0=["a", "b", "c", "d"] * 25), "optimas"),
            "'x0' are categories",
        ),
        (
            lambda t: fasdag.learn(t, "gd", interventions={"x0": t.x1 > 0}),
            "interventions",
        ),
        (
            lambda t: fasdag.learn(
                t, "nonnegative", knowledge=fasdag.Knowledge([("x0", "x1")])
            ),
            "required",
        ),
        (
            lambda t: fasdag.learn(t, fasdag.NonNegative(noise={"x0": 1})),
            "noise of 'x1'",
        ),
        (
            lambda t: fasdag.learn(
                t, fasdag.OptiMAS(optimizer=torch.optim.SGD, learning_rate=9)
            ),
            "learning_rate",
        ),
    ],
)
def test_what_cannot_be_done_is_refused(call, message):
    with pytest.raises(fasdag.InputError, match=message):
        call(fasdag.simulate(4, 100).table)


@pytest.mark.parametrize("device", ["cpu", "torch", GPU])
def test_nonnegative_recovers_the_dag_given_the_noise(device):
    sim = POSTER(30, 5000, noise_scale=(0.5, 2))
    net = fasdag.learn(
        sim.table, fasdag.NonNegative(noise=sim.noise_scale**2, device=device)
    )
    assert (
        fasdag.shd(net, sim.graph) == 0
        and fasdag.normalised_error(net, sim.graph) < 1e-3
    )


def test_nonnegative_gives_a_negated_copy_no_negative_arc():
    table = POSTER(8).table
    net = fasdag.learn(table.assign(minus=-table.x0), "nonnegative")
    assert (net.edges.weight > 0).all() and "negative effects" in net.summary()


def test_the_consensus_of_nonnegative_has_no_negative_weight():
    for seed in (0, 2, 10):  # their links, fitted together, include negative ones
        table = fasdag.simulate(8, 200, degree=5, signed=False, seed=seed).table
        table /= table.std()
        edges = fasdag.bootstrap(table, 15, "nonnegative").consensus(0).edges
        assert len(edges) and (edges.weight > 0).all()


def test_published_nonnegative_thresholds_its_own_weights():
    sim = POSTER(20)
    net = fasdag.learn(sim.table, fasdag.NonNegative(published=True))
    heavy = net.raw.weight[net.raw.weight > 0.2]
    assert sorted(net.edges.weight) == sorted(heavy) and fasdag.shd(net, sim.graph) == 0


@pytest.mark.parametrize("method", [fasdag.ProxiMAS, fasdag.OptiMAS])
def test_a_warm_start_may_include_a_total(method):
    table = THESIS(8).table.eval("total = x0 + x1 + x2")
    net = fasdag.learn(table, method())
    assert links(fasdag.learn(table, method(start=net))) == links(net)


def test_nonnegative_keeps_weak_arcs_that_the_rows_attest():
    sim = POSTER(20, 50_000, weights=(0.05, 0.15))
    assert links(fasdag.learn(sim.table, "nonnegative")) == set(
        map(frozenset, sim.graph.edges)
    )


def test_nonnegative_honours_forbidden_arcs_and_a_time_limit():
    sim = POSTER(30)
    known = fasdag.Knowledge(forbidden=list(sim.graph.edges)[::2])
    assert not arcs(fasdag.learn(sim.table, "nonnegative", knowledge=known)) & set(
        known.forbidden
    )
    net = fasdag.learn(POSTER(500).table, "nonnegative", time_limit=0.5)
    assert net.stopped_early and (net.edges.weight > 0).all()
