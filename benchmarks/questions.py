"""Asking a network: beside pyAgrum, scikit-learn and pgmpy, and against known
effects.
"""

import logging
import time
import warnings
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from scipy.stats import norm

import fasdag
from benchmarks.discrete import sample
from benchmarks.harness import Row, public_data, timed

QUERIES = 30  # for each network
SAMPLED_CELLS = 1_500_000
PREDICTED_ROWS = 100_000
MOST_ROWS = 2000  # of a real table
PGMPY_COLUMNS = 16  # beyond which its search takes minutes
HIDDEN = 0.1  # the share of the cells


def _as_agrum(net: fasdag.Network) -> Any:
    import pyagrum as gum

    gum.setNumberOfThreads(1)
    with TemporaryDirectory() as folder:
        net.export(Path(folder, "net.bif"))
        return gum.loadBN(str(Path(folder, "net.bif")))


def _agrum_query(network: Any, target: str, given: dict[Any, Any]) -> Any:
    import pyagrum as gum

    inference = gum.LazyPropagation(network)
    inference.setEvidence(given)
    inference.addTarget(target)
    return inference.posterior(target).toarray()


def _one_query_each(net: fasdag.Network, network: Any, rows: pd.DataFrame) -> Row:
    """A random target, given a random third of the columns. Times are medians."""
    rng = np.random.default_rng(0)
    found = []
    for _, row in rows[:QUERIES].iterrows():
        target, *seen = rng.permutation(row.index)[: 1 + len(row) // 3].tolist()
        given = row[seen].to_dict()
        ours = timed(net.query, target, given)
        theirs = timed(_agrum_query, network, target, given)
        found.append((ours.seconds, theirs.seconds, abs(ours.result - theirs.result)))
    seconds, agrum_seconds, differences = zip(*found, strict=True)
    return {
        "query_seconds": float(np.median(seconds)),
        "agrum_query_seconds": float(np.median(agrum_seconds)),
        "largest_difference": max(difference.max() for difference in differences),
    }


def queries(quick: bool) -> Iterator[Row]:
    """Each reference network, fitted to its own sample and handed to pyAgrum."""
    import pyagrum as gum

    for path in public_data(f"networks/{'alarm' if quick else '*'}.bif.gz"):
        table, graph = sample(path, MOST_ROWS)
        rows = table.loc[:, table.nunique() > 1]
        net = fasdag.fit(graph.subgraph(rows.columns), rows, types="categorical")
        network = _as_agrum(net)
        n = SAMPLED_CELLS // rows.shape[1]
        row = {"network": path.name.split(".")[0], "nodes": rows.shape[1]}
        row |= _one_query_each(net, network, rows)
        row["sample_seconds"] = timed(net.sample, n).seconds
        row["agrum_sample_seconds"] = timed(gum.generateSample, network, n).seconds
        if row["network"] == "alarm":
            complete = net.sample(PREDICTED_ROWS).astype(str)
            row["predict_seconds"] = timed(net.predict, complete, "HR").seconds
        yield row


WORLDS: dict[str, dict[str, Any]] = {
    "sparse": {"d": 10, "n": 1000, "degree": 2},
    "dense": {"d": 10, "n": 1000, "degree": 4},
    "weak arcs": {"d": 10, "n": 500, "degree": 3, "weights": (0.05, 0.8)},
    "few rows": {"d": 30, "n": 300, "degree": 3},
    "skewed": {"d": 10, "n": 1000, "degree": 3, "noise": "gumbel"},
}
PAIRS = 4  # of a cause and one of its descendants, in each table


def _intervals(seed: int, world: dict[str, Any]) -> Iterator[Row]:
    sim = fasdag.simulate(seed=seed, **world)
    names = list(sim.table)
    W = nx.to_numpy_array(sim.graph, names)
    true = np.linalg.inv(np.eye(len(W)) - W) - np.eye(len(W))
    pairs = np.random.default_rng(seed).permutation(np.argwhere(abs(true) > 1e-9))
    nets = {
        "given": fasdag.fit(sim.graph, sim.table),
        "learned": fasdag.learn(sim.table),
    }
    for graph, net in nets.items():
        for i, j in pairs[:PAIRS]:
            found = net.effect(sim.table, names[i], names[j])
            covered = found.low <= true[i, j] <= found.high
            yield {"graph": graph, "covered": covered, "width": found.high - found.low}


def coverage(quick: bool) -> Iterator[Row]:
    """Random graphs, which have confounders, mediators and colliders."""
    for name, world in WORLDS.items():
        seeds = range(100, 105 if quick else 175)
        found = pd.DataFrame(row for seed in seeds for row in _intervals(seed, world))
        for graph, rows in found.groupby("graph"):
            yield {
                "world": name,
                "graph": graph,
                "intervals": len(rows),
                "covered": rows.covered.mean(),
                "median_width": rows.width.median(),
            }


SENSORS = "current", "ir_1", "ir_2", "ir_3", "vis_1", "vis_2", "vis_3"


def chamber(quick: bool) -> Iterator[Row]:
    """A physical device, whose lights were then set far beyond their usual range."""
    for path in public_data("known/chamber.csv.gz"):
        table = pd.read_csv(path)
        net = fasdag.learn(table)
        for colour in ("red", "green", "blue"):
            after = pd.read_csv(path.parent / f"chamber-set/{colour}.csv.gz")
            for sensor in SENSORS:
                answer = net.query(sensor, do={colour: after[colour].mean()})
                yield {
                    "colour": colour,
                    "sensor": sensor,
                    "predicted_shift": answer["mean"] - table[sensor].mean(),
                    "measured_shift": after[sensor].mean() - table[sensor].mean(),
                }


def nhefs(quick: bool) -> Iterator[Row]:
    """Quitting smoking adds about 3.5 kg (Hernán and Robins, 2020)."""
    from causaldata import nhefs_complete

    first = ["sex", "race", "age", "education", "smokeintensity", "smokeyrs"]
    first += ["exercise", "active", "wt71"]
    table = nhefs_complete.load_pandas().data[[*first, "qsmk", "wt82_71"]]
    for tiers in ([first, ["qsmk"], ["wt82_71"]], []):
        net = fasdag.learn(table, knowledge=fasdag.Knowledge(tiers=tiers))
        found = net.effect(table, "qsmk", "wt82_71")
        yield {
            "tiers": bool(tiers),
            "estimate": found.estimate,
            "low": found.low,
            "high": found.high,
        }


def _real_tables(*patterns: str) -> Iterator[tuple[str, pd.DataFrame]]:
    """Some complete rows of each, in a random order."""
    for path in (path for pattern in patterns for path in public_data(pattern)):
        header = False if path.parent.name == "discretised" else None
        table = fasdag.read_table(path, header=header).dropna()
        table = table.sample(min(len(table), MOST_ROWS), random_state=0)
        table = table.reset_index(drop=True)
        yield path.name.split(".")[0], table.loc[:, table.nunique() > 1]


NUMERIC = (
    "tiers/*.csv.gz",
    "tables/uci/wdbc.csv.gz",
    "tables/mixed/hitters.txt",
    "tables/sachs/sachs.2005.continuous.txt.gz",
    "known/chamber.csv.gz",
    "known/sergio.csv.gz",
)
CATEGORICAL = "tables/discretised/*"


def _iterative(holed: pd.DataFrame, numbers: list[Any]) -> pd.DataFrame:
    """scikit-learn's imputer. A category is a flag for each level but its first."""
    from sklearn.experimental import enable_iterative_imputer  # noqa: F401
    from sklearn.impute import IterativeImputer

    others = holed.drop(columns=numbers)
    flags = [pd.get_dummies(x, dtype=float).mask(x.isna()) for _, x in others.items()]
    blocks = [holed[numbers].astype(float), *(block.iloc[:, 1:] for block in flags)]
    with warnings.catch_warnings(action="ignore"):
        filled = IterativeImputer().fit_transform(np.hstack(blocks))
    widths = np.cumsum([block.shape[1] for block in blocks])
    amounts, *shares = np.split(filled, widths[:-1], axis=1)
    result = pd.DataFrame(amounts, columns=numbers)
    for name, block, share in zip(others, flags, shares, strict=True):
        every = np.column_stack([1 - share.sum(axis=1), share])
        result[name] = block.columns[every.argmax(axis=1)]
    return result


def _errors(
    filled: pd.DataFrame, table: pd.DataFrame, gaps: pd.DataFrame, numbers: list[Any]
) -> tuple[float, float]:
    """The error of the numbers, in their deviations; the share of wrong levels."""
    misses = (filled[numbers] - table[numbers]) / table[numbers].std()
    others = table.columns.drop(numbers)
    wrong = filled[others].astype(object) != table[others].astype(object)
    error = (misses.where(gaps).pow(2).mean() ** 0.5).mean()
    return float(error), float(wrong.astype(float).where(gaps).mean().mean())


def imputing(quick: bool) -> Iterator[Row]:
    """Both learn from the table with its gaps. Ours is timed with and without that."""
    wide = "tables/discretised/hailfinder500*", "tables/discretised/carpo500*"
    for name, table in _real_tables(*(NUMERIC[1:2] if quick else NUMERIC + wide)):
        holed = table.mask(np.random.default_rng(0).random(table.shape) < HIDDEN)
        coded = name.endswith("500")
        began = time.perf_counter()
        net = fasdag.learn(holed, types="categorical" if coded else None)
        learning = time.perf_counter() - began
        varied = table.loc[:, table.nunique() > 2]
        numbers = [] if coded else list(varied.select_dtypes("number"))
        ours, theirs = timed(net.impute, holed), timed(_iterative, holed, numbers)
        error, wrong = _errors(ours.result, table, holed.isna(), numbers)
        their_error, their_wrong = _errors(theirs.result, table, holed.isna(), numbers)
        yield {
            "table": name,
            "columns": table.shape[1],
            "error": error,
            "sklearn_error": their_error,
            "wrong": wrong,
            "sklearn_wrong": their_wrong,
            "learn_seconds": learning,
            "seconds": ours.seconds,
            "sklearn_seconds": theirs.seconds,
        }


def _pgmpy(train: pd.DataFrame, test: pd.DataFrame, coded: bool) -> float:
    """The mean log-likelihood of `test` after hill climbing with BIC."""
    from pgmpy.estimators import BayesianEstimator, HillClimbSearch
    from pgmpy.models import DiscreteBayesianNetwork, LinearGaussianBayesianNetwork

    logging.getLogger("pgmpy").setLevel(logging.ERROR)
    score = "bic-d" if coded else "bic-g"
    dag = HillClimbSearch(train).estimate(scoring_method=score, show_progress=False)
    model = (DiscreteBayesianNetwork if coded else LinearGaussianBayesianNetwork)()
    model.add_nodes_from(train)
    model.add_edges_from(dag.edges())
    total = 0.0
    if coded:
        levels = {name: list(train[name].cat.categories) for name in train}
        estimator = BayesianEstimator(model, train, state_names=levels)
        for cpd in estimator.get_parameters(prior_type="BDeu"):
            codes = tuple(test[name].cat.codes for name in cpd.variables)
            total += np.log(cpd.values[codes]).mean()
        return total
    model.fit(train)
    for cpd in model.get_cpds():
        centre = cpd.beta[0] + test[cpd.evidence].to_numpy() @ cpd.beta[1:]
        total += norm.logpdf(test[cpd.variable], centre, cpd.std).mean()
    return total


def _split(table: pd.DataFrame, coded: bool) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Three quarters to learn from, and the rest if its levels are among theirs."""
    if not coded:
        table = table.select_dtypes("number").astype(float)
        table = table.loc[:, table.nunique() > 20]  # so that both give densities
    table = table.iloc[:, :PGMPY_COLUMNS]
    table.columns = [f"v{i}" for i in range(table.shape[1])]  # as pgmpy needs
    train, test = table[: len(table) * 3 // 4], table[len(table) * 3 // 4 :]
    if not coded:
        return train, test
    train = train.loc[:, train.nunique() > 1].astype("category")
    seen = test[train.columns].isin({x: list(train[x].cat.categories) for x in train})
    return train, test.loc[seen.all(axis=1), train.columns].astype(train.dtypes)


def held_out(quick: bool) -> Iterator[Row]:
    """The mean log-likelihood of rows that neither has seen."""
    for coded, patterns in enumerate([NUMERIC[:-1], [CATEGORICAL]]):
        tables = list(_real_tables(*patterns))
        for name, table in tables[:1] if quick else tables:
            train, test = _split(table, bool(coded))
            with warnings.catch_warnings(action="ignore"):
                theirs = _pgmpy(train, test, bool(coded))
            yield {
                "table": name,
                "categorical": bool(coded),
                "columns": train.shape[1],
                "log_likelihood": fasdag.learn(train).log_likelihood(test).mean(),
                "pgmpy": theirs,
            }
