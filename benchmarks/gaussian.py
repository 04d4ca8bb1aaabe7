"""The Gaussian order search: beside FLOP, and on very wide and very tall tables."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np

import fasdag
from benchmarks.harness import Row, isolated, peak_gigabytes, timed
from fasdag.data.tables import as_table
from fasdag.graphs.digraphs import Digraph, Floats, Graph, as_digraph
from fasdag.models.choosing import plain_model
from fasdag.models.fits import scored
from fasdag.runtime.run import Run

GRAPHS = [
    ("erdos-renyi", 4),
    ("erdos-renyi", 8),
    ("erdos-renyi", 16),
    ("scale-free", 8),
]
FIRST_SEED = 100  # the search was tuned on others
_FLOP_PENALTY = 2.0
_MOST_FOR_FLOP = 4000  # nodes times degree, past which it takes minutes


def _problem(
    d: int, n: int, graph: str, degree: int, seed: int
) -> tuple[Floats, Graph]:
    sim = fasdag.simulate(d, n, graph=graph, degree=degree, standardise=True, seed=seed)
    return sim.table.to_numpy(), as_digraph(sim.graph)[1].to_networkx()


def _flop_score(X: Floats, cpdag: Any) -> float:
    """Our score, at FLOP's penalty, of a DAG in the class that FLOP returned."""
    from ges.utils import pdag_to_dag

    arcs = np.argwhere(pdag_to_dag((cpdag != 0).astype(int)))
    model = plain_model(as_table(X), "bic", _FLOP_PENALTY, Run())
    return scored(model, Digraph.from_arcs(len(cpdag), arcs)).score


def flop(quick: bool) -> Iterator[Row]:
    import flopsearch

    fasdag.learn(_problem(30, 100, *GRAPHS[0], seed=0)[0])
    seeds = {100: 1} if quick else {100: 2, 250: 2, 500: 1, 1000: 1}
    for d, (graph, degree) in product(seeds, GRAPHS):
        if d * degree > _MOST_FOR_FLOP:
            continue
        for seed in range(FIRST_SEED, FIRST_SEED + seeds[d]):
            X, truth = _problem(d, 1000, graph, degree, seed)
            X = np.ascontiguousarray(X)
            ours = timed(fasdag.learn, X)
            plain = timed(fasdag.learn, X, score="bic")
            theirs = timed(flopsearch.flop, X, _FLOP_PENALTY, restarts=0)
            same = fasdag.learn(X, score="bic", penalty=_FLOP_PENALTY)
            yield {
                "nodes": d,
                "graph": f"{graph} {degree}",
                "seed": seed,
                "seconds": ours.seconds,
                "bic_seconds": plain.seconds,
                "flop_seconds": theirs.seconds,
                "shd": fasdag.cpdag_shd(ours.result, truth),
                "equal_penalty_shd": fasdag.cpdag_shd(same, truth),
                "flop_shd": fasdag.shd(theirs.result, fasdag.cpdag(truth)),
                "score_lead": round(same.score - _flop_score(X, theirs.result), 3),
            }


def dense(quick: bool) -> Iterator[Row]:
    """Dense graphs with many rows, and how far the score ends above the truth's."""
    usual, strong = (0.25, 1), (0.5, 2)
    cases = [
        (200, 20_000, 20, usual, "erdos-renyi"),
        (100, 5000, 40, usual, "erdos-renyi"),
        (200, 5000, 40, usual, "erdos-renyi"),
        (500, 5000, 24, usual, "erdos-renyi"),
        (500, 5000, 40, usual, "erdos-renyi"),
        (150, 1000, 40, usual, "erdos-renyi"),
        (200, 5000, 20, usual, "scale-free"),
        (200, 5000, 10, strong, "erdos-renyi"),
        (200, 5000, 20, strong, "erdos-renyi"),
        (200, 5000, 30, strong, "erdos-renyi"),
    ]
    fasdag.learn(_problem(30, 100, *GRAPHS[0], seed=0)[0])
    for d, n, degree, weights, graph in cases[:2] if quick else cases:
        sim = fasdag.simulate(
            d, n, graph=graph, degree=degree, weights=weights, seed=FIRST_SEED
        )
        ours = timed(fasdag.learn, sim.table)
        yield {
            "nodes": d,
            "rows": n,
            "graph": f"{graph} {degree}",
            "largest_weight": weights[1],
            "seconds": ours.seconds,
            "arcs": len(sim.graph.edges),
            "shd": fasdag.cpdag_shd(ours.result, sim.graph),
        }


def one_category(quick: bool) -> Iterator[Row]:
    """A table of numbers, alone and with an unrelated column of three levels."""
    sim = fasdag.simulate(200, 1000, degree=8, seed=FIRST_SEED)
    colour = np.random.default_rng(FIRST_SEED).choice(list("rgb"), 1000)
    tables = {"numbers": sim.table, "and a category": sim.table.assign(colour=colour)}
    for name, table in tables.items():
        fasdag.learn(table)
        ours = timed(fasdag.learn, table)
        found = ours.result.to_networkx().subgraph(sim.graph)
        errors = fasdag.cpdag_shd(found, sim.graph)
        yield {"table": name, "seconds": ours.seconds, "shd": errors}


def _size(d: int, n: int) -> Row:
    fasdag.learn(_problem(min(d, 8200), 30, *GRAPHS[0], seed=0)[0], effort=0.1)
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
    sizes = [(10, 1000), (1000, 1000), (10_000, 1000), (20_000, 500), (100_000, 500)]
    sizes.append((100, 1_000_000))
    for d, n in sizes[:2] if quick else sizes:
        yield isolated(_size, d, n) or {"nodes": d, "rows": n}
