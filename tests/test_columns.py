"""What each column is taken for, and the way from labels to codes and back."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import fasdag
from fasdag.data.encoding import decode_rows, encode
from fasdag.data.tables import as_table


def beside_noise(column, **options):
    noise = np.random.default_rng(0).normal(size=len(column))
    return as_table(pd.DataFrame({"a": column, "z": noise}), **options)


ORDER = ["low", "mid", "high", "unused"]
WORDS = ["high", "low", "mid", None] * 3


@pytest.mark.parametrize(
    ("column", "wanted", "levels", "ordered", "guessed"),
    [
        (pd.Categorical(WORDS, ORDER, True), None, ORDER[:3], True, False),
        (pd.Categorical(WORDS, ORDER, True), "categorical", ORDER[:3], False, False),
        (pd.Categorical(WORDS, ORDER), None, sorted(ORDER[:3]), False, False),
        (pd.Categorical([1, 2, 3], [3, 1, 2], True), None, [3, 1, 2], True, False),
        (WORDS, ORDER, ORDER[:3], True, False),
        ([1.0, 2, 9, None], [9, 2, 1], [9, 2, 1], True, False),
        ([100, 2.5, -7, None], "ordinal", [-7, 2.5, 100], True, False),
        (["10", "9", "?"], "ordinal", [9, 10], True, False),
        ([5, 1, 2, None] * 3, None, [1, 2, 5], False, True),
        ([5, 1, 2] * 3, "categorical", [1, 2, 5], False, False),
        ([5, 1, 2] * 3, "numeric", [], False, False),
        ([True, False] * 3, None, [False, True], False, False),
        ([True, None, False], None, [False, True], False, False),
        (pd.array([True, None, False]), None, [False, True], False, False),
    ],
)
def test_levels_and_their_order(column, wanted, levels, ordered, guessed):
    table = beside_noise(column, types=wanted and {"a": wanted})
    assert repr(table.levels[0]) == repr(tuple(levels))
    assert (table.ordered[0], table.guessed[0]) == (ordered, guessed)
    assert np.allclose(table.mean, np.nanmean(table.values, axis=0))
    again = encode({"a": column}, ["a"], table.levels[:1])
    assert np.array_equal(again[:, 0], table.values[:, 0], equal_nan=True)


@pytest.mark.parametrize(
    ("wanted", "message"),
    [("ordinal", "order is not known"), (["low", "high"], "'mid' in row 2")],
)
def test_the_order_of_words_is_never_guessed(wanted, message):
    with pytest.raises(fasdag.InputError, match=message):
        beside_noise(WORDS, types={"a": wanted})


@pytest.mark.parametrize("n", [20, 30, 1000])
def test_row_counters_are_left_out_and_measurements_are_not(n):
    rng = np.random.default_rng(n)
    skipping = np.delete(np.arange(n + 2), [3, 11]) + 10**6
    for counter in (np.arange(n), rng.permutation(n) + 1.0, rng.permutation(skipping)):
        assert beside_noise(counter).left_out == {"a": "row counters"}
        assert not beside_noise(counter, types={"a": "numeric"}).left_out
    known = fasdag.Knowledge(required=[("a", "z")])
    assert not beside_noise(np.arange(n), knowledge=known).left_out
    incomes = rng.choice(100 * n, n, replace=False)
    for measured in (incomes, rng.integers(1, 9, n).cumsum(), rng.integers(n, size=n)):
        assert not beside_noise(measured).left_out


def test_a_counter_does_not_change_what_the_other_columns_are():
    codes = pd.DataFrame(np.random.default_rng(0).integers(20, size=(500, 3)))
    assert as_table(codes.reset_index()).levels == as_table(codes).levels


@pytest.mark.parametrize(
    ("levels", "n", "kept"),
    [(103, 50_000, True), (255, 6000, True), (103, 300, False), (256, 50_000, False)],
)
def test_many_levels_need_many_rows(levels, n, kept):
    table = beside_noise([f"port {i % levels}" for i in range(n)])
    assert table.arity.tolist() == ([levels, 0] if kept else [0])


@pytest.mark.parametrize(
    "form", [sparse.csr_array, sparse.coo_matrix, sparse.lil_array, "frame"]
)
@pytest.mark.parametrize("scale", [1, 0.3, True])
def test_sparse_tables_are_their_dense_selves(form, scale):
    X = np.random.default_rng(0).poisson(0.05, (60, 40)).astype(type(scale)) * scale
    if form == "frame":
        found = as_table(
            pd.DataFrame(X).astype(pd.SparseDtype(X.dtype, X.dtype.type()))
        )
    else:
        found = as_table(form(X))
    dense = as_table(X)
    assert np.array_equal(found.matrix(), dense.matrix())
    assert repr(found.levels) == repr(dense.levels)
    assert found.notes == dense.notes


@pytest.mark.parametrize("order", "CF")
def test_recoding_leaves_the_callers_data_alone(order):
    X = np.array([[1.0, 5], [3, 7]] * 3, order=order)
    before = X.copy()
    for data in (X, pd.DataFrame(X, copy=False)):
        assert as_table(data).values.max() == 1
        assert np.array_equal(X, before)


@pytest.mark.parametrize(
    "cells",
    [
        ["1,108.97", "-20", "1,200"],
        ["1.108,97", "-20", "1.200"],
        ["$1,108.97", "-$20.00", "$1,200"],
        ["1 108,97 €", "−20 €", "1 200 €"],
    ],
)
def test_numbers_as_people_write_them(cells):
    assert beside_noise(cells).values[:, 0].tolist() == [1108.97, -20, 1200]


@pytest.mark.parametrize(
    "cells", [["1,200", "950"], ["$5", "€6"], ["5%", "0.5"], ["1,5", "2.5"]]
)
def test_numbers_in_doubt_are_refused(cells):
    with pytest.raises(fasdag.InputError, match="Column 'a' has"):
        beside_noise(cells)


def test_spellings_are_merged_with_a_note_unless_the_type_is_stated():
    towns = ["Graz", "Linz", "GRAZ", "Graz", "Linz", "Linz"]
    table = beside_noise(towns)
    assert table.levels[0] == ("Graz", "Linz")
    assert "'GRAZ' into 'Graz'" in table.notes[0]
    assert beside_noise(towns, types={"a": "categorical"}).arity[0] == 3


POOLS = [[True, False], [1, 4, 9], ["a b", "größe", "None"], [0.25, -1e9, 3.5]]


@given(st.integers(0, 10**6), st.sampled_from([0, 0.2]))
def test_decoding_undoes_encoding(seed, gaps):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame({f"x{i}": rng.choice(x, 60) for i, x in enumerate(POOLS)})
    frame = frame.convert_dtypes().mask(rng.random(frame.shape) < gaps)
    table = as_table(frame)
    X = encode(frame.iloc[:, ::-1], table.nodes, table.levels)
    assert np.array_equal(X, table.matrix(), equal_nan=True)
    again = decode_rows(X, table.nodes, table.levels)
    assert again.convert_dtypes().to_dict() == frame.to_dict()
    assert again.x0.dtype.kind == "b"


def test_every_way_to_give_one_row(tmp_path):
    names, levels = ["size", "town"], [(), ("Graz", "Linz")]
    row = {"town": "Linz", "size": 2.5}
    (tmp_path / "row.csv").write_text("town,size,remark\nLinz,2.5,new\n")
    for form in (row, [row], pd.Series(row), [2.5, "Linz"], tmp_path / "row.csv"):
        assert encode(form, names, levels).tolist() == [[2.5, 1]]
    for bad in ([2.5], {"other": 1}, {"size": "big"}, {"size": np.inf}, {"town": 1}):
        with pytest.raises(fasdag.InputError):
            encode(bad, names, levels)
