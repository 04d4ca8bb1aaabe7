"""Tables as people and programs save them."""

import gzip

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from helpers import arcs

import fasdag

TABLE = fasdag.simulate(6, 200, seed=2).table.round(4)
CLEAN = TABLE.to_csv(index=False)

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
    "zipped.tsv.gz": gzip.compress(CLEAN.replace(",", "\t").encode()),
}
REFUSED = {
    "empty.csv": (b"", "no rows"),
    "header-only.csv": (b"a,b\n", "no rows"),
    "twice.csv": (CLEAN.replace("x1", "x0").encode(), "named 'x0'"),
    "word.csv": ((CLEAN + "1,2,oops,4,5,6\n").encode(), "'x2' has 'oops' in row 202"),
    "ragged.csv": ((CLEAN + "1,2,3,4,5,6,7,8\n").encode(), "line 202"),
    "wavenumbers.csv": (b"4000,3998,3996\n1.5,2,3\n4,5,6\n", "--no-header"),
    "self-named.csv": (b"smoker,male\nsmoker,female\nnever,male\n", "--no-header"),
    "quote.csv": (b'a,b\n1,x\n2,"\n3,x\n4,y\n5,"\n6,y\n', "row 3 is not closed"),
    "years.csv": (b"2019,2020,2021\n1.5,2,3\n4,5,6\n", "--no-header"),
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
