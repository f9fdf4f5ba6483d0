"""Whether marking takes time in proportion to the size of the class.

Every learner has a seed of their own and hands in a finished project with nine runs. The command
is timed in this process, from reading the folder to the last report; the page from choosing the
files to the finished table. The large class is timed once, after one round of the small class and
before two more, of which the median is taken.
"""

import contextlib
import io
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import Browser, Page

from benchmarks.rig import Row, first_visit
from pybench import Settings, Workspace
from pybench.classroom.project.assignment import Assignment, Terms
from pybench.classroom.project.drafts import save_draft
from pybench.classroom.project.entries import Brief, Decision, Figures
from pybench.classroom.project.project import Project, enrol
from pybench.classroom.project.requirements import complete
from pybench.classroom.project.seeds import assign_seeds
from pybench.classroom.project.transfer.practice import KINDS, answer, generate
from pybench.cli import main
from pybench.files.assignments import write_assignment
from pybench.files.submissions import write_submission
from pybench.hosting.site import SITE
from pybench.maths.recipes import CORE_STRATEGIES
from tooling.serving import serving

SMALL, LARGE = 30, 300
MOST_GROWTH = 11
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
            folder = Path(scratch, str(size))
            folder.mkdir()
            own = Assignment(terms=assignment.terms, seats=assignment.seats[:size])
            (folder / "0-assignment.json").write_bytes(write_assignment(own))
            for number, data in enumerate(files[:size], 1):
                (folder / f"{number}.json").write_bytes(data)
        rows = _rows("pybench grade", lambda size: _grade(Path(scratch), size))
        with serving(SITE) as url, first_visit(browser, url) as page:
            page.get_by_role("button", name="Marking", exact=True).click()
            return rows + _rows(
                "marking on the page", lambda size: _mark(page, Path(scratch), size)
            )


def _submission(assignment: Assignment, learner: str) -> bytes:
    workspace = Workspace()
    experiment = enrol(workspace, assignment, learner)
    for capacity in (1, 2, 4, 12, 16, 32):
        experiment.file_run(Settings("replay", capacity), 200)
    for strategy in CORE_STRATEGIES:
        complete(Project(workspace), strategy)
    project = Project(workspace)
    decision = Decision(
        "replay", Figures("0.002", "0.3", "0.2", "1600", "8"), Brief(*["word " * 150] * 4)
    )
    save_draft(workspace.store, project.key, decision, None, own=False)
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
        Row(f"{what}, {SMALL} submissions", f"{small:.1f} s", "≤ 60 s", small <= 60),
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
        main(["grade", str(scratch / str(size)), "--out", str(scratch / f"{size}.csv")])
    if f"{size} with no finding" not in said.getvalue():
        raise RuntimeError(f"The class was not marked: {said.getvalue()}")
    return time.perf_counter() - began


def _mark(page: Page, scratch: Path, size: int) -> float:
    began = time.perf_counter()
    page.get_by_label("Add submissions").set_input_files(sorted((scratch / str(size)).iterdir()))
    page.get_by_test_id("marking-summary").evaluate(_UNTIL_IT_SAYS, f"{size} with no finding")
    elapsed = time.perf_counter() - began
    page.get_by_role("button", name="Start again").click()
    return elapsed
