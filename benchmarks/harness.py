"""What every suite shares: timing, isolation, and the folder of public data."""

import multiprocessing
import os
import re
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

import numpy as np
import pandas as pd

Result = TypeVar("Result")
Row = dict[str, Any]


@dataclass(frozen=True)
class Timed(Generic[Result]):
    result: Result
    seconds: float


def timed(job: Callable[..., Result], *arguments: Any, **options: Any) -> Timed[Result]:
    """Run `job`. One that takes under a second runs three times, and the median time
    counts.
    """
    times: list[float] = []
    while not times or (len(times) < 3 and times[0] < 1):
        began = time.perf_counter()
        result = job(*arguments, **options)
        times.append(time.perf_counter() - began)
    return Timed(result, float(np.median(times)))


def isolated(
    job: Callable[..., Result], *arguments: Any, limit: float = 3600
) -> Result | None:
    """Run `job` in a fresh process. None if it takes more than `limit` seconds."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        try:
            return pool.apply_async(job, arguments).get(limit)
        except multiprocessing.TimeoutError:
            return None


def peak_gigabytes() -> float:
    """The most memory that this process has held, on Linux."""
    found = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    return int(found[0]) * 1024 / 1e9


def references(pattern: str) -> Iterator[tuple[Path, Row]]:
    """The public files whose paths match a regular expression, each with its manifest
    entry.
    """
    for manifest in public_data("manifest.csv"):
        for entry in pd.read_csv(manifest).to_dict("records"):
            if re.search(pattern, entry["path"]):
                yield (
                    manifest.parent / entry["path"],
                    {str(k): v for k, v in entry.items()},
                )


def public_data(pattern: str) -> list[Path]:
    """The files that match `pattern` in the folder `FASDAG_DATA`, or none if that is
    unset.
    """
    folder = os.environ.get("FASDAG_DATA")
    return sorted(Path(folder).glob(pattern)) if folder else []
