"""Ctrl-C while the command is still loading."""

import subprocess
import sys

import pytest

PRESS_AT_IMPORT = """
import runpy, signal, sys
module = sys.argv.pop()
sys.addaudithook(
    lambda event, given: event == "import" and given[0] == module
    and signal.raise_signal(signal.SIGINT)
)
runpy.run_module("pybench", run_name="__main__")
"""


@pytest.mark.parametrize("module", ["numpy", "numpy._core._multiarray_umath", "msgspec"])
def test_it_ends_quietly(module, tmp_path):
    words = ["suite", "--out", tmp_path / "suite.json", module]
    done = subprocess.run([sys.executable, "-c", PRESS_AT_IMPORT, *words], capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (130, b"", b"")
    assert list(tmp_path.iterdir()) == []
