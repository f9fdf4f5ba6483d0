from datetime import timedelta

import pytest
from msgspec.structs import replace

from pybench.decision.workspace import Workspace
from pybench.errors import BenchError
from pybench.formats.workspace_files import open_workspace, write_workspace
from pybench.studio.manifest import StudioPlan
from pybench.studio.messages import Job, declare
from pybench.studio.records import StudioDraft, drafts
from tests.studio.solutions import LOOPS, run, store_of

PLAN = StudioPlan(seeds=1, updates=5)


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


def test_drafts_and_results_travel_in_a_workspace_file():
    here, there = Workspace(), Workspace()
    here.add_entries([StudioDraft(LOOPS), run(LOOPS, PLAN)])
    own = StudioDraft("# written elsewhere")
    there.add_entries([own])
    assert open_workspace(write_workspace(here), there).refused == []
    assert set(there.store) == {own, *here.store}
