"""Each public function on inputs of awkward shapes: tiny, usual, and ten times that."""

from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from scipy import sparse

import fasdag
from benchmarks.harness import Row, isolated, peak_gigabytes, timed


def _noise(n: int, d: int) -> Any:
    return np.random.default_rng(0).normal(size=(n, d))


def _chain(d: int) -> Any:
    from scipy.signal import lfilter

    return lfilter([1], [1, -0.8], _noise(1000, d))


def _hub(d: int) -> Any:
    X = _noise(1000, d)
    return X + X[:, :1]


def _blocks(d: int) -> Any:
    """Groups of 20 columns, each driven by one hidden cause."""
    return _noise(1000, d) + np.repeat(
        np.random.default_rng(1).normal(size=(1000, d // 20)), 20, 1
    )


def _cut(X: Any, levels: int) -> Any:
    return (X.argsort(axis=0).argsort(axis=0) * levels // len(X)).astype(np.int8)


def _table(d: int, n: int = 1000, **options: Any) -> pd.DataFrame:
    return fasdag.simulate(d, n, degree=3, seed=100, **options).table


def _holed(table: pd.DataFrame) -> pd.DataFrame:
    return table.mask(np.random.default_rng(0).random(table.shape) < 0.1)


def _asked(d: int) -> tuple[fasdag.Network, pd.DataFrame]:
    """A network of categories and numbers, and its table."""
    sim = fasdag.simulate(max(d, 6), degree=3, categorical=0.5, seed=100)
    return fasdag.fit(sim.graph, sim.table), sim.table


def _star(d: int) -> Any:
    graph = nx.star_graph(d).to_directed()
    nx.add_cycle(graph, range(1, d))
    return graph


def _draw(net: fasdag.Network) -> None:
    with TemporaryDirectory() as folder:
        net.export(Path(folder, "net.png"))


def _write(net: fasdag.Network) -> None:
    with TemporaryDirectory() as folder:
        for suffix in (
            "csv",
            "json",
            "graphml",
            "dot",
            "dagitty",
            "modelstring",
            "bif",
        ):
            net.export(Path(folder, f"net.{suffix}"))
        fasdag.load(Path(folder, "net.json"))


def _method(name: Any) -> Callable[[Any], Any]:
    return lambda table: fasdag.learn(table, name)


def _jobs() -> dict[str, tuple[int, Callable[[int], Any], Callable[[Any], Any]]]:
    """For each job: its usual size, what makes an input of a size, and what
    is timed.
    """
    learn, fas = fasdag.learn, fasdag.feedback_arc_set
    return {
        "learn, chain": (300, _chain, learn),
        "learn, hub": (300, _hub, learn),
        "learn, dense blocks": (200, _blocks, learn),
        "learn, wide (50 rows)": (1000, lambda d: _table(d, 50), learn),
        "learn, tall (20 columns)": (500_000, lambda n: _table(20, n), learn),
        "learn, gaps": (200, lambda d: _holed(_table(d)), learn),
        "learn, categorical chain": (200, lambda d: _cut(_chain(d), 3), learn),
        "learn, categorical hub": (100, lambda d: _cut(_hub(d), 3), learn),
        "learn, 20 states": (100, lambda d: _cut(_chain(d), 20), learn),
        "learn, mixed": (100, lambda d: _table(d, categorical=0.5), learn),
        "learn, mixed with gaps": (
            50,
            lambda d: _holed(_table(d, categorical=0.5)),
            learn,
        ),
        "learn, basis": (50, _table, _method(fasdag.OrderSearch("basis"))),
        "learn, tiers": (
            1000,
            _table,
            lambda t: learn(
                t, knowledge=fasdag.Knowledge(tiers=[t.columns[::2], t.columns[1::2]])
            ),
        ),
        "exact, categorical": (
            10,
            lambda d: _table(max(d, 4), categorical=1),
            _method("exact"),
        ),
        "bnsl2mas, categorical": (
            10,
            lambda d: _table(max(d, 4), categorical=1),
            _method("bnsl2mas"),
        ),
        "proximas, hub": (100, _hub, _method("proximas")),
        "nonnegative, chain": (50, _chain, _method("nonnegative")),
        "local_scores": (
            10,
            lambda d: _table(max(d, 4), categorical=1),
            fasdag.local_scores,
        ),
        "bootstrap, 50 samples": (
            50,
            _table,
            lambda t: fasdag.bootstrap(t, 50).consensus(),
        ),
        "estimator": (200, _table, lambda t: fasdag.DAGLearner().fit(t).score(t)),
        "learn, skewed": (50, lambda d: np.exp(_table(d)), learn),
        "learn, lags": (100, lambda d: _table(d), lambda t: learn(t, lags=2)),
        "fit": (500, fasdag.simulate, lambda sim: fasdag.fit(sim.graph, sim.table)),
        "sample": (200, _asked, lambda asked: asked[0].sample(1000)),
        "query": (200, _asked, lambda asked: asked[0].query("x1", {"x2": "low"})),
        "predict": (200, _asked, lambda asked: asked[0].predict(asked[1], "x1")),
        "impute": (50, _asked, lambda asked: asked[0].impute(_holed(asked[1]))),
        "log_likelihood": (200, _asked, lambda a: a[0].log_likelihood(a[1])),
        "page": (200, lambda d: learn(_table(d)), lambda net: net.view().html),
        "simulate": (2000, int, fasdag.simulate),
        "cpdag_shd, hub": (
            10_000,
            lambda d: nx.DiGraph(nx.star_graph(d).edges),
            lambda g: fasdag.cpdag_shd(g, g),
        ),
        "plot": (50, lambda d: learn(_table(d)), _draw),
        "export, save and load": (
            100,
            lambda d: learn(_table(d, categorical=1)),
            _write,
        ),
        "fas, ring": (
            100_000,
            lambda d: sparse.eye_array(d, k=1) + sparse.eye_array(d, k=1 - d),
            fas,
        ),
        "fas, hub": (5000, _star, fas),
        "fas, dense": (100, lambda d: abs(_noise(d, d)), fas),
        "maximum_acyclic_subgraph": (
            1000,
            lambda d: nx.gnm_random_graph(d, 3 * d, 0, True),
            fasdag.maximum_acyclic_subgraph,
        ),
    }


def _measure(name: str, quick: bool) -> list[Row]:
    (usual, make, job), rows = _jobs()[name], []
    job(make(max(20, usual // 10)))
    for size in [usual // 10] if quick else [usual // 10, usual, 10 * usual]:
        seconds = timed(job, make(size)).seconds
        rows.append(
            {
                "job": name,
                "size": size,
                "seconds": seconds,
                "gigabytes": peak_gigabytes(),
            }
        )
    return rows


def shapes(quick: bool) -> Iterator[Row]:
    for name in list(_jobs())[:: 9 if quick else 1]:
        yield from isolated(_measure, name, quick, limit=60) or [{"job": name}]
