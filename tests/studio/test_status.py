import re

import pytest
from msgspec.structs import replace

from pybench.studio.manifest import StudioPlan, StudioRow
from pybench.studio.messages import Job, declare
from pybench.studio.source import starter
from pybench.studio.status import studio_shortfall, studio_status
from tests.studio.solutions import LOOPS, edited, run, store_of, typed, with_step

PLAN = StudioPlan(seeds=1, updates=5)


def test_the_status_is_a_claim_with_what_can_be_seen_without_running_code():
    draft, result = typed(LOOPS), run(LOOPS, PLAN)
    assert studio_status(store_of()) == "not started"
    assert studio_status(store_of(draft)) == "draft saved, never run"
    assert re.fullmatch(
        "claimed: 19 of 19[^;]*; no plan run", studio_status(store_of(draft, run(LOOPS)))
    )
    assert re.fullmatch(
        "claimed: 19 of 19[^;]*; 3 of 3[^;]*", studio_status(store_of(draft, result))
    )
    changed = typed("raise SystemExit")
    assert studio_status(store_of(changed, result)).endswith("; the draft has changed since")

    control, _, replay = result.manifest.rows
    rows = (replace(control, eligible=True), replay)
    forged = replace(result, manifest=replace(result.manifest, rows=rows))
    _, ran, missing, wrong = studio_status(store_of(draft, forged)).split("; ")
    assert ran.startswith("2 of 3")
    assert re.search("missing.*: 1$", missing)
    assert wrong.endswith("not recompute: 1")


def test_a_run_of_the_starter_does_not_hide_finished_work():
    assert "19 of 19" in studio_status(store_of(typed(LOOPS), run(LOOPS), run(starter())))


def test_the_optional_function_costs_no_marks():
    code = with_step("return parameters")
    store = store_of(typed(code), run(code, PLAN))
    assert studio_shortfall(store) == (True, [])
    assert re.match("claimed: 19 of 19.*step: 2 of 3.*; 3 of 3", studio_status(store))


def test_a_step_that_halts_does_not_hold_up_a_plan_without_it():
    code = with_step("while True: print('x' * 999)")
    result = run(code, PLAN)
    assert result.ended_early
    assert studio_shortfall(store_of(typed(code), result)) == (True, [])


@pytest.mark.parametrize("plan", [None, PLAN])
def test_finished_work_counts_after_a_broken_off_run_or_one_of_other_code(plan):
    store = store_of(typed(LOOPS), run(LOOPS, PLAN))
    for later in (declare(Job.of(LOOPS, plan)), run("def predict(:", plan)):
        store.add(later)
        assert studio_shortfall(store) == (True, [])


def test_a_shortfall_gives_its_reasons():
    wrong, blank, whole = edited("0.02 and", "0.02 or"), starter() + "#", run(LOOPS, PLAN)
    first, *others = whole.manifest.rows
    rows = (first, *(StudioRow.not_run(row.key) for row in others))
    stopped = replace(whole, manifest=replace(whole.manifest, rows=rows))
    for results, any_passes, causes in (
        ([], False, ["not started"]),
        ([typed(starter()), whole], False, ["not started"]),
        ([typed(LOOPS)], False, ["never run"]),
        ([typed(blank), run(blank, PLAN)], False, ["0 of 19", "0 of 3"]),
        ([typed(wrong), run(wrong)], True, ["13 of 19", "No plan"]),
        ([typed(LOOPS), run(wrong, PLAN), run(LOOPS)], True, ["No plan"]),
        ([typed(LOOPS), stopped], True, ["1 of 3"]),
        ([typed(wrong), whole], True, ["changed"]),
        ([typed(LOOPS), typed(wrong), whole], True, ["version"]),
    ):
        found, reasons = studio_shortfall(store_of(*results))
        assert found == any_passes
        for cause, reason in zip(causes, reasons, strict=True):
            assert cause in reason
