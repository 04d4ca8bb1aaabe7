"""Prior knowledge and interventions, for every method."""

from itertools import permutations

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from helpers import arcs
from hypothesis import given, settings
from hypothesis import strategies as st

import fasdag
from fasdag.graphs.digraphs import Digraph
from fasdag.graphs.equivalence import canonical, compelled
from fasdag.graphs.simulation import random_dag

CASES = {
    "exact Gaussian": ("order", 8, 0),
    "annealed Gaussian": ("order", 24, 0),
    "mixed": ("order", 10, 0.5),
    "categories": ("order", 10, 1),
    "exact": ("exact", 7, 1),
    "bnsl2mas": ("bnsl2mas", 7, 1),
    "proximas": (fasdag.ProxiMAS(iterations=40), 12, 0),
    "polished": (fasdag.ProxiMAS(iterations=40, polish=True), 12, 0),
    "unpruned optimas": (fasdag.OptiMAS(iterations=40, prune=False), 12, 0),
    "curves": (fasdag.ProxiMAS(iterations=40, basis=True), 8, 0),
    "gd": (fasdag.GD(iterations=2), 8, 0),
}


@pytest.mark.parametrize("case", CASES)
@settings(max_examples=12)
@given(st.integers(0, 10**6), st.booleans())
def test_the_graph_and_its_cpdag_honour_any_knowledge(case, seed, holed):
    (method, d, categorical), rng = CASES[case], np.random.default_rng(seed)
    sim = fasdag.simulate(d, 300, degree=3, categorical=categorical, seed=seed)
    order = rng.permutation(list(sim.table)).tolist()
    required = [(order[i], order[j]) for i, j in [(0, 3), (3, 4), (1, 4), (5, 6)]]
    forbidden = [arc for arc in list(sim.graph.edges)[::2] if arc not in required]
    tiers = [order[:2], order[3:6]]
    known = fasdag.Knowledge(required, forbidden, tiers, forbid_within=[0])
    table = sim.table.mask(rng.random(sim.table.shape) < 0.05 * holed)
    net = fasdag.learn(table, method, knowledge=known)
    possible = set(net.cpdag().edges)
    assert nx.is_directed_acyclic_graph(net.to_networkx()) and set(required) <= arcs(
        net
    )
    assert not possible & {*forbidden, *(arc[::-1] for arc in required)}
    assert not any(b in tiers[0] and a in tiers[0] + tiers[1] for a, b in possible)
    assert set(required) <= arcs(
        fasdag.learn(table, method, knowledge=known, time_limit=0)
    )


def test_arcs_from_earlier_tiers_enter_a_tier_that_has_none_inside():
    a, b, c = np.random.default_rng(0).normal(size=(3, 500)).cumsum(axis=0)
    known = fasdag.Knowledge(tiers=[["a"], ["b", "c"]], forbid_within=[1])
    net = fasdag.learn(pd.DataFrame({"a": a, "b": b, "c": c}), knowledge=known)
    assert arcs(net) == {("a", "b"), ("a", "c")} and net.edges.oriented.all()


def test_knowledge_strikes_sets_off_a_score_file():
    scores = fasdag.local_scores(fasdag.simulate(8, categorical=1).table)
    strongest = tuple(fasdag.learn(scores).edges.iloc[0, :2])
    known = fasdag.Knowledge(forbidden=[strongest, strongest[::-1]])
    assert not {strongest, strongest[::-1]} & arcs(
        fasdag.learn(scores, knowledge=known)
    )


@settings(max_examples=150)
@given(st.integers(0, 10**6), st.floats(2, 5))
def test_meeks_rules_agree_with_listing_the_class(seed, degree):
    def colliders(arcs):
        return {
            (a, b, c)
            for a, c in arcs
            for b, e in arcs
            if e == c and a < b and {(a, b), (b, a)}.isdisjoint(arcs)
        }

    dag = random_dag(6, degree, seed=seed)
    known = np.random.default_rng(seed).random(len(dag.tail)) < 0.25
    fixed, wanted = (
        {arc for arc, k in zip(dag.arcs, known, strict=True) if k},
        colliders(dag.arcs),
    )
    turned = {
        frozenset(
            arc if place[arc[0]] < place[arc[1]] else arc[::-1] for arc in dag.arcs
        )
        for place in permutations(range(6))
    }
    members = [
        member for member in turned if fixed <= member and colliders(member) == wanted
    ]
    assert compelled(dag, known).tolist() == [
        all(arc in m for m in members) for arc in dag.arcs
    ]
    assert frozenset(canonical(dag, known).arcs) in members
    other = Digraph.from_arcs(6, sorted(members[0]))
    assert (
        canonical(other, np.array([a in fixed for a in other.arcs], bool)).arcs
        == canonical(dag, known).arcs
    )


@pytest.mark.parametrize("method", ["order", "exact"])
def test_an_intervention_settles_a_chain(method):
    noise, set_b = (
        np.random.default_rng(0).normal(size=(3, 1000)),
        np.arange(1000) < 400,
    )
    b = np.where(set_b, 0, noise[0]) + noise[1]
    table = pd.DataFrame({"a": noise[0], "b": b, "c": b + noise[2]})
    net = fasdag.learn(table.assign(drug=set_b), method, interventions={"b": "drug"})
    assert arcs(net) == {("a", "b"), ("b", "c")} and net.edges.oriented.all()
    masked = fasdag.learn(table, method, interventions={"b": set_b})
    pd.testing.assert_frame_equal(net.edges, masked.edges)
    shuffled = fasdag.learn(
        table.sort_values("c"), method, interventions={"b": pd.Series(set_b)}
    )
    assert shuffled.score == pytest.approx(net.score)
    assert not fasdag.learn(table, method).edges.oriented.any()
