"""Whether marking takes time in proportion to the class, and little memory.

Every learner has a seed of their own and hands in a finished project with nine runs, in a zip as
Canvas makes it. The command is timed in this process, from opening the zip to the last report; the
page from choosing the zip to the finished table. The large class is timed once, after one round of
the small class and before two more, of which the median is taken. Memory is the WebAssembly heap,
which never shrinks.
"""

import contextlib
import io
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace
from playwright.sync_api import Browser, Page

from benchmarks.inside import heap_mb, probed_bench
from benchmarks.rig import Row
from pybench import Settings, Workspace
from pybench.classroom.project.assignment import Assignment, Terms
from pybench.classroom.project.project import Project, enrol
from pybench.classroom.project.requirement_actions import complete
from pybench.classroom.project.seeds import assign_seeds
from pybench.classroom.project.transfer import KINDS, answer, generate
from pybench.cli import main
from pybench.formats.course_files import write_assignment, write_submission
from pybench.importers.archives import zip_chunks
from pybench.maths.strategies import CORE_STRATEGIES

SMALL, LARGE = 30, 300
MOST_SECONDS, MOST_GROWTH = 10, 11
# Watched inside the page: Playwright would wait up to half a second between looks.
_UNTIL_IT_SAYS = """(element, text) => new Promise((resolve) => {
  const look = () => element.textContent.includes(text) && resolve();
  new MutationObserver(look).observe(element, { subtree: true, childList: true });
  look();
})"""


def measure(browser: Browser) -> list[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        assignment = assign_seeds(Terms(), [f"learner {n}" for n in range(LARGE)])
        files = [_submission(assignment, seat.learner) for seat in assignment.seats]
        for size in (SMALL, LARGE):
            own = replace(assignment, seats=assignment.seats[:size])
            names = (f"learner{n}_{4000 + n}_{9000 + n}_submission.json" for n in range(size))
            members = [("lab.json", write_assignment(own)), *zip(names, files, strict=False)]
            Path(scratch, f"{size}.zip").write_bytes(b"".join(zip_chunks(members)))
        rows = _rows("pybench grade", lambda size: _grade(Path(scratch), size))
        with probed_bench(browser) as page:
            page.get_by_role("button", name="Instructors").click()
            page.get_by_role("link", name="Marking", exact=True).click()
            rows += _rows("marking on the page", lambda size: _mark(page, Path(scratch), size))
            return [*rows, _feedback(page, Path(scratch))]


def _submission(assignment: Assignment, learner: str) -> bytes:
    workspace = Workspace()
    experiment = enrol(workspace, assignment, learner)
    for capacity in (1, 2, 4, 12, 16, 32):
        experiment.file_run(Settings("replay", capacity), 200)
    for strategy in CORE_STRATEGIES:
        complete(Project(workspace), strategy)
    project = Project(workspace)
    typed = {"ships": "replay", "regression": "0.002", "improvement": "0.3", "new_mse": "0.2"}
    typed |= {"retained_examples": "1600", "stored_examples": "8"}
    typed |= dict.fromkeys(("evidence", "retention", "cost", "limits"), f"{learner} " * 75)
    for name, text in typed.items():
        workspace.store.add(project.decision[name].edit(text))
    complete(Project(workspace), "recorded")
    for kind in KINDS:
        seed = project.transfer_seed
        answer(workspace.store, seed, kind, 0, generate(seed, kind).answer)
    return write_submission(Project(workspace))


def _rows(what: str, timed: Callable[[int], float]) -> list[Row]:
    first, large, *later = map(timed, (SMALL, LARGE, SMALL, SMALL))
    small = statistics.median([first, *later])
    growth = large / small
    return [
        Row(
            f"{what}, {SMALL} submissions",
            f"{small:.1f} s",
            f"≤ {MOST_SECONDS} s",
            small <= MOST_SECONDS,
        ),
        Row(
            f"{what}, {LARGE} against {SMALL}",
            f"{growth:.1f}× ({large:.1f} s)",
            f"≤ {MOST_GROWTH}×",
            growth <= MOST_GROWTH,
        ),
    ]


def _grade(scratch: Path, size: int) -> float:
    began = time.perf_counter()
    with contextlib.redirect_stdout(io.StringIO()) as said:
        main(["grade", str(scratch / f"{size}.zip"), "--out", str(scratch / f"{size}.csv")])
    if f"{size} with no finding" not in said.getvalue():
        raise RuntimeError(f"The class was not marked: {said.getvalue()}")
    return time.perf_counter() - began


def _mark(page: Page, scratch: Path, size: int) -> float:
    if (again := page.get_by_role("button", name="Remove its files")).count():
        again.click()
        again.wait_for(state="detached")
    began = time.perf_counter()
    page.get_by_label("Add submissions").set_input_files(scratch / f"{size}.zip")
    page.get_by_test_id("marking-summary").evaluate(_UNTIL_IT_SAYS, f"{size} with no finding")
    return time.perf_counter() - began


def _feedback(page: Page, scratch: Path) -> Row:
    _mark(page, scratch, LARGE)
    before, began = heap_mb(page), time.perf_counter()
    with page.expect_download():
        page.get_by_role("button", name="Save the feedback (zip)").click()
    elapsed, after = time.perf_counter() - began, heap_mb(page)
    measured = f"{before:.0f} MB before, {after:.0f} MB after ({elapsed:.1f} s)"
    return Row(
        f"heap while the page writes {LARGE} reports", measured, "no growth", after <= before
    )
