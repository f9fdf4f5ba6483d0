"""Tasks: a row of devices, each with its inputs and its answers, from a formula or a table."""

from pybench.maths.tasks.built_in import DEFAULT_SCENARIO, SCENARIOS, Definition
from pybench.maths.tasks.formula import MONITORING_CELLS, TRAINING_CELLS, points_in_cells
from pybench.maths.tasks.scenario import BASELINE_UPDATES, DEVICES, Device, Scenario
from pybench.maths.tasks.table import Table, TaskData
from pybench.maths.tasks.task import Axis, Examples, Interval, Task

__all__ = [
    "BASELINE_UPDATES",
    "DEFAULT_SCENARIO",
    "DEVICES",
    "MONITORING_CELLS",
    "SCENARIOS",
    "TRAINING_CELLS",
    "Axis",
    "Definition",
    "Device",
    "Examples",
    "Interval",
    "Scenario",
    "Table",
    "Task",
    "TaskData",
    "points_in_cells",
]
