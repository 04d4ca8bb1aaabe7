"""Local scores: every search and every bound against brute force, and score files."""

from itertools import combinations, permutations

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from helpers import arcs
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import fasdag
from fasdag.proofs.variants import VARIANTS
from fasdag.search.subsets import SMALL


def puzzle(seed, share, empty):
    """Random scores on five nodes, with that `share` of the sets and of the `empty`."""
    rng = np.random.default_rng(seed)
    sets = []
    for v in range(5):
        subsets = [
            S for k in (1, 2, 3) for S in combinations(sorted({*range(5)} - {v}), k)
        ]
        kept = [S for S in subsets if rng.random() < share] + [()] * (
            rng.random() < empty
        )
        sets.append(
            {S: round(10 * rng.normal(len(S) / 2) - 100, 3) for S in kept or [()]}
        )
    return sets


def puzzles():
    shares = st.sampled_from([0.3, 0.7, 1]), st.sampled_from([0.5, 1])
    return st.builds(puzzle, st.integers(0, 10**6), *shares)


def brute_force(sets):
    def best(node, before):
        return max(
            (s for S, s in sets[node].items() if set(S) <= set(before)), default=-np.inf
        )

    orders = permutations(range(len(sets)))
    return max(sum(best(v, order[:p]) for p, v in enumerate(order)) for order in orders)


def solved(sets, method, **options):
    """The result, after checking that it is a DAG of scored sets with the score that it
    states.
    """
    net = fasdag.learn(
        fasdag.LocalScores.from_dicts(range(len(sets)), sets), method, **options
    )
    graph = net.to_networkx()
    assert nx.is_directed_acyclic_graph(graph)
    assert net.score == pytest.approx(
        sum(sets[v][tuple(sorted(graph.pred[v]))] for v in graph)
    )
    return net


@given(puzzles())
def test_the_search_finds_the_optimum_or_says_that_there_is_no_dag(sets):
    if (optimum := brute_force(sets)) > -np.inf:
        assert solved(sets, "order").score == pytest.approx(optimum)
    else:
        with pytest.raises(fasdag.InputError, match="No DAG"):
            solved(sets, "order")


@pytest.mark.parametrize("empty", [0, 0.5, 1])
def test_annealing_nearly_always_finds_the_optimum_with_or_without_empty_sets(empty):
    shortfalls = []
    for seed in range(60):
        sets = puzzle(seed, [0.3, 0.7, 1][seed % 3], empty)
        sets[0].setdefault((), -100.0)  # a DAG needs one source
        if (optimum := brute_force(sets)) > -np.inf:
            padded = sets + [{(): 0.0}] * SMALL  # too many nodes to try all subsets
            shortfalls.append(optimum - solved(padded, "order", seed=1).score)
    assert len(shortfalls) > 30 and min(shortfalls) > -1e-6
    assert np.mean(np.array(shortfalls) < 1e-6) >= 0.85 and np.mean(shortfalls) < 0.5


@pytest.mark.parametrize("solver", ["scip", "gurobi"])
@given(puzzles())
def test_the_proof_finds_the_optimum_from_a_poor_start(solver, sets):
    from fasdag.proofs.proving import prove
    from fasdag.runtime.run import Run
    from fasdag.search.score_files import feasible_order

    assume((optimum := brute_force(sets)) > -np.inf)
    scores = fasdag.LocalScores.from_dicts(range(5), sets)
    rows, gap = prove(
        scores, feasible_order(scores, np.random.default_rng(0)), solver, Run()
    )
    assert scores.score[rows].sum() == pytest.approx(optimum) and gap == 0
    assert solved(sets, fasdag.Exact(solver)).upper_bound == pytest.approx(optimum)


@pytest.mark.parametrize("solver", ["scip", "gurobi"])
@pytest.mark.parametrize("variant", VARIANTS)
@settings(max_examples=25)
@given(puzzles(), st.sampled_from(["absolute", "squared"]), st.integers(0, 2))
def test_bnsl2mas_brackets_the_optimum_alike_in_both_forms(
    solver, variant, sets, loss, rounds
):
    assume((optimum := brute_force(sets)) > -np.inf)
    mas, fas = (
        solved(
            sets,
            fasdag.BNSL2MAS(
                solver, loss=loss, variant=variant, form=form, rounds=rounds
            ),
        )
        for form in ("mas", "fas")
    )
    assert mas.score - 1e-6 <= optimum <= mas.upper_bound + 1e-6
    assert fas.upper_bound == pytest.approx(mas.upper_bound)


@pytest.mark.parametrize(
    "method", ["exact", *(fasdag.BNSL2MAS(variant=v) for v in VARIANTS)]
)
@settings(max_examples=10)
@given(puzzles())
def test_with_no_time_the_bound_is_still_valid(method, sets):
    assume((optimum := brute_force(sets)) > -np.inf)
    net = solved(sets, method, time_limit=0)
    assert net.score - 1e-6 <= optimum <= net.upper_bound + 1e-6 < np.inf


@pytest.mark.parametrize("name", ["scores.jkl", "scores.txt.gz"])
def test_a_saved_file_gives_the_same_graph(tmp_path, name):
    table = fasdag.simulate(9, categorical=1).table
    scores = fasdag.local_scores(table)
    scores.save(tmp_path / name)
    net = fasdag.learn(tmp_path / name, "exact")
    assert arcs(net) == arcs(fasdag.learn(scores, "exact")) and net.nodes == tuple(
        table
    )
    assert net.score == pytest.approx(fasdag.learn(table, "exact").score)
    assert "up to 3 members" in fasdag.learn(table, "exact").summary()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("2\na 1\n-1 0\nb 2\n-1 0\n", "ends too soon"),
        ("2\na 1\n-1 1 a\nb 1\n-1 0\n", "Line 3"),
        ("2\na 1\nnan 0\nb 1\n-1 0\n", "Line 3"),
        ("1\na 1\n-1 0\nb 1\n", "past its last node"),
    ],
)
def test_a_damaged_file_names_its_line(tmp_path, text, message):
    (tmp_path / "bad.jkl").write_text(text)
    with pytest.raises(fasdag.InputError, match=message):
        fasdag.learn(tmp_path / "bad.jkl")


@pytest.mark.parametrize("method", [fasdag.Exact, fasdag.BNSL2MAS])
def test_positional_settings_are_those_of_the_order_search(method):
    named = {"score": "bic", "penalty": 2, "max_parents": 1}
    assert method("bic", 2, 1) == method(**named)
    assert fasdag.OrderSearch("bic", 2, 1) == fasdag.OrderSearch(**named)
    assert method("gurobi", "bic", 2, 1) == method(solver="gurobi", **named)
    assert method("gurobi", score="bic") == method("bic", solver="gurobi")


@pytest.mark.parametrize("constant", [1.5, "same"])
def test_a_table_of_constants_has_nothing_to_score(constant):
    with pytest.raises(fasdag.InputError, match="nothing to score.*'a'.*vary"):
        fasdag.local_scores(pd.DataFrame(constant, range(9), ["a", "b"]))


def test_published_optimum(public_data):
    net = fasdag.learn(public_data / "scores/wine.BIC.3", "exact")
    assert net.score == net.upper_bound == pytest.approx(-1258.445909)


def test_a_saved_file_keeps_tiny_differences(tmp_path):
    sets = [{(): -1.0, (1,): -1 + 2e-9}, {(): -1.0, (0,): -1 + 1e-9}]
    fasdag.LocalScores.from_dicts("ab", sets).save(tmp_path / "tiny.jkl")
    again = fasdag.read_scores(tmp_path / "tiny.jkl")
    assert [again.sets(0), again.sets(1)] == sets
