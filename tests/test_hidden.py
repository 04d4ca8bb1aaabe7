"""Hidden factors: finding them, not finding them, and the questions that use them."""

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import fasdag
from fasdag import InputError
from fasdag.workflow.learn_command import learn_command

SIM = fasdag.simulate(30, 2000, degree=2.5, standardise=True)


def confounded(k=2, seed=0):
    rng = np.random.default_rng(seed)
    return SIM.table + rng.normal(size=(2000, k)) @ rng.normal(0, 0.6, (k, 30))


def errors(net):
    among = net.to_networkx().subgraph(SIM.graph).to_undirected()
    return len(set(map(frozenset, among.edges)) ^ set(map(frozenset, SIM.graph.edges)))


@pytest.mark.parametrize(("k", "hidden"), [(1, "auto"), (3, "auto"), (2, 2)])
def test_the_graph_behind_factors(k, hidden):
    net = fasdag.learn(confounded(k), hidden=hidden)
    assert net.hidden.shape == (30, k) and net.settings["hidden"] == k
    assert errors(net) <= 3 and net.nodes == tuple(SIM.table)


def test_the_default_gives_a_hint_only_where_factors_help():
    assert "hidden=" in fasdag.learn(confounded(3)).summary()
    dense = fasdag.simulate(30, 2000, degree=8, standardise=True).table
    assert "hidden=" not in fasdag.learn(np.tanh(dense).round(1)).summary()


def test_no_factor_for_a_plain_graph_or_for_noise():
    net = fasdag.learn(SIM.table, hidden="auto")
    assert net.hidden.shape == (30, 0) and net.edges.equals(
        fasdag.learn(SIM.table).edges
    )
    noise = np.random.default_rng(0).normal(size=(50, 300))
    assert not fasdag.learn(noise, hidden="auto").factors


@pytest.mark.parametrize("k", [0, 2])
def test_an_observed_hub_is_no_factor(k):
    rng = np.random.default_rng(0)
    hub = rng.normal(size=(2000, 1))
    X = hub * rng.uniform(0.5, 1, 30) + rng.normal(size=(2000, 30))
    X += rng.normal(size=(2000, k)) @ rng.normal(0, 0.6, (k, 30))
    net = fasdag.learn(np.hstack([hub, X]), hidden="auto")
    assert len(net.factors) == k and net.to_networkx().degree[0] >= 29


def test_loadings_and_questions():
    rng = np.random.default_rng(0)
    batch, loadings = rng.normal(size=2000), rng.uniform(1, 2, 12)
    table = pd.DataFrame(np.outer(batch, loadings) + rng.normal(size=(2000, 12)))
    net = fasdag.learn(table, hidden=1)
    assert net.edges.empty and np.allclose(net.hidden["factor 1"], loadings, atol=0.12)
    assert np.allclose(net.sample(5000).corr(), table.corr(), atol=0.06)
    assert net.query(0, given={1: 4})["mean"] > 1.5
    assert abs(net.query(0, do={1: 4})["mean"]) < 0.2
    assert net.predict(table, 0).corr(table[0]) > 0.7
    assert np.corrcoef(net.impute(table)["factor 1"], batch)[0, 1] > 0.95
    assert net.markov_blanket(0) == ("factor 1",)
    assert net.adjustment_sets(0, 1)["minimal"] == ("factor 1",)
    assert "factor 1" in [text.get_text() for text in net.plot().texts]
    for ask in (lambda: net.effect(table, 0, 1), lambda: fasdag.fit(net, table)):
        with pytest.raises(InputError, match="factor"):
            ask()


def test_awkward_columns():
    table = confounded()
    table["x3"] = np.exp(table.x3)
    table["factor 1"] = np.random.default_rng(1).choice(list("abc"), 2000)
    net = fasdag.learn(table.assign(total=table.x1 + table.x2, one=1), hidden="auto")
    assert net.factors == ("factor 1*", "factor 2*") and errors(net) <= 3
    assert "'total' is an exact function of 'x1', 'x2'." in net.notes


def test_counts_with_a_depth():
    rng = np.random.default_rng(0)
    depth = rng.normal(2.5, 0.4, (2000, 1))
    counts = SIM.table.copy()
    counts[:] = rng.poisson(np.exp(depth + 0.9 * SIM.table))
    net = fasdag.learn(counts, hidden="auto")
    assert net.factors and 3 * errors(net) < errors(fasdag.learn(counts, score="ranks"))


def test_copies_and_walks_are_no_evidence():
    copied = pd.concat([confounded()[:500]] * 5).sample(frac=1, random_state=0)
    net = fasdag.learn(copied, hidden="auto")
    assert errors(net) <= 5 and "copies of others: 2,000" in net.summary()
    walks = np.random.default_rng(0).normal(size=(500, 30)).cumsum(axis=0)
    assert not fasdag.learn(walks, hidden="auto").factors


def test_gaps():
    table = confounded().mask(np.random.default_rng(0).random((2000, 30)) < 0.1)
    net = fasdag.learn(table, hidden="auto")
    assert len(net.factors) == 2 and errors(net) <= 4


def test_knowledge_and_max_parents():
    arc, other = list(SIM.graph.edges)[:2]
    known = fasdag.Knowledge(forbidden=[arc, arc[::-1]], required=[other[::-1]])
    net = fasdag.learn(confounded(), hidden=2, knowledge=known, max_parents=1)
    graph = net.to_networkx()
    assert graph.has_edge(*other[::-1]) and not graph.to_undirected().has_edge(*arc)
    assert net.edges.target.is_unique and net.settings["max_parents"] == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"hidden": -1}, "whole number"),
        ({"hidden": True}, "whole number"),
        ({"hidden": 8}, "allows 7"),
        ({"hidden": 1, "interventions": {"x0": np.arange(2000) < 9}}, "interventions"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        fasdag.learn(SIM.table, **options)


def test_saved(tmp_path):
    net = fasdag.learn(confounded(), hidden=2)
    net.save(tmp_path / "net.json")
    again = fasdag.load(tmp_path / "net.json")
    assert again.hidden.equals(net.hidden) and again.sample(9).equals(net.sample(9))
    assert again.to_json() == net.to_json()


def test_bootstrap():
    counted = fasdag.bootstrap(confounded(), 5, hidden="auto")
    assert set(counted.edges.source) <= set(SIM.table)
    assert len(counted.consensus().factors) == 2 and errors(counted.consensus()) <= 3


def test_command(tmp_path):
    confounded().to_csv(tmp_path / "t.csv", index=False)
    done = CliRunner().invoke(
        learn_command, [str(tmp_path / "t.csv"), "--hidden", "auto"]
    )
    assert done.exit_code == 0 and "Hidden factors: 2." in done.stderr


@pytest.mark.parametrize("hidden", ["auto", 2])
def test_no_time_gives_an_answer(hidden):
    assert fasdag.learn(confounded(), hidden=hidden, time_limit=0).stopped_early
