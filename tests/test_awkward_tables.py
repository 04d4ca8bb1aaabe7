"""Tables that have broken other tools."""

import sys

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from helpers import arcs, links, run

import fasdag
from fasdag.workflow.methods import METHODS


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "table", [{"a": [1, 1]}, {"a": [1.5, 2], "b": 3}, {"a": [0.5, 2], "b": [1, 7.5]}]
)
def test_the_smallest_tables(method, table):
    net = fasdag.learn(table, method)
    assert net.nodes == tuple(table) and len(net.edges) <= 1 and np.isfinite(net.score)


def test_columns_that_cannot_be_used_are_isolated_and_named(sim):
    n = len(sim.table)
    extra = {
        "flat": 0.1,
        "void": np.nan,
        "who": [f"person {i}" for i in range(n)],
        "when": pd.date_range("2026-01-01", periods=n),
    }
    net = fasdag.learn(sim.table.assign(**extra))
    assert arcs(net) == arcs(fasdag.learn(sim.table))
    assert all(name in net.nodes and repr(name) in net.summary() for name in extra)


@pytest.mark.parametrize("method", ["order", "proximas", "nonnegative"])
def test_copies_and_totals_add_their_own_arcs_and_harm_no_other(sim, method):
    t = sim.table
    net = fasdag.learn(
        t.assign(copy=t.x0, double=2 * t.x1, total=t.x2 + t.x3 + t.x4), method
    )
    extra = {
        ("x0", "copy"),
        ("x1", "double"),
        ("x2", "total"),
        ("x3", "total"),
        ("x4", "total"),
    }
    assert arcs(net) == arcs(fasdag.learn(t, method)) | extra and np.isfinite(net.score)
    assert all(
        f"{name!r} is an exact" in net.summary() for name in ("copy", "double", "total")
    )


@pytest.mark.parametrize("method", ["exact", "bnsl2mas"])
def test_methods_on_scored_sets_set_a_total_aside_too(method):
    t = fasdag.simulate(7, seed=1).table
    net = fasdag.learn(
        t.assign(total=t.x2 + t.x3),
        fasdag.Exact(penalty=2) if method == "exact" else fasdag.BNSL2MAS(penalty=2),
    )
    assert {arc for arc in arcs(net) if "total" in arc} == {
        ("x2", "total"),
        ("x3", "total"),
    }
    assert "'total' is an exact" in net.summary() and net.score <= net.upper_bound


def test_a_total_is_found_with_fewer_rows_than_columns():
    table = fasdag.simulate(300, 60).table
    net = fasdag.learn(table.assign(total=table.x1 + table.x2))
    assert {arc for arc in arcs(net) if "total" in arc} == {
        ("x1", "total"),
        ("x2", "total"),
    }


def test_mostly_zeros():
    net = fasdag.learn(np.random.default_rng(0).poisson(0.03, size=(100, 200)) * 1.5)
    assert nx.is_directed_acyclic_graph(net.to_networkx()) and np.isfinite(net.score)


@pytest.mark.parametrize("n", [5, 20, 100, 2000])
def test_independent_columns_get_hardly_any_arcs(n):
    assert len(fasdag.learn(np.random.default_rng(n).normal(size=(n, 1000))).edges) < 20


def test_units_do_not_matter(sim):
    units = 10 ** np.random.default_rng(0).uniform(-30, 30, sim.table.shape[1])
    assert arcs(fasdag.learn(sim.table * units)) == arcs(fasdag.learn(sim.table))


@pytest.mark.parametrize("method", ["order", "proximas", "optimas", "nonnegative"])
def test_offsets_column_order_and_threads_do_not_matter(sim, method):
    expected = arcs(fasdag.learn(sim.table, method))
    assert (
        arcs(fasdag.learn(sim.table.assign(x1=sim.table.x1 + 1e9), method)) == expected
    )
    assert (
        arcs(fasdag.learn(sim.table.sample(frac=1, axis=1, random_state=0), method))
        == expected
    )
    assert arcs(fasdag.learn(sim.table, method, n_jobs=2)) == expected


def test_another_process_gives_the_same_graph():
    code = "import fasdag; table = fasdag.simulate(40, degree=4).table\n"
    code += "print(fasdag.learn(table).edges.to_csv())"
    assert (
        len({run(sys.executable, "-c", code, PYTHONHASHSEED=s).stdout for s in "12"})
        == 1
    )


@pytest.mark.parametrize(
    "convert",
    [
        lambda X: X.astype(np.float32),
        lambda X: X.astype(np.int32),
        lambda X: X.astype(object),
        lambda X: X.tolist(),
        lambda X: np.repeat(X, 2, axis=1)[:, ::2],
        lambda X: np.broadcast_to(X, X.shape),  # read-only
        np.asfortranarray,
        lambda X: pd.DataFrame(X).astype("Int64"),
        lambda X: pd.DataFrame(X).astype("Float32"),
    ],
)
def test_storage_does_not_matter(sim, convert):
    X = (100 * sim.table.to_numpy()).round()
    data = convert(X.copy())
    assert arcs(fasdag.learn(data)) == arcs(fasdag.learn(X))
    assert np.array_equal(np.asarray(data, dtype=float), X)


def test_booleans_are_zeros_and_ones(sim):
    assert arcs(fasdag.learn(sim.table > 0)) == arcs(
        fasdag.learn((sim.table > 0).astype(float))
    )


@pytest.mark.parametrize("method", ["order", "proximas", "optimas", "nonnegative"])
def test_missing_cells_are_counted_and_the_rest_is_used(sim, method):
    holed = sim.table.mask(np.random.default_rng(0).random(sim.table.shape) < 0.1)
    before, net = holed.copy(), fasdag.learn(holed, method)
    assert (
        f"Missing cells: {holed.isna().sum().sum():,}" in net.summary()
        and holed.equals(before)
    )
    complete = links(fasdag.learn(sim.table, method))
    assert len(links(net) & complete) > 0.7 * len(complete) and net.upper_bound is None


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (
            lambda t: t.assign(x2=t.x2.astype(object).mask(t.index == 7, "oops")),
            "'x2'.*oops.*row 7",
        ),
        (lambda t: t.assign(x2=t.x2.mask(t.index == 7, np.inf)), "'x2'.*inf.*row 7"),
        (lambda t: t.assign(x2=t.x2 * 1e200), "'x2'.*Rescale"),
        (lambda t: t.assign(x2=t.x2 * 1j), "'x2' is complex"),
        (lambda t: t.rename(columns={"x2": "x1"}), "named 'x1'"),
        (lambda t: t.head(0), "no rows"),
        (lambda t: t.head(1), "one row"),
        (lambda t: t.x0, "two dimensions"),
        (lambda t: t[[]], "no columns"),
        (lambda t: np.broadcast_to(1.0, (10, 10**6)), "limit is 200,000"),
    ],
)
def test_errors_name_the_place_and_the_remedy(sim, spoil, message):
    with pytest.raises(fasdag.InputError, match=message):
        fasdag.learn(spoil(sim.table))


@pytest.mark.parametrize(
    "call",
    [
        lambda t: fasdag.learn(t, "ordr"),
        lambda t: fasdag.learn(t, time_limit=-1),
        lambda t: fasdag.learn(t, n_jobs=0),
        lambda t: fasdag.learn(t, seed="a"),
        lambda t: fasdag.OrderSearch(penalty=0),
        lambda t: fasdag.OrderSearch(max_parents=1.5),
        lambda t: fasdag.ProxiMAS(l1=float("nan")),
    ],
)
def test_bad_settings_are_refused(call):
    with pytest.raises(fasdag.InputError):
        call(np.eye(3))


def test_a_total_is_found_beside_a_much_smaller_part_and_among_gaps():
    rng = np.random.default_rng(0)
    table = fasdag.simulate(6, 1000).table
    table["total"] = 100 * table.x0 + table.x1
    holed = table.mask(rng.random(table.shape) < 0.05)
    for frame in (table, holed):
        assert (
            "'total' is an exact function of 'x0', 'x1'." in fasdag.learn(frame).notes
        )
