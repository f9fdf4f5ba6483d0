"""`pybench task` on files as data loggers and people save them."""

import re
import shlex

import pytest

from pybench import read_task
from pybench.cli import main
from tests.importers.saved import FORMATS
from tests.importers.test_measurements import IDENTITY


@pytest.fixture
def task(tmp_path, monkeypatch, capsys):
    """Gives the table that a command line makes, or else its refusal."""
    monkeypatch.chdir(FORMATS.parent / "tables")

    def command(line):
        out = tmp_path / "task.json"
        out.unlink(missing_ok=True)
        status = main(["task", *shlex.split(line), "--out", str(out)])
        assert status == (0 if out.exists() else 2)
        return capsys.readouterr().err or read_task(out.read_bytes()).table

    return command


@pytest.mark.parametrize(
    ("line", "names", "y_unit"),
    [
        ("toa5_a.dat toa5_b.dat --x Probe_mV_Avg --y AirT", "toa5_a toa5_b", "Deg C"),
        (
            "toa5_a.dat toa5_b.dat --x 3 --y 4 --heading-row 2 --separator comma",
            "toa5_a toa5_b",
            "Deg C",
        ),
        ("lv_a.lvm lv_b.lvm --x Voltage --y Temperature", "lv_a lv_b", ""),
        (
            "lv_a.lvm toa5_b.dat --x 2 3 --y 3 4 --x-unit V --y-unit C --decimal , .",
            "lv_a toa5_b",
            "C",
        ),
        ("order_a.csv order_b.csv --x 1 2 --y 2 1", "order_a order_b", ""),
        ("order_a.csv order_b.csv --x ref --y reading", "order_a order_b", ""),
        ("units_a.csv units_b.csv --x 1 --y 2 --y-unit V", "units_a units_b", "V"),
        ("wide.csv --x ref --y 'sensor A' 'sensor B'", "sensor A sensor B", "mV"),
        ("na_device.csv --device sex --x x --y y --drop-bad-rows", "male female", ""),
        ("cp1252.csv --device probe --x 2 --y 3 --encoding cp1252", "A B", "µS"),
    ],
)
def test_two_devices_of_twelve_rows(task, line, names, y_unit):
    table = task(line)
    assert (" ".join(table.task.names), table.y_unit, table.row_count) == (names, y_unit, 24)
    first, second = (device.training for device in table.devices)
    assert (first.x[0], first.y[0], second.y[0]) == (10, 20, 18.73)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("mmss_cs_a.csv --x time --y temp", "'time'.*clock times"),
        ("toa5_a.dat --x 1 --y 4", "'TIMESTAMP.*dates"),
        ("ardi_a.txt --x 3 --y 5", "no two columns.*--separator"),
        ("ardi_a.txt --x 1 --y 3 --separator space", "clock times"),
        ("toa5_a.dat toa5_b_degF.dat --x 3 --y 4", "Deg C.*Deg F.*--y-unit"),
        ("units_a.csv units_b.csv --x 1 --y 2", r"\(V\).*\(mV\).*--y-unit"),
        ("order_a.csv order_b.csv --x 1 --y 2", "'ref'.*'reading'"),
        ("order_a.csv order_b.csv --x 1 --y 2 2 2", "--y has 3 values"),
        ("na_device.csv --device sex --x x --y y", r"26, .*34 .*\(9 rows\).*'NA'"),
        ("one-999.csv --device device --x x --y y", "line 43.*--drop-bad-rows.*--keep-lines 43"),
        ("one-999.csv --device device --x x --y y --keep-lines 44", "line 43"),
        ("cp1252.csv --device probe --x 2 --y 3", "not UTF-8.*--encoding"),
        ("toa5_a.dat --device 1 --x 2 --y 3 4", "either a column of devices"),
        ("wide.csv --x 1 --y 2 --separator ab", "one character"),
        ("../workbooks/probes.ods --x 1 --y 2", "'Both'.*--sheet"),
    ],
)
def test_a_refusal_names_its_cause_and_the_flag_that_settles_it(task, line, cause):
    assert re.search(cause, task(line))


def test_a_doubtful_row_is_dropped_or_kept(task):
    def largest(flags):
        table = task(f"one-999.csv --device device --x x --y y {flags}")
        return table.row_count, max(max(rows.y) for _, rows in table.devices[0].held()) == 999

    assert largest("--drop-bad-rows") == (159, False)
    for keep in ("43", "all", "one-999.csv:43", "43 --drop-bad-rows"):
        assert largest(f"--keep-lines {keep}") == (160, True)
    assert task("clean.csv --device device --x x --y y").row_count == 160


def test_each_sheet_is_a_device(task):
    table = task(
        "../workbooks/probes.xlsx --sheet 'probe A' 'probe B' --x raw --y level --drop-bad-rows"
    )
    assert (table.task.names, table.identity) == (("probe A", "probe B"), IDENTITY)
