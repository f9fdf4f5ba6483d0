"""The Python worker without the UI: a site whose entry point runs the code that it is sent."""

import gzip
import io
import json
import re
import tarfile

import pytest

from pybench.hosting import export
from tests.browser.guard import guarded_profile
from tests.browser.time_limits import python_killed, shortened
from tooling.serving import serving

PROBE = b"""
def handle(request):
    names = {}
    exec(request, names)
    return str(names.get("answer"))
"""
CALL = """async ([code, limitMs]) => {
  const python = await earlyLaunch.python;
  return python.call(code, limitMs ?? undefined).catch(String);
}"""


@pytest.fixture(scope="module")
def probe_url(tmp_path_factory):
    site = tmp_path_factory.mktemp("probe")
    export(site)
    html = (site / "index.html").read_text(encoding="utf-8")
    about = re.search(r'id="pybench-site">(.*?)</script>', html)[1]
    described = json.loads(about)
    part = described["files"]["pybench"]
    buffer = io.BytesIO(gzip.decompress((site / part["path"]).read_bytes()))
    with tarfile.open(fileobj=buffer, mode="a", format=tarfile.USTAR_FORMAT) as archive:
        entry = tarfile.TarInfo("pybench/page/__init__.py")  # Source wins over byte code.
        entry.size = len(PROBE)
        archive.addfile(entry, io.BytesIO(PROBE))
    (site / part["path"]).write_bytes(gzip.compress(buffer.getvalue()))
    part["size"] = len(buffer.getvalue())
    html = re.sub(
        r'<script type="module".*?</script>', "", html.replace(about, json.dumps(described))
    )
    (site / "index.html").write_text(html, encoding="utf-8")
    with serving(site) as url:
        yield url


@pytest.fixture(scope="module")
def probe_page(browser, session_guard):
    with guarded_profile(browser, session_guard) as profile:
        yield profile.new_page()


@pytest.fixture
def page(probe_page, probe_url, guard):
    """The probe's page. Python boots again only after a test that has ended it."""
    if probe_page.url != probe_url or probe_page.evaluate(CALL, ["answer = 1", None]) != "1":
        probe_page.goto(probe_url)
    return probe_page


@pytest.fixture
def call(page):
    return lambda code, limit_ms=None: page.evaluate(CALL, [code, limit_ms])


def test_every_import_in_the_package_is_there_in_the_pruned_runtime(call):
    code = """
import gc, importlib, pkgutil, pybench
names = [found.name for found in pkgutil.walk_packages(pybench.__path__, "pybench.")]
for name in names:
    importlib.import_module(name)
answer = "pybench.maths.network" in names, "pybench.hosting" in names, gc.isenabled()
"""
    assert call(code) == "(True, False, True)"


def test_every_message_type_resolves_on_the_pages_python(call):
    # Since 3.14 annotations are read late, so a field hides a module of the same name.
    code = "from pybench.page.schema import protocol_schema; answer = '$defs' in protocol_schema()"
    assert call(code) == "True"


def test_a_learners_usual_tools_are_there(call):
    code = """
import dataclasses, decimal, fractions, random, statistics, unittest, numpy as np
draw = np.random.default_rng(0).permutation(3)
answer = np.sort(draw).tolist(), float(np.median(draw)), np.linalg.inv(np.eye(1)).tolist()
"""
    assert call(code) == "([0, 1, 2], 1.0, [[1.0]])"


def test_every_shipped_module_imports_without_its_docstrings(call):
    code = """
import importlib, pkgutil, sys, numpy
names = [found.name for found in pkgutil.iter_modules(numpy.__path__, "numpy.")]
names += [found.name for found in pkgutil.iter_modules() if found.name in sys.stdlib_module_names]
answer = []
for name in set(names) - {"antigravity", "this"}:
    try:
        importlib.import_module(name)
    except ImportError:  # it needs something that the page leaves out
        pass
    except Exception as error:
        answer.append((name, error))
answer = len(names) > 100, answer
"""
    assert call(code) == "(True, [])"


def test_an_exception_fails_one_call_and_no_more(call):
    assert call("1 / 0") == "Error: ZeroDivisionError: division by zero"
    assert call("answer = 'é ✓'") == "é ✓"


def test_a_time_limit_interrupts_an_endless_loop(call):
    assert call("while True: pass", 200).startswith("TimeLimitExceeded")
    assert call("answer = 2") == "2"


def test_a_computation_longer_than_the_silence_limit_is_not_taken_for_death(page, call):
    code = "import time\nend = time.time() + 3\nwhile time.time() < end: pass\nanswer = 'done'"
    call("")
    with shortened(page, silenceMs=2000):
        assert call(code) == "done"


def test_the_policy_stops_inline_code_and_the_guard_sees_it(page, guard):
    with page.expect_console_message():
        page.evaluate(
            "document.head.appendChild(document.createElement('script')).text = 'ran = 1'"
        )
    assert page.evaluate("globalThis.ran") is None
    assert guard.problems.pop().startswith("policy violation")


def test_code_that_never_yields_to_the_interrupt_is_ended(page, call):
    with shortened(page, overrunMs=0):
        failure = call("import itertools; sum(itertools.repeat(0))", 200)
    assert failure.startswith("TimeLimitExceeded")
    assert call("answer = 2").startswith("PythonStopped")


def test_a_fatal_error_fails_this_call_and_later_ones(call):
    failure = call("import os; os.abort()")
    assert failure.startswith("PythonStopped: Python failed")
    assert call("answer = 2") == failure


def test_a_worker_ended_from_outside_is_noticed(page, call):
    assert call("answer = 1") == "1"
    with python_killed(page):
        assert call("answer = 2").startswith("PythonStopped: Python stopped answering")


@pytest.mark.parametrize(
    ("part", "damage", "reason"),
    [
        ("packages", None, "Could not download assets/packages-"),
        ("stdlib", lambda data: data[:1000], "Could not download assets/stdlib-"),
        ("interpreter", lambda data: bytes(len(data)), "Python failed: WebAssembly"),
        ("worker", lambda data: b"(" * len(data), "Python failed"),
    ],
)
def test_a_failed_start_says_why(cold_page, probe_url, part, damage, reason):
    page = cold_page

    def answer(route):
        return route.fulfill(body=damage(route.fetch().body())) if damage else route.abort()

    page.route(f"**/assets/{part}-*", answer)
    page.goto(probe_url)
    assert page.evaluate("earlyLaunch.python.catch((error) => error.message)").startswith(reason)
