"""Feedback arc sets: answers and bounds, beside igraph and the published optima."""

import time
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

import fasdag
from benchmarks.harness import Row, Timed, isolated, peak_gigabytes, references, timed

RECORD_LIMIT = 10  # seconds for a matrix of xLOLIB
PROOF_LIMIT = 3  # seconds for a small graph, here and in igraph
FOOTBALL_LIMIT = 60


def _graph(d: int, tail: Any, head: Any, weight: Any = 1.0) -> Any:
    weights = np.broadcast_to(weight, len(tail))
    return sparse.coo_array((weights, (tail, head)), shape=(d, d)).tocsr()


def _random(arcs: int, each: float = 5, seed: int = 0) -> Any:
    d = int(arcs / each)
    tail, head = np.random.default_rng(seed).integers(d, size=(2, arcs), dtype=np.int32)
    return _graph(d, tail, head)


def _connectome(arcs: int) -> Any:
    """Heavy-tailed degrees and weights, and a hidden order that most arcs follow."""
    rng = np.random.default_rng(0)
    d = arcs // 30
    activity = rng.lognormal(size=d)
    tail, head = rng.choice(d, (2, arcs), p=activity / activity.sum())
    turned = (tail > head) & (rng.random(arcs) < 0.6)
    tail, head = np.where(turned, head, tail), np.where(turned, tail, head)
    name = rng.permutation(d)
    return _graph(d, name[tail], name[head], np.floor(1 + 2 * rng.pareto(1.5, arcs)))


def _shifts(d: int, degree: int, family: str) -> Any:
    tail, step = np.divmod(np.arange(d * degree), degree)
    shifted = degree * tail + step
    head = (shifted if family == "de Bruijn" else -1 - shifted) % d
    return _graph(d, tail[tail != head], head[tail != head])


def _warm_up() -> None:
    for arcs, each in [(30, 4), (300, 5), (3000, 75)]:
        fasdag.feedback_arc_set(_random(arcs, each))
    fasdag.feedback_arc_set(_random(300), "greedy")


def _measure(graph: Any, **options: Any) -> Row:
    began = time.perf_counter()
    cut = fasdag.feedback_arc_set(graph, **options)
    return {
        "seconds": time.perf_counter() - began,
        "weight": cut.weight,
        "bound": cut.lower_bound,
        "optimal": cut.optimal,
    }


def _igraph(path: Path, method: str) -> Timed[float]:
    import igraph

    graph = fasdag.read_graph(path).graph
    theirs = igraph.Graph(graph.d, graph.arcs, directed=True)
    weights = graph.weight.tolist() if (graph.weight != 1).any() else None
    cut = timed(theirs.feedback_arc_set, weights, method)
    return Timed(float(graph.weight[cut.result].sum()), cut.seconds)


def _ours(path: Path, entry: Row, **options: Any) -> Row:
    named = fasdag.read_graph(path)
    graph = named.graph
    return {
        "group": path.parent.name,
        "file": path.name,
        "arcs": len(graph.tail),
        "loops": int((graph.tail == graph.head).sum()),
        "total": float(graph.weight.sum()),
        "reference": entry["reference_value"],
        **_measure(named, **options),
    }


def fas_default(quick: bool) -> Iterator[Row]:
    """Every public graph at default settings, but only every fifth of xLOLIB."""
    _warm_up()
    files = [*references("^fas/(?!lolib/x)"), *list(references("^fas/lolib/x"))[::5]]
    for path, entry in files[:: 12 if quick else 1]:
        eades = _igraph(path, "eades")
        peer = {"eades_seconds": eades.seconds, "eades_weight": eades.result}
        yield _ours(path, entry) | peer


def fas_timed(quick: bool) -> Iterator[Row]:
    _warm_up()
    for path, entry in list(references("^fas/lolib/x"))[:: 40 if quick else 13]:
        yield _ours(path, entry, time_limit=RECORD_LIMIT)


def fas_exact(quick: bool) -> Iterator[Row]:
    """Every twelfth small graph beside igraph's integer program, and then football."""
    _warm_up()
    small = references("^fas/(baharev|hecht|iscas)")
    files = [(path, entry) for path, entry in small if entry["nodes"] < 5000]
    for path, entry in files[-2:] if quick else files[::12]:
        theirs = isolated(_igraph, path, "ip", limit=PROOF_LIMIT + 2)
        seconds = min(theirs.seconds, PROOF_LIMIT) if theirs else PROOF_LIMIT
        row = _ours(path, entry, method="exact", time_limit=PROOF_LIMIT)
        yield row | {"limit": PROOF_LIMIT, "ip_seconds": seconds}
    for path, entry in [] if quick else references("^fas/ranking/football"):
        row = _ours(path, entry, method="exact", time_limit=FOOTBALL_LIMIT)
        yield row | {"limit": FOOTBALL_LIMIT}


def fas_symmetric(quick: bool) -> Iterator[Row]:
    """Sizes with no published optimum. The reference is the best of three seeds."""
    _warm_up()
    sizes = [(105, 4)] if quick else [(105, 4), (115, 5), (125, 6)]
    for family, (d, degree) in product(["de Bruijn", "Imase-Itoh"], sizes):
        graph = _shifts(d, degree, family)
        row = _measure(graph)
        others = [_measure(graph, method="anneal", seed=seed) for seed in (1, 2)]
        best = min(each["weight"] for each in (row, *others))
        yield {"family": family, "nodes": d, "degree": degree, "reference": best} | row


def fas_small(quick: bool) -> Iterator[Row]:
    """The median time of ten random graphs of each size."""
    _warm_up()
    for d, arcs in [(10, 30), (20, 60), (50, 150), (100, 200)][: 1 if quick else None]:
        rows = [_measure(_random(arcs, arcs / d, seed)) for seed in range(10)]
        yield {
            "nodes": d,
            "arcs": arcs,
            "milliseconds": 1000 * float(np.median([row["seconds"] for row in rows])),
            "proved": sum(row["optimal"] for row in rows),
        }


def _size(kind: str, arcs: int, method: str, n_jobs: int) -> Row:
    _warm_up()
    graph = _random(arcs) if kind == "random" else _connectome(arcs)
    row = _measure(graph, method=method, n_jobs=n_jobs)
    return row | {"total": float(graph.sum()), "gigabytes": peak_gigabytes()}


def fas_scaling(quick: bool) -> Iterator[Row]:
    cases = [
        ("random", 10**4, "auto", 1),
        ("random", 10**5, "auto", 1),
        ("random", 10**6, "greedy", 1),
        ("random", 10**6, "auto", 1),
        ("random", 10**6, "auto", 2),
        ("random", 10**7, "auto", 1),
        ("connectome", 10**6, "auto", 1),
    ]
    for case in cases[:1] if quick else cases:
        names = dict(zip(["graph", "arcs", "method", "n_jobs"], case, strict=True))
        yield names | (isolated(_size, *case) or {})
