"""How quickly the page answers a click with a short and a long history, and whether it ever stalls.

Two pages each open a workspace with one experiment, of 10 and of 1,000 runs, every run with a
receipt. They take turns at import, freeze, release and roll back; three rounds are thrown away and
each figure is the median of the next fifteen. A time runs from the click to the page's change,
saving to IndexedDB included. Long tasks are those that the browser itself reports during a run of
1,000 updates at the fast pace and another at the instant pace, with the long history.
"""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Page

from benchmarks.inside import heap_mb, probed_bench
from benchmarks.rig import Row
from pybench import Recipe, Workspace, train
from pybench.formats.checkpoint_files import write_checkpoint
from pybench.formats.workspace_files import write_workspace

WARM_UP, ROUNDS = 3, 15
ACTS = {
    "import": ("Import candidate", "stored-candidate"),
    "freeze": ("Freeze selection", "selection"),
    "release": ("Release", "active-model"),
    "roll back": ("Roll back", "active-model"),
}
_TIME_ACT = """async ([name, watched, checkpoint]) => {
  await new Promise((done) => setTimeout(done, 150));
  const control = [...document.querySelectorAll(".button")].find((b) => b.textContent === name);
  const changed = new Promise((done) => new MutationObserver(() => done(performance.now())).observe(
    document.querySelector(`[data-testid=${watched}]`),
    { subtree: true, childList: true, characterData: true },
  ));
  const input = control.querySelector("input");
  const files = new DataTransfer();
  files.items.add(new File([checkpoint], "candidate.json"));
  if (input) input.files = files.files;
  const start = performance.now();
  input ? input.dispatchEvent(new Event("change")) : control.click();
  return (await changed) - start;
}"""
_WATCH_LONG_TASKS = """() => {
  window.longTasks = [];
  new PerformanceObserver((list) => longTasks.push(...list.getEntries().map((e) => e.duration)))
    .observe({ type: "longtask" });
}"""


def measure(browser: Browser) -> list[Row]:
    with _with_history(browser, 10) as short, _with_history(browser, 1_000) as long:
        memory = [_memory(page) for page in (short, long)]
        rounds = [[_round(page, n) for page in (short, long)] for n in range(WARM_UP + ROUNDS)]
        stalls = _long_tasks(long)
    rows = []
    for act in ACTS:
        few, many = (median(times[side][act] for times in rounds[WARM_UP:]) for side in (0, 1))
        measured = f"{many / few:.2f}× ({many:.0f} ms against {few:.0f} ms)"
        rows.append(
            Row(f"{act} with 1,000 runs, against 10", measured, "≤ 1.5×", many / few <= 1.5)
        )
    longest = f" (longest {max(stalls):.0f} ms)" if stalls else ""
    return [
        *rows,
        Row("main-thread tasks over 50 ms in training", f"{len(stalls)}{longest}", "0", not stalls),
        Row("memory with 10 runs", memory[0]),
        Row("memory with 1,000 runs", memory[1]),
    ]


@contextmanager
def _with_history(browser: Browser, runs: int) -> Iterator[Page]:
    workspace = Workspace()
    experiment = workspace.train_baseline()
    for _ in range(runs):
        experiment.restart()
        experiment.adapt(20)
        experiment.freeze()
    with probed_bench(browser) as page, tempfile.TemporaryDirectory() as scratch:
        (file := Path(scratch) / "workspace.json").write_bytes(write_workspace(workspace))
        page.get_by_role("radio", name="Technical").check()
        for section in ("Task and settings", "Details", "Files and history"):
            page.get_by_role("button", name=section, exact=True).click()
        page.get_by_label("Open", exact=True).set_input_files(file)
        page.get_by_test_id("opened").wait_for()
        page.reload()
        page.get_by_test_id("selection").wait_for()
        yield page


def _round(page: Page, number: int) -> dict[str, float]:
    recipe = Recipe("replay", updates=200 + number)
    checkpoint = write_checkpoint(train(recipe).model, recipe.scenario).decode()
    return {act: page.evaluate(_TIME_ACT, [*ACTS[act], checkpoint]) for act in ACTS}


def _memory(page: Page) -> str:
    devtools = page.context.new_cdp_session(page)
    devtools.send("HeapProfiler.collectGarbage")
    script = devtools.send("Runtime.getHeapUsage")["usedSize"] / 1e6
    return f"{heap_mb(page):.0f} MB of WebAssembly heap, {script:.0f} MB of the page's JavaScript"


def _long_tasks(page: Page) -> list[float]:
    page.get_by_label("Training steps").fill("1000")
    page.get_by_role("radio", name="Replay").check()
    adapt, pace = page.get_by_role("button", name="Adapt", exact=True), page.get_by_label("Pace")
    page.evaluate(_WATCH_LONG_TASKS)
    for name, total in (("Fast", "1,000"), ("Instant", "2,000")):
        pace.select_option(name)
        adapt.click()
        page.get_by_test_id("stored-candidate").get_by_text(f"{total} training steps").wait_for()
    page.wait_for_timeout(300)
    return list(page.evaluate("longTasks"))
