"""Whole commands, from a new process: what a user waits for."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import Row, public_data

FASDAG = str(Path(sys.executable).with_name("fasdag"))


def startup(quick: bool) -> Iterator[Row]:
    commands = {"import fasdag": [sys.executable, "-c", "import fasdag"]}
    for path in public_data("tables/sachs/*.continuous.txt.gz") + public_data("tables/wide/*"):
        commands[f"fasdag learn {path.name}"] = [FASDAG, "learn", str(path)]
    for name, command in commands.items():
        row: Row = {"command": name}
        with TemporaryDirectory() as cache:
            for column in ("first_seconds", "seconds"):
                began, env = time.perf_counter(), os.environ | {"NUMBA_CACHE_DIR": cache}
                subprocess.run(command, env=env, check=True, capture_output=True)
                row[column] = time.perf_counter() - began
        yield row
