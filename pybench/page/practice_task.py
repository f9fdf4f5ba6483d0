"""The simulated table on which the guide has a learner declare a contract, and change it."""

from functools import cache

import numpy as np

from pybench.decision.task_rules import new_task
from pybench.maths.tasks import Scenario, Table
from pybench.maths.tasks.table import DeviceRows

PRACTICE = "practice"
"""What a step names as its scenario."""


@cache
def practice_task() -> Scenario:
    """The new probe's range is wide, so replay costs the old one more than the proposal allows."""
    row = np.arange(80, dtype=np.int64)
    old = 2 + 5 * np.sin(row / 50) + 0.016 * (7 * row % 11 - 5)
    new = 7 + 30 * row / 79 + 0.016 * (4 * row % 11 - 5)
    devices = (
        DeviceRows.split("old probe", 100 + 3 * row, old.round(2)),
        DeviceRows.split("new probe", 340 + 3 * row, new.round(2)),
    )
    labels = {"x_name": "temperature", "x_unit": "K", "y_name": "signal", "y_unit": "mV"}
    credit = "simulated for this chapter."
    return new_task(Table(title="Two probes", credit=credit, devices=devices, **labels))
