"""fasdag beside the user's own code, in one process."""

import os
import sys
import threading

import pytest
from helpers import run
from threadpoolctl import threadpool_info, threadpool_limits

from fasdag.runtime.run import Run, supervise


def python(code, **env):
    return run(sys.executable, "-c", code, **env).stdout.strip()


def blas_threads():
    return {x["num_threads"] for x in threadpool_info() if x["user_api"] == "blas"}


def test_the_users_jitclass_compiles():
    code = """
import fasdag.runtime.kernels
from numba.experimental import jitclass
@jitclass
class Counter:
    count: int
    def __init__(self):
        self.count = 5
print(Counter().count)
"""
    assert python(code) == "5"


def test_it_runs_with_the_compiler_turned_off():
    code = """
import fasdag
print(fasdag.learn(fasdag.simulate(4, 300).table).to_modelstring())
print(fasdag.feedback_arc_set([("a", "b", 2), ("b", "a", 1)]).arcs)
"""
    assert python(code, NUMBA_DISABLE_JIT="1") == python(code)


def test_a_run_limits_a_blas_that_is_loaded_during_it():
    code = """
from threadpoolctl import threadpool_info
from fasdag.runtime.run import Run, supervise
def job():
    import scipy.linalg
    return [x["num_threads"] for x in threadpool_info() if x["user_api"] == "blas"]
print(max(supervise(Run(), job), default=1))
"""
    assert python(code, OPENBLAS_NUM_THREADS="2") == "1"


def test_overlapping_runs_restore_the_users_threads():
    def wait_for_the_first_to_end():
        second_began.set()
        first_ended.wait()
        seen.update(blas_threads())

    def start_the_second():
        second.start()
        second_began.wait()

    seen = set()
    second_began, first_ended = threading.Event(), threading.Event()
    second = threading.Thread(target=supervise, args=[Run(), wait_for_the_first_to_end])
    supervise(Run(), blas_threads)  # loads every BLAS
    with threadpool_limits(2, "blas"):
        before = blas_threads()
        supervise(Run(), start_the_second)
        first_ended.set()
        second.join()
        assert seen <= {1} and blas_threads() == before


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs CPU affinity")
def test_all_cores_means_those_that_the_process_may_use():
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(allowed)})
    try:
        assert Run(n_jobs=-1).n_jobs == 1
    finally:
        os.sched_setaffinity(0, allowed)
