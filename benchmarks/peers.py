"""Peers that more than one suite runs."""

import time
from contextlib import redirect_stderr
from io import StringIO

import pandas as pd


def dagma(table: pd.DataFrame) -> tuple[pd.DataFrame, float]:
    """The weights that the `dagma` package finds with its defaults, and its time."""
    from dagma.linear import DagmaLinear

    X, began = table.to_numpy(copy=True), time.perf_counter()
    with redirect_stderr(StringIO()):
        W = DagmaLinear(loss_type="l2").fit(X)
    return pd.DataFrame(W, table.columns, table.columns), time.perf_counter() - began
