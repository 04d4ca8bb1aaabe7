"""What interventions add, and how the bootstrap uses a second core."""

import re
from collections.abc import Iterator

import joblib
import networkx as nx
import numpy as np
import pandas as pd

import fasdag
from benchmarks.harness import Row, public_data, timed
from fasdag.graphs.digraphs import Graph, as_digraph
from fasdag.graphs.simulation import propagate

REAGENTS = {
    "akt": ["aktinhib"],
    "pkc": ["g0076", "pma"],
    "pip2": ["psitect"],
    "mek": ["u0126"],
    "pip3": ["ly"],
    "pka": ["b2camp"],
}


def _directions(net: fasdag.Network, truth: Graph) -> Row:
    arcs = list(net.edges[["source", "target", "oriented"]].itertuples(index=False))
    return {
        "arcs": len(arcs),
        "true_links": sum(
            truth.has_edge(a, b) or truth.has_edge(b, a) for a, b, _ in arcs
        ),
        "oriented_right": sum(fixed and truth.has_edge(a, b) for a, b, fixed in arcs),
        "oriented_wrong": sum(fixed and truth.has_edge(b, a) for a, b, fixed in arcs),
    }


def interventions(quick: bool) -> Iterator[Row]:
    for seed in range(100, 101 if quick else 110):
        truth, rng = (
            fasdag.simulate(30, 2, seed=seed).graph,
            np.random.default_rng(seed),
        )
        targets, parts = list(truth)[:9], []
        for target in [None, *targets]:
            cut = nx.restricted_view(truth, [], list(truth.in_edges([target])))
            parts.append(propagate(as_digraph(cut).graph, rng.normal(size=(200, 30))))
        table = pd.DataFrame(np.vstack(parts), columns=list(truth))
        rows = {target: table.index // 200 == i for i, target in enumerate(targets, 1)}
        for used in (False, True):
            net = fasdag.learn(table, interventions=rows if used else None)
            yield {"data": "simulated", "used": used} | _directions(net, truth)
    for path in public_data("tables/sachs/*experimental*"):
        text = path.with_name("sachs.2005.ground.truth.graph.txt").read_text()
        truth, table = (
            nx.DiGraph(re.findall(r"(\w+) --> (\w+)", text)),
            fasdag.read_table(path),
        )
        marks = {
            target: table[columns].any(axis=1) for target, columns in REAGENTS.items()
        }
        numbers = table[list(truth)]
        levels = numbers.apply(lambda column: pd.qcut(column, 3, labels=False))
        for name, data in {"Sachs": numbers, "Sachs, in three levels": levels}.items():
            for used in (False, True):
                net = fasdag.learn(data, interventions=marks if used else None)
                yield {"data": name, "used": used} | _directions(net, truth)


def resampling(quick: bool) -> Iterator[Row]:
    """200 samples. The first call includes the workers' start and their imports."""
    from distributed import Client

    table, samples = (
        fasdag.simulate(30 if quick else 300, degree=8).table,
        20 if quick else 200,
    )
    fasdag.learn(table)

    def twice(workers: str, n_jobs: int | None) -> Row:
        first, again = (
            timed(fasdag.bootstrap, table, samples, n_jobs=n_jobs).seconds
            for _ in range(2)
        )
        return {"workers": workers, "first_seconds": first, "seconds": again}

    yield twice("1 process", 1)
    yield twice("2 processes", 2)
    cluster = Client(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    with cluster, joblib.parallel_config(backend="dask"):
        yield twice("2 Dask workers", None)
