"""Categorical and mixed tables: beside pyAgrum, and the choice of the default
scores.
"""

import gzip
import re
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

import fasdag
from benchmarks.harness import Row, isolated, peak_gigabytes, public_data, timed
from fasdag.graphs.digraphs import Graph
from fasdag.models.counting import FORMULAS

SEED = 100  # the search was tuned on other samples


def _plain_labels(match: re.Match[str]) -> str:
    """pyAgrum's reader takes only identifiers for levels, so spell each in
    hexadecimal.
    """
    return match[1] + re.sub(
        r"[^,\s]+", lambda label: "s" + label[0].encode().hex(), match[2]
    )


def sample(path: Path, n: int, seed: int = SEED) -> tuple[pd.DataFrame, Graph]:
    """Rows drawn from the network in a gzipped BIF file, and its graph."""
    import pyagrum as gum

    with TemporaryDirectory() as folder:
        text = gzip.decompress(path.read_bytes()).decode()
        Path(folder, "net.bif").write_text(
            re.sub(r"(\] \{|\n *\()([^})]*)", _plain_labels, text)
        )
        network = gum.loadBN(str(Path(folder, "net.bif")))
    gum.initRandom(seed)
    generator = gum.BNDatabaseGenerator(network)
    generator.drawSamples(n)
    return generator.to_pandas().astype("category"), _graph(network)


def _graph(network: Any) -> Graph:
    graph: Graph = nx.DiGraph()
    graph.add_nodes_from(sorted(network.names()))
    graph.add_edges_from(
        (network.variable(a).name(), network.variable(b).name())
        for a, b in network.arcs()
    )
    return graph


def _networks(quick: bool) -> list[Path]:
    fasdag.learn(fasdag.simulate(categorical=1).table)
    return public_data("networks/a[ls]*.bif.gz" if quick else "networks/*.bif.gz")


def _bic(frame: pd.DataFrame, graph: Graph) -> float:
    varying = graph.subgraph(frame.columns[frame.nunique() > 1])
    return fasdag.fit(varying, frame, score="bic").score


def tabu(path: Path, seed: int = SEED) -> tuple[Graph, float]:
    """pyAgrum's graph, and the time of its search alone."""
    import pyagrum as gum

    frame, graph = sample(path, 5000, seed)
    learner = gum.BNLearner(frame.loc[:, frame.nunique() > 1])
    learner.setNumberOfThreads(1)
    learner.useLocalSearchWithTabuList().useScoreBIC().useNoPrior()
    found = timed(learner.learnDAG)
    graph.clear_edges()
    graph.add_edges_from(
        (learner.nameFromId(a), learner.nameFromId(b)) for a, b in found.result.arcs()
    )
    return graph, found.seconds


def agrum(quick: bool) -> Iterator[Row]:
    for path in _networks(quick):
        (frame, truth), (theirs, seconds) = sample(path, 5000), tabu(path)
        ours, bic = (
            timed(fasdag.learn, frame),
            fasdag.learn(frame, fasdag.OrderSearch("bic")).score,
        )
        yield {
            "network": path.name.split(".")[0],
            "nodes": frame.shape[1],
            "seconds": ours.seconds,
            "agrum_seconds": seconds,
            "shd": fasdag.cpdag_shd(ours.result, truth),
            "agrum_shd": fasdag.cpdag_shd(theirs, truth),
            "bic_over_agrum": round(bic - _bic(frame, theirs), 2),
            "bic_over_truth": round(bic - _bic(frame, truth), 2),
        }


def discrete_threads(quick: bool) -> Iterator[Row]:
    """The large networks on one thread and on two."""
    for path in _networks(quick):
        frame = sample(path, 5000)[0]
        if frame.shape[1] > 200:
            one, two = (timed(fasdag.learn, frame, n_jobs=n).seconds for n in (1, 2))
            yield {
                "network": path.name.split(".")[0],
                "seconds": one,
                "two_threads": two,
            }


def discrete_scores(quick: bool) -> Iterator[Row]:
    """SHD by score, and for the default with a tenth of the cells missing."""
    for path in _networks(quick):
        frame, truth = sample(path, 5000)
        if frame.shape[1] < 300:
            nets = {
                score: fasdag.learn(frame, fasdag.OrderSearch(score))
                for score in FORMULAS
            }
            nets["gaps"] = fasdag.learn(
                frame.mask(np.random.default_rng(0).random(frame.shape) < 0.1)
            )
            errors = {name: fasdag.cpdag_shd(net, truth) for name, net in nets.items()}
            yield {"network": path.name.split(".")[0], **errors}


def mixed_scores(quick: bool) -> Iterator[Row]:
    """SHD on half-categorical tables: the default, numbers cut into bins, and levels as
    numbers.
    """
    for n in (500, 5000):
        for seed in range(SEED, SEED + (1 if quick else 5)):
            sim = fasdag.simulate(
                40, n, degree=3, weights=(0.5, 1), categorical=0.5, seed=seed
            )
            numbers, levels = (
                sim.table.select_dtypes(float),
                sim.table.select_dtypes(exclude=float),
            )
            tables = {
                "default": sim.table,
                "binned": levels.join(
                    pd.DataFrame({k: pd.qcut(numbers[k], 3, False) for k in numbers})
                ),
                "as_numbers": numbers.join(
                    pd.DataFrame({k: pd.factorize(levels[k])[0] + 0.5 for k in levels})
                ),
            }
            yield {"rows": n} | {
                k: fasdag.cpdag_shd(fasdag.learn(t), sim.graph)
                for k, t in tables.items()
            }


def _size(path: Path, n: int) -> Row:
    _networks(True)
    frame, truth = sample(path, min(n, 100_000))
    rows = [
        frame,
        *(sample(path, len(frame), SEED + i)[0] for i in range(1, n // len(frame))),
    ]
    ours = timed(fasdag.learn, pd.concat(rows, ignore_index=True))
    row = {"network": path.name.split(".")[0], "rows": n, "seconds": ours.seconds}
    return row | {
        "gigabytes": peak_gigabytes(),
        "shd": fasdag.cpdag_shd(ours.result, truth),
    }


def discrete_scaling(quick: bool) -> Iterator[Row]:
    for name, n in (
        {"alarm": 10**5}.items() if quick else {"munin": 5000, "alarm": 10**6}.items()
    ):
        for path in public_data(f"networks/{name}.bif.gz"):
            yield isolated(_size, path, n) or {"network": name}
