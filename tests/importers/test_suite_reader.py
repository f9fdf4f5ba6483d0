"""Suite files as the bench writes them and as people save them."""

import json

import numpy as np
import pytest

from pybench import BenchError, Case, Scenario, fresh_suite, imported_suite, read_suite, write_suite
from pybench.decision.suites import sealed_suite
from pybench.maths.tasks.table import DeviceRows, Table
from tests.importers.saved import FORMATS, P, as_json, checkpoint, lines, npy

SCENARIO = Scenario.named()
CASES = [("old", -1.5, -0.997), ("old", -0.25, -0.247), ("new", 0.5, 0.841), ("new", 2.0, -0.757)]
SUITE = imported_suite(SCENARIO, [Case(*case) for case in CASES])


def table(template, *above):
    return lines(*above, *(template.format(*case, i=i) for i, case in enumerate(CASES)))


TEXTS = {
    "plain": table("{},{},{}", "device,x,y"),
    "no header": table("{},{},{}"),
    "spaces": table("{}, {}, {}", "Device, X, Y"),
    "decimal commas": table("{};{};{}", "device;x;y").replace(".", ","),
    "quoted decimal commas": table('"{}","{}","{}"', "device,x,y").replace(".", ","),
    "tabs": table("{}\t{}\t{}", "device\tx\ty"),
    "another order": table("{2},{0},{1}", "y,device,x"),
    "pandas index": table("{i},{},{},{}", ",device,x,y"),
    "printed frame": table("{i}   {}  {}  {}", "  device x y"),
    "title and blanks": table("{},{},{},\n,,,", "Week 3 suite,,,", "", "device,x,y,"),
    "remarks": table('{},{},{},"a, b"', "device,x,y,note") + "Made by Zoë\n",
    "savetxt": table("{} {} {}", "# device x y"),
    "total": table("{},{},{}", "device,x,y") + "Total,0.75,-1.16\n",
    "capitals": table("{},{},{}", "device,x,y").upper(),
    "records": json.dumps([dict(zip(("device", "x", "y"), case, strict=True)) for case in CASES]),
}
TEXTS["records with capitals"] = TEXTS["records"].replace('"old"', '" Old"')


@pytest.mark.parametrize("name", TEXTS)
def test_a_suite_as_people_save_it_has_the_same_identity(name):
    text = TEXTS[name]
    for data in (
        text.encode(),
        text.replace("\n", "\r\n").encode("utf-8-sig"),
        text.encode("utf-16"),
    ):
        assert read_suite(data, SCENARIO) == SUITE


@pytest.mark.parametrize("form", ["json", "csv"])
def test_the_largest_suite_round_trips_exactly(form):
    suite = fresh_suite(SCENARIO, 1, 5_000)
    assert read_suite(write_suite(suite, form), SCENARIO).all_cases() == suite.all_cases()


def test_the_first_version_of_the_format_opens():
    read = read_suite((FORMATS / "suite-v1.json").read_bytes(), SCENARIO)
    assert [case.x for case in read.cases] == [c.x for c in fresh_suite(SCENARIO, 7, 8).all_cases()]


CAUSES = [
    ("", "empty"),
    ("device,x,y\n", "no cases"),
    (b"// week 3\n" + write_suite(SUITE), "JSON at line 1"),
    (TEXTS["plain"] + "mid,1,1\n", "line 6 is 'mid'"),
    (TEXTS["plain"] + "old,0.5,1\n", r"line 6, x .*old.*0.5.*from -2"),
    (TEXTS["plain"] + "new,1,NaN\n", "line 6 .*'y' is 'NaN'"),
    (TEXTS["plain"] + "new,1\n", "line 6 .*'y' is empty"),
    (TEXTS["plain"] + "new,1,-999\n", "line 6 .*'y' .*code"),
    (table("{},{},{},", "device,x,y,note") + "new,1,0,mean\n", "line 6.*'mean'"),
    (TEXTS["plain"] + "new;1;1\n", "line 6"),
    (TEXTS["plain"].replace(".", ","), "decimal commas"),
    (table("{},{},{}", "device,y,input"), "Line 1 has no column x"),
    (table("{0},{1},{2},{2}", "device,x,y,y"), "duplicate column y"),
    ("device,x,y\nold,-1,0\n", "no case.*new device"),
    ("device,x,y\n" + "old,-1,0\n" * 10_001, "limit is 10,000"),
    (write_suite(fresh_suite(Scenario.named(task_frequency=3), 1, 2)), "another task frequency"),
    (write_suite(fresh_suite(Scenario.named("similar-device-v1"), 1, 2)), "another scenario"),
    (write_suite(SUITE).replace(b'"version": 2', b'"version": 3'), "pybench-suite version 3"),
    (write_suite(SUITE).replace(b"-1.5", b"true"), r"cases\[0\].x"),
    (write_suite(SUITE)[:-9], "truncated"),
    (checkpoint(), "a checkpoint, not a suite"),
    (npy(P), "checkpoint"),
    (as_json(P), "no list of cases"),
]


@pytest.mark.parametrize(("data", "cause"), CAUSES, ids=[cause for _, cause in CAUSES])
def test_the_cause_is_named(data, cause):
    with pytest.raises(BenchError, match=cause):
        read_suite(data.encode() if isinstance(data, str) else data, SCENARIO)


def test_a_case_numbered_with_a_hash_is_no_comment():
    text = b"id,device,x,y\n#1,old,-1.5,-0.9\n# a remark\n#2,new,0.5,0.8\n"
    assert [case.x for case in read_suite(text, SCENARIO).cases] == [-1.5, 0.5]


def test_a_hash_before_one_case_among_others_comments_it_out():
    text = b"id,device,x,y\n1,old,-1.5,-0.9\n#2,old,-1.2,-0.9\n3,new,0.5,0.8\n"
    assert [case.x for case in read_suite(text, SCENARIO).cases] == [-1.5, 0.5]


def test_a_total_under_the_id_column_is_no_case():
    text = b"id,device,x,y\n1,old,-1.5,-0.9\n2,new,0.5,0.8\nTotal,,-1.0,-0.1\n"
    assert [case.x for case in read_suite(text, SCENARIO).cases] == [-1.5, 0.5]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("device,x\nold,-1\nnew,1", "Line 1 .*no column y"),
        ("Lab 3\nDevice;X (m);target\nold;-1,5;0,5\nnew;1,5;0,5", "Line 2 .*no column y"),
        ("x,y\n-1,0.5\n1,0.5", "No column .*device"),
        ("device,in,out\nold,-1,0.5\nnew,1,0.5", "no column x"),
        ('[{"device": "old", "x": -1}]', r"cases\[0\].y is missing"),
    ],
)
def test_a_table_that_is_nearly_a_suite_has_its_missing_column_named(text, cause):
    with pytest.raises(BenchError, match=cause):
        read_suite(text.encode(), SCENARIO)


@pytest.mark.parametrize("names", [("new", "Old"), ("older", "old", "new"), ("a, b", "old")])
def test_devices_that_are_called_old_or_new_keep_their_rows(names):
    x = np.arange(16.0)
    devices = tuple(DeviceRows.split(name, x, x + k) for k, name in enumerate(names))
    suite = sealed_suite(Scenario.of(Table(devices=devices)))
    assert read_suite(write_suite(suite, "csv"), suite.scenario).all_cases() == suite.all_cases()
