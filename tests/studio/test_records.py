from msgspec.structs import replace

from pybench.decision.workspace import Workspace
from pybench.formats.workspace_files import open_workspace, write_workspace
from pybench.studio.manifest import StudioPlan
from pybench.studio.messages import Job, declare
from tests.studio.solutions import LOOPS, run, typed

PLAN = StudioPlan(seeds=1, updates=5)


def test_a_declared_run_ends_once_and_under_its_own_plan():
    declared = declare(Job.of(LOOPS, PLAN))
    ended = replace(declared, ended=True)
    smaller = replace(ended, manifest=replace(ended.manifest, plan=replace(PLAN, updates=1)))
    assert ended.continues(declared)
    assert not smaller.continues(declared)
    assert not replace(ended, problem="again").continues(ended)


def test_drafts_and_results_travel_in_a_workspace_file():
    here, there = Workspace(), Workspace()
    here.add_entries([typed(LOOPS), run(LOOPS, PLAN)])
    own = typed("# written elsewhere")
    there.add_entries([own])
    assert open_workspace(write_workspace(here), there).refused == []
    assert list(there.store) == [own, *here.store]
