"""Non-negative DAGs: the poster's two tests, and the `dagma` package."""

from collections.abc import Iterator
from itertools import product

import fasdag
from benchmarks.harness import Row, timed
from benchmarks.peers import dagma
from fasdag.continuous.logdet import ACYCLICITY
from fasdag.graphs.simulation import GRAPHS, Simulation

SEED = 100  # the defaults were chosen on others


def _problem(d: int, n: int, graph: str, seed: int) -> Simulation:
    fasdag.learn(fasdag.simulate(5, signed=False).table, "nonnegative")
    return fasdag.simulate(
        d, n, graph=graph, degree=4, weights=(0.5, 1), signed=False, seed=SEED + seed
    )


def _ours(d: int, n: int, graph: str, seed: int, acyclicity: str = "logdet") -> Row:
    sim = _problem(d, n, graph, seed)
    net = timed(fasdag.learn, sim.table, fasdag.NonNegative(acyclicity=acyclicity))
    row = {
        "nodes": d,
        "rows": n,
        "graph": graph,
        "function": acyclicity,
        "seconds": net.seconds,
    }
    return row | {
        "shd": fasdag.shd(net.result, sim.graph),
        "error": fasdag.normalised_error(net.result, sim.graph),
    }


def poster_rows(quick: bool) -> Iterator[Row]:
    for n, function, seed in product(
        (50, 100, 300, 1000, 3000, 10_000), ACYCLICITY, range(1 if quick else 3)
    ):
        yield _ours(20 if quick else 100, n, "erdos-renyi", seed, function)


def poster_nodes(quick: bool) -> Iterator[Row]:
    seeds = {30: 1} if quick else {50: 10, 100: 10, 250: 5, 500: 3}
    for d, graph, function in product(seeds, GRAPHS, ACYCLICITY):
        many = function == "logdet" and graph == "erdos-renyi"
        for seed in range(seeds[d] if many else max(1, seeds[d] // 3)):
            yield _ours(d, 1000, graph, seed, function)


def nonnegative_dagma(quick: bool) -> Iterator[Row]:
    for d, graph, seed in product(
        (20,) if quick else (100, 200), GRAPHS, range(1 if quick else 2)
    ):
        sim = _problem(d, 1000, graph, seed)
        theirs, seconds = dagma(sim.table)
        yield _ours(d, 1000, graph, seed) | {
            "dagma_seconds": seconds,
            "dagma_shd": fasdag.shd(theirs, sim.graph),
        }
    if not quick:
        yield _ours(1000, 1000, "erdos-renyi", 0)
