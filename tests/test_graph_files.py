"""Graph files as people and programs save them."""

import gzip
import io
import json
import os
import threading

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.io import mmwrite

import fasdag
from fasdag.workflow.cli import main

CLEAN = "source,target,weight\nred fox,b,3\nb,c,2.5\nc,red fox,1\n"
BODY = CLEAN.split("\n", 1)[1]
SAME = {
    "bare.csv": BODY,
    "other-words.csv": "eater,eaten,weight\n" + BODY,
    "suffixes.csv": "From Node,To Node,Cost\n" + BODY,
    "excel.csv": "\ufeff" + CLEAN.title()[:21] + BODY.replace("\n", "\r\n"),
    "tabs.txt.gz": CLEAN.replace(",", "\t"),
    "spaces.txt": CLEAN.replace("red fox", '"red fox"').replace(",", "  "),
    "padded.csv": "# a food web\n\n" + CLEAN.replace(",", " , ") + ",,\n",
    "index.csv": ",source,target,weight\n0,red fox,b,3\n1,b,c,2.5\n2,c,red fox,1\n",
    "title.csv": "A food web\n\n" + CLEAN,
    "decimal-commas.csv": CLEAN.replace(",", ";").replace(".", ","),
    "trailing.csv": CLEAN.replace("\n", ",\n"),
    "commented.tsv": "#to\tfrom\tw\nb\tred fox\t3\nc\tb\t2.5\n#x\ty\nred fox\tc\t1\n",
    "matrix.csv": "eats,red fox,b,c\nc,1,,\nred fox,0,3,0\nb,0,0,2.5\n",
    "titled-matrix.csv": "Who eats whom\n,red fox,b,c,\nred\xa0fox,0,3,0,\nb,0,0,2.5,\n"
    "c,1,0,0,\n",
    "sep.csv": "sep=;\neater;eaten;weight\n" + BODY.replace(",", ";"),
    "r-matrix.txt": '"red fox" b c\n"red fox" 0 3 0\nb 0 0 2.5\nc 1 0 0\n',
    "top-labels.csv": "red fox,b,c\n0,3,0\n0,0,2.5\n1,0,0\n",
    "nested.txt": '// by hand\ndigraph { edge [weight=3]; "red fox" -> {b}\n'
    'subgraph cluster { b:e -> c [weight=2.5] } c -> "red fox" [weight="1"] }',
    "records.json": pd.read_csv(io.StringIO(CLEAN)).to_json(orient="records"),
    "columns.json": pd.read_csv(io.StringIO(CLEAN)).to_json(),
    "triples.json": '[["red fox", "b", 3], ["b", "c", 2.5], ["c", "red fox", 1]]',
    "default.graphml": '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">'
    '<key id="w" for="all" attr.name="weight" attr.type="int">'
    "<default>3</default></key>"
    '<graph edgedefault="directed"><edge source="red fox" target="b"/>'
    '<edge source="b" target="c"/>'
    '<edge source="c" target="red fox"><data key="w">1</data></edge></graph></graphml>',
}
REFUSED = {
    "half.csv": (CLEAN + "d\n", "Row 5 has"),
    "alone.txt": ("a b\nc\n", "Row 2 has only one node"),
    "gap.csv": (CLEAN + "c,b,\n", "Row 5 has no weight"),
    "word.csv": (CLEAN + "c,b,lots\n", "Row 5 has the weight 'lots'"),
    "thousands.csv": ('from,to,weight\na,b,"1,200"\n', "the weight '1,200'"),
    "columns.csv": (
        "source,target,year,cost\na,b,2020,3\n",
        "'year', 'cost'.*--weight",
    ),
    "year.csv": ("source,target,year\na,b,2020\n", "--weight"),
    "unusual.csv": (
        "id,boss,worker\n1,2,3\n2,3,2\n",
        "'id', 'boss', 'worker'.*--source",
    ),
    "paths.txt": ("1) a > b > c\n2) a > d\n", "a row of its own"),
    "pairs.txt": ("a b b c\nc d d a\n", "a row of its own"),
    "late.txt": ("a b\n" * 50 + "b c c a\n", "line 51"),
    "colons.txt": ("a: b\nb: a\n", "two nodes"),
    "tuples.txt": ("(1, 2)\n(2, 1)\n", "two nodes"),
    "counted.txt": ("3 3\n0 1\n1 2\n2 0\n", "may count 3 nodes"),
    "counted-triples.txt": ("3\n0 1 5\n1 2 5\n2 0 1\n", "could be a matrix"),
    "head-or-arc.txt": ("parent child\nchild parent\n", "--no-header"),
    "quote.csv": ('a,b\nb,"c\nc,d\nd,a"\n', "row 2 is not closed"),
    "uneven-matrix.csv": (",a,b,c\na,0,1,0\nb,0,0,1\n", "a row and a column"),
    "misspelt.csv": (
        ",a,b,c,d\na,0,1,0,0\nb,0,0,1,0\nc,0,0,0,1\nD,1,0,0,0\n",
        "'d', 'D'",
    ),
    "no-source.csv": ("target,weight\na,1\nb,2\n", "Which of the columns"),
    "lists.csv": ("from,to\na,b;c\nb,a\nc,a\n", "'b;c' seems to list"),
    "spaced-lists.csv": ("from,to\na,b c\nb,a d\n", "seems to list"),
    "colon-lists.txt": ("a: b, c\nb: a, c\n", "seems to list"),
    "sized.txt": ("3 3 3\n1 2 1\n2 3 1\n3 1 1\n", "may count 3 nodes"),
    "commas.al": ("a: b, c\nb: a\n", "line 1"),
    "short.d": ("p x 3 3\na 1 2 5\na 2 3 5\n", "should have 3 arcs"),
    "long.d": ("p x 3 1\na 1 2 5\na 2 1 5\n", "should have 1 arcs"),
    "flow.min": ("p min 2 1\nn 1 4\na 1 2 0 4 2\n", "flow problem"),
    "colours.col": ("c DIMACS\np edge 2 1\ne 1 2\n", "undirected"),
    "broken.graphml": ("<graphml><graph", "Cannot read"),
    "broken.dot": ("digraph {\n a -> }", "line 2"),
    "two.dot": ("digraph {a -> b} digraph {b -> a}", "several graphs"),
    "undirected.dot": ("graph { a -- b }", "undirected"),
    "package.json": ('{"name": "a", "needs": {"b": "1.0"}}', "neither"),
    "twice.json": ('{"a": ["b"], "b": ["a"], "a": []}', "same key"),
    "indices.json": (
        '{"nodes": [{"id": "a"}], "links": [{"source": 0, "target": 0}]}',
        "not among",
    ),
    "symmetric.mtx": (
        "%%MatrixMarket matrix coordinate pattern symmetric\n2 2 1\n2 1\n",
        "symmetric",
    ),
}


def written(folder, name, text):
    content = text.encode()
    zipped = name.endswith(".gz")
    (folder / name).write_bytes(gzip.compress(content) if zipped else content)
    return folder / name


@pytest.mark.parametrize("name", SAME)
def test_the_same_cut_as_the_clean_file(tmp_path, name):
    graph = fasdag.read_graph(written(tmp_path, name, SAME[name]))
    assert isinstance(graph, fasdag.ArcList)
    cut = fasdag.feedback_arc_set(graph)
    assert (cut.arcs, cut.weight) == ([("c", "red fox")], 1)
    assert cut.order == ["red fox", "b", "c"]


@pytest.mark.parametrize("name", REFUSED)
def test_one_line_that_names_the_cause(tmp_path, capfd, name):
    text, message = REFUSED[name]
    with pytest.raises(fasdag.InputError, match=message) as caught:
        fasdag.feedback_arc_set(written(tmp_path, name, text))
    assert "\n" not in str(caught.value)
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("text", ["a b c\nb a c\n", "1 2 3\n2 3 x\n", "1 2 3\n2 1\n"])
def test_unweighted_does_not_drop_a_field_that_may_be_a_node(tmp_path, text):
    with pytest.raises(fasdag.InputError):
        fasdag.read_graph(written(tmp_path, "g.txt", text), weight=None)


@pytest.mark.parametrize(
    ("name", "text", "arcs"),
    [
        ("g.csv", "from,to\n1,2.0\n2,1.0\n", [(1, 2), (2, 1)]),
        ("g.csv", "007,7\n7,NA\n", [("007", "7"), ("7", "NA")]),
        ("g.csv", "edge_id,target_id,source_id\n1,10,20\n", [(20, 10)]),
        ("g.txt", "0 1\n#1 0\n# a long remark, this\n1 2\n", [(0, 1), (1, 2)]),
        ("g.txt", "#a #b\n# no\n#b C#\n", [("#a", "#b"), ("#b", "C#")]),
        ("g.txt", "a -> b\nb -> a\n", [("a", "b"), ("b", "a")]),
        ("g.al", "a: b c#  # two\nb a\n", [("a", "b"), ("a", "c#"), ("b", "a")]),
        ("g.json", '{"1": [2], "2": ["1"], "3": []}', [(1, 2), (2, 1)]),
        ("g.csv", "pay,pay slip\nwork,pay\n", [("pay", "pay slip"), ("work", "pay")]),
        ("g.csv", "height,weight\nage,pay\n", [("height", "weight"), ("age", "pay")]),
        ("g.csv", "source,target\n", []),
    ],
)
def test_labels(tmp_path, name, text, arcs):
    edges = fasdag.read_graph(written(tmp_path, name, text)).edges
    assert list(zip(edges.source, edges.target, strict=True)) == arcs


WRITERS = {
    "g.txt": nx.write_edgelist,
    "g.tsv.gz": lambda g, path: nx.write_weighted_edgelist(g, path, delimiter="\t"),
    "g.dot": nx.nx_agraph.write_dot,
    "g.graphml": nx.write_graphml,
    "g.json": lambda g, p: p.write_text(
        json.dumps(nx.node_link_data(g, edges="links"))
    ),
    "g.csv": lambda g, path: nx.to_pandas_adjacency(g).to_csv(path),
    "g.parquet": lambda g, path: nx.to_pandas_edgelist(g).to_parquet(path),
    "g.mtx": lambda g, p: mmwrite(p, nx.to_scipy_sparse_array(g), symmetry="general"),
    "g.out": lambda g, path: np.savetxt(path, list(g.edges(data="weight"))),
}


@given(st.sampled_from(list(WRITERS)), st.integers(2, 40), st.integers(0, 10**6))
def test_what_other_libraries_write_reads_back(tmp_path_factory, name, d, seed):
    graph = nx.gnm_random_graph(d, 2 * d, seed, directed=True)
    graph = nx.convert_node_labels_to_integers(graph, 1)
    weights = np.random.default_rng(seed).integers(1, 99, graph.size()) / 4
    nx.set_edge_attributes(
        graph, dict(zip(graph.edges, weights.tolist(), strict=True)), "weight"
    )
    path = tmp_path_factory.mktemp("graph") / name
    WRITERS[name](graph, path)
    again = nx.relabel_nodes(fasdag.read_graph(path).to_networkx(), int)
    assert set(again.edges(data="weight")) == set(graph.edges(data="weight"))


def test_named_columns_and_the_summary(tmp_path):
    games = pd.DataFrame({"day": [1, 2], "won": ["a", "b"], "lost": ["b", "a"]})
    games["sets"] = [3, 2]
    games.to_csv(path := tmp_path / "g.csv", index=False)
    for graph in (games, path):
        cut = fasdag.feedback_arc_set(graph, source="won", target="lost")
        assert "'won' to 'lost', and each counts 1. Not used: 'day'" in cut.summary()
        cut = fasdag.feedback_arc_set(graph, source=1, target=2, weight="sets")
        assert cut.arcs == [("b", "a")] and "weigh column 'sets'" in cut.summary()
        with pytest.raises(fasdag.InputError, match="Did you mean 'lost'"):
            fasdag.feedback_arc_set(graph, source="won", target="lots")


@pytest.mark.parametrize(
    "name", ["bare.csv", "matrix.csv", "nested.txt", "default.graphml"]
)
def test_a_weight_that_no_arc_has_is_an_error(tmp_path, name):
    path = written(tmp_path, name, SAME[name])
    for graph in (path, fasdag.read_graph(path), fasdag.read_graph(path).to_networkx()):
        with pytest.raises(fasdag.InputError, match="wieght"):
            fasdag.feedback_arc_set(graph, weight="wieght")


def test_graphml_keeps_weights_and_keys(tmp_path):
    costs = [("a", "b", 1), ("a", "b", 1), ("b", "a", 3)]
    graph = nx.MultiDiGraph([(u, v, {"cost": cost}) for u, v, cost in costs])
    nx.write_graphml(graph, path := tmp_path / "g.graphml")
    for given_as in (path, fasdag.read_graph(path), fasdag.read_graph(path, "cost")):
        cut = fasdag.feedback_arc_set(given_as, weight="cost")
        assert cut.arcs == [("a", "b", 0), ("a", "b", 1)]


def test_lists_are_arcs_or_matrices_and_never_by_a_guess():
    triples = [(0, 1, 5), (1, 2, 5), (2, 0, 1)]
    assert fasdag.feedback_arc_set(triples).arcs == [(2, 0)]
    assert fasdag.feedback_arc_set([(0, 1), (2, 0)]).order == [2, 0, 1]
    assert fasdag.feedback_arc_set([[0, 5], [1, 0]]).arcs == [(1, 0)]
    for either in (
        list(map(list, triples)),
        pd.DataFrame(triples, columns=["u", "v", "w"]),
        [(0, 1, 0), (0, 0, 1), (1, 0, 0)],
    ):
        with pytest.raises(fasdag.InputError, match="matrix or a list of arcs"):
            fasdag.feedback_arc_set(either)


@pytest.mark.parametrize("name", ["bare.csv", "nested.txt", "records.json"])
def test_standard_input(monkeypatch, capsys, name):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(SAME[name].encode())))
    assert main(["fas", "-"]) == 0
    assert capsys.readouterr().out == "source,target,weight\nc,red fox,1.0\n"


def test_a_named_pipe(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_text, args=[CLEAN], daemon=True).start()
    assert len(fasdag.read_graph(pipe).edges) == 3


def test_the_command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "g.csv").write_text("1,2,3\n2,=x,2\n=x,1,1\n2,1,0.5\n")
    (tmp_path / "keep.csv").write_text("2,1\n")
    assert main(["fas", "g.csv", "-o", "-", "-o", "cut.png"]) == 0
    assert (tmp_path / "cut.png").exists()
    assert capsys.readouterr().out == "source,target,weight\n'=x,1,1.0\n2,1,0.5\n"
    assert main(["fas", "g.csv", "--keep", "keep.csv"]) == 0
    assert capsys.readouterr().out == "source,target,weight\n1,2,3.0\n"
    assert main(["fas", "g.csv", "--keep", "keep.csv", "-o", "keep.csv"]) == 2


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("Ann,Bea\nBea,ANN\n", "'Ann' and 'ANN', are two nodes"),
        ("1,x\nx,1.0\n", "'1' and '1.0', are two nodes"),
        ("1,10,20\n2,20,10\n", "No target is also a source"),
        ("a b {'cost': 3}\n", "Each arc counts 1. Not used: 'cost'"),
    ],
)
def test_a_doubt_is_in_the_summary(tmp_path, text, note):
    cut = fasdag.feedback_arc_set(written(tmp_path, "g.csv", text))
    assert note in cut.summary()


def test_accents_are_composed_in_every_table_of_arcs(tmp_path):
    arcs = pd.DataFrame({"from": ["Zoé", "Al"], "to": ["Al", "Zoe\u0301"]})
    arcs.to_csv(tmp_path / "g.csv", index=False)
    arcs.to_excel(tmp_path / "g.xlsx", index=False)
    arcs.to_json(tmp_path / "g.json", orient="records")
    for path in tmp_path.iterdir():
        assert fasdag.read_graph(path).names == ["Zoé", "Al"]


@pytest.mark.parametrize(
    "text",
    ["source,target,weight\na,b,\nb,c,2\n", ",a,b,c\na,0,NaN,0\nb,0,0,2\nc,0,0,0\n"],
)
def test_the_remedy_for_an_arc_with_no_weight_keeps_the_arc(tmp_path, text):
    path = written(tmp_path, "g.csv", text)
    with pytest.raises(fasdag.InputError, match="--unweighted"):
        fasdag.read_graph(path)
    assert fasdag.read_graph(path, weight=None).graph.arcs == [(0, 1), (1, 2)]


def test_nan_is_not_an_arc_where_it_may_mark_the_lack_of_one(tmp_path):
    path = written(tmp_path, "g.csv", ",a,b,c\na,NaN,1,NaN\nb,NaN,NaN,2\nc,3,NaN,NaN\n")
    with pytest.raises(fasdag.InputError, match="the weight 'NaN'"):
        fasdag.read_graph(path, weight=None)
