"""Opening workspace files of nearly the largest size, on the page: time and memory."""

import math
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace
from playwright.sync_api import Browser

import pybench
from benchmarks.inside import heap_mb, probed_bench
from benchmarks.rig import Row
from pybench.codec import encode
from pybench.decision.entries import Evaluated
from pybench.record import new_id

FILE_MB = 123
MOST_HEAP_PER_MB = 8
PATIENCE_MS = 600_000


def measure(browser: Browser) -> list[Row]:
    return [
        _open(browser, "looks at a 10,000-case suite", _looks),
        _open(browser, "runs and receipts", _runs),
    ]


def _open(browser: Browser, what: str, grower: Callable[..., Callable[[], None]]) -> Row:
    with tempfile.TemporaryDirectory() as scratch, probed_bench(browser) as page:
        file = Path(scratch) / "workspace.json"
        file.write_bytes(_file(grower))
        size, start = file.stat().st_size / 1e6, time.perf_counter()
        page.get_by_label("Open", exact=True).set_input_files(file)
        page.get_by_test_id("opened").wait_for(timeout=PATIENCE_MS)
        seconds, heap = time.perf_counter() - start, heap_mb(page)
    return Row(
        f"Open {size:.0f} MB of {what}",
        f"{seconds:.0f} s, {heap:.0f} MB of heap",
        f"heap at most {MOST_HEAP_PER_MB}× the file",
        heap <= MOST_HEAP_PER_MB * size,
    )


def _file(grower: Callable[..., Callable[[], None]]) -> bytes:
    """A version 1 file, in which every receipt holds its whole suite."""
    workspace = pybench.Workspace()
    grow = grower(workspace.train_baseline())
    lines: list[bytes] = []
    size = 0
    while size < FILE_MB * 1e6:
        grow()
        new = [encode(entry) for entry in workspace.store.take_unsaved()]
        lines += new
        size += sum(map(len, new))
    return b'{"format":"pybench-workspace","version":1,"entries":[' + b",".join(lines) + b"]}"


def _runs(experiment: pybench.Experiment) -> Callable[[], None]:
    def grow() -> None:
        experiment.restart()
        experiment.adapt(1)
        experiment.freeze()

    return grow


def _looks(experiment: pybench.Experiment) -> Callable[[], None]:
    experiment.freeze()
    inputs = [math.sqrt(n / 1251) for n in range(1, 5001)]
    cases = [pybench.Case("old", -x, math.sin(-x)) for x in inputs]
    cases += [pybench.Case("new", x, math.sin(2 * x)) for x in inputs]
    declaration = pybench.declare(experiment, pybench.imported_suite(experiment.scenario, cases))
    pybench.evaluate(experiment, declaration)
    receipt = pybench.evaluate(experiment, declaration)

    def grow() -> None:
        look, again = experiment.store.look_at(receipt.suite), replace(receipt, id=new_id())
        experiment.store.add(again)
        experiment.append(Evaluated(declaration.id, look.id, again.id))

    return grow
