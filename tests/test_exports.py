"""Each way out, read back by the tool that it is meant for."""

import networkx as nx
import numpy as np
import pandas as pd
import pyagrum as gum
import pydot
import pytest
from helpers import arcs
from pgmpy.base import DAG
from pgmpy.inference import VariableElimination
from pgmpy.readwrite import BIFReader

import fasdag

NAMES = ["two words", 'say "hi"', "größe", "<b>x</b>", "=1+1", "table", "7", "back\\"]
LEVELS = {"low": "<=50K", "mid": ">50K", "high": "1.5 or */ more"}
TABLE = fasdag.simulate(8, 4000, weights=(0.7, 1), categorical=1).table


@pytest.fixture(scope="module")
def awkward():
    return fasdag.learn(TABLE.replace(LEVELS).set_axis(NAMES, axis=1))


def test_graphml(awkward, tmp_path):
    awkward.export(tmp_path / "net.graphml")
    assert dict(nx.read_graphml(tmp_path / "net.graphml").edges) == dict(
        awkward.to_networkx().edges
    )


def test_adjacency(awkward, tmp_path):
    awkward.export(tmp_path / "net.adjacency.csv")
    saved = pd.read_csv(tmp_path / "net.adjacency.csv", index_col=0)
    assert (
        np.array_equal(saved, nx.to_numpy_array(awkward.to_networkx()))
        and "'=1+1" in saved
    )
    assert fasdag.shd(awkward.to_adjacency(), awkward) == 0


def test_dot(awkward):
    def plain(quoted):
        return quoted[1:-1].replace('\\"', '"').replace("\\\\", "\\")

    edges = pydot.graph_from_dot_data(awkward.to_dot())[0].get_edges()
    assert {(plain(e.get_source()), plain(e.get_destination())) for e in edges} == arcs(
        awkward
    )
    assert sum(e.get("dir") == "none" for e in edges) == (~awkward.edges.oriented).sum()


def test_dagitty_and_the_model_string():
    net = fasdag.learn(
        TABLE, knowledge=fasdag.Knowledge(tiers=[[name] for name in TABLE])
    )
    assert set(DAG.from_dagitty(net.to_dagitty()).edges) == arcs(net)
    families = [
        family.replace("|", ":").split(":")
        for family in net.to_modelstring()[1:-1].split("][")
    ]
    assert {
        (parent, child) for child, *parents in families for parent in parents
    } == arcs(net)


@pytest.mark.parametrize("kind", ["plain", "awkward", "numbers"])
def test_pgmpy_and_pyagrum_answer_a_query_from_bif(awkward, tmp_path, kind):
    numbers = TABLE.replace({"high": -1, "low": 0, "mid": 10}).astype(int)
    net = (
        awkward
        if kind == "awkward"
        else fasdag.learn(TABLE if kind == "plain" else numbers)
    )
    net.export(path := tmp_path / "net.bif")
    one, other = BIFReader(str(path)).get_model(), gum.loadBN(str(path))
    assert one.check_model() and len(one.edges) == other.sizeArcs() == len(net.edges)
    cause, effect = next(iter(one.edges))
    evidence = {cause: one.states[cause][0]}
    answer = (
        VariableElimination(one).query([effect], evidence, show_progress=False).values
    )
    assert np.allclose(
        answer,
        gum.getPosterior(other, evs=evidence, target=effect).toarray(),
        atol=1e-6,
    )
    if kind == "plain":
        rows = TABLE[effect][TABLE[cause] == evidence[cause]]
        assert np.allclose(
            answer, rows.value_counts(normalize=True).sort_index(), atol=0.02
        )


def test_a_failed_export_writes_nothing(tmp_path):
    with pytest.raises(fasdag.InputError, match="all categorical"):
        fasdag.learn(fasdag.simulate(3).table).export(tmp_path / "net.bif")
    assert not list(tmp_path.iterdir())
