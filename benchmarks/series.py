"""Time series beside PCMCI+, and tables with hidden factors."""

import runpy
from collections.abc import Iterator
from typing import Any

import numpy as np

import fasdag
from benchmarks.harness import Row, public_data, timed

Link = tuple[int, int, int]  # source, target, lag
_LAGS = 2
_ALPHA = 0.01  # the level of PCMCI+'s tests


def _worlds() -> Iterator[dict[str, Any]]:
    """The names in `worlds.py`, if that lies beside the folder of public data."""
    return (runpy.run_path(str(path)) for path in public_data("../worlds.py"))


def _links(arcs: Any) -> set[Link]:
    """A link within a step counts in either direction."""
    return {(a, b, lag) if lag else (min(a, b), max(a, b), 0) for a, b, lag in arcs}


def _ours(X: Any, lags: int = _LAGS) -> set[Link]:
    edges = fasdag.learn(X, lags=lags, progress=False).edges
    return _links(edges[["source", "target", "lag"]].to_numpy().tolist())


def _pcmci(X: Any) -> set[Link]:
    from tigramite.data_processing import DataFrame
    from tigramite.independence_tests.parcorr import ParCorr
    from tigramite.pcmci import PCMCI

    found = PCMCI(DataFrame(X), ParCorr()).run_pcmciplus(tau_max=_LAGS, pc_alpha=_ALPHA)
    return _links(np.argwhere(found["graph"] != "").tolist())


def _judged(job: Any, X: Any, true: set[Link], *arguments: Any) -> Row:
    found = timed(job, X, *arguments)
    return {
        "arcs": len(true),
        "false": len(found.result - true),
        "missed": len(true - found.result),
        "seconds": found.seconds,
    }


def pcmci(quick: bool) -> Iterator[Row]:
    sizes = [(10, 1)] if quick else [(10, 3), (30, 3), (60, 2), (100, 1)]
    for worlds in _worlds():
        for job in (_ours, _pcmci):
            job(worlds["autoregression"](5)[0])
        for d, seed in ((d, seed) for d, seeds in sizes for seed in range(seeds)):
            X, truth = worlds["autoregression"](d, lags=_LAGS, seed=seed)
            true = _links(np.argwhere(truth.transpose(1, 2, 0)).tolist())
            for name, job in (("fasdag", _ours), ("PCMCI+", _pcmci)):
                yield {"columns": d, "seed": seed, "method": name} | _judged(
                    job, X, true
                )


def _many_series(d: int, lags: int, n: int = 1000) -> tuple[Any, set[Link]]:
    """Each series follows itself and one other, with weights that keep them all
    stable.
    """
    rng = np.random.default_rng(0)
    source = (np.arange(d) + rng.integers(1, d, d)) % d
    lag = rng.integers(1, lags + 1, d)
    own, other = rng.uniform(0.2, 0.55, d), rng.uniform(0.2, 0.4, d)
    X = rng.normal(size=(2 * n, d))
    for t in range(lags, len(X)):
        X[t] += own * X[t - 1] + other * X[t - lag, source]
    crossing = zip(source.tolist(), range(d), lag.tolist(), strict=True)
    return X[n:], {*crossing, *((v, v, 1) for v in range(d))}


def many_series(quick: bool) -> Iterator[Row]:
    lags = 5
    _ours(_many_series(20, lags)[0], lags)
    for d in (100,) if quick else (100, 300, 1000):
        X, true = _many_series(d, lags)
        yield {"columns": d, "lags": lags} | _judged(_ours, X, true, lags)


def _with_and_without(X: Any, truth: Any) -> Row:
    plain = timed(fasdag.learn, X, progress=False)
    beside = timed(fasdag.learn, X, hidden="auto", progress=False)
    return {
        "arcs": int(truth.sum()),
        "factors": len(beside.result.factors),
        "shd": fasdag.cpdag_shd(beside.result, truth),
        "seconds": beside.seconds,
        "plain_shd": fasdag.cpdag_shd(plain.result, truth),
        "plain_seconds": plain.seconds,
        "hinted": "hidden=" in plain.result.summary(),
    }


def hidden_factors(quick: bool) -> Iterator[Row]:
    for worlds in _worlds():
        fasdag.learn(worlds["world"]("blend", 20)[0], hidden="auto", progress=False)
        cases = [("factors", 50, 0), ("counts", 50, 0)]
        if not quick:
            cases += [
                (kind, 50, seed) for kind in ("factors", "counts") for seed in (1, 2)
            ]
            cases += [
                (k, 50, 0) for k in worlds["KINDS"] if k not in ("factors", "counts")
            ]
            cases += [("factors", 500, 0), ("gaussian", 500, 0), ("gaussian", 2000, 0)]
        for kind, d, seed in cases:
            X, truth = worlds["world"](kind, d, seed=seed)
            yield {"world": kind, "columns": d, "seed": seed} | _with_and_without(
                X, truth
            )
