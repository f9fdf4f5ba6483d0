"""Task files, tasks from arrays, suites in the user's units, and models for use elsewhere."""

import json

import numpy as np
import pytest

from pybench import (
    RULE,
    BenchError,
    Scenario,
    make_task,
    read_suite,
    read_task,
    rule_of,
    score,
    train_baseline,
    write_suite,
    write_task,
)
from pybench.decision.suites import sealed_suite
from tests.importers.saved import FORMATS

X = np.arange(12.0) * 50 + 100
LABELS = {"title": "Two probes", "x_name": "raw", "x_unit": "mV", "y_name": "CO₂", "y_unit": "ppm"}
TASK = make_task({"A": (X, X * 2), "B": (X + 600, 2000 - X / 4)}, **LABELS)


def test_a_task_file_of_version_1_keeps_its_rule_and_its_baseline():
    task = read_task((FORMATS / "task-v1.json").read_bytes())
    assert (task.table, rule_of(task), task.baseline_updates) == (TASK.table, RULE, 100)


def test_a_task_file_holds_its_contract_and_its_baseline():
    stored = (FORMATS / "task-v2.json").read_bytes()
    assert (read_task(stored), rule_of(read_task(stored))) == (TASK, rule_of(TASK))
    assert write_task(TASK) == stored


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda f: f.update(version=3), "pybench-task version 3.*newer"),
        (lambda f: f["table"]["devices"].pop(), "number of devices is 1"),
        (lambda f: f["table"]["devices"][0]["sealed"]["y"].pop(), "3 values of x, but 2 of y"),
        (lambda f: f["table"].update(scale=2), "unknown field scale"),
    ],
)
def test_a_damaged_task_file_is_refused(edit, cause):
    fields = json.loads(write_task(TASK))
    edit(fields)
    with pytest.raises(BenchError, match=cause):
        read_task(json.dumps(fields).encode())


@pytest.mark.parametrize(
    "y", [X > 0, X * 1j, X.astype(str), [None] * 12, [[1], [1, 2]], X * np.nan]
)
def test_arrays_must_hold_real_numbers(y):
    with pytest.raises(BenchError, match=r"“B” .*finite real"):
        make_task({"A": (X, X), "B": (X, y)})


@pytest.mark.parametrize("scenario", [TASK, Scenario.named("copper-v1")], ids=["own", "copper"])
@pytest.mark.parametrize("form", ["csv", "json"])
def test_a_suite_is_written_and_read_in_the_users_units(scenario, form):
    sealed, model = sealed_suite(scenario), train_baseline(scenario, 1).parameters
    data, rows = write_suite(sealed, form), scenario.table.devices[1].sealed
    assert f"{rows.x[0]!r}," in data.decode()
    assert score(model, read_suite(data, scenario)) == score(model, sealed)


def test_a_unit_too_small_to_draw_is_refused():
    with pytest.raises(BenchError, match="“x” span only 5e-304"):
        make_task({"A": (X * 1e-306, X), "B": (X * 1e-306, X)})


def test_a_suite_may_use_the_tasks_own_names():
    suite = read_suite("CO₂ (ppm);n;probe;Raw\n200,0;1;a;100\n1975;2;B;1200\n".encode(), TASK)
    assert [(case.device, case.x, case.y) for case in suite.cases] == [
        ("old", -2, -1),
        ("new", 2, 1),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("device,raw (V),y\nA,1,2\nB,3,4", "not in the task's unit, 'mV'"),
        ("device,a,b\nA,1,2\nB,3,4", "no column 'raw'"),
        ("device,x,y\nA,1,2\nC,3,4", "'C', not 'A' or 'B'"),
        ("device,x,y\nA,1,2\nB,3e9,4", "Are the units the task's"),
        ("device,x,y\nA,1,2\nB,3,4\nB,5,", "line 4.*'y' is empty"),
    ],
)
def test_a_suite_that_does_not_fit_the_task_is_refused(text, cause):
    with pytest.raises(BenchError, match=cause):
        read_suite(text.encode(), TASK)
