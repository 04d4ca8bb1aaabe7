"""Categorical, mixed and curved tables."""

import tracemalloc

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from helpers import arcs, links
from hypothesis import given
from hypothesis import strategies as st

import fasdag
from fasdag.models.choosing import SCORES

CATEGORIES = fasdag.simulate(15, 3000, weights=(0.6, 1), categorical=1, seed=3)
MIXED = fasdag.simulate(15, 3000, weights=(0.6, 1), categorical=0.5, seed=3)
BOTH = pytest.mark.parametrize("sim", [CATEGORIES, MIXED], ids=["categories", "mixed"])


@pytest.mark.parametrize("score", SCORES)
def test_every_score_finds_the_links(score):
    sim = MIXED if score in ("ranks", "basis") else CATEGORIES
    found, truth = (
        links(fasdag.learn(sim.table, fasdag.OrderSearch(score))),
        sim.graph.edges,
    )
    assert len(found & set(map(frozenset, truth))) >= 0.9 * len(truth)


@given(st.integers(1, 8), st.integers(2, 40), st.integers(0, 1000), st.floats(0, 0.5))
def test_any_table_gives_a_dag_with_a_finite_score(d, n, seed, gaps):
    rng = np.random.default_rng(seed)
    kinds = [
        lambda: rng.choice(list("abc"), n),
        lambda: rng.normal(size=n),
        lambda: rng.random(n) > 0.8,
    ]
    table = pd.DataFrame({i: kinds[rng.integers(3)]() for i in range(d)}).assign(
        x=np.arange(n) / 7
    )
    net = fasdag.learn(
        table.mask(rng.random(table.shape) < gaps), fasdag.OrderSearch(effort=0.1)
    )
    assert nx.is_directed_acyclic_graph(net.to_networkx())
    assert np.isfinite([net.score, *net.edges.gain]).all()


@BOTH
def test_column_order_threads_and_storage_do_not_matter(sim):
    expected, text = (
        arcs(fasdag.learn(sim.table)),
        sim.table.select_dtypes(exclude=float),
    )
    assert arcs(fasdag.learn(sim.table.iloc[:, ::-1], n_jobs=2)) == expected
    assert (
        arcs(fasdag.learn(sim.table.astype(dict.fromkeys(text, "category"))))
        == expected
    )


@BOTH
def test_small_integers_are_categories_unless_told_otherwise(sim):
    coded = sim.table.replace({"high": 7, "low": 8, "mid": 9}).infer_objects()
    net = fasdag.learn(coded)
    assert arcs(net) == arcs(fasdag.learn(sim.table))
    assert fasdag.learn(coded, types="numeric").score != net.score


@BOTH
def test_a_relabelled_copy_adds_one_arc(sim):
    net = fasdag.learn(sim.table.assign(copy=sim.table.x0.str.upper()))
    assert links(net) == links(fasdag.learn(sim.table)) | {frozenset(["x0", "copy"])}
    assert "'copy' is an exact function" in net.summary()


def test_independent_categories_get_hardly_any_arcs():
    assert (
        len(fasdag.learn(np.random.default_rng(0).integers(2, size=(500, 1000))).edges)
        < 20
    )


def test_memory_follows_the_rows_and_not_the_cells():
    X = np.random.default_rng(0).integers(20, size=(500, 6))
    five = fasdag.Knowledge(required=[(parent, 5) for parent in range(5)])
    fasdag.learn(X, knowledge=five)
    tracemalloc.start()
    net, peak = fasdag.learn(X, knowledge=five), tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(net.edges) >= 5 and peak < 20**5


def test_ranks_see_through_increasing_transformations():
    table, ranks = fasdag.simulate(12).table, fasdag.OrderSearch("ranks")
    assert arcs(fasdag.learn(np.exp(2 * table), ranks)) == arcs(
        fasdag.learn(table, ranks)
    )


def test_basis_functions_find_curves_and_their_direction():
    x, *noise = np.random.default_rng(0).normal(size=(3, 1000))
    table = pd.DataFrame(
        {"x": x, "y": abs(x) + 0.3 * noise[0], "z": np.tanh(x) ** 2 + 0.3 * noise[1]}
    )
    assert arcs(fasdag.learn(table, fasdag.OrderSearch("basis"))) == {
        ("x", "y"),
        ("x", "z"),
    }


@pytest.mark.parametrize("method", [fasdag.OrderSearch, fasdag.Exact])
def test_a_score_in_plain_python(method):
    def bic(child, parents):
        design = np.column_stack([np.ones(len(child)), parents])
        residual = child - design @ np.linalg.lstsq(design, child)[0]
        return -len(child) / 2 * np.log(residual.var()) - 8 * parents.shape[1]

    table = fasdag.simulate(7, seed=1).table
    assert links(fasdag.learn(table, method(score=bic))) == links(fasdag.learn(table))


@pytest.mark.parametrize("seed", range(3))
def test_many_rows_of_interwoven_categories_and_numbers(seed):
    sim = fasdag.simulate(
        40, 5000, degree=3, weights=(0.5, 1), categorical=0.5, seed=seed
    )
    assert fasdag.cpdag_shd(fasdag.learn(sim.table), sim.graph) <= 2
