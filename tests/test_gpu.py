"""The Triton kernel, on a GPU if there is one and otherwise in Triton's interpreter."""

import os
import sys

import numpy as np
import pytest
import torch
from helpers import run
from hypothesis import given, settings
from hypothesis import strategies as st

import fasdag
from fasdag.feedback.greedy import greedy_order

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
os.environ["TRITON_INTERPRET"] = str(int(DEVICE == "cpu"))
gpu = pytest.importorskip("fasdag.continuous.gpu")


@settings(max_examples=15)
@given(
    st.integers(1, 3000 if DEVICE == "cuda" else 40),
    st.floats(0, 1),
    st.sampled_from([8, gpu.LARGEST_TILE]),
    st.integers(0, 1000),
)
def test_the_kernel_gives_the_greedy_order(d, density, tile, seed):
    rng = np.random.default_rng(seed)
    W = (
        rng.integers(2**32, size=(d, d))
        * (rng.random((d, d)) < density)
        * (1 - np.eye(d))
    )
    position = gpu.greedy_positions(torch.as_tensor(W, device=DEVICE), tile)
    assert position.tolist() == greedy_order(W).argsort().tolist()


COMPILE = """
import sys, triton
from triton.backends.compiler import GPUTarget
from fasdag.continuous.gpu import LARGEST_TILE, WARP_SHARE, _peel
types = dict(weights="*fp64", scores="*fp64", position="*i64", d="i32")
types["TILE"] = "constexpr"
source = triton.compiler.ASTSource(_peel, types, {"TILE": LARGEST_TILE})
warps = {"num_warps": LARGEST_TILE // WARP_SHARE}
built = triton.compile(source, GPUTarget("cuda", 90, 32), warps)
open(sys.argv[1], "wb").write(built.asm["cubin"])
print(triton.knobs.nvidia.cuobjdump.path)
"""


def test_the_largest_kernel_compiles_and_spills_no_register(tmp_path):
    binary = tmp_path / "kernel.cubin"
    environment = {"TRITON_INTERPRET": "0", "TRITON_CACHE_DIR": str(tmp_path)}
    reader = run(sys.executable, "-c", COMPILE, binary, **environment).stdout.strip()
    usage = run(reader, "--dump-resource-usage", binary).stdout.split()
    assert "STACK:0" in usage and "LOCAL:0" in usage


def test_the_whole_loop_with_the_kernel(monkeypatch):
    def order(weights):
        return (
            gpu.greedy_positions(torch.as_tensor(weights, device=DEVICE))
            .argsort()
            .cpu()
            .numpy()
        )

    table = fasdag.simulate(10, 200, degree=3).table
    expected = fasdag.learn(table, fasdag.ProxiMAS(iterations=30))
    monkeypatch.setattr("fasdag.continuous.spaces.greedy_order", order)
    net = fasdag.learn(table, fasdag.ProxiMAS(iterations=30, device="torch"))
    assert np.allclose(net.raw.weight, expected.raw.weight)


@pytest.mark.skipif(DEVICE == "cpu", reason="no GPU")
def test_a_step_does_not_wait_for_the_host():
    def watch(
        snapshot,
    ):  # from the first snapshot until the next, any transfer is an error
        seen.append(snapshot.step)
        torch.cuda.set_sync_debug_mode("error")

    seen, table = [], fasdag.simulate(200, 500).table
    with pytest.raises(RuntimeError, match="synchroniz") as error:
        try:
            fasdag.learn(table, fasdag.ProxiMAS(device="cuda", callback=watch))
        finally:
            torch.cuda.set_sync_debug_mode("default")
    assert seen == [20] and "snapshot" in [entry.name for entry in error.traceback]
