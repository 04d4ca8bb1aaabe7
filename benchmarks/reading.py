"""Reading and checking a table, beside `pandas.read_csv` alone."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import fasdag
from benchmarks.harness import Row, timed
from fasdag.data.tables import as_table


def _tables(n: int) -> Iterator[tuple[str, pd.DataFrame]]:
    rng = np.random.default_rng(0)
    yield "numbers, tall", fasdag.simulate(20, n).table.round(5)
    yield "numbers, wide", fasdag.simulate(5000, n // 500).table.round(5)
    yield "codes, tall", pd.DataFrame(rng.integers(4, size=(n, 30))).add_prefix("x")
    yield "words, wide", fasdag.simulate(1000, n // 50, categorical=1).table
    mixed = fasdag.simulate(20, n, categorical=0.5).table.round(5)
    yield (
        "mixed, with gaps",
        mixed.mask(rng.random(mixed.shape) < 0.05).assign(
            id=[f"p{i}" for i in range(n)]
        ),
    )
    yield "mixed, small", mixed.head(1000)


def reading(quick: bool) -> Iterator[Row]:
    for name, table in _tables(20_000 if quick else 250_000):
        with TemporaryDirectory() as folder:
            table.to_csv(path := Path(folder, "table.csv"), index=False)
            ours, theirs = (
                timed(as_table, path).seconds,
                timed(pd.read_csv, path).seconds,
            )
        yield {
            "table": name,
            "rows": len(table),
            "seconds": ours,
            "pandas_seconds": theirs,
        }
