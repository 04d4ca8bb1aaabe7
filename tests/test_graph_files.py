"""Graph files as people and programs save them."""

import gzip

import networkx as nx
import pytest

import fasdag
from fasdag.workflow.cli import main

CLEAN = "source,target,weight\nred fox,b,3\nb,c,2.5\nc,red fox,1\n"
SAME = {
    "bare.csv": CLEAN.split("\n", 1)[1].encode(),
    "other-words.csv": CLEAN.replace("source,target,weight", "eater,eaten,kg").encode(),
    "excel.csv": CLEAN.replace("source", "Source")
    .replace("\n", "\r\n")
    .encode("utf-8-sig"),
    "tabs.txt.gz": gzip.compress(CLEAN.replace(",", "\t").encode()),
    "spaces.txt": CLEAN.replace("red fox", '"red fox"').replace(",", "  ").encode(),
    "padded.csv": ("# a food web\n\n" + CLEAN.replace(",", " , ") + ",,\n").encode(),
    "index.csv": b",source,target,weight\n0,red fox,b,3\n1,b,c,2.5\n2,c,red fox,1\n",
    "title.csv": ("A food web\n\n" + CLEAN).encode(),
    "decimal-commas.csv": CLEAN.replace(",", ";").replace(".", ",").encode(),
    "trailing.csv": CLEAN.replace("\n", ",\n").encode(),
}
REFUSED = {
    "half.csv": (CLEAN + "d\n", "Row 5 has only one node"),
    "gap.csv": (CLEAN + "c,b,\n", "Row 5 has no weight"),
    "word.csv": (CLEAN + "c,b,lots\n", "Row 5 has the weight 'lots'"),
    "columns.csv": ("source,target,year,cost\na,b,2020,3\n", "--weight"),
    "short.d": ("p x 3 3\na 1 2 5\na 2 3 5\n", "should have 3 arcs"),
    "broken.graphml": ("<graphml><graph", "as a graph"),
}


@pytest.mark.parametrize("name", SAME)
def test_the_same_cut_as_the_clean_file(tmp_path, name):
    (tmp_path / name).write_bytes(SAME[name])
    cut = fasdag.feedback_arc_set(tmp_path / name)
    assert (cut.arcs, cut.weight, cut.order) == (
        [("c", "red fox")],
        1,
        ["red fox", "b", "c"],
    )


@pytest.mark.parametrize("name", REFUSED)
def test_a_message_that_names_the_cause(tmp_path, name):
    (tmp_path / name).write_text(REFUSED[name][0])
    with pytest.raises(fasdag.InputError, match=REFUSED[name][1]):
        fasdag.feedback_arc_set(tmp_path / name)


def test_graphml_keeps_weights_and_keys(tmp_path):
    graph = nx.MultiDiGraph(
        [("a", "b", {"cost": 1}), ("a", "b", {"cost": 1}), ("b", "a", {"cost": 3})]
    )
    nx.write_graphml(graph, tmp_path / "g.graphml")
    cut = fasdag.feedback_arc_set(tmp_path / "g.graphml", weight="cost")
    assert cut.arcs == [("a", "b", 0), ("a", "b", 1)]


def test_the_command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "g.csv").write_text("1,2,3\n2,=x,2\n=x,1,1\n2,1,0.5\n")
    (tmp_path / "keep.csv").write_text("2,1\n")
    assert (
        main(["fas", "g.csv", "-o", "-", "-o", "cut.png"]) == 0
        and (tmp_path / "cut.png").exists()
    )
    assert capsys.readouterr().out == "source,target,weight\n'=x,1,1.0\n2,1,0.5\n"
    assert main(["fas", "g.csv", "--keep", "keep.csv"]) == 0
    assert capsys.readouterr().out == "source,target,weight\n1,2,3.0\n"
    assert main(["fas", "g.csv", "--keep", "keep.csv", "-o", "keep.csv"]) == 2
