"""Non-negative DAGs: the poster's two tests, and the `dagma` package."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import fasdag
from benchmarks.harness import Row, timed
from benchmarks.peers import dagma
from fasdag.continuous.logdet import ACYCLICITY
from fasdag.graphs.simulation import GRAPHS, Simulation

SEED = 100  # the defaults were chosen on others


def poster_problem(
    d: int, n: int, graph: str, seed: int, degree: int = 4
) -> Simulation:
    fasdag.learn(fasdag.simulate(5, signed=False).table, "nonnegative")
    positive: Any = {"weights": (0.5, 1), "signed": False}
    return fasdag.simulate(
        d, n, graph=graph, degree=degree, seed=SEED + seed, **positive
    )


def _ours(d: int, n: int, graph: str, seed: int, method: fasdag.NonNegative) -> Row:
    sim = poster_problem(d, n, graph, seed)
    net = timed(fasdag.learn, sim.table, method)
    row = {
        "nodes": d,
        "rows": n,
        "graph": graph,
        "function": method.acyclicity,
        "seconds": net.seconds,
    }
    return row | {
        "shd": fasdag.shd(net.result, sim.graph),
        "error": fasdag.normalised_error(net.result, sim.graph),
    }


def _unpolished(function: str) -> fasdag.NonNegative:
    """The order search would hide the differences between the functions."""
    return fasdag.NonNegative(acyclicity=function, polish=False)


def poster_rows(quick: bool) -> Iterator[Row]:
    for n, function, seed in product(
        (50, 100, 300, 1000, 3000, 10_000), ACYCLICITY, range(1 if quick else 3)
    ):
        yield _ours(20 if quick else 100, n, "erdos-renyi", seed, _unpolished(function))


def poster_nodes(quick: bool) -> Iterator[Row]:
    seeds = {30: 1} if quick else {50: 10, 100: 10, 250: 5, 400: 2}
    for d, graph, function in product(seeds, GRAPHS, ACYCLICITY):
        many = function == "logdet" and graph == "erdos-renyi"
        for seed in range(seeds[d] if many else max(1, seeds[d] // 3)):
            yield _ours(d, 1000, graph, seed, _unpolished(function))


def nonnegative_dagma(quick: bool) -> Iterator[Row]:
    cases = [(20, 0)] if quick else [(100, 0), (100, 1), (200, 0)]
    for (d, seed), graph in product(cases, GRAPHS):
        sim = poster_problem(d, 1000, graph, seed)
        theirs, seconds = dagma(sim.table)
        published = fasdag.learn(sim.table, fasdag.NonNegative(published=True))
        yield _ours(d, 1000, graph, seed, fasdag.NonNegative()) | {
            "published_shd": fasdag.shd(published, sim.graph),
            "dagma_seconds": seconds,
            "dagma_shd": fasdag.shd(theirs, sim.graph),
        }
