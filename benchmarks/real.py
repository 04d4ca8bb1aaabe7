"""Real tables: arcs beside a known graph, directions beside time, and other seeds."""

import re
from collections.abc import Iterator
from typing import Any

import networkx as nx
import pandas as pd

import fasdag
from benchmarks.harness import Row, isolated, public_data, timed
from benchmarks.peers import boss, direct_lingam, pc
from fasdag.graphs.digraphs import Graph

_FEW_COLUMNS = 30  # that every peer can manage
_PEER_SECONDS = 40


def known_tables() -> Iterator[tuple[str, pd.DataFrame, Graph]]:
    """Each table that has a true graph."""
    for path in public_data("known/*.csv.gz"):
        name = path.name.split(".")[0]
        arcs = pd.read_csv(path.with_name(f"{name}.truth.csv"), dtype=str)
        yield name, pd.read_csv(path), nx.DiGraph(arcs.iloc[:, :2].to_numpy().tolist())
    for path in public_data("tables/sachs/sachs.2005.continuous.txt.gz"):
        text = next(path.parent.glob("*ground.truth*.txt")).read_text()
        truth: Graph = nx.DiGraph(re.findall(r"(\w+) --> (\w+)", text))
        yield "sachs", fasdag.read_table(path), truth


def claims(net: fasdag.Network) -> Graph:
    """The arcs of `net`, with each that is not oriented in both directions."""
    graph: Graph = nx.DiGraph()
    for a, b, oriented in net.edges[["source", "target", "oriented"]].to_numpy():
        graph.add_edges_from([(a, b)] if oriented else [(a, b), (b, a)])
    return graph


def arc_f1(found: Graph, truth: Graph) -> float:
    """An undecided link counts as half an arc in each direction."""
    share = {(a, b): 0.5 if found.has_edge(b, a) else 1 for a, b in found.edges}
    right = sum(share[arc] for arc in share if truth.has_edge(*arc))
    return 2 * right / (sum(share.values()) + len(truth.edges))


def _link_f1(found: Graph, truth: Graph) -> float:
    ours, theirs = (set(map(frozenset, graph.edges)) for graph in (found, truth))
    return 2 * len(ours & theirs) / (len(ours) + len(theirs))


def quality(found: Graph, truth: Graph) -> Row:
    links = len(set(map(frozenset, found.edges)))
    return {
        "links": links,
        "f1": arc_f1(found, truth),
        "link_f1": _link_f1(found, truth),
    }


def known(quick: bool) -> Iterator[Row]:
    """The default, the plain score, and each peer that ends within its limit."""
    for name, table, truth in known_tables():
        fasdag.learn(table.head(300))
        for score in ("auto", "bic"):
            ours = timed(fasdag.learn, table, score=score)
            row = {"table": name, "method": score, "seconds": ours.seconds}
            yield row | quality(claims(ours.result), truth)
        for peer in () if quick else (boss, pc, direct_lingam):
            small = table.shape[1] <= _FEW_COLUMNS
            found = peer(table) if small else isolated(peer, table, limit=_PEER_SECONDS)
            row = {"table": name, "method": peer.__name__}
            yield row | (
                {"seconds": found[1]} | quality(found[0], truth) if found else {}
            )


def tiers(quick: bool) -> Iterator[Row]:
    """Oriented arcs between columns whose order in time is known, but was not told."""
    for path in public_data("tiers/[ap]*.csv.gz" if quick else "tiers/*.csv.gz"):
        name = path.name.split(".")[0]
        tier = dict(pd.read_csv(path.with_name(f"{name}.tiers.csv")).to_numpy()[:, :2])
        table = fasdag.read_table(path)
        fasdag.learn(table.head(300))
        ours = timed(fasdag.learn, table)
        edges = ours.result.edges
        step = edges.target.map(tier) - edges.source.map(tier)
        yield {
            "table": name,
            "seconds": ours.seconds,
            "arcs": len(edges),
            "oriented": int(edges.oriented.sum()),
            "with_time": int((edges.oriented & (step > 0)).sum()),
            "against_time": int((edges.oriented & (step < 0)).sum()),
        }


def _arcs(edges: pd.DataFrame) -> set[tuple[Any, Any]]:
    return set(zip(edges.source, edges.target, strict=True))


def reversals(table: Any) -> Row:
    """Of one seed's oriented arcs, those that another seed has the other way round."""
    first, *others = (fasdag.learn(table, seed=seed).edges for seed in range(3))
    turned = {(b, a) for a, b in _arcs(first[first.oriented])}
    counts = [len(turned & _arcs(edges)) for edges in others]
    return {"arcs": len(first), "oriented": len(turned), "reversed": sum(counts) / 2}


def seeds(quick: bool) -> Iterator[Row]:
    patterns = ["known/chamber.csv.gz", "tables/sachs/sachs.2005.continuous.txt.gz"]
    patterns += (
        [] if quick else ["tables/wide/Khan_xtrain.csv.gz", "known/sergio.csv.gz"]
    )
    for path in (path for pattern in patterns for path in public_data(pattern)):
        yield {"table": path.name.split(".")[0]} | reversals(fasdag.read_table(path))
