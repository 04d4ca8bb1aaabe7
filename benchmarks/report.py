"""What the evidence chapters share: the saved results, and tables that read well."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

RESULTS = Path(__file__).parent / "results"


def results(suite: str) -> pd.DataFrame:
    return pd.read_csv(RESULTS / f"{suite}.csv")


def geometric_mean(values: Any) -> float:
    return float(np.exp(np.log(values).mean()))


def shown(table: pd.DataFrame) -> pd.DataFrame:
    """`table` with three significant digits, or whole numbers, and plain
    column names.
    """

    def cell(value: Any) -> str:
        if pd.isna(value) or isinstance(value, str | bool):
            return "" if pd.isna(value) else str(value)
        return f"{value:,.0f}" if abs(value) >= 100 else f"{value + 0.0:.3g}"

    return table.map(cell).rename(columns=lambda name: str(name).replace("_", " "))
