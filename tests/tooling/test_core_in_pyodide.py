"""The core's own tests, run on the interpreter and the NumPy that the page ships."""

import re

import pytest

from tooling.runtime import STDLIB, compiled_runtime
from tooling.tools import ROOT, run_in_pyodide, unpack_wheels, wheels

CORE = (
    "maths",
    "decision",
    "evidence",
    "classroom",
    "studio",
    "formats",
    "importers",
    "analysis",
    "page",
)


@pytest.mark.full
def test_the_core_passes_its_tests_inside_pyodide(tmp_path, capfd):
    unpack_wheels(wheels("runtime") + wheels("pytest"), tmp_path)
    folders = [f"/project/tests/{name}" for name in CORE if (ROOT / "tests" / name).is_dir()]
    run_in_pyodide(
        *("pytest", "-q", "--capture=sys", "-p", "no:cacheprovider", "-p", "no:faulthandler"),
        *folders,
        mounts={"project": ROOT, "packages": tmp_path},
        path=["/packages"],
        stdlib=compiled_runtime() / STDLIB,
    )
    summary = re.search(r"\d+ passed.*", capfd.readouterr().out)
    assert summary
    with capfd.disabled():
        print(f"\nInside Pyodide: {summary[0]}")
