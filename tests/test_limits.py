"""Input past a limit is refused in little memory and time."""

import gzip
import sys

import pytest
from helpers import run

CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
if sys.platform == "linux":
    resource.setrlimit(resource.RLIMIT_DATA, (10**9, 10**9))
import fasdag
from scipy.sparse import coo_array
for call in sys.argv[1:]:
    try:
        eval(call)
    except fasdag.InputError as error:
        print(error)
"""
CALLS = {
    "learn('cells.csv.gz')": "1,000,000 rows of 1,000 cells",
    "learn('blank.csv.gz')": "100,000,000 rows",
    "learn('line.csv.gz')": "20,000,000 bytes",
    "learn('wide.csv.gz')": "1,000,000 cells",
    "learn('columns.csv.gz')": "the limit is 200,000",
    "learn({'a': [1, 2.5]}, knowledge='line.csv.gz')": "200,000,000 characters",
    "learn(coo_array((3 * 10**9, 3)))": "1,000,000,000 cells",
    "load('line.json.gz')": "500,000,000 characters",
    "read_scores('line.csv.gz')": "20,000,000 bytes",
    "read_scores('arcs.csv.gz')": "20,000,000 lines",
    "read_graph('arcs.csv.gz')": "100,000,000 rows",
    "read_graph('line.csv.gz')": "20,000,000 bytes",
    "read_graph('wide.csv.gz')": "1,000,000 cells",
    "read_graph('line.json.gz')": "200,000,000 characters",
    "read_graph('groups.dot')": "5,000,000 arcs",
    "read_graph('isolated.d')": "5,000,000 with no arc",
    "read_graph('huge.mtx')": "100,000,000 nodes or arcs",
    "read_graph('huge.lolib')": "100,000,000 nodes or arcs",
    "feedback_arc_set(coo_array((3 * 10**9, 3 * 10**9)))": "100,000,000 nodes or arcs",
}


def repeated(path, unit, times, head=b""):
    """Gzip files may be joined, so one block is compressed and then repeated."""
    count = 2**22 // len(unit) + 1
    block = gzip.compress(unit * count, 6)
    path.write_bytes(gzip.compress(head) + block * (times // count + 1))


@pytest.fixture(scope="module")
def refusals(tmp_path_factory):
    folder = tmp_path_factory.mktemp("large")
    repeated(folder / "cells.csv.gz", b"0," * 999 + b"0\n", 2_100_000)
    repeated(folder / "blank.csv.gz", b"\n", 4 * 10**8, head=b"1,2\n" * 50)
    repeated(folder / "arcs.csv.gz", b"1,2\n", 101_000_000)
    repeated(folder / "wide.csv.gz", b"1," * 4_000_000 + b"1\n", 40)
    repeated(folder / "columns.csv.gz", b"1," * 200_000 + b"1\n", 40)
    for name in ("line.csv.gz", "line.json.gz"):
        repeated(folder / name, b"1,", 10**9)
    group = "{" + " ".join(map(str, range(20_000))) + "}"
    for name, text in {
        "groups.dot": f"digraph {{ {group} -> {group} }}",
        "isolated.d": "p sp 100000000 2\na 1 2 1\na 2 1 1\n",
        "huge.mtx": "%%MatrixMarket matrix coordinate real general\n9 9 3000000000\n",
        "huge.lolib": "100000\n0 1\n",
    }.items():
        (folder / name).write_text(text)
    calls = [f"fasdag.{call}" for call in CALLS]
    done = run(
        sys.executable, "-c", CAPPED, *calls, cwd=folder, OPENBLAS_NUM_THREADS="1"
    )
    return dict(zip(CALLS, done.stdout.splitlines(), strict=True))


@pytest.mark.parametrize("call", CALLS)
def test_the_message_names_the_limit(refusals, call):
    assert CALLS[call] in refusals[call]
