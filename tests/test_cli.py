"""The command line."""

import io
import shlex

import networkx as nx
import pandas as pd
import pytest

import fasdag
from fasdag.workflow.cli import main


@pytest.fixture
def shell(tmp_path, monkeypatch, capsys):
    def call(line):
        return main(shlex.split(line)), *capsys.readouterr()

    monkeypatch.chdir(tmp_path)
    assert call("simulate -d 10 -n 3000 --seed 1 -o t.csv")[0] == 0
    return call


def test_learn_recovers_what_simulate_wrote(shell):
    status, out, err = shell("learn t.csv")
    assert status == 0 and out.startswith("source,target,") and "Arcs:" in err
    found, truth = (
        nx.from_pandas_edgelist(pd.read_csv(file), create_using=nx.DiGraph)
        for file in (io.StringIO(out), "t.truth.csv")
    )
    assert fasdag.cpdag_shd(found, truth) == 0


def test_options_reach_the_method(shell):
    assert shell("learn t.csv --penalty 3 --max-parents 1 --seed 4 -o n.json")[:2] == (
        0,
        "",
    )
    settings = fasdag.load("n.json").settings
    assert (settings["penalty"], settings["max_parents"], settings["seed"]) == (3, 1, 4)
    assert (
        "noise variances" in shell("learn t.csv --method proximas --iterations 50")[2]
    )


@pytest.mark.parametrize(
    "line",
    [
        "learn",
        "learn nothing.csv",
        "learn .",
        "learn t.csv --effort lots",
        "learn t.csv --effort -1",
        "learn t.csv --l1 0.1",
        "learn t.csv --encoding klingon",
        "learn t.csv -o t.csv",
        "learn t.csv -o net.docx",
        "learn t.csv -o nowhere/net.json",
        "learn t.csv -o net.bif",
        "learn t.csv --types x0=words",
        "learn t.csv --knowledge t.csv",
        "learn t.csv --intervention x0",
        "learn t.csv --method proximas --device cuda:99",
        "learn t.csv --bootstrap 0",
        "scores t.csv -o t.csv",
        "simulate -d 3 --degree 9",
        "simulate -o a.csv --truth a.csv",
    ],
)
def test_bad_input_gives_one_line_and_status_2(shell, tmp_path, line):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    status, out, err = shell(line)
    assert (status, out, err.count("\n")) == (2, "", 1) and err.startswith("fasdag: ")
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_knowledge_types_and_bootstrap(shell, tmp_path):
    (tmp_path / "k.toml").write_text('required = [["x1", "x0"]]')
    status, out, err = shell(
        "learn t.csv --knowledge k.toml --types x2=ignore --bootstrap 5"
    )
    edges = pd.read_csv(io.StringIO(out), index_col=["source", "target"])
    assert (
        status == 0
        and edges.confidence["x1", "x0"] == 1
        and "x2" not in out
        and "'x2'" in err
    )


def test_scores_then_learn(shell):
    assert shell("scores t.csv --max-parents 2 -o t.jkl.gz")[0] == 0
    assert shell("learn t.jkl.gz --method exact -o a.json")[0] == 0
    assert shell("learn t.csv --max-parents 2 -o b.json")[0] == 0
    assert fasdag.load("a.json").score == pytest.approx(fasdag.load("b.json").score)


def test_the_default_score_by_name_and_ordinal_columns(shell, tmp_path):
    assert shell("learn t.csv --score auto")[:2] == shell("learn t.csv")[:2]
    table = fasdag.simulate(2, degree=1, signed=False).table
    table["x0"] = pd.qcut(table.x0, 3, ["low", "mid", "high"])
    table["x1"] = pd.qcut(table.x1, 3, [10, 50, 90])
    table.to_csv(tmp_path / "r.csv", index=False)
    line = "learn r.csv --types x0=low<mid<high --types x1=ordinal -o n.json"
    assert shell(line)[0] == 0
    net = fasdag.load("n.json")
    assert net.probabilities("x0").columns.tolist() == ["low", "mid", "high"]
    assert net.probabilities("x1").columns.tolist() == [10, 50, 90]
    assert net.edges.weight[0] > 0
