"""The examples in the public docstrings."""

import doctest

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import fasdag

PUBLIC = sorted(set(dir(fasdag)) - {"__version__"})


@pytest.mark.parametrize("name", PUBLIC)
def test_each_name_has_an_example_that_runs(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    imported = {"fasdag": fasdag, "np": np, "nx": nx, "pd": pd}
    runner = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE)
    tests = doctest.DocTestFinder().find(getattr(fasdag, name), globs=imported)
    assert any(test.examples for test in tests), "it needs an example"
    for test in tests:
        assert not runner.run(test).failed
