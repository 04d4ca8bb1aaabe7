"""Feedback arc sets: beside igraph and the published optima, and on very large graphs."""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

import fasdag
from benchmarks.harness import Row, Timed, isolated, peak_gigabytes, references, timed

LIMIT = 60  # seconds for a proof


def _random(d: int, arcs: int) -> Any:
    ends = np.random.default_rng(0).integers(d, size=(2, arcs), dtype=np.int32)
    return sparse.coo_array((np.ones(arcs), (ends[0], ends[1])), shape=(d, d)).tocsr()


def _warm_up() -> None:
    for d, arcs in [(8, 30), (60, 300), (40, 3000)]:
        fasdag.feedback_arc_set(_random(d, arcs))


def _igraph(path: Path, method: str) -> Timed[float]:
    import igraph

    graph = fasdag.read_graph(path).graph
    theirs = igraph.Graph(graph.d, graph.arcs, directed=True)
    weights = graph.weight.tolist() if (graph.weight != 1).any() else None
    cut = timed(theirs.feedback_arc_set, weights, method)
    return Timed(float(graph.weight[cut.result].sum()), cut.seconds)


def _ours(path: Path, entry: Row, **options: Any) -> Row:
    named, began = fasdag.read_graph(path), time.perf_counter()
    cut, graph = fasdag.feedback_arc_set(named, **options), named.graph
    return {
        "group": path.parent.name,
        "file": path.name,
        "arcs": len(graph.tail),
        "loops": int((graph.tail == graph.head).sum()),
        "total": float(graph.weight.sum()),
        "reference": entry["reference_value"],
        "seconds": time.perf_counter() - began,
        "weight": cut.weight,
        "optimal": cut.optimal,
    }


def fas_default(quick: bool) -> Iterator[Row]:
    _warm_up()
    for path, entry in list(references("^fas/(?!lolib/x)"))[:: 12 if quick else 1]:
        eades = _igraph(path, "eades")
        yield _ours(path, entry) | {
            "eades_seconds": eades.seconds,
            "eades_weight": eades.result,
        }


def fas_timed(quick: bool) -> Iterator[Row]:
    _warm_up()
    for path, entry in list(references("^fas/lolib/x"))[:: 40 if quick else 5]:
        yield _ours(path, entry, time_limit=10)


def fas_exact(quick: bool) -> Iterator[Row]:
    """Every third small graph, since each time-out costs a minute."""
    _warm_up()
    files = [
        case
        for case in references("^fas/(baharev|hecht|iscas)")
        if case[1]["nodes"] < 5000
    ]
    for path, entry in files[-12::4] if quick else files[1::3]:
        theirs = isolated(_igraph, path, "ip", limit=LIMIT + 2)
        row = _ours(path, entry, method="exact", time_limit=LIMIT)
        yield row | {"ip_seconds": min(theirs.seconds, LIMIT) if theirs else LIMIT}


def _size(arcs: int, method: str) -> Row:
    _warm_up()
    cut = timed(fasdag.feedback_arc_set, _random(arcs // 5, arcs), method)
    row = {
        "arcs": arcs,
        "method": method,
        "seconds": cut.seconds,
        "weight": cut.result.weight,
    }
    return row | {"gigabytes": peak_gigabytes()}


def fas_scaling(quick: bool) -> Iterator[Row]:
    for arcs in [10**4] if quick else [10**4, 10**5, 10**6, 10**7]:
        for method in ("greedy", "auto"):
            yield isolated(_size, arcs, method) or {"arcs": arcs, "method": method}
