"""The tests whose result can depend on the page's own Python, run there under Node.

That Python is newer, has 32-bit sizes and lacks some modules. Its NumPy is pruned, and has other
last bits. Folders decide what runs, so a new or renamed test needs no entry here.
"""

import re
import tarfile

import pytest

from tooling.runtime import STDLIB, compiled_runtime
from tooling.tools import ROOT, run_in_pyodide, unpack_wheels, wheels

# Here any case can differ: arithmetic, exact decimals, and the sizes that a file states.
EVERY_CASE = ("maths", "decision", "importers")
# Here it is enough that the code runs. The page's requests also reach `classroom` and `evidence`.
FIRST_CASE = ("analysis", "formats", "studio", "page")


@pytest.mark.full
def test_what_can_differ_passes_inside_pyodide(tmp_path, capfd):
    unpack_wheels([*wheels("pytest"), *wheels("on-first-use")], tmp_path)
    with tarfile.open(compiled_runtime() / "packages.gz") as shipped:
        shipped.extractall(tmp_path, filter="data")
    run_in_pyodide(
        *("pytest", "-q", "--capture=sys", "-p", "no:cacheprovider", "-p", "no:faulthandler"),
        *(f"/project/tests/{folder}" for folder in EVERY_CASE + FIRST_CASE),
        *(f"--first-case-in={folder}" for folder in FIRST_CASE),
        mounts={"project": ROOT, "packages": tmp_path},
        path=["/packages"],
        stdlib=compiled_runtime() / STDLIB,
    )
    summary = re.search(r"\d+ passed.*", capfd.readouterr().out)
    assert summary
    with capfd.disabled():
        print(f"\nInside Pyodide: {summary[0]}")
