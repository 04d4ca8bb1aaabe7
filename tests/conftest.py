import os
import signal
from pathlib import Path

import matplotlib
import pytest
from hypothesis import HealthCheck, settings

import fasdag

matplotlib.use("agg")
signal.signal(
    signal.SIGINT, signal.default_int_handler
)  # a background job ignores Ctrl-C
settings.register_profile(
    "quick",
    max_examples=40,
    deadline=None,
    derandomize=True,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("quick")


@pytest.fixture(scope="session", params=[8, 30], ids=["exact", "annealed"])
def sim(request):
    """One table for each of the two Gaussian searches."""
    return fasdag.simulate(request.param, 600, degree=3, seed=5)


@pytest.fixture
def public_data():
    if "FASDAG_DATA" not in os.environ:
        pytest.skip("FASDAG_DATA is not set")
    return Path(os.environ["FASDAG_DATA"])
