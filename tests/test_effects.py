"""Effects, their intervals, and what they adjust for."""

from itertools import permutations

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import fasdag

ARCS = [("z", "x"), ("z", "y"), ("x", "m"), ("m", "y"), ("x", "c"), ("y", "c")]


def world(kind, seed, n=600):
    """A confounder z, a mediator m and a collider c; and the true effect of x on y."""
    z, luck, at_m, at_y, at_c = np.random.default_rng(seed).normal(size=(5, n))
    pull = {"curved": z**2 - 1}.get(kind, z)
    x = pull + luck > 0 if kind in ("treated", "uneven", "cured") else pull + luck
    m = x + at_m
    y = 0.5 * m + pull + at_y * {"noisy": abs(x)}.get(kind, 1)
    true = 0.5
    if kind == "uneven":
        y, true = y + x * (z + 1), 1.5
    if kind == "cured":
        y, true = y > 0, 0.1306  # the normal distribution at 0.5 / 1.5, less a half
    return pd.DataFrame({"z": z, "x": x, "m": m, "y": y, "c": 1.0 * x + y + at_c}), true


@pytest.mark.parametrize(
    "kind", ["straight", "curved", "noisy", "treated", "uneven", "cured"]
)
def test_intervals_cover_the_true_effect_as_often_as_they_say(kind):
    table, true = world(kind, seed=0)
    net = fasdag.fit(ARCS, table)
    found = [net.effect(world(kind, seed)[0], "x", "y") for seed in range(200)]
    assert 0.91 <= np.mean([e.low <= true <= e.high for e in found]) <= 0.99
    assert {e.adjustment for e in found} == {("z",)}


def test_a_weak_arc_that_the_graph_lacks_leaves_no_bias():
    z, luck, noise = np.random.default_rng(0).normal(size=(3, 20_000))
    table = pd.DataFrame({"z": z, "x": 0.05 * z + luck})
    table["y"] = table.x + 10 * z + noise
    found = fasdag.fit([("x", "y"), ("z", "y")], table).effect(table, "x", "y")
    assert found.low < 1 < found.high < 1.05


def test_an_undecided_direction_shows_every_answer():
    z, luck, noise = np.random.default_rng(0).normal(size=(3, 2000))
    table = pd.DataFrame({"z": z, "x": z + luck, "y": 2 * z + luck + noise / 4})
    found = fasdag.learn(table).effect(table, "x", "y")
    assert set(found.answers.estimate.mul(2).round() / 2) == {0, 1, 1.5}
    assert found.low <= 0 and found.high > 1.5 and "answers" in repr(found)
    known = fasdag.Knowledge(tiers=[["z"], ["x"], ["y"]])
    found = fasdag.learn(table, knowledge=known).effect(table, "x", "y")
    assert len(found.answers) == 1 and 0.9 < found.low < 1 < found.high < 1.1


def test_it_says_when_there_is_no_directed_path():
    table, _ = world("straight", seed=0)
    found = fasdag.fit(ARCS, table).effect(table, "y", "x")
    assert found.estimate == found.low == found.high == 0
    assert "no directed path" in repr(found) and repr(found).count("assumes") == 1


def test_levels_and_values_can_be_compared():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"drug": rng.choice(list("abc"), 8000)})
    table["dose"] = rng.uniform(0, 3, 8000)
    odds = table.drug.map({"a": 0, "b": 1, "c": -1})
    table["state"] = np.where(rng.random(8000) < expit(odds), "cured", "ill")
    table["pulse"] = table.dose**2 + rng.normal(size=8000)
    net = fasdag.fit([("drug", "state"), ("dose", "pulse")], table)
    found = net.effect(table, "drug", "state", between=("a", "b"), level="cured")
    assert found.estimate == pytest.approx(expit(1) - 0.5, abs=0.03)
    assert "'ill' as 'drug' goes from 'a' to 'c'" in repr(
        net.effect(table, "drug", "state")
    )
    found = net.effect(table, "dose", "pulse", between=(1, 2.5))
    assert found.estimate == pytest.approx(5.25, abs=0.1)


def test_gaps_and_more_columns_than_rows_cost_no_rows():
    table, true = world("straight", seed=1, n=150)
    rng = np.random.default_rng(0)
    junk = pd.DataFrame(rng.normal(size=(150, 200))).add_prefix("junk")
    net = fasdag.fit(ARCS, table.join(junk))
    found = net.effect(table.join(junk.mask(rng.random((150, 200)) < 0.2)), "x", "y")
    assert found.rows == 150 and found.low < true < found.high < found.low + 0.5


def test_a_cause_that_its_parents_fix_has_no_estimate():
    table, _ = world("straight", seed=0)
    net = fasdag.fit(ARCS, table)
    found = net.effect(table.assign(x=2 * table.z), "x", "y")
    assert np.isnan(found.estimate) and found.high == np.inf
    with pytest.raises(fasdag.InputError, match="needs values of 'z'"):
        net.effect(table.drop(columns="z"), "x", "y")


@pytest.mark.parametrize("seed", range(4))
def test_each_adjustment_set_gives_the_sum_over_paths(seed):
    sim = fasdag.simulate(7, 50, degree=3, seed=seed)
    net = fasdag.fit(sim.graph, sim.table)
    names = list(sim.table)
    paths = np.linalg.inv(np.eye(7) - nx.to_numpy_array(sim.graph, names))
    S = pd.DataFrame(paths.T @ paths, names, names)
    for (i, cause), (j, outcome) in permutations(enumerate(names), 2):
        if sim.graph.has_edge(outcome, cause):
            continue
        for held in net.adjustment_sets(cause, outcome).values():
            inputs = [cause, *held]
            slopes = np.linalg.solve(S.loc[inputs, inputs], S.loc[inputs, outcome])
            assert slopes[0] == pytest.approx(paths[i, j], abs=1e-9)
    for name, precision in zip(names, np.linalg.inv(S), strict=True):
        tied = set(S.index[abs(precision) > 1e-9]) - {name}
        assert set(net.markov_blanket(name)) == tied
