"""Workbooks that LibreOffice 7.4 saved, through each use of the reader."""

import random
from contextlib import suppress

import pytest

from pybench import BenchError, read_checkpoint, read_suite
from pybench.importers.class_lists import class_list_text, read_class_list
from pybench.importers.grid_choices import GridChoices, Unsettled
from pybench.importers.kinds import kind_of
from pybench.importers.measurements import Columns, Reading, Source
from pybench.importers.proposals import propose_columns
from pybench.importers.sheets import read_sheet
from tests.importers.saved import FORMATS, P
from tests.importers.test_measurements import IDENTITY, identity, named
from tests.importers.test_suite_reader import SCENARIO, SUITE

WORKBOOKS = FORMATS.parent / "workbooks"
each_format = pytest.mark.parametrize("name", ["probes.xlsx", "probes.xls", "probes.ods"])


def saved(name):
    return (WORKBOOKS / name).read_bytes()


def sheet(name, chosen, **choices):
    return read_sheet(saved(name), name, GridChoices(sheet=chosen, **choices))


@each_format
@pytest.mark.parametrize("decimal", [None, ","])
def test_a_sheet_with_a_title_units_merged_cells_and_rounded_formats(name, decimal):
    both = sheet(name, "both", decimal=decimal)
    columns = propose_columns(both, alone=True)
    assert (both.heading_row, columns) == (3, Columns("device", "raw (mV)", "level (ppm)"))
    found = Reading([Source(both, columns)])
    assert (named(found), identity(found)) == ({}, IDENTITY)
    assert "line 23" in found.notes[0]
    for column, kind in (("day", "dates"), ("time", "clock times")):
        with pytest.raises(BenchError, match=kind):
            Reading([Source(both, Columns("device", column, "level"))])


@each_format
def test_a_sheet_for_each_device_with_a_formula_that_failed(name):
    found = Reading([Source(sheet(name, f"probe {s}"), Columns(None, "1", "2")) for s in "AB"])
    assert (list(found.devices), identity(found)) == (["probe A", "probe B"], IDENTITY)
    assert "line 11 of probes" in str(*found.named_rows())


@each_format
@pytest.mark.parametrize("chosen", [None, "Hidden"])
def test_the_user_chooses_among_the_sheets_that_are_visible_and_filled(name, chosen):
    with pytest.raises(Unsettled) as refusal:
        sheet(name, chosen)
    assert (refusal.value.choice, refusal.value.sheets) == ("sheet", ["Both", "probe A", "probe B"])


def test_weights_suites_and_class_lists():
    assert read_checkpoint(saved("weights.xlsx")).parameters == pytest.approx(P, rel=1e-14)
    assert read_suite(saved("suite.xls"), SCENARIO) == SUITE
    for data in (saved("class.xlsx"), class_list_text(saved("class.xlsx")).encode()):
        assert read_class_list(data).learners == ["007", "20260001234", "42"]


def test_open_tells_weights_from_measurements():
    kinds = [kind_of(name, saved(name)) for name in ("weights.xlsx", "probes.ods", "suite.xls")]
    assert kinds == ["checkpoint", "table", "table"]


def test_a_stray_cell_far_from_the_table_is_refused():
    with pytest.raises(BenchError, match="more cells than the limit"):
        sheet("far.xlsx", None)


@each_format
def test_a_damaged_workbook_is_read_or_refused(name):
    chance, read = random.Random(1), 0
    for _ in range(30):
        data = bytearray(saved(name))
        data[chance.randrange(len(data))] = chance.randrange(256)
        with suppress(BenchError):
            read += bool(read_sheet(bytes(data), name, GridChoices(sheet="Both")))
    assert read
    with pytest.raises(BenchError, match="damaged"):
        read_sheet(saved(name)[:3_000], name)
