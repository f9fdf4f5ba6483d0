"""What the build promises about its output, and that it stops when it cannot keep a promise."""

import json
import re

import pytest

from pybench.hosting.site import INDEX, NOTICES, SINGLE_FILE, SITE
from tooling.runtime import replace
from tooling.tools import WEB, BuildError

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
    ]:
        assert expected in notices


@pytest.mark.parametrize("text", ["nothing to find", "old and old"])
def test_a_patch_that_no_longer_matches_stops_the_build(text):
    with pytest.raises(BuildError, match="Expected 'old' 1 time"):
        replace(text, "old", "new")
