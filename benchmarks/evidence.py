"""Whether evaluations cost time in proportion to their number.

Each evaluation is a first look at a default fresh suite of its own, which is the ledger's hardest
case. Marking is timed in this process. The page's actions are timed as requests to its worker,
with the workspace just restored, so that opening Evidence includes indexing every case.
"""

import time
from statistics import median

from playwright.sync_api import Browser, Page

from benchmarks.inside import call, probed_bench
from benchmarks.rig import Row
from pybench import Settings, Workspace, declare, evaluate, fresh_suite
from pybench.classroom.marking.checks import mark_submission
from pybench.classroom.project.project import Project
from pybench.codec import encode
from pybench.formats.course_files import write_submission

FEW, MANY = 20, 200
MOST_GROWTH = 12


def measure(browser: Browser) -> list[Row]:
    workspaces = [_evaluated(count) for count in (FEW, MANY)]
    files = [write_submission(Project(each, each.experiments[0]), "ana") for each in workspaces]
    rounds = [[_marking_ms(data) for data in files] for _ in range(5)]
    few, many = (median(column) for column in zip(*rounds, strict=True))
    with probed_bench(browser) as page:
        _restore(page, workspaces[1])
        opening, shown = call(page, "ShowEvidence")
        again = _look_again_ms(page, shown["declarations"][0]["id"])
    growth = many / few
    return [
        Row(
            f"marking {MANY} evaluations, against {FEW}",
            f"{growth:.1f}× ({many:.0f} ms against {few:.0f} ms)",
            f"≤ {MOST_GROWTH}×",
            growth <= MOST_GROWTH,
        ),
        Row(
            f"opening Evidence at {MANY} evaluations", f"{opening:.0f} ms", "< 1 s", opening < 1000
        ),
        Row(f"Look again at {MANY} evaluations", f"{again:.0f} ms", "< 1 s", again < 1000),
    ]


def _evaluated(count: int) -> Workspace:
    workspace = Workspace()
    experiment = workspace.train_baseline(settings=Settings("replay"))
    experiment.adapt()
    experiment.freeze()
    for seed in range(count):
        evaluate(experiment, declare(experiment, fresh_suite(experiment.scenario, seed)))
    return workspace


def _marking_ms(data: bytes) -> float:
    began = time.perf_counter()
    mark_submission(data)
    return (time.perf_counter() - began) * 1000


def _restore(page: Page, workspace: Workspace) -> None:
    rows = [encode(entry).decode() for entry in workspace.store]
    if call(page, "Restore", rows=rows, controls="")[1]:
        raise RuntimeError("The page could not read the workspace.")


def _look_again_ms(page: Page, declaration: str) -> float:
    """The look and its result, each followed by the page asking what to show."""
    total, look = call(page, "BeginLook", declaration=declaration)
    total += call(page, "ShowEvidence")[0]
    total += call(page, "RevealLook", declaration=declaration, look=look)[0]
    return total + call(page, "ShowEvidence")[0]
