"""What Python imports before the page is ready, on a first visit. Each module adds to the wait.

If this fails, import the new module inside the request that uses it. Add it here only if the
first view needs it.
"""

import json
import subprocess
import sys
from fnmatch import fnmatchcase

from pybench.page.routing import route_table_source
from tooling.tools import ROOT

FIRST_REQUESTS = [{"type": "Restore", "rows": [], "controls": ""}, {"type": "StateFacts"}]
ALLOWED = """
    codec errors record typed_numbers units version wording maths maths.* decision decision.*
    analysis analysis.diagnosis analysis.plane analysis.stopping formats formats.versions
    evidence evidence.evaluation evidence.exposure evidence.ledger evidence.overlap
    page page.cards page.jobs page.lesson page.pictures page.protocol page.route_table page.routing
    page.session page.strategy_notes page.task_picture
    page.terms_view page.trace page.view page.workspaces
    page.active_model
"""
START = """
import json, sys, msgspec, numpy.typing
before = set(sys.modules)
import pybench.page
pybench.page.__path__.append(sys.argv[1])  # where the table of routes is
for request in json.load(sys.stdin):
    assert json.loads(pybench.page.handle(json.dumps(request)))["error"] is None
assert "Nonsense" in json.loads(pybench.page.handle('{"type": "Nonsense"}'))["error"]
print(*sorted(set(sys.modules) - before - {"pybench"}))
"""
SLOW_IN_THE_STANDARD_LIBRARY = {"argparse", "difflib", "logging", "statistics", "unittest", "xml"}


def test_only_what_the_first_view_needs_is_imported(tmp_path):
    (tmp_path / "route_table.py").write_text(route_table_source())
    imported = subprocess.check_output(
        [sys.executable, "-c", START, tmp_path],
        input=json.dumps(FIRST_REQUESTS),
        text=True,
        cwd=ROOT,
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
