"""Right solutions, the usual mistakes as edits of one, and a way to run them in this process."""

from pathlib import Path

import numpy as np
from msgspec.structs import replace

from pybench.codec import encode
from pybench.decision.store import Store
from pybench.edits import Edit
from pybench.studio.checks import CHECKS, OPTIONAL_CHECKS, run_checks
from pybench.studio.messages import Ended, Job, conclude, declare
from pybench.studio.plan import run_plan
from pybench.studio.records import CODE_FIELD
from pybench.studio.runner import carry_out
from pybench.studio.solution import Solution

FOLDER = Path(__file__).parents[1] / "fixtures" / "studio"
RIGHT = {path.stem: path.read_text(encoding="utf-8") for path in sorted(FOLDER.glob("*.py"))}
LOOPS = RIGHT["loops"]

SEEDED = 'random.Random(f"{seed}/{update}")'
VERDICT = "return regression <= 0.02 and improvement >= 0.01"
FINITE = "    if not all(math.isfinite(e) for e in errors):\n        return False\n"
STEP = "parameters - 0.05 * gradient(parameters, batch)"


# Tries the ways out of the page's sandbox, towards the `site` and a test's own `listener`.
PROBE = """
import contextlib, js, sys

def get(url):
    request = js.XMLHttpRequest.new()
    request.open("GET", url, False)
    request.send()

def attempt(name, action):
    try:
        action()
        print(name, "allowed")
    except Exception:
        print(name, "refused")

print("origin", js.origin)
print("bench loaded", "pybench.page" in sys.modules)
attempt("page", lambda: get("{site}"))
attempt("listener", lambda: get("http://{listener}/request"))
attempt("storage", lambda: js.indexedDB.open("any"))
attempt("caches", lambda: js.caches.keys)
for send, url in (js.fetch, "http://{listener}/fetch"), (js.WebSocket.new, "ws://{listener}/ws"):
    with contextlib.suppress(Exception):  # these fail later; the listener is the witness
        send(url)
"""


def edited(*pairs):
    """The plain solution with each old text replaced by the new text that follows it."""
    code = LOOPS
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert code.count(old) == 1, old
        code = code.replace(old, new)
    return code


def in_mse(*lines):
    """The plain solution with `lines` at the start of `mse`, from line 13 on."""
    head = "def mse(predictions, targets):\n"
    return edited(head, head + "".join(f"    {line}\n" for line in lines))


def with_step(*lines):
    """The plain solution with an update step of `lines`, by default the built-in one."""
    body = "".join(f"    {line}\n" for line in lines or [f"return {STEP}"])
    return f"{LOOPS}\n\ndef update_step(parameters, batch, baseline, gradient):\n{body}"


def failed_checks(code, function):
    """The failures among one function's checks, which is quicker than running them all."""
    checks = [check for check in (*CHECKS, *OPTIONAL_CHECKS) if check.function == function]
    with np.errstate(all="ignore"):
        yield from (each for each in run_checks(Solution(code), checks) if each.status == "failed")


def transcript(job):
    lines = []
    for _ in carry_out(encode(job).decode(), lines.append):
        pass
    return lines


def run_with_output(code, plan=None):
    job = Job.of(code, plan)
    return conclude(declare(job), "\n".join(transcript(job)), Ended("cut short"))


def run(code, plan=None):
    return run_with_output(code, plan)[0]


def manifest_of(code, plan):
    """The manifest that a run would write, without the time that its checks take."""
    declared = declare(Job.of(code, plan)).manifest
    return replace(declared, rows=tuple(run_plan(Solution(code), plan)))


def failures(result):
    return [check for check in result.checks if check.status == "failed"]


def typed(code):
    return Edit(CODE_FIELD, code)


def store_of(*entries):
    store = Store()
    for entry in entries:
        store.add(entry)
    return store
