"""Tables as people and programs save them."""

import gzip
import io
from contextlib import suppress

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from helpers import arcs
from hypothesis import given, settings
from hypothesis import strategies as st

import fasdag

TABLE = fasdag.simulate(6, 200, seed=2).table.round(4)
CLEAN = TABLE.to_csv(index=False)


def saved_by_numpy(separator=" "):
    np.savetxt(
        file := io.BytesIO(), TABLE, delimiter=separator, header=separator.join(TABLE)
    )
    return file.getvalue()


def with_total(table):
    return pd.concat([table, table.sum().to_frame().T])


SAME = {
    "tabs.txt": CLEAN.replace(",", "\t").encode(),
    "semicolons.csv": CLEAN.replace(",", ";").encode(),
    "windows.csv": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "old-mac.csv": CLEAN.replace("\n", "\r").encode(),
    "spaces.csv": CLEAN.replace(",", " , ").encode(),
    "blank-rows.csv": ("\n" + CLEAN.replace("\n", "\n\n", 3) + ",,,,,\n").encode(),
    "trailing.csv": CLEAN.replace("\n", ",\n").encode(),
    "index.csv": TABLE.to_csv().encode(),
    "r-labels.csv": TABLE.to_csv(index_label=False).encode(),
    "quoted.csv": TABLE.to_csv(index=False, quoting=1).encode(),
    "decimal-commas.csv": TABLE.to_csv(index=False, sep=";", decimal=",").encode(),
    "totals.csv": (CLEAN + ",".join(map(str, TABLE.sum().round(4))) + "\n").encode(),
    "remark.csv": (CLEAN + "\nSource: our own survey\n").encode(),
    "german.csv": (
        TABLE.to_csv(index=False, sep=";", decimal=",") + "Quelle: Amt;;;\n"
    ).encode(),
    "title.csv": ("Results, final\nby the lab,,,,,\n\n" + CLEAN).encode(),
    "aligned.txt": TABLE.to_string(index=False).encode(),
    "aligned-labels.txt": TABLE.to_string().encode(),
    "savetxt.txt": saved_by_numpy(),
    "savetxt.csv": saved_by_numpy(","),
    "comments.csv": ("# by us\n" + CLEAN.replace("\n", '\n# a "b\n', 2)).encode(),
    "thousands.csv": (TABLE * 1e4).map("{:,.2f}".format).to_csv(index=False).encode(),
    "dollars.csv": with_total(TABLE * 1e4)
    .map("${:,.2f}".format)
    .to_csv(index=False)
    .encode(),
    "zipped.tsv.gz": gzip.compress(CLEAN.replace(",", "\t").encode()),
}
REFUSED = {
    "empty.csv": (b"", "no rows"),
    "header-only.csv": (b"a,b\n", "no rows"),
    "twice.csv": (CLEAN.replace("x1", "x0").encode(), "named 'x0'"),
    "word.csv": ((CLEAN + "1,2,oops,4,5,6\n").encode(), "'x2' has 'oops' in row 202"),
    "minus-last.csv": (
        "\n".join(["a,b", *(f"{i}.5-,{i % 7}" for i in range(40))]).encode(),
        "'a' has '0.5-' in row 2",
    ),
    "ragged.csv": ((CLEAN + "1,2,3,4,5,6,7,8\n").encode(), "line 202"),
    "wavenumbers.csv": (b"4000,3998,3996\n1.5,2,3\n4,5,6\n", "--no-header"),
    "self-named.csv": (b"smoker,male\nsmoker,female\nnever,male\n", "--no-header"),
    "quote.csv": (b'a,b\n1,x\n2,"\n3,x\n4,y\n5,"\n6,y\n', "row 3 is not closed"),
    "years.csv": (b"2019,2020,2021\n1.5,2,3\n4,5,6\n", "--no-header"),
    "correlations.csv": (TABLE.corr().to_csv().encode(), "correlation"),
    "covariances.csv": (TABLE.cov().to_csv(index_label="of").encode(), "covariance"),
    "triangle.tsv": (
        b"99\na\tb\tc\td\n1\n.5\t1\n.2\t.3\t1\n0\t.1\t.4\t1\n",
        "correlation",
    ),
    "holes.txt": (b"a b c\n1 2 3\n4   6\n7 8 9\n", "Row 3 has 2 cells"),
    "short-header.csv": (b"a,b\n.5,2,3\n.7,5,6\n", "one cell more"),
    "in-doubt.csv": (b"a;b\n1.200;3\n950;4\n", "--decimal"),
    "utf-16.csv": (CLEAN.encode("utf-16-le"), "--encoding"),
    "cut.csv.gz": (gzip.compress(CLEAN.encode())[:200], "Cannot read"),
    "latin.csv": (CLEAN.replace("x0", "größe").encode("cp1252"), "--encoding"),
}


@pytest.mark.parametrize("name", SAME)
def test_the_same_graph_as_the_clean_file(tmp_path, name):
    (tmp_path / name).write_bytes(SAME[name])
    net = fasdag.learn(tmp_path / name)
    assert (
        net.nodes == tuple(TABLE)
        and net.rows == 200
        and arcs(net) == arcs(fasdag.learn(TABLE))
    )


@pytest.mark.parametrize("name", REFUSED)
def test_a_message_that_names_the_cause(tmp_path, name):
    content, message = REFUSED[name]
    (tmp_path / name).write_bytes(content)
    with pytest.raises(fasdag.InputError, match=message):
        fasdag.learn(tmp_path / name)


def test_parquet_excel_polars_and_arrow(tmp_path):
    table = fasdag.simulate(6, 200, categorical=0.5).table
    table = table.mask(np.random.default_rng(0).random(table.shape) < 0.02)
    table.to_parquet(tmp_path / "t.parquet")
    table.to_excel(tmp_path / "t.xlsx", startrow=2)
    with pd.ExcelWriter(tmp_path / "title.xlsx") as book:
        pd.DataFrame(["Results"]).to_excel(book, header=False, index=False)
        table.to_excel(book, startrow=2, index=False)
    expected = fasdag.learn(table)
    for same in (
        *tmp_path.iterdir(),
        pl.from_pandas(table),
        pa.Table.from_pandas(table),
    ):
        net = fasdag.learn(same)
        assert (net.nodes, arcs(net)) == (expected.nodes, arcs(expected))


def test_no_column_is_lost_from_excel_or_parquet(tmp_path):
    table = TABLE.rename(columns={"x0": "NA"})
    table.to_excel(tmp_path / "t.xlsx", index=False)
    table.set_index("NA").to_parquet(tmp_path / "t.parquet")
    assert all(fasdag.learn(path).nodes == tuple(table) for path in tmp_path.iterdir())


def test_a_file_with_no_header_keeps_its_first_row(tmp_path):
    TABLE.to_csv(tmp_path / "t.csv", index=False, header=False)
    assert np.array_equal(fasdag.read_table(tmp_path / "t.csv"), TABLE)
    assert fasdag.learn(tmp_path / "t.csv").nodes == tuple(range(6))


@pytest.mark.parametrize("mark", ["", "NA", "na", "NaN", "null", "?", "*"])
def test_marks_for_missing_cells(tmp_path, mark):
    TABLE.mask(TABLE > 2).to_csv(tmp_path / "t.csv", index=False, na_rep=mark)
    assert (
        f"Missing cells: {(TABLE > 2).sum().sum()} "
        in fasdag.learn(tmp_path / "t.csv").summary()
    )


def test_none_is_not_a_missing_mark(tmp_path):
    (tmp_path / "t.csv").write_text("a,b\n1,None\n2,Some\n")
    assert fasdag.read_table(tmp_path / "t.csv").b.tolist() == ["None", "Some"]


def test_savetxt_keeps_a_first_row_that_happens_to_rise(tmp_path):
    X = np.array([[1.5, 2.5], [3.25, 0.5], [0.75, 2.0]])
    for form in ("%.18e", "%8.2f"):
        np.savetxt(tmp_path / "t.txt", X, form)
        assert np.array_equal(fasdag.read_table(tmp_path / "t.txt"), X)


@pytest.mark.parametrize(
    ("text", "decimal"),
    [
        ("a;b\n1.200;0,5\n950;2\n", None),
        ('a,b\n1.200,"0,50"\n950,2\n', None),
        ('a,b\n"1,200",0.5\n950,2\n', None),
        ('a,b\n"1,200",.5\n950,2\n', "."),
    ],
)
def test_one_column_shows_the_decimal_mark_of_another(tmp_path, text, decimal):
    (tmp_path / "t.csv").write_text(text)
    table = fasdag.read_table(tmp_path / "t.csv", decimal=decimal)
    assert table.to_numpy().tolist() == [[1200, 0.5], [950, 2]]


def test_numbers_typed_as_text_in_a_workbook(tmp_path):
    typed = pd.DataFrame({"rent": ["1.200", "950", 1.125], "area": ["0,5", "2", "7"]})
    typed.to_excel(path := tmp_path / "t.xlsx", index=False)
    assert fasdag.read_table(path).rent.tolist() == [1200, 950, 1.125]
    pd.DataFrame({"rent": ["1,200", "950"], "area": [5, 2]}).to_excel(path, index=False)
    assert fasdag.read_table(path, decimal=".").rent.tolist() == [1200, 950]


CELLS = ["a", "b", "0", "1", "2", "1.5", "2,5", "", "NA", "inf", '"', "#", "->", "to"]


@pytest.mark.filterwarnings("error::RuntimeWarning")
@settings(max_examples=200)
@given(
    st.lists(st.lists(st.sampled_from(CELLS), max_size=4), max_size=12),
    st.sampled_from(",;\t "),
)
def test_any_text_is_read_or_refused(tmp_path_factory, rows, separator):
    path = tmp_path_factory.getbasetemp() / "any.txt"
    path.write_text("\n".join(map(separator.join, rows)))
    with suppress(fasdag.InputError):
        assert len(fasdag.read_table(path)) <= len(rows)
    with suppress(fasdag.InputError):
        assert len(fasdag.read_graph(path).edges) <= sum(map(len, rows))


def test_a_stray_word_far_down_a_wide_file_is_found(tmp_path):
    table = pd.DataFrame(np.random.default_rng(0).random((40, 600)).round(3))
    table = table.add_prefix("x").astype(object)
    table.iloc[35, 550] = "oops"
    table.to_csv(tmp_path / "t.csv", index=False)
    with pytest.raises(fasdag.InputError, match="'x550' has 'oops' in row 37"):
        fasdag.learn(tmp_path / "t.csv")
