"""The examples in the public docstrings."""

import doctest

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import fasdag

PUBLIC = sorted(set(dir(fasdag)) - {"__version__"})


@pytest.mark.parametrize("name", PUBLIC)
def test_the_examples_run(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    imported = {"fasdag": fasdag, "np": np, "nx": nx, "pd": pd}
    runner = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE)
    for test in doctest.DocTestFinder().find(getattr(fasdag, name), globs=imported):
        assert not runner.run(test).failed
