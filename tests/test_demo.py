"""The bundled table."""

import runpy

import pandas as pd
from helpers import ROOT, links

import fasdag

EXAMPLES = ROOT / "examples"


def test_the_bundled_files_are_what_their_recipe_gives():
    recipe = runpy.run_path(EXAMPLES / "make_demo.py")
    table = pd.read_csv(EXAMPLES / "demo.csv")
    pd.testing.assert_frame_equal(table, recipe["beach_days"]())
    assert pd.read_csv(EXAMPLES / "demo.truth.csv").equals(recipe["true_arcs"]())


def test_the_demo_tells_its_story():
    table = pd.read_csv(EXAMPLES / "demo.csv")
    truth = pd.read_csv(EXAMPLES / "demo.truth.csv")
    found = links(fasdag.learn(EXAMPLES / "demo.csv"))
    assert found == set(map(frozenset, truth.to_numpy()))
    assert table.ice_creams.corr(table.sunburns) > 0.6
    assert {"ice_creams", "sunburns"} not in found
