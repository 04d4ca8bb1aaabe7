"""Samples, queries, predictions, fillings and likelihoods, each against an oracle."""

import tracemalloc
from itertools import product

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from helpers import ROOT
from scipy.stats import multivariate_normal, norm

import fasdag
from fasdag.results import queries, summing
from fasdag.workflow.cli import main

SIZES = ["small", "medium", "large"]
ARCS = [
    ("town", "age"),
    ("age", "pay"),
    ("town", "pay"),
    ("pay", "owner"),
    ("age", "children"),
    ("pay", "rating"),
    ("owner", "repairs"),
    ("children", "flat"),
    ("pay", "flat"),
]


def households(n=3000, seed=0):
    """A column of every kind."""
    rng = np.random.default_rng(seed)
    town = rng.choice(["Graz", "Linz", "Wien"], n)
    age = rng.normal(40, 8, n) + 6 * (town == "Linz")
    pay = np.exp(7 + 0.02 * age + 0.4 * (town == "Wien") + rng.normal(0, 0.3, n))
    wealth = (np.log(pay) - 8) / 0.4
    owner = wealth + rng.logistic(size=n) > 0
    children = rng.poisson(np.exp((age - 40) / 20))
    room = np.digitize(wealth + children + rng.normal(size=n), [0, 2])
    return pd.DataFrame(
        {
            "name": [f"person {i}" for i in range(n)],
            "town": town,
            "age": age,
            "pay": pay,
            "country": "Austria",
            "owner": owner,
            "children": children,
            "rating": 1 + np.digitize(wealth + rng.normal(size=n), [-1, 0, 1, 2]),
            "repairs": (200 * owner + rng.normal(-50, 150, n)).clip(0),
            "flat": pd.Categorical.from_codes(room, SIZES, ordered=True),
        }
    )


@pytest.fixture(scope="module")
def table():
    return households()


@pytest.fixture(scope="module")
def net(table):
    return fasdag.fit(ARCS, table, types={"rating": "ordinal", "children": "numeric"})


@pytest.fixture(scope="module")
def many(net):
    return net.sample(300_000, seed=1)


def categories(seed, d=7):
    sim = fasdag.simulate(d, 500, degree=3, categorical=1, seed=seed)
    return fasdag.fit(sim.graph, sim.table, types="categorical")


def every_row(net, do=()):
    """All the rows that a network of categories can make, and their probabilities."""
    levels = [net.models[name].levels for name in net.nodes]
    rows = pd.DataFrame(product(*levels), columns=net.nodes)
    chance = np.ones(len(rows))
    for name in set(net.nodes) - set(do):
        cells = net.probabilities(name).stack()
        family = [*net.models[name].parents, name]
        keys = pd.MultiIndex.from_frame(rows[family]) if family[1:] else rows[name]
        chance *= (cells if family[1:] else cells.droplevel(0))[keys].to_numpy()
    return rows, pd.Series(chance)


def matching(rows, cells):
    return (rows[list(cells)] == pd.Series(cells, dtype=object)).all(axis=1)


@pytest.mark.parametrize("seed", range(6))
def test_queries_on_categories_equal_the_sum_over_every_row(seed):
    net = categories(seed)
    target, acted, *seen = np.random.default_rng(seed).permutation(net.nodes)[:4]
    row = net.sample(1, seed=seed).iloc[0]
    given, do = row[seen].to_dict(), {acted: row[acted]}
    rows, chance = every_row(net, do)
    true = chance[matching(rows, given | do)].groupby(rows[target]).sum()
    answer = net.query(target, given, do=do)
    assert np.allclose(answer[true.index], true / true.sum())
    assert answer.attrs["error"] == 0


@pytest.mark.parametrize("n", [3, 200], ids=["island by island", "all together"])
def test_rows_of_categories_equal_the_sum_over_every_row(n):
    net = categories(seed=n)
    rows, chance = every_row(net)
    asked = net.sample(n).mask(np.random.default_rng(0).random((n, 7)) < 0.4)
    filled, likelihood = net.impute(asked), net.log_likelihood(asked)
    for i, row in asked.head(15).iterrows():
        fitting = chance[matching(rows, row.dropna().to_dict())]
        assert np.isclose(likelihood[i], np.log(fitting.sum()))
        for name in net.nodes:
            assert filled.at[i, name] == fitting.groupby(rows[name]).sum().idxmax()


def test_draws_stand_in_for_an_elimination_that_is_too_large(monkeypatch):
    net = categories(seed=1, d=12)
    rows = net.sample(40).mask(np.random.default_rng(0).random((40, 12)) < 0.4)
    given = rows.iloc[0].drop("x0").dropna().to_dict()
    exact, likelihood = net.query("x0", given), net.log_likelihood(rows)
    monkeypatch.setattr(queries, "ROOM", 0)
    monkeypatch.setattr(summing, "_ROW_WORK", 0)
    drawn, rough = net.query("x0", given), net.log_likelihood(rows)
    assert 0 < drawn.attrs["error"] < 0.005
    assert abs(drawn - exact).max() < 4 * drawn.attrs["error"]
    assert (rough - likelihood).std() < rough.attrs["error"]


@pytest.mark.parametrize("offset", [0, 1e9])
@pytest.mark.parametrize("seed", range(3))
def test_straight_lines_equal_the_multivariate_normal(seed, offset):
    sim = fasdag.simulate(8, degree=4, seed=seed)
    net = fasdag.fit(sim.graph, sim.table + offset, score="bic")
    spread = np.linalg.inv(np.eye(8) - net.to_adjacency().to_numpy())
    noise = [model.conditional.deviation**2 for model in net.models.values()]
    mean, S = sim.table.mean().to_numpy(), spread.T @ np.diag(noise) @ spread
    rows = sim.table[:10].mask(np.random.default_rng(seed).random((10, 8)) < 0.5)
    rows["x0"], rows["x1"] = np.nan, sim.table.x1
    filled = net.impute(rows + offset) - offset
    likelihood = net.log_likelihood(rows + offset)
    for i, row in rows.iterrows():
        seen = row.notna().to_numpy()
        gain = S[:, seen] @ np.linalg.inv(S[seen][:, seen])
        true = mean + gain @ (row - mean)[seen]
        assert np.allclose(filled.loc[i], true, atol=1e-4)
        density = multivariate_normal(mean[seen], S[seen][:, seen])
        assert np.isclose(likelihood[i], density.logpdf(row[seen]), atol=1e-4)
        answer = net.query("x0", row + offset)
        assert np.isclose(answer["mean"] - offset, true[0], atol=1e-4)
        assert np.isclose(answer["sd"] ** 2, (S - gain @ S[seen])[0, 0])
    assert filled.attrs["error"] == answer.attrs["error"] == 0


@pytest.mark.parametrize(
    "given",
    [{}, {"flat": "large", "repairs": 0}, {"owner": True, "rating": 1, "children": 2}],
)
def test_mixed_answers_equal_those_of_the_samples_that_match(net, many, given):
    kept = many[matching(many, given)]
    assert np.isclose(
        net.log_likelihood(given | {"age": None})[0], np.log(len(kept) / 3e5), atol=0.2
    )
    for name in ("age", "pay"):
        answer, sd = net.query(name, given), kept[name].std()
        assert abs(answer["mean"] - kept[name].mean()) < 0.05 * sd
        assert abs(answer["75%"] - kept[name].quantile(0.75)) < 0.1 * sd
        assert abs(answer["sd"] - sd) < 0.06 * sd
        assert abs(net.predict(given | {name: 0}, name)[0] - answer["mean"]) < 0.2 * sd
    shares = kept.town.value_counts(normalize=True)
    assert abs(net.query("town", given) - shares).max() < 0.03


def test_samples_keep_each_columns_range_zeros_and_levels(table, many):
    assert list(many) == list(table.drop(columns="name"))
    for name in ("town", "country", "owner", "rating", "flat"):
        assert set(many[name]) == set(table[name])
    for name in ("age", "pay", "children", "repairs"):
        assert many[name].between(table[name].min(), table[name].max()).all()
        assert abs(many[name].mean() - table[name].mean()) < 0.05 * table[name].std()
    assert many.children.dtype == many.rating.dtype == np.int64
    assert list(many.flat.cat.categories) == SIZES and many.flat.cat.ordered
    assert abs(np.mean(many.repairs == 0) - np.mean(table.repairs == 0)) < 0.02


def test_an_intervention_moves_effects_and_leaves_causes(net, many):
    rich = net.sample(50_000, do={"pay": 6000})
    assert (rich.pay == 6000).all() and rich.owner.mean() > many.owner.mean() + 0.2
    assert abs(rich.age.mean() - many.age.mean()) < 0.2
    assert abs(net.query("owner", do={"pay": 6000})[True] - rich.owner.mean()) < 0.01
    assert net.query("age", {"pay": 6000})["mean"] > many.age.mean() + 3


@pytest.mark.parametrize("noise", ["normal", "gumbel", "uniform"])
def test_a_straight_effect_goes_on_beyond_the_values_seen(noise):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"x": rng.uniform(0, 10, 3000)})
    table["y"] = 2 * table.x + 2 * getattr(rng, noise)(size=3000)
    net = fasdag.fit([("x", "y")], table)
    shift = net.sample(do={"x": 25}).y.mean() - table.y.mean()
    assert shift == pytest.approx(40, rel=0.1)


def test_a_total_fills_its_missing_part():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.gamma(3, 10, (500, 3)), columns=list("abc"))
    table["total"] = table.sum(axis=1)
    net = fasdag.learn(table)
    assert np.allclose(net.impute(table.assign(b=np.nan)).b, table.b, atol=0.01)
    two = net.impute(table.assign(a=np.nan, b=np.nan))
    assert np.allclose(two.a + two.b, table.a + table.b, atol=0.5)
    drawn = net.sample()
    assert np.allclose(drawn.a + drawn.b + drawn.c, drawn.total, atol=0.01)
    with pytest.raises(fasdag.InputError, match="impossible"):
        net.query("a", {"a": 10, "b": 10, "c": 10, "total": 50})


def test_both_roots_of_a_square_are_found():
    rng = np.random.default_rng(0)
    x = rng.normal(size=4000)
    table = pd.DataFrame({"x": x, "y": x**2 + rng.normal(0, 0.3, 4000)})
    answer = fasdag.fit([("x", "y")], table).query("x", {"y": 3})
    assert answer[["25%", "75%"]].tolist() == pytest.approx([-1.7, 1.7], abs=0.15)


def test_impute_changes_only_the_gaps(net):
    true = households(300, seed=1).set_index("name", drop=False)
    true["town"] = true.town.astype("category")
    holed = true.astype({"owner": "boolean", "children": "Int64"})
    holed = holed.mask(np.random.default_rng(0).random(true.shape) < 0.2)
    before = holed.copy()
    filled = net.impute(holed)
    pd.testing.assert_frame_equal(holed, before)
    pd.testing.assert_frame_equal(filled.mask(holed.isna()), holed)
    assert filled.drop(columns="name").notna().all(axis=None)
    error = (filled.pay - true.pay)[holed.pay.isna()]
    assert error.std() < 0.8 * true.pay.std()


def test_a_rows_prediction_depends_on_its_other_cells_alone(net, table):
    rows = table[:60].mask(np.random.default_rng(0).random((60, 10)) < 0.3)
    together = net.predict(rows, "pay")
    assert np.allclose(net.predict(rows.assign(pay="?!"), "pay"), together)
    assert np.allclose(net.predict(rows[::-7], "pay"), together[::-7], rtol=0.02)
    assert np.allclose(net.predict(rows.to_numpy(), "pay"), together)


def test_every_answer_survives_saving(net, table, tmp_path):
    net.save(tmp_path / "net.json")
    again = fasdag.load(tmp_path / "net.json")
    rows = table[:30].mask(np.random.default_rng(0).random((30, 10)) < 0.3)
    for ask in (
        lambda net: net.sample(50, do={"flat": "small"}),
        lambda net: net.query("pay", {"town": "Wien", "repairs": 10}),
        lambda net: net.impute(rows),
        lambda net: net.log_likelihood(rows),
        lambda net: net.effect(table, "owner", "repairs").answers,
    ):
        assert ask(again).equals(ask(net))


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda net: net.query("pai"), "Did you mean 'pay'"),
        (lambda net: net.query("pay", {"twon": "Graz"}), "Did you mean 'town'"),
        (lambda net: net.query("pay", {"town": "Rom"}), "'Graz', 'Linz', 'Wien'"),
        (lambda net: net.query("pay", {"rating": 3.4}), "levels are 1, 2"),
        (lambda net: net.query("pay", {"age": "old"}), "'old'"),
        (lambda net: net.query("pay", {"age": np.inf}), "inf"),
        (lambda net: net.query("pay", {"age": [30, 40]}), "one value"),
        (lambda net: net.query("pay", {"children": -1}), "impossible"),
        (lambda net: net.query("pay", {"age": 30}, do={"age": 40}), "Choose one"),
        (lambda net: net.query("name"), "left out"),
        (lambda net: net.sample(do={"age": None}), "empty"),
        (lambda net: net.sample(-1), "whole number"),
        (lambda net: net.sample(10**12), "cells|large"),
        (lambda net: net.predict({"agee": 30, "town": "Graz"}, "pay"), "Rename it"),
        (lambda net: net.impute({"town": "Rom"}), "'Rom'"),
    ],
)
def test_a_bad_question_names_its_fault(net, ask, message):
    with pytest.raises(fasdag.InputError, match=message):
        ask(net)


def test_evidence_against_a_rule_is_refused_even_through_unknown_cells():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"sex": rng.choice(["f", "m"], 2000)})
    table["pregnant"] = (table.sex == "f") & (rng.random(2000) < 0.3)
    table["scan"] = table.pregnant & (rng.random(2000) < 0.7)
    table["tall"] = rng.random(2000) < 0.5
    net = fasdag.fit([("sex", "pregnant"), ("pregnant", "scan")], table)
    with pytest.raises(fasdag.InputError, match="impossible"):
        net.query("tall", {"sex": "m", "scan": True})
    assert net.query("scan", {"sex": "m"}, do={"pregnant": True})[True] > 0.6
    assert np.isfinite(net.log_likelihood({"sex": "m", "scan": True})).all()


def test_a_network_without_parameters_asks_to_be_fitted():
    old = fasdag.load(ROOT / "tests/saved/1-descent.json")
    with pytest.raises(fasdag.InputError, match=r"fasdag\.fit"):
        old.sample()


def test_a_tangle_of_categories_is_answered_in_little_memory():
    grid = nx.DiGraph((a, b) for a, b in nx.grid_2d_graph(16, 16).edges)
    graph = nx.convert_node_labels_to_integers(grid)
    table = pd.DataFrame(np.random.default_rng(0).integers(3, size=(300, 256)))
    net = fasdag.fit(graph, table, types="categorical")
    corner = next(node for node in graph if not graph.succ[node])
    tracemalloc.start()
    answer = net.query(corner, {0: 1})
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert answer.attrs["error"] > 0 and peak < 5e8
    drawn = net.sample(20_000, do={0: 1})[corner].value_counts(normalize=True)
    assert abs(answer - drawn).max() < 0.02


class Shifted:
    """A local model of a user's own: the sum of the parents, and standard noise."""

    def score(self, child, parents):
        return self.log_probability(child, parents).sum()

    def fit(self, child, parents):
        return self

    def log_probability(self, child, parents):
        return norm.logpdf(child - parents.sum(axis=1))

    def sample(self, parents, rng):
        return parents.sum(axis=1) + rng.normal(size=len(parents))


def test_a_model_of_ones_own_answers_too():
    x, noise = np.random.default_rng(0).normal(size=(2, 300))
    net = fasdag.learn(pd.DataFrame({"x": x, "y": x + noise}), score=Shifted())
    answer = net.query("x", {"y": 2})
    assert answer[["mean", "sd"]].tolist() == pytest.approx([1, 0.5**0.5], abs=0.03)
    assert net.predict({"y": 2}, "x")[0] == pytest.approx(1, abs=0.4)


def test_setting_a_column_with_an_undecided_arc_warns():
    net = fasdag.learn(fasdag.simulate(2, degree=1).table)
    with pytest.warns(UserWarning, match="undecided"):
        net.query("x1", do={"x0": 1})


def test_a_whole_row_can_be_given(net, table):
    row = table.iloc[0].drop("owner")
    answer = net.query("owner", row)
    assert answer.equals(net.query("owner", row.drop(["name", "country"])))
    with pytest.raises(fasdag.InputError, match="always 'Austria'"):
        net.query("owner", {"country": "Italy"})


def test_the_commands_give_the_librarys_answers(net, table, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    net.save("net.json")
    table.to_csv("all.csv", index=False)
    rows = table[:40].mask(np.random.default_rng(0).random((40, 10)) < 0.2)
    rows.to_csv("gaps.csv", index=False)

    def written(line):
        assert main([*line.split(), "-o", "out.csv"]) == 0
        return pd.read_csv("out.csv")

    drawn = written("sample net.json -n 9 --do owner=true --do age=30 --seed 4")
    assert np.allclose(drawn.pay, net.sample(9, do={"age": 30}, seed=4).pay)
    assert drawn.owner.all()
    predicted = written("predict net.json gaps.csv town")
    assert predicted.town.tolist() == net.predict(rows, "town").tolist()
    assert np.allclose(written("impute net.json gaps.csv").pay, net.impute(rows).pay)
    found = written("effect net.json all.csv town pay --between Graz Wien")
    assert np.isclose(found.estimate[0], net.effect(table, "town", "pay").estimate)
    for bad in ("sample net.json --do age", "impute net.json gaps.csv -o gaps.csv"):
        assert main(bad.split()) == 2


@pytest.mark.parametrize("name", ["numbers", "mixed", "categories"])
def test_a_saved_file_still_gives_the_answers_that_it_gave(name):
    net = fasdag.load(ROOT / f"tests/saved/2-{name}.json")
    rows = pd.read_csv(ROOT / f"tests/saved/2-{name}.rows.csv")
    assert np.allclose(net.log_likelihood(rows), rows.log_likelihood)
