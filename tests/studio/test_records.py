from datetime import timedelta

import pytest
from msgspec.structs import replace

from pybench.decision.store import Store
from pybench.decision.workspace import Workspace
from pybench.errors import BenchError
from pybench.formats.workspace_files import open_workspace, write_workspace
from pybench.studio.manifest import StudioPlan
from pybench.studio.messages import Job, declare
from pybench.studio.records import StudioDraft, drafts
from pybench.studio.source import starter
from pybench.studio.status import studio_shortfall, studio_status
from tests.studio.solutions import LOOPS, edited, run, with_step

PLAN = StudioPlan(seeds=1, updates=5)


def store_of(*entries):
    store = Store()
    for entry in entries:
        store.add(entry)
    return store


def test_only_a_later_revision_of_the_same_draft_takes_its_place():
    mine, theirs = StudioDraft("a"), StudioDraft("b", revision=9)
    later = replace(mine, code="c", revision=2, time=mine.time + timedelta(1))
    assert [draft.code for draft in drafts(store_of(mine, theirs, later, mine))] == ["b", "c"]


def test_a_draft_is_bounded():
    with pytest.raises(BenchError, match="limit is 50,000"):
        StudioDraft("#" * 50_001)


def test_a_declared_run_ends_once_and_under_its_own_plan():
    declared = declare(Job.of(LOOPS, PLAN))
    ended = replace(declared, ended=True)
    smaller = replace(ended, manifest=replace(ended.manifest, plan=replace(PLAN, updates=1)))
    assert ended.continues(declared)
    assert not smaller.continues(declared)
    assert not replace(ended, problem="again").continues(ended)


def test_the_status_is_a_claim_with_what_can_be_seen_without_running_code():
    draft, result = StudioDraft(LOOPS), run(LOOPS, PLAN)
    claim = "claimed: 19 of 19 checks passed"
    assert studio_status(store_of()) == "not started"
    assert studio_status(store_of(draft)) == "draft saved, never run"
    assert studio_status(store_of(draft, run(LOOPS))) == f"{claim}; no plan run"
    assert studio_status(store_of(draft, result)) == f"{claim}; 3 of 3 planned runs ran"
    changed = StudioDraft("raise SystemExit")
    assert studio_status(store_of(changed, result)).endswith("; the draft has changed since")

    control, _, replay = result.manifest.rows
    rows = (replace(control, eligible=True), replay)
    forged = replace(result, manifest=replace(result.manifest, rows=rows))
    assert studio_status(store_of(draft, forged)) == (
        f"{claim}; 2 of 3 planned runs ran; planned rows missing from the manifest: 1; "
        "rows that do not recompute: 1"
    )


def test_a_run_of_the_starter_hides_finished_work_only_while_it_is_the_draft():
    finished, tried = run(LOOPS), run(starter())
    assert "19 of 19" in studio_status(store_of(StudioDraft(LOOPS), finished, tried))
    assert "0 of 19" in studio_status(store_of(StudioDraft(starter()), finished, tried))


def test_the_optional_function_costs_no_marks():
    store = store_of(run(with_step("return parameters"), PLAN))
    assert studio_shortfall(store) == (True, [])
    assert studio_status(store).startswith(
        "claimed: 19 of 19 checks passed; own update step: 2 of 3 checks passed; 3 of 3"
    )


def test_a_step_that_halts_does_not_hold_up_a_plan_without_it():
    result = run(with_step("while True: print('x' * 999)"), PLAN)
    assert (result.ended_early, studio_shortfall(store_of(result))) == (True, (True, []))


@pytest.mark.parametrize("plan", [None, PLAN])
def test_finished_work_counts_after_a_broken_off_run_or_one_of_other_code(plan):
    store = store_of(StudioDraft(LOOPS), run(LOOPS, PLAN))
    for later in (declare(Job.of(LOOPS, plan)), run("def predict(:", plan)):
        store.add(later)
        assert studio_shortfall(store) == (True, [])


def test_a_shortfall_gives_its_reasons():
    assert studio_shortfall(store_of()) == (False, ["It was not started."])
    assert studio_shortfall(store_of(run(starter(), PLAN))) == (
        False,
        ["0 of 19 checks passed.", "No planned run has a result."],
    )
    assert studio_shortfall(store_of(run(edited("0.02 and", "0.02 or")))) == (
        True,
        ["13 of 19 checks passed.", "No plan was run."],
    )


def test_drafts_and_results_travel_in_a_workspace_file():
    here, there = Workspace(), Workspace()
    here.add_entries([StudioDraft(LOOPS), run(LOOPS, PLAN)])
    own = StudioDraft("# written elsewhere")
    there.add_entries([own])
    assert open_workspace(write_workspace(here), there).refused == []
    assert set(there.store) == {own, *here.store}
