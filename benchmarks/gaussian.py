"""The Gaussian order search: beside FLOP, and on very wide and very tall tables."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np

import fasdag
from benchmarks.harness import Row, isolated, peak_gigabytes, timed
from fasdag.graphs.digraphs import Digraph, Floats, Graph, as_digraph
from fasdag.runtime.run import Run

GRAPHS = [
    ("erdos-renyi", 4),
    ("erdos-renyi", 8),
    ("erdos-renyi", 16),
    ("scale-free", 8),
]
FIRST_SEED = 100  # the search was tuned on others


def _problem(
    d: int, n: int, graph: str, degree: int, seed: int
) -> tuple[Floats, Graph]:
    sim = fasdag.simulate(d, n, graph=graph, degree=degree, standardise=True, seed=seed)
    return sim.table.to_numpy(), as_digraph(sim.graph)[1].to_networkx()


def _flop_score(X: Floats, cpdag: Any) -> float:
    """Our score, at FLOP's penalty, of a DAG in the class that FLOP returned."""
    from ges.utils import pdag_to_dag

    from fasdag.data.tables import as_table
    from fasdag.models.correlation import moments
    from fasdag.models.gaussian import fit_gaussian

    dag = Digraph.from_arcs(
        len(cpdag), np.argwhere(pdag_to_dag((cpdag != 0).astype(int)))
    )
    return fit_gaussian(moments(as_table(X), Run()), dag, penalty=2).score


def flop(quick: bool) -> Iterator[Row]:
    import flopsearch

    fasdag.learn(_problem(30, 100, *GRAPHS[0], seed=0)[0])
    seeds = (
        {100: 2} if quick else {100: 5, 250: 3, 500: 2, 1000: 1}
    )  # FLOP needs up to half an hour
    for d, (graph, degree) in product(seeds, GRAPHS):
        for seed in range(FIRST_SEED, FIRST_SEED + seeds[d]):
            X, truth = _problem(d, 1000, graph, degree, seed)
            X = np.ascontiguousarray(X)
            ours, theirs = (
                timed(fasdag.learn, X),
                timed(flopsearch.flop, X, 2.0, restarts=0),
            )
            same_score = fasdag.learn(X, fasdag.OrderSearch(penalty=2))
            yield {
                "nodes": d,
                "graph": f"{graph} {degree}",
                "seed": seed,
                "seconds": ours.seconds,
                "flop_seconds": theirs.seconds,
                "shd": fasdag.cpdag_shd(ours.result, truth),
                "flop_shd": fasdag.shd(theirs.result, fasdag.cpdag(truth)),
                "score_lead": round(
                    same_score.score - _flop_score(X, theirs.result), 3
                ),
            }


def _size(d: int, n: int) -> Row:
    fasdag.learn(_problem(30, 100, *GRAPHS[0], seed=0)[0])
    X, truth = _problem(d, n, *GRAPHS[0], FIRST_SEED)
    ours = timed(fasdag.learn, X)
    return {
        "nodes": d,
        "rows": n,
        "seconds": ours.seconds,
        "gigabytes": peak_gigabytes(),
        "arcs": len(truth.edges),
        "shd": fasdag.cpdag_shd(ours.result, truth),
        "gram_seconds": timed(np.matmul, X.T, X).seconds if n > d else None,
    }


def scaling(quick: bool) -> Iterator[Row]:
    sizes = [(10, 1000), (1000, 1000), (10_000, 1000), (20_000, 500), (100, 1_000_000)]
    for d, n in sizes[:2] if quick else sizes:
        yield isolated(_size, d, n) or {"nodes": d, "rows": n}
