"""What the build promises about its output, and that it stops when it cannot keep a promise."""

import json
import re

import pytest

from pybench.hosting.site import INDEX, NOTICES, SINGLE_FILE, SITE
from tooling.notices import LICENCES
from tooling.runtime import replace
from tooling.tools import PYODIDE, WEB, BuildError

pytestmark = pytest.mark.full


@pytest.mark.parametrize("name", [INDEX, SINGLE_FILE])
def test_a_strict_policy_comes_before_anything_that_could_load(name):
    html = (SITE / name).read_text(encoding="utf-8")
    policy = re.search(r'<meta http-equiv="Content-Security-Policy" content="([^"]+)">', html)
    assert policy.start() < re.search(r"<(script|link|style)", html).start()
    sources = {kind: rest for kind, *rest in map(str.split, policy[1].split(";"))}
    assert sources["default-src"] == ["'none'"]
    assert sources["connect-src"] == ["'self'" if name == INDEX else "'none'"]
    named = {source for allowed in sources.values() for source in allowed if "sha256" not in source}
    assert named <= {"'none'", "'self'", "'wasm-unsafe-eval'", "blob:", "data:"}


def test_the_notices_cover_the_runtime_and_the_bundled_scripts():
    notices = (SITE / NOTICES).read_text(encoding="utf-8")
    versions = json.loads((WEB / "package.json").read_bytes())["dependencies"]
    for expected in [
        f"Pyodide {versions['pyodide']}",
        f"preact {versions['preact']}",
        "Mozilla Public License Version 2.0",
        "PYTHON SOFTWARE FOUNDATION LICENSE",
        "NumPy Developers",
        "Jim Crist-Harif",
        "Lucent Technologies",
        "LLVM Exceptions to the Apache 2.0 License",
        "internmap ",
        "Lars Gustaebel",
        "python_calamine ",
        "Johann Tuffe",
    ]:
        assert expected in notices


@pytest.mark.parametrize(
    ("trace", "project"),
    [
        ("mimalloc", "mimalloc"),
        ("MiniLZ4", "MiniLZ4"),
        ("hiwire_", "hiwire"),
        ("float_repr_style", "dtoa"),
        ("expat_2", "Expat"),
        ("ffi_call", "libffi"),
        ("ZSTD_", "Zstandard"),
        ("BZ2_", "bzip2"),
        ("ErrorStackParser", "error-stack-parser"),
    ],
)
def test_what_is_compiled_into_pyodide_has_its_notice(trace, project):
    shipped = b"".join(path.read_bytes() for path in PYODIDE.glob("pyodide.asm.*"))
    assert trace.encode() in shipped
    assert project in (SITE / NOTICES).read_text(encoding="utf-8")


def test_every_licence_that_the_list_names_has_its_text():
    listed = re.findall(r"^\S.* \((.*)\)$", (LICENCES / "README.txt").read_text(), re.MULTILINE)
    named = {name for licences in listed for name in licences.split(" with ")}
    texts = {path.stem for path in LICENCES.glob("*.txt")}
    assert named == texts - {"README", "Python-incorporated"}


@pytest.mark.parametrize("text", ["nothing to find", "old and old"])
def test_a_patch_that_no_longer_matches_stops_the_build(text):
    with pytest.raises(BuildError, match="Expected 'old' 1 time"):
        replace(text, "old", "new")
