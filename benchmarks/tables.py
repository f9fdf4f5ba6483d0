"""A user's table in the page's Python worker: from its bytes to a verdict, and under a sweep.

The requests are those that the page sends for a drop, the preview, Use this task, Train baseline,
200 updates of replay and Freeze selection. Each time is a median of three different tables.
"""

import base64
from statistics import median

import numpy as np
from playwright.sync_api import Browser, Page

from benchmarks.inside import call, heap_mb, probed_bench
from benchmarks.rig import Row
from benchmarks.training import sweep_ms
from pybench.maths.tasks.table import MAX_ROWS

SWEEP_SEEDS = 1_000


def measure(browser: Browser) -> list[Row]:
    steps: list[float] = []
    with probed_bench(browser) as page:
        _verdict_ms(page, _table(200, 0))  # loads the modules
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


def _verdict_ms(page: Page, file: dict[str, str]) -> float:
    steps = [
        call(page, "IdentifyFile", file=file, whole=True),
        call(page, "PreviewTable", files=[file], choices={}),
        call(page, "UseTable", files=[file], choices={}),
        call(page, "DescribeData"),
        call(page, "SetControl", name="strategy", text="replay"),
        call(page, "TrainBaseline"),
        call(page, "DescribeData"),
        call(page, "Train", resume=False),
        call(page, "StepJob", job="Train", amount=200),
        call(page, "Freeze"),
    ]
    return sum(elapsed for elapsed, _ in steps)
