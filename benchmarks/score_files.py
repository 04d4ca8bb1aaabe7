"""Score files: the search, its proofs, and the comparison of Article I
(Gillot 2023).
"""

import re
import time
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import numpy as np

import fasdag
from benchmarks.harness import Row, public_data, timed
from fasdag.data.parent_sets import LocalScores
from fasdag.graphs.digraphs import Digraph
from fasdag.proofs.additive import LOSSES, additive_scores
from fasdag.proofs.variants import VARIANTS


def _name(path: Path) -> str:
    return re.split(r"[^A-Za-z]", path.name)[0].lower()


def _warm_up() -> None:
    scores = fasdag.local_scores(fasdag.simulate(20, degree=4, categorical=1).table)
    for method in ("exact", "bnsl2mas"):
        fasdag.learn(scores, method)


def _naive(scores: LocalScores) -> Row:
    """The empty graph, and each node with its best set."""
    empty = scores.score[scores.parents[:, 0] == scores.d].sum()
    return {
        "naive_score": float(empty),
        "naive_bound": float(scores.score[scores.first[:-1]].sum()),
    }


def score_files(quick: bool) -> Iterator[Row]:
    _warm_up()
    for path in public_data("scores/wine*" if quick else "scores/*"):
        scores = fasdag.read_scores(path)
        ours, proof = (
            timed(fasdag.learn, scores),
            timed(fasdag.learn, scores, "exact", time_limit=60),
        )
        yield {
            "file": path.name,
            "nodes": scores.d,
            "sets": len(scores.score),
            "seconds": ours.seconds,
            "score": ours.result.score,
            "score_in_0.1": fasdag.learn(scores, time_limit=0.1).score,
            "score_in_15": fasdag.learn(scores, time_limit=15).score,
            "exact_seconds": proof.seconds,
            "exact_score": proof.result.score,
            "bound": proof.result.upper_bound,
            **_naive(scores),
            **{
                f"{loss}_seconds": timed(additive_scores, scores, loss).seconds
                for loss in LOSSES
            },
        }


def hill_climbing(scores: LocalScores) -> float:
    """Add, drop or turn the best arc until none helps. A set has the score of its best
    subset.
    """
    import networkx as nx

    graph, sets = (
        Digraph.from_arcs(scores.d).to_networkx(),
        [scores.sets(v) for v in range(scores.d)],
    )

    def changes(v: int) -> dict[int, float]:
        own = set(graph.pred[v])
        near = [
            ({*S} - own, S, value)
            for S, value in sets[v].items()
            if len({*S} - own) < 2
        ]
        now = max(value for new, _, value in near if not new)
        added = {u: value - now for new, _, value in reversed(near) for u in new}
        return added | {
            u: max(x for new, S, x in near if not new and u not in S) - now for u in own
        }

    change, total = [changes(v) for v in range(scores.d)], _naive(scores)["naive_score"]
    while True:
        moves = [(gain, u, v, False) for v in graph for u, gain in change[v].items()]
        moves += [
            (change[v][u] + change[u].get(v, -np.inf), u, v, True)
            for u, v in graph.edges
        ]
        for gain, u, v, turn in sorted(
            (move for move in moves if move[0] > 1e-9), reverse=True
        ):
            rest = nx.restricted_view(graph, [], [(u, v)])
            new = (v, u) if turn else None if graph.has_edge(u, v) else (u, v)
            if new is None or not nx.has_path(rest, new[1], new[0]):
                graph.remove_edges_from([(u, v)])
                graph.add_edges_from([new] if new else [])
                change[u], change[v], total = changes(u), changes(v), total + gain
                break
        else:
            return float(total)


def article_one(quick: bool) -> Iterator[Row]:
    """Each method's score and bound at growing time limits, until it finishes."""
    _warm_up()
    methods: dict[str, fasdag.OrderSearch | fasdag.Exact | fasdag.BNSL2MAS] = {
        f"{variant}, {loss}": fasdag.BNSL2MAS(loss=loss, variant=variant)
        for variant, loss in product(VARIANTS, LOSSES)
    }
    methods |= {
        "base, 20 rounds": fasdag.BNSL2MAS(rounds=20),
        "exact": fasdag.Exact(),
        "default": fasdag.OrderSearch(effort=1),
    }
    tables = ["autos"] if quick else ["autos", "carpo100", "letter", "mushroom", "wdbc"]
    paths = [
        path for name in tables for path in public_data(f"tables/discretised/{name}.*")
    ]
    for path in paths + ([] if quick else public_data("scores/Diabetes*")):
        scores = (
            fasdag.read_scores(path)
            if "scores" in path.parts
            else fasdag.local_scores(path, "bic")
        )
        row, climbed = (
            {"data": _name(path), **_naive(scores)},
            timed(hill_climbing, scores),
        )
        yield row | {
            "method": "hill climbing",
            "seconds": climbed.seconds,
            "score": climbed.result,
        }
        for name, method in methods.items():
            for limit in (0.3,) if quick else (0.3, 2, 10):
                began, net = (
                    time.perf_counter(),
                    fasdag.learn(scores, method, time_limit=limit),
                )
                found = {
                    "score": net.score,
                    "bound": net.upper_bound,
                    "finished": not net.stopped_early,
                }
                yield (
                    row
                    | {"method": name, "seconds": time.perf_counter() - began}
                    | found
                )
                if not net.stopped_early:
                    break
