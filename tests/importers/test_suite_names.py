import numpy as np
import pytest

from pybench import Scenario, read_suite, write_suite
from pybench.decision.suites import sealed_suite
from pybench.maths.tasks.table import DeviceRows, Table


@pytest.mark.parametrize("names", [("new", "Old"), ("older", "old", "new"), ("a, b", "old")])
def test_devices_that_are_called_old_or_new_keep_their_rows(names):
    x = np.arange(16.0)
    devices = tuple(DeviceRows.split(name, x, x + k) for k, name in enumerate(names))
    suite = sealed_suite(Scenario.of(Table(devices=devices)))
    assert read_suite(write_suite(suite, "csv"), suite.scenario).all_cases() == suite.all_cases()
