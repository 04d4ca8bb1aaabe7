"""Simulated tables that break the linear Gaussian model, and the confidence."""

import runpy
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd

import fasdag
from benchmarks.harness import Row, public_data, timed

SEED = 200  # the default was tuned on others


def _stray_row(rng: Any) -> Any:
    X = rng.normal(size=(5000, 30))
    X[3000] = -999
    return X


def _missing_block(rng: Any) -> Any:
    X = rng.normal(size=(10_000, 50))
    X[1000:, :25] = np.nan
    return X


def _zeros(rng: Any, shape: tuple[int, int], share: float) -> Any:
    return rng.lognormal(size=shape) * (rng.random(shape) >= share)


_INDEPENDENT: dict[str, Callable[[Any], Any]] = {
    "one row of -999": _stray_row,
    "rare flags": lambda rng: np.c_[rng.random((1000, 300)) < 0.01, rng.random(1000)],
    "44 rows, 80% zeros": lambda rng: _zeros(rng, (44, 1000), 0.8),
    "zero-inflated": lambda rng: _zeros(rng, (1000, 100), 0.9),
    "lognormal": lambda rng: rng.lognormal(0, 1.5, (1000, 100)),
    "Cauchy": lambda rng: rng.standard_cauchy((1000, 100)),
    "negative binomial": lambda rng: rng.negative_binomial(0.3, 0.1, (1000, 100)),
    "a missing block": _missing_block,
    "each row five times": lambda rng: rng.normal(size=(200, 100)).repeat(5, axis=0),
    "random walks": lambda rng: rng.normal(size=(1000, 10)).cumsum(axis=0),
}


def independent(quick: bool) -> Iterator[Row]:
    """Arcs among columns that have nothing to do with each other."""
    for name, make in _INDEPENDENT.items():
        for seed in range(SEED, SEED + (1 if quick else 3)):
            X = make(np.random.default_rng(seed))
            arcs = {s: len(fasdag.learn(X, score=s).edges) for s in ("auto", "bic")}
            yield {"table": name, "columns": X.shape[1]} | arcs


def _errors(net: fasdag.Network, truth: Any) -> Row:
    source, target = (net.edges[end].to_numpy(int) for end in ("source", "target"))
    along, against = truth[source, target], truth[target, source]
    return {
        "false": int((~along & ~against).sum()),
        "missed": int(truth.sum() - (along | against).sum()),
        "reversed": int((against & net.edges.oriented).sum()),
        "undecided": int((~net.edges.oriented).sum()),
    }


def worlds(quick: bool) -> Iterator[Row]:
    """The generators of `worlds.py`, if that lies beside the folder of public data."""
    sizes = (
        [(50, 2000)] if quick else [(50, 2000), (50, 2000), (100, 1000), (25, 10_000)]
    )
    for path in public_data("../worlds.py"):
        names = runpy.run_path(str(path))
        fasdag.learn(names["world"]("blend", 20)[0])
        for kind in sorted(set(names["KINDS"]) - {"counts", "factors"}):
            for seed, (d, n) in enumerate(sizes, SEED):
                X, truth = names["world"](kind, d, n, seed=seed)
                both_ways = len(fasdag.cpdag(truth * 1.0).edges) - truth.sum()
                row = {"world": kind, "nodes": d, "rows": n, "arcs": truth.sum()}
                for score in ("auto", "bic"):
                    ours = timed(fasdag.learn, X, score=score)
                    row |= {"method": score, "seconds": ours.seconds, "open": both_ways}
                    yield row | _errors(ours.result, truth)


def _rated(d: int, n: int, degree: int, seed: int) -> pd.DataFrame:
    """Each link's confidence, its frequency in 50 bootstrap samples, and its truth."""
    sim = fasdag.simulate(d, n, degree=degree, standardise=True, seed=seed)
    edges = fasdag.learn(sim.table).edges
    counted = fasdag.bootstrap(sim.table, 50, fasdag.OrderSearch("bic")).edges
    frequency = {
        frozenset((a, b)): share
        for a, b, share in counted[["source", "target", "frequency"]].to_numpy()
    }
    links = list(map(frozenset, edges[["source", "target"]].to_numpy()))
    true = set(map(frozenset, sim.graph.edges))
    return edges.assign(
        frequency=[frequency.get(link, 0) for link in links],
        true=[link in true for link in links],
    )


def calibration(quick: bool) -> Iterator[Row]:
    """By bands of confidence, the share of true links; and how well each ranks them."""
    from sklearn.metrics import roc_auc_score

    cases = [(20, 40, 4), (30, 60, 6), (60, 60, 3), (40, 100, 8), (100, 50, 2)]
    seeds = range(SEED, SEED + (1 if quick else 8))
    rated = pd.concat([_rated(*case, seed) for case in cases for seed in seeds])
    ranking = {
        f"{column}_auc": roc_auc_score(rated.true, rated[column])
        for column in ("confidence", "frequency")
    }
    bands = pd.cut(rated.confidence, [0, 0.7, 0.8, 0.9, 0.95, 0.98, 1])
    for band, links in rated.groupby(bands, observed=True):
        means = {"confidence": links.confidence.mean(), "true": links.true.mean()}
        yield {"band": str(band), "links": len(links)} | means | ranking
