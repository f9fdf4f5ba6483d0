"""A user's table in the page's Python worker: from its bytes to a verdict, and under a sweep.

The requests are those that the page sends for a drop, the preview, Use this task, the contract,
Train baseline, replay and Freeze selection. The first row has the proposal's 2,000 and 10,000
updates, and the others the lesson's 100 and 200. Each time is a median of three tables.
"""

import base64
from statistics import median

import numpy as np
from playwright.sync_api import Browser, Page

from benchmarks.inside import call, heap_mb, job_ms, probed_bench
from benchmarks.rig import Row
from benchmarks.training import sweep_ms
from pybench.decision.task_rules import DATA_DEFAULTS, PROPOSED_BASELINE_UPDATES
from pybench.maths.recipes import DEFAULT_UPDATES
from pybench.maths.tasks import BASELINE_UPDATES
from pybench.maths.tasks.table import MAX_ROWS

SWEEP_SEEDS = 1_000
_UPDATES_AT_ONCE = 1_000


def measure(browser: Browser) -> list[Row]:
    steps: list[float] = []
    with probed_bench(browser) as page:
        _verdict_ms(page, _table(200, 0))  # loads the modules
        usual = PROPOSED_BASELINE_UPDATES, DATA_DEFAULTS.updates
        defaults = median(_verdict_ms(page, _table(2_000, n), *usual) for n in range(3, 6)) / 1000
        small, large = (
            median(_verdict_ms(page, _table(rows, seed)) for seed in range(3)) / 1000
            for rows in (MAX_ROWS // 10, MAX_ROWS)
        )
        sweep = sweep_ms(page, SWEEP_SEEDS, steps) / 1000
        heap = heap_mb(page)
        too_large = [_table(10 * MAX_ROWS, 0)]
        refused, preview = call(page, "PreviewTable", files=too_large, choices={})
        assert "more rows than the limit" in preview["sources"][0]["problem"]
    return [
        Row(
            "2,000 rows with the proposal's defaults", f"{defaults:.1f} s", "< 10 s", defaults < 10
        ),
        Row(f"{MAX_ROWS:,} rows: import, train and gate", f"{large:.2f} s", "< 2 s", large < 2),
        Row(
            "the same, against a tenth of the rows",
            f"{large / small:.1f}× ({small:.2f} s)",
            "≤ 12×",
            large / small <= 12,
        ),
        Row(
            f"WebAssembly heap after a sweep of {SWEEP_SEEDS:,} seeds on those rows",
            f"{heap:.0f} MB (the sweep took {sweep:.0f} s)",
            "< 300 MB",
            heap < 300,
        ),
        Row(
            "the longest wait to cancel that sweep",
            f"{max(steps):.0f} ms",
            "≤ 200 ms",
            max(steps) <= 200,
        ),
        Row(f"refusing {10 * MAX_ROWS:,} rows", f"{refused / 1000:.2f} s"),
    ]


def _table(rows: int, seed: int) -> dict[str, str]:
    random = np.random.default_rng(seed)
    x = np.sort(random.uniform(100, 900, rows))
    y = 40 * np.log(x) + random.normal(0, 1, rows)
    lines = (
        f"{'low' if at < 500 else 'high'},{at:.4f},{ppm:.3f}" for at, ppm in zip(x, y, strict=True)
    )
    text = "\n".join(["device,raw_mV,ppm", *lines])
    return {"name": "sensors.csv", "data": base64.b64encode(text.encode()).decode()}


def _verdict_ms(
    page: Page,
    file: dict[str, str],
    baseline_updates: int = BASELINE_UPDATES,
    updates: int = DEFAULT_UPDATES,
) -> float:
    steps = [
        call(page, "IdentifyFile", file=file, whole=True),
        call(page, "PreviewTable", files=[file], choices={}),
        call(page, "UseTable", files=[file], choices={}),
        call(page, "DescribeData"),
        call(page, "SetControl", name="strategy", text="replay"),
    ]
    controls = {"baseline-updates": baseline_updates, "updates": updates}
    steps += [call(page, "SetControl", name=name, text=str(n)) for name, n in controls.items()]
    steps.append(call(page, "DraftContract"))
    steps.append(call(page, "DeclareContract", draft=steps[-1][1]))
    training = job_ms(page, "FitBaseline")
    steps += [call(page, "TrainBaseline"), call(page, "DescribeData")]
    training += job_ms(page, "Train", _UPDATES_AT_ONCE, resume=False)
    steps.append(call(page, "Freeze"))
    return training + sum(elapsed for elapsed, _ in steps)
