"""ProxiMAS and OptiMAS: the cost of a step, the defaults, and Article III's
experiments.
"""

import time
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice, product
from typing import Any

import numpy as np

import fasdag
from benchmarks.baseline import iterates
from benchmarks.harness import Row, timed
from benchmarks.nonnegative import poster_problem
from benchmarks.peers import dagma
from fasdag.continuous.proximal import PROXIMAL
from fasdag.continuous.stability import Snapshot
from fasdag.graphs.simulation import Simulation

SEED = 100  # the defaults were chosen on others
thesis: Any = partial(fasdag.ProxiMAS, published=True, every=100)


def _problem(
    d: int, degree: int, n: int = 0, seed: int = SEED, standardise: bool = False
) -> Simulation:
    fasdag.learn(fasdag.simulate().table, fasdag.ProxiMAS(iterations=5))
    ranges: Any = {"weights": (0.5, 2), "noise_scale": (0.5, 1.5)}
    return fasdag.simulate(
        d, n or 10 * d, degree=degree, standardise=standardise, seed=seed, **ranges
    )


def _step(
    d: int, degree: int, n: int, device: str, steps: int, compare: bool = True
) -> Row:
    """The mean time of a step after the first hundred, beside the baseline's."""
    import torch

    table = _problem(d, degree, n).table
    seen = []

    def watch(snapshot: Snapshot) -> None:
        seen.append((time.perf_counter(), len(snapshot.cyclic.tail) / d**2))

    method = thesis(rho=10**degree, iterations=100 + steps, device=device)
    fasdag.learn(table, replace(method, callback=watch))
    row = {"nodes": d, "degree": degree, "rows": n, "density": np.mean(seen, axis=0)[1]}
    row["ms"] = 1000 * (seen[-1][0] - seen[0][0]) / steps
    if compare:
        path = iterates(
            torch.as_tensor(np.cov(table.T, bias=True), device=device), 0.1, 10**degree
        )
        next(path)
        row["baseline_ms"] = (
            100 * timed(lambda: float(next(islice(path, 9, None)).sum())).seconds
        )
    return row


def steps(quick: bool) -> Iterator[Row]:
    d = 300 if quick else 1000
    for n, degree in product((10 * d, d // 10), (2, 4)):
        yield _step(d, degree, n, "cpu", 100 if quick else 900)


def gpu(quick: bool) -> Iterator[Row]:
    import torch

    for d, n in [(1000, 10_000), (5000, 50_000), (20_000, 2000)][: 1 if quick else 3]:
        if torch.cuda.is_available():
            yield {"card": torch.cuda.get_device_name()} | _step(
                d, 2, n, "cuda", 100, d <= 5000
            )


def _quality(sim: Simulation, method: Any) -> Row:
    net = timed(fasdag.learn, sim.table, method)
    return {
        "seconds": net.seconds,
        "precision": fasdag.average_precision(net.result, sim.graph),
        "shd": fasdag.shd(net.result, sim.graph),
        "cpdag_shd": fasdag.cpdag_shd(net.result, sim.graph),
        "arcs": len(sim.graph.edges),
    }


def proximas(quick: bool) -> Iterator[Row]:
    """The defaults at 500 nodes, beside the descent without the order search."""
    methods = {
        "ProxiMAS": fasdag.ProxiMAS(),
        "unpolished": fasdag.ProxiMAS(polish=False),
        "L0, unpolished": fasdag.ProxiMAS(l0=True, polish=False),
        "OptiMAS": fasdag.OptiMAS(),
        "order search": fasdag.OrderSearch(),
    }
    for degree, standardise in product((2, 4), (False, True)):
        sim = _problem(100 if quick else 500, degree, standardise=standardise)
        for name, method in methods.items():
            row = {"degree": degree, "standardised": standardise, "method": name}
            yield row | _quality(sim, method)


def _in_units(sim: Simulation, seed: int) -> dict[str, Any]:
    own = 10 ** np.random.default_rng(seed).uniform(-1, 1, sim.table.shape[1])
    return {
        "raw": sim.table,
        "standardised": sim.table / sim.table.std(),
        "own": sim.table * own,
    }


def units(quick: bool) -> Iterator[Row]:
    """Each least-squares method, by default and as published, on its source's data."""
    d = 20 if quick else 100
    kinds = fasdag.ProxiMAS, fasdag.OptiMAS, fasdag.GD, fasdag.NonNegative
    seeds = range(SEED, SEED + (1 if quick else 3))
    for kind, degree, seed in product(kinds, (2, 4), seeds):
        if kind is fasdag.NonNegative:
            sim = poster_problem(d, 10 * d, "erdos-renyi", seed - SEED, degree)
        else:
            sim = _problem(d, degree, seed=seed)
        tables = _in_units(sim, seed)
        for (name, table), published in product(tables.items(), (True, False)):
            net = fasdag.learn(table, kind(published=published))
            yield {
                "method": kind.__name__,
                "settings": "published" if published else "default",
                "units": name,
                "degree": degree,
                "precision": fasdag.average_precision(net, sim.graph),
                "cpdag_shd": fasdag.cpdag_shd(net, sim.graph),
                "arcs": len(sim.graph.edges),
            }


def curves(quick: bool) -> Iterator[Row]:
    """Basis functions, on straight lines and on a mix of lines and U shapes."""
    import networkx as nx

    for curved, seed in product((False, True), range(SEED, SEED + (1 if quick else 3))):
        sim = _problem(100, 2, 2000, seed)
        rng = np.random.default_rng(seed)
        for node in nx.topological_sort(sim.graph) if curved else []:
            arcs = [
                (sim.table[u] - sim.table[u].mean(), arc["weight"])
                for u, arc in sim.graph.pred[node].items()
            ]
            sim.table[node] = rng.normal(size=2000) + sum(
                w * (abs(x) if rng.random() < 0.5 else x) for x, w in arcs
            )
        for name, method in {
            "ProxiMAS": fasdag.ProxiMAS(),
            "basis": fasdag.ProxiMAS(basis=True),
            "order search, basis": fasdag.OrderSearch("basis"),
        }.items():
            yield {"curved": curved, "method": name} | _quality(sim, method)


def versus_dagma(quick: bool) -> Iterator[Row]:
    for d, degree in [(30, 2)] if quick else [(50, 4), (100, 2), (100, 4)]:
        sim = _problem(d, degree)
        row = {"nodes": d, "degree": degree}
        for method in ("proximas", "optimas", "gd"):
            yield row | {"method": method} | _quality(sim, method)
        theirs, seconds = dagma(sim.table)
        found = {
            "precision": fasdag.average_precision(theirs, sim.graph),
            "shd": fasdag.shd(theirs, sim.graph),
        }
        yield row | {
            "method": "DAGMA",
            "seconds": seconds,
            **found,
            "arcs": len(sim.graph.edges),
        }


def experiments(number: int) -> Iterator[tuple[int, Row]]:
    """The degree and the settings of each run in an experiment of Article III (its
    Table 1).
    """
    if number == 1:
        for degree, optimizer, constant in product(
            (1, 2, 4), ("ista", "fista"), (0, 0.5, 1)
        ):
            yield (
                degree,
                {"rho": 10**degree, "optimizer": optimizer, "constant": constant},
            )
    elif number == 2:
        for optimizer, rho in product(PROXIMAL, (10, 100, 1000, 10_000)):
            yield 4, {"rho": rho, "optimizer": optimizer}
    else:
        for degree, presolve, convex in product(
            (4, 8), (0, 0.5), (0, 0.2, 0.4, 0.6, 0.8, 1)
        ):
            yield (
                degree,
                {
                    "rho": 10**degree,
                    "presolve": presolve,
                    "convex": convex,
                    "learning_rate": 0.001,
                },
            )


def trace(d: int, degree: int, settings: Row, snapshots: int = 10) -> Iterator[Row]:
    """One run of `10 d` steps: its stability history, and its average precision along
    the way.
    """
    sim = _problem(d, degree)
    precision = []

    def watch(snapshot: Snapshot) -> None:
        precision.append(fasdag.average_precision(snapshot, sim.graph))

    method = thesis(
        iterations=10 * d, callback=watch, **settings | {"every": 10 * d // snapshots}
    )
    stability = fasdag.learn(sim.table, method).stability
    assert stability
    history = stability.history[["step", "condition", "order_matching"]].assign(
        precision=precision
    )
    for row in history.to_dict("records"):
        yield {
            "nodes": d,
            "degree": degree,
            **settings,
            **{str(k): v for k, v in row.items()},
        }


def _experiment(number: int, full: bool, quick: bool) -> Iterator[Row]:
    for degree, settings in experiments(number):
        d = 200 if degree > 2 and not full else 2000 if number == 3 else 1000
        for row in trace(20 if quick else d, degree, settings, 2 if quick else 10):
            yield {"experiment": number} | row


def article_three(quick: bool) -> Iterator[Row]:
    """All three experiments, with 200 nodes from degree 4 up. The next three suites are
    whole.
    """
    for number in (1, 2, 3):
        yield from _experiment(number, False, quick)


step_sizes = partial(_experiment, 1, True)
pulls = partial(_experiment, 2, True)
warm_starts = partial(_experiment, 3, True)
