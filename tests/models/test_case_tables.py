"""A table gives the same cases however it was saved, and a bad one names its fault."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from pybench import BenchError, GridChoices, gate_models
from pybench.models import case_tables, plain_blocks
from pybench.models.case_tables import CaseFile, CaseLimits
from pybench.models.summary import cautions
from tests.models.saved_models import FIXTURES, TensorProto, contract, linear, saved, sums

TABLE = pd.DataFrame(sums(600))
TABLE.loc[300:, "a"] += 0.25  # the first chunk holds no decimal mark
CLEAN = TABLE.to_csv(index=False, float_format="%g")


@pytest.fixture(autouse=True)
def _small_chunks(monkeypatch):
    monkeypatch.setattr(case_tables, "_CELLS_AT_ONCE", 256)
    monkeypatch.setattr(plain_blocks, "_CHARACTERS_AT_ONCE", 2_000)


def gate(cases, **options):
    if isinstance(cases, str | bytes):
        Path("cases.csv").write_bytes(cases if isinstance(cases, bytes) else cases.encode())
        cases = "cases.csv"
    model = saved(linear(), "model.onnx")
    return gate_models(model, model, contract("mae"), cases, **options)


SAVED_AS = {
    "shuffled": TABLE.sample(frac=1, random_state=0).to_csv(),
    "other columns": TABLE.assign(note="x", when="01:03")[
        ["y", "when", "b", "note", "a", "site"]
    ].to_csv(),
    "semicolons": TABLE.to_csv(sep=";", decimal=",", float_format="%g"),
    "tabs in UTF-16": TABLE.to_csv(sep="\t").encode("utf-16"),
    "Excel": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "quoted": TABLE.to_csv(quoting=1),
    "a title": f"Validation cases\n\n{CLEAN}\n,,,\n",
    "spaces": CLEAN.replace(",", " , "),
    "a data frame": TABLE,
    "a dictionary": TABLE.to_dict("list"),
    "nullable types": TABLE.convert_dtypes(),
}


@pytest.mark.parametrize("how", SAVED_AS)
def test_the_same_cases_have_one_identity_and_one_result(how):
    clean, other = gate(CLEAN), gate(SAVED_AS[how])
    assert other.cases.identity == clean.cases.identity
    assert (other.conditions, clean.groups["old"].baseline) == (clean.conditions, 0.125)


@pytest.mark.parametrize("column", ["site", "a", "y"])
def test_one_changed_cell_gives_another_identity(column):
    changed = TABLE.copy()
    changed.loc[4, column] = "new" if column == "site" else np.nextafter(changed.loc[4, column], 0)
    assert gate(changed).cases.identity != gate(TABLE).cases.identity


def test_rows_of_other_groups_are_named_and_not_measured():
    receipt = gate(f"{CLEAN}Old,1,,x\nOld,2,3,4\n")
    assert (receipt.cases.identity, receipt.cases.left_out) == (
        gate(CLEAN).cases.identity,
        {"Old": 2},
    )
    assert "Old (2 rows)" in cautions(receipt)[-1]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"{CLEAN}old,1,,3\n", "line 602, column 'b' is empty"),
        (f"{CLEAN}old,1,2\n", "line 602, column 'y' is empty"),
        (f"{CLEAN},1,2,3\n", "line 602, column 'site' is empty"),
        (f"{CLEAN}old,nan,2,3\n", "not a finite number: 'nan'"),
        (f"{CLEAN}old,1e999,2,3\n", "not a finite number: '1e999'"),
        (f"{CLEAN}old,01:03,2,3\n", "not a finite number: '01:03'"),
        (f"{CLEAN}old,1,5,2,3\n", "Line 602 has 5 cells"),
        (CLEAN.replace("site,", "Site,"), "no column 'site'. It has 'Site'"),
        (CLEAN.replace(",b,", ",a,"), "'a' twice"),
        ("site,a,b,y\n", "no cases"),
        ("", "no headings"),
    ],
    ids=range(11),
)
def test_a_bad_table_is_refused_with_the_place(text, cause):
    with pytest.raises(BenchError, match=cause):
        gate(text)


@pytest.mark.parametrize("missing", [None, np.nan, pd.NA])
@pytest.mark.parametrize("column", ["site", "a"])
def test_a_missing_value_in_a_data_frame_is_refused(column, missing):
    table = TABLE.astype(object)
    table.loc[400, column] = missing
    with pytest.raises(BenchError, match=f"row 400, column '{column}' is empty"):
        gate(table)


@pytest.mark.parametrize("cases", ["cases.csv", "a data frame"])
@pytest.mark.parametrize("type", [TensorProto.FLOAT, TensorProto.BOOL, "a function"])
def test_true_and_false_are_one_and_zero(type, cases):
    table = TABLE.assign(a=TABLE["a"] > 50, b=TABLE["b"] > 50)
    table = table.assign(y=1 * table["a"] + table["b"])
    table.to_csv("cases.csv")
    model = (lambda x: x.sum(1)) if type == "a function" else saved(linear(type=type), "m.onnx")
    receipt = gate_models(model, model, contract(), cases if cases == "cases.csv" else table)
    assert (receipt.groups["old"].baseline, receipt.groups["new"].baseline) == (0, 0)


def test_a_workbook_has_the_cases_of_the_file_that_it_was_saved_from():
    model = FIXTURES / "torch-fixed-batch.onnx"
    declared = contract("error-rate", [f"x{i}" for i in range(16)], "class")
    text, workbook = (
        gate_models(model, model, declared, FIXTURES / f"torch-cases.{end}")
        for end in ("csv", "xlsx")
    )
    assert (workbook.cases.identity, workbook.groups) == (text.cases.identity, text.groups)


def test_a_choice_about_reading_is_used_and_kept():
    data = TABLE.assign(town="Zürich").to_csv().encode("cp1252")
    with pytest.raises(BenchError, match="not UTF-8"):
        gate(data)
    assert gate(data, choices=GridChoices(encoding="cp1252")).cases.reading == {
        "encoding": "cp1252"
    }


@pytest.mark.parametrize(
    ("limits", "cause"),
    [
        (CaseLimits(rows=599), "rows"),
        (CaseLimits(cells=2_399), "cells"),
        (CaseLimits(99), "larger"),
    ],
)
def test_a_table_past_a_limit_is_refused_before_its_rows_are_read(limits, cause):
    assert (
        CaseFile(CLEAN.encode(), "t", limits=CaseLimits(rows=600, cells=2_400)).headings[0]
        == "site"
    )
    with pytest.raises(BenchError, match=cause):
        CaseFile(CLEAN.encode(), "t", limits=limits)
