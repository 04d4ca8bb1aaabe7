"""Whole commands, from a new process: what a user waits for."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import networkx as nx

import fasdag
from benchmarks.harness import Row, public_data

FASDAG = str(Path(sys.executable).with_name("fasdag"))


def _commands(folder: Path) -> dict[str, list[str]]:
    for name, share in {"numbers": 0, "categories": 1}.items():
        fasdag.simulate(30, categorical=share).table.to_csv(
            folder / f"{name}.csv", index=False
        )
    nx.write_edgelist(
        nx.gnm_random_graph(100, 300, 0, True), folder / "graph.txt", data=False
    )
    for path in public_data("tables/sachs/*.continuous.txt.gz"):
        shutil.copy(path, folder / "sachs.txt.gz")
    lines = [
        "simulate",
        *(f"learn {path.name}" for path in sorted(folder.glob("[!g]*"), reverse=True)),
        "learn numbers.csv --method proximas",
        "learn numbers.csv -o net.png",
        "scores categories.csv",
        "fas graph.txt",
    ]
    commands = {f"fasdag {line}": [FASDAG, *line.split()] for line in lines}
    return {"import fasdag": [sys.executable, "-c", "import fasdag"]} | commands


def startup(quick: bool) -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        for name, command in list(_commands(Path(folder)).items())[
            : 3 if quick else None
        ]:
            row: Row = {"command": name}
            with TemporaryDirectory() as cache:
                for column in ("first_seconds", "seconds"):
                    began, env = (
                        time.perf_counter(),
                        os.environ | {"NUMBA_CACHE_DIR": cache},
                    )
                    subprocess.run(
                        command, cwd=folder, env=env, check=True, capture_output=True
                    )
                    row[column] = time.perf_counter() - began
            yield row
