"""What the view under the average costs in the page's Python worker, at its worst.

The enclosure works hardest where steep units cancel, since it must then prove that nothing hides
anywhere. So both models have four units with weights at the bounds, and differ by a hair in c.
Each arrangement of the units is timed five times as a whole request, on the built-in task with the
widest old inputs, and the slowest median is reported.
"""

import base64
import json
from statistics import median

from playwright.sync_api import Browser, Page

from benchmarks.inside import call, probed_bench
from benchmarks.rig import Row
from pybench import Scenario
from pybench.maths.network import BOUND

SCENARIO = "copper-v1"
SLOPES = (1, 3, 10, 25, 50, 75, 100)


def measure(browser: Browser) -> list[Row]:
    with probed_bench(browser) as page:
        call(page, "SetControl", name="scenario", text=SCENARIO)
        worst = max(_inspect_ms(page, slope) for slope in SLOPES)
    return [Row("the largest change at its worst", f"{worst:.0f} ms", "< 100 ms", worst < 100)]


def _inspect_ms(page: Page, slope: int) -> float:
    low, high = Scenario.named(SCENARIO).inputs("old")
    low, high = max(low, -BOUND / slope), min(high, BOUND / slope)
    turns = [low + (high - low) * (unit + 0.5) / 4 for unit in range(4)]
    units = [*[slope] * 4, *(-slope * turn for turn in turns), *[BOUND] * 4]
    for request, c in (("ImportBaseline", 0), ("ImportCandidate", 1e-6)):
        data = base64.b64encode(json.dumps([*units, c]).encode()).decode()
        call(page, request, file={"name": "steep.json", "data": data})
    return median(call(page, "InspectCandidate", update=None)[0] for _ in range(5))
