"""Each way out, read back by the tool that it is meant for."""

import csv
import logging
import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from xml.etree import ElementTree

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
from fasdag.workflow.cli import main

NAMES = ["two words", 'say "hi"', "größe", "<b>x</b>", "=1+1", "table", "7", "back\\"]
LEVELS = {"low": "<=50K", "mid": ">50K", "high": "1.5 or */ more"}
TABLE = fasdag.simulate(8, 4000, weights=(0.7, 1), categorical=1).table


@pytest.fixture(scope="module")
def awkward():
    return fasdag.learn(TABLE.replace(LEVELS).set_axis(NAMES, axis=1))


def test_graphml(awkward, tmp_path):
    awkward.export(tmp_path / "net.graphml")
    saved = nx.read_graphml(tmp_path / "net.graphml")
    for arc in awkward.edges.dropna(axis=1).to_dict("records"):
        assert saved.edges[arc.pop("source"), arc.pop("target")] == arc
    assert saved.size() == len(awkward.edges)


def test_adjacency(awkward, tmp_path):
    awkward.export(tmp_path / "net.adjacency.csv")
    saved = pd.read_csv(tmp_path / "net.adjacency.csv", index_col=0)
    expected = nx.to_numpy_array(awkward.to_networkx())
    assert np.array_equal(saved, expected, equal_nan=True) and "'=1+1" in saved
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


def chain(names, categorical=0):
    table = fasdag.simulate(len(names), degree=len(names) - 1, categorical=categorical)
    return fasdag.learn(table.table.set_axis(names, axis=1))


def test_no_name_splits_a_row_or_starts_a_formula(tmp_path):
    net = chain(["a\r=1+1", "\t@x", "-log10(p)", "# of rooms"])
    for name in ("net.csv", "net.adjacency.csv"):
        net.export(path := tmp_path / name)
        with path.open(newline="") as file:
            rows = list(csv.reader(file))
        assert len(set(map(len, rows))) == 1
        assert not any(row[0].lstrip().startswith(("=", "-", "@")) for row in rows)
        again = fasdag.read_graph(path)
        assert len(again.edges) == len(net.edges)
        assert {"-log10(p)", "# of rooms"} < set(again.names)


@pytest.mark.parametrize("name", ["n.csv", "n.adjacency.csv", "n.graphml", "n.dot"])
def test_an_arc_with_no_slope_and_further_columns(tmp_path, name):
    net = chain(["a", "b", "c"])
    net = replace(net, edges=net.edges.assign(weight=np.nan, confidence=0.5, lag=0))
    net.export(tmp_path / name)
    assert arcs(fasdag.read_graph(tmp_path / name, weight=None)) == arcs(net)
    assert "nan" not in (tmp_path / name).read_text()


def test_bif_tells_names_apart_in_any_script_and_case(tmp_path):
    net = chain(["天气", "路况", "T", "t"], categorical=1)
    net.export(path := tmp_path / "net.bif")
    model = BIFReader(str(path)).get_model()
    assert model.check_model() and len(model.edges) == len(net.edges)
    assert len({name.lower() for name in model}) == gum.loadBN(str(path)).size() == 4
    assert all(name.strip("_0123456789") for name in model)


def test_dagitty_escapes_only_quotes():
    text = chain(["a\\b", 'say "hi"', "end\\"]).to_dagitty()
    assert {'"a\\b"', '"say \\"hi\\""', '"end\\ "'} < set(text.splitlines())


@pytest.mark.parametrize("name", ["net.graphml", "net.svg"])
def test_xml_is_well_formed_and_holds_names_as_text(tmp_path, caplog, name):
    chain(["bell\x07", "天气", "<b>"]).export(tmp_path / name)
    elements = ElementTree.parse(tmp_path / name).iter()
    texts = {element.get("id") or element.text for element in elements}
    assert {"天气", "<b>"} < texts and "font" not in caplog.text


def test_a_missing_font_gives_one_message(tmp_path, caplog, recwarn):
    with caplog.at_level(logging.WARNING, "fasdag"):
        chain(["\U00013000", "\U00013001\U00013002"]).export(tmp_path / "net.png")
    assert caplog.text.count("font lacks") == 1
    assert not [warning for warning in recwarn if "Glyph" in str(warning.message)]


def test_what_is_saved_gzipped_loads(tmp_path):
    net = chain(["a", "b"])
    for write in (net.save, net.export):
        write(path := tmp_path / "net.json.gz")
        assert fasdag.load(path).edges.equals(net.edges)


def test_a_pipe_stays_a_pipe(tmp_path):
    net = chain(["a", "b"])
    os.mkfifo(pipe := tmp_path / "net.dot")
    with ThreadPoolExecutor() as pool:
        received = pool.submit(pipe.read_text)
        net.export(pipe)
    assert pipe.is_fifo() and received.result() == net.to_dot()


def test_a_failed_simulation_leaves_both_old_files(tmp_path, monkeypatch):
    def disk_full_for_the_table(frame, *arguments, **options):
        if "x0" in frame:
            raise OSError("the disk is full")
        to_csv(frame, *arguments, **options)

    command = ["simulate", "-o", str(tmp_path / "t.csv")]
    assert main(command) == 0
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    to_csv = pd.DataFrame.to_csv
    monkeypatch.setattr(pd.DataFrame, "to_csv", disk_full_for_the_table)
    assert main([*command, "--seed", "1"]) == 2
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
