"""What Python imports before the page is ready. Every visit waits for each of these modules.

If this fails, import the new module inside the request that uses it. Add it here only if the
first view needs it.
"""

import json
import subprocess
import sys
from fnmatch import fnmatchcase

from tooling.tools import ROOT

FIRST_REQUESTS = [{"type": "Restore", "rows": [], "controls": ""}, {"type": "StateFacts"}]
ALLOWED = """
    errors record typed_numbers units version wording maths maths.* decision decision.*
    classroom classroom.project classroom.project.assignment classroom.project.budget
    classroom.project.learner_ids classroom.project.project_entries classroom.project.rubric
    evidence evidence.comparison evidence.evaluation evidence.exposure evidence.gaps
    evidence.ledger evidence.links evidence.merge evidence.overlap evidence.stopping
    evidence.diagnosis evidence.sweep evidence.verify
    files files.documents files.names files.references files.workspaces
    page page.cards page.lesson page.pictures page.protocol
    page.session page.strategies page.task_picture page.trace page.view page.workspaces
    studio studio.audit studio.manifest studio.records
"""
START = """
import json, sys, msgspec, numpy.typing
before = set(sys.modules)
from pybench.page import handle
for request in json.load(sys.stdin):
    assert json.loads(handle(json.dumps(request)))["error"] is None
print(*sorted(set(sys.modules) - before - {"pybench"}))
"""
SLOW_IN_THE_STANDARD_LIBRARY = {"argparse", "difflib", "logging", "statistics", "unittest", "xml"}


def test_only_what_the_first_view_needs_is_imported():
    imported = subprocess.check_output(
        [sys.executable, "-c", START], input=json.dumps(FIRST_REQUESTS), text=True, cwd=ROOT
    ).split()
    light = sys.stdlib_module_names - SLOW_IN_THE_STANDARD_LIBRARY
    unwanted = [
        name
        for name in imported
        if name.partition(".")[0] not in light
        and not name.startswith("_")
        and not any(fnmatchcase(name, f"pybench.{pattern}") for pattern in ALLOWED.split())
    ]
    assert "pybench.page.view" in imported
    assert unwanted == []
