"""The default score on tables that break the linear Gaussian model."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from helpers import arcs, links
from scipy.signal import lfilter

import fasdag


def with_stray_row(rng):
    X = rng.normal(size=(5000, 30))
    X[3000] = -999
    return X


def with_block_missing(rng):
    X = rng.normal(size=(5000, 50))
    X[500:, :25] = np.nan
    return X


def with_unknown_row(rng):
    table = pd.DataFrame(rng.normal(size=(5000, 8)))
    table = table.assign(
        a=rng.choice(list("xyz"), 5000), b=rng.choice(list("xy"), 5000)
    )
    table.loc[7, ["a", "b"]] = "unknown"
    return table


def mostly_zeros(rng, shape, share):
    return rng.lognormal(size=shape) * (rng.random(shape) < share)


INDEPENDENT = {
    "a row of -999": with_stray_row,
    "rare flags": lambda rng: np.c_[rng.random((1000, 300)) < 0.01, rng.random(1000)],
    "few rows of zeros": lambda rng: mostly_zeros(rng, (44, 1000), 0.2),
    "zero-inflated": lambda rng: mostly_zeros(rng, (1000, 100), 0.1),
    "lognormal": lambda rng: rng.lognormal(0, 1.5, (1000, 100)),
    "Cauchy": lambda rng: rng.standard_cauchy((1000, 100)),
    "negative binomial": lambda rng: rng.negative_binomial(0.3, 0.1, (1000, 100)),
    "a missing block": with_block_missing,
    "repeated rows": lambda rng: rng.normal(size=(200, 100)).repeat(5, axis=0),
    "random walks": lambda rng: rng.normal(size=(1000, 10)).cumsum(axis=0),
    "an unknown row": with_unknown_row,
}


@pytest.mark.parametrize("kind", INDEPENDENT)
def test_independent_columns_get_under_one_arc_for_fifty(kind):
    nets = [fasdag.learn(INDEPENDENT[kind](np.random.default_rng(s))) for s in range(3)]
    assert np.mean([len(net.edges) for net in nets]) < len(nets[0].nodes) / 50


SIM = fasdag.simulate(30, 2000, degree=3, weights=(0.5, 1), standardise=True, seed=4)
TRUE = set(map(frozenset, SIM.graph.edges))


def with_wild_cells(table):
    rng = np.random.default_rng(0)
    return table + (rng.random(table.shape) < 0.002) * rng.normal(0, 80, table.shape)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda t: np.exp(1.5 * t),
        with_wild_cells,
        lambda t: (1.5 * t).round().clip(-3, 3) + 4,
        lambda t: t.apply(lambda x: lfilter([1], [1, -0.9], x)),
        lambda t: t.mask(np.random.default_rng(0).random(t.shape) < 0.2),
    ],
    ids=["skewed", "outliers", "ratings", "series", "gaps"],
)
def test_the_links_survive(spoil):
    assert len(links(fasdag.learn(spoil(SIM.table))) ^ TRUE) <= 0.15 * len(TRUE)


def test_the_order_of_the_rows_does_not_matter():
    expected = links(fasdag.learn(SIM.table))
    assert links(fasdag.learn(SIM.table.sort_values("x3"))) == expected
    assert links(fasdag.learn(SIM.table.sample(frac=1, random_state=0))) == expected


def test_a_tight_relation_among_skewed_columns_stays_in_their_units():
    rng = np.random.default_rng(0)
    a, b = rng.lognormal(size=(2, 2000))
    total = a + 2 * b + rng.normal(0, 0.01, 2000)
    net = fasdag.learn(pd.DataFrame({"a": a, "b": b, "total": total}))
    slopes = net.to_adjacency()["total"]
    assert len(net.edges) == 2 and np.allclose(slopes, [1, 2, 0], atol=0.01)


def test_an_ordered_category_keeps_the_sign_of_its_slope():
    rng = np.random.default_rng(0)
    step = rng.integers(2, size=500)
    dose = pd.Categorical.from_codes(step, ["low", "high"], ordered=True)
    table = pd.DataFrame({"dose": dose, "effect": 3 * step + rng.normal(size=500)})
    net = fasdag.learn(table, knowledge=fasdag.Knowledge(tiers=[["dose"], ["effect"]]))
    assert net.edges.weight.item() == pytest.approx(3, abs=0.3)


@pytest.mark.parametrize("others", [0, 1, 6])
def test_an_exclusive_or_survives_beside_numbers(others):
    rng = np.random.default_rng(0)
    a, b = rng.random((2, 1000)) < 0.5
    table = pd.DataFrame(rng.normal(size=(1000, others)))
    net = fasdag.learn(table.assign(a=a, b=b, c=a ^ b ^ (rng.random(1000) < 0.05)))
    assert len(net.edges) == 2 and set().union(*links(net)) == set("abc")


def test_a_curve_or_the_shape_of_the_noise_orients_an_arc():
    rng = np.random.default_rng(0)
    x, noise, normal = rng.normal(size=(3, 2000))
    flat, other = rng.uniform(-1, 1, (2, 2000))
    table = {"x": x, "bent": x**2 + noise, "flat": flat, "sum": flat + other}
    table |= {"normal": normal, "twin": normal + rng.normal(size=2000)}
    net = fasdag.learn(table)
    assert len(net.edges) == 3 and net.cpdag().number_of_edges() == 6
    oriented = net.edges[net.edges.oriented].set_index("source")
    assert oriented.target.to_dict() == {"x": "bent", "flat": "sum"}
    assert np.isnan(oriented.weight["x"])


def test_many_rows_do_not_turn_a_noisy_mediator_into_arcs():
    sim = fasdag.simulate(25, 50_000, degree=3, weights=(0.5, 1), standardise=True)
    noisy = sim.table + np.random.default_rng(0).normal(0, 0.2, sim.table.shape)
    true = set(map(frozenset, sim.graph.edges))
    plain = links(fasdag.learn(noisy, score="bic")) - true
    assert len(links(fasdag.learn(noisy)) - true) < len(plain) / 2.5


def test_repeated_rows_of_categories_count_in_full():
    table = fasdag.simulate(8, 300, degree=3, categorical=1).table
    many = table.sample(200_000, replace=True, random_state=0)
    assert (
        fasdag.learn(many).edges.gain.max() > 100 * fasdag.learn(table).edges.gain.max()
    )


def test_the_confidence_ranks_links_and_is_about_right():
    rated = []
    for seed in range(30):
        sim = fasdag.simulate(30, 70, degree=6, seed=seed)
        edges, truth = fasdag.learn(sim.table).edges, sim.graph.to_undirected()
        true = [truth.has_edge(*arc) for arc in edges[["source", "target"]].to_numpy()]
        rated.append(edges.assign(true=true))
    rated = pd.concat(rated)
    bins = rated.groupby(pd.qcut(rated.confidence, 4))[["confidence", "true"]].mean()
    assert bins.true.is_monotonic_increasing
    assert np.allclose(bins.confidence, bins.true, atol=0.08)


def test_a_clean_table_keeps_its_compelled_arcs_oriented():
    net = fasdag.learn(fasdag.simulate(150, 2000, degree=4).table)
    compelled = len(net.edges) - len(net.reversible)
    assert net.edges.oriented.sum() >= 0.95 * compelled
    assert nx.utils.edges_equal(net.cpdag().edges, fasdag.cpdag(net).edges)


def test_exact_and_the_bootstrap_share_the_care():
    X = with_stray_row(np.random.default_rng(0))[:, :8]
    assert not arcs(fasdag.learn(X, "exact"))
    assert not arcs(fasdag.bootstrap(X, 10).consensus(0.2))
    assert len(fasdag.learn(X, score="bic").edges) >= 7


@pytest.mark.parametrize("noise", ["gumbel", "exponential"])
def test_directions_from_lopsided_noise_are_right(noise):
    right = []
    for seed in range(12):
        sim = fasdag.simulate(10, 1000, degree=3, noise=noise, seed=seed)
        net = fasdag.learn(sim.table)
        oriented = net.edges[net.edges.oriented]
        decided = (
            set(zip(oriented.source, oriented.target, strict=True)) & net.reversible
        )
        right += [sim.graph.has_edge(*arc) for arc in decided]
    assert len(right) > 25 and np.mean(right) > 0.88


def test_lags_that_are_laid_out_by_hand_get_no_false_arcs():
    noise = np.random.default_rng(0).normal(size=(3, 1000))
    rain = lfilter([1], [1, -0.7], noise[0])
    river = lfilter([1], [1, -0.8], np.roll(rain, 1) + noise[1])
    wind = lfilter([1], [1, -0.9], noise[2])
    now = pd.DataFrame({"rain": rain, "river": river, "wind": wind})
    past = now.shift().add_suffix("-1")
    known = fasdag.Knowledge(tiers=[list(past), list(now)])
    found = arcs(fasdag.learn(now.join(past)[1:], knowledge=known))
    own = {(f"{name}-1", name) for name in now}
    assert {arc for arc in found if arc[1] in now} == own | {("rain-1", "river")}
