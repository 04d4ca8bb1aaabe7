"""A user's own graph, method and local model."""

from typing import NamedTuple

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from helpers import arcs, links
from scipy import stats

import fasdag

SIM = fasdag.simulate(6, 1000, degree=3, seed=1)


@pytest.mark.parametrize(
    "convert", [lambda g: g, lambda g: list(g.edges), nx.to_pandas_adjacency]
)
def test_a_graph_is_fitted_in_any_form(convert):
    net = fasdag.fit(convert(SIM.graph), SIM.table)
    assert arcs(net) == set(SIM.graph.edges) and net.edges.oriented.all()
    assert np.allclose(net.to_adjacency(), nx.to_numpy_array(SIM.graph), atol=0.1)


def test_a_refitted_network_keeps_what_its_search_knew():
    net = fasdag.learn(SIM.table)
    again = fasdag.fit(net, SIM.table * 2)
    assert again.reversible == net.reversible
    pd.testing.assert_frame_equal(again.edges, net.edges)


@pytest.mark.parametrize(
    ("graph", "message"),
    [
        ([("x0", "x1"), ("x1", "x0")], "cycle"),
        ([("x0", "X1")], "Did you mean 'x1'"),
        (np.zeros((4, 4)), "4 nodes for 7 columns"),
        ([("x0", "flat")], "constant"),
    ],
)
def test_a_graph_that_cannot_be_fitted_is_refused(graph, message):
    with pytest.raises(fasdag.InputError, match=message):
        fasdag.fit(graph, SIM.table.assign(flat=1))


def test_a_function_is_a_method():
    def chain(frame):
        assert not frame.isna().any().any()
        return np.eye(frame.shape[1], k=1)

    table = SIM.table[["x3", "x0", "x2", "x1"]].mask(np.eye(1000, 4) > 0)
    net = fasdag.learn(table, chain)
    assert arcs(net) == {("x3", "x0"), ("x0", "x2"), ("x2", "x1")}
    assert net.method == "chain" and fasdag.bootstrap(table, 2, chain).samples == 2
    with pytest.raises(fasdag.InputError, match="cycle"):
        fasdag.learn(table, lambda frame: 1 - np.eye(4))
    with pytest.raises(fasdag.InputError, match="knowledge"):
        fasdag.learn(table, chain, knowledge=fasdag.Knowledge([("x0", "x1")]))


class Line(NamedTuple):
    weights: np.ndarray
    spread: float

    def centre(self, parents):
        return self.weights[0] + parents.to_numpy() @ self.weights[1:]

    def log_probability(self, child, parents):
        return stats.laplace.logpdf(child, self.centre(parents), self.spread)

    def sample(self, parents, rng):
        return rng.laplace(self.centre(parents), self.spread)


class Laplace:
    def fit(self, child, parents):
        design = np.column_stack([np.ones(len(child)), parents])
        weights = np.linalg.lstsq(design, child)[0]
        return Line(weights, np.abs(child - design @ weights).mean())

    def score(self, child, parents):
        fit = self.fit(child, parents).log_probability(child, parents).sum()
        return fit - 8 * parents.shape[1]


def test_a_model_of_ones_own_is_searched_and_kept(tmp_path):
    net = fasdag.learn(SIM.table, score=Laplace())
    assert len(links(net) ^ set(map(frozenset, SIM.graph.edges))) <= 2
    model = net.models[net.edges.target[0]]
    given = np.zeros((20_000, len(model.parents)))
    assert stats.kurtosis(model.conditional.sample(given, np.random.default_rng(0))) > 2
    with pytest.raises(fasdag.InputError, match="your own"):
        net.save(tmp_path / "net.json")


def test_an_error_in_a_score_reaches_its_author():
    def broken(child, parents):
        return 1 / (2 - parents.shape[1]) if len(parents.columns) else 0

    with pytest.raises(ZeroDivisionError):
        fasdag.learn(SIM.table, score=broken)


def test_learn_passes_its_settings_on():
    net = fasdag.learn(SIM.table, score="bic", penalty=3, max_parents=1, effort=2)
    assert net.edges.equals(
        fasdag.learn(SIM.table, fasdag.OrderSearch("bic", 3, 1, 2)).edges
    )
    with pytest.raises(fasdag.InputError, match="effort is not a setting"):
        fasdag.learn(SIM.table, "proximas", effort=2)


def test_an_arc_with_no_slope_is_still_an_arc():
    sim = fasdag.simulate(6, 2000, degree=3, categorical=1)
    net = fasdag.learn(sim.table)
    assert len(net.edges) and net.edges.weight.isna().all()
    assert (net.to_adjacency() != 0).sum().sum() == len(net.edges)
    assert fasdag.shd(net.to_adjacency(), net.to_networkx()) == 0


@pytest.mark.parametrize("score", ["auto", "bic", "ranks", "basis"])
def test_slopes_are_in_the_tables_units_with_any_score(score):
    rng = np.random.default_rng(0)
    x = 50 * rng.exponential(size=2000)
    table = {"x": x, "y": 7 * x + 100 * rng.exponential(size=2000)}
    net = fasdag.learn(table, score=score, knowledge=fasdag.Knowledge([("x", "y")]))
    assert net.edges.weight.item() == pytest.approx(7, abs=0.2)
