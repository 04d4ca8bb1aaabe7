"""Peers for structure learning, each with its own defaults."""

import random
import time
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from fasdag.graphs.digraphs import Graph


def dagma(table: pd.DataFrame) -> tuple[pd.DataFrame, float]:
    """The weights that the `dagma` package finds with its defaults, and its time."""
    from dagma.linear import DagmaLinear

    X, began = table.to_numpy(copy=True), time.perf_counter()
    with redirect_stderr(StringIO()):
        W = DagmaLinear(loss_type="l2").fit(X)
    return pd.DataFrame(W, table.columns, table.columns), time.perf_counter() - began


def _run(table: pd.DataFrame, arcs_of: Callable[[Any], Any]) -> tuple[Graph, float]:
    """The graph whose matrix `arcs_of` gives, with an undecided link both ways."""
    X = table.to_numpy(float)
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    random.seed(0)
    began = time.perf_counter()
    with redirect_stdout(StringIO()), redirect_stderr(StringIO()):
        arcs = np.argwhere(arcs_of(X))
    seconds = time.perf_counter() - began
    return nx.DiGraph(table.columns.to_numpy()[arcs].tolist()), seconds


def boss(table: pd.DataFrame) -> tuple[Graph, float]:
    from causallearn.search.PermutationBased.BOSS import boss as search

    return _run(table, lambda X: search(X, verbose=False).graph == -1)


def pc(table: pd.DataFrame) -> tuple[Graph, float]:
    from causallearn.search.ConstraintBased.PC import pc as search

    return _run(table, lambda X: search(X, show_progress=False).G.graph == -1)


def direct_lingam(table: pd.DataFrame) -> tuple[Graph, float]:
    from lingam import DirectLiNGAM

    return _run(table, lambda X: DirectLiNGAM(0).fit(X).adjacency_matrix_.T)
