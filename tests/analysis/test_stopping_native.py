import numpy as np

from pybench import RULE, Scenario, Settings, monitoring_suite
from pybench.analysis.stopping import Judge
from pybench.maths.training import descend, start_from_seeds


def test_most_seeds_pass_after_one_update_of_new_only_and_nearly_all_somewhere():
    scenario, settings = Scenario.named(), Settings("new-only")
    start, suite = start_from_seeds(scenario, range(1, 201)), monitoring_suite(scenario)
    runs = descend(settings.method(settings, start), start.baseline, range(1, 201)).swapaxes(0, 1)
    eligible = np.array(
        [[stop.eligible for stop in Judge(suite, RULE, None, run[0]).stops(run)] for run in runs]
    )
    assert eligible[:, 1].mean() == 0.825
    assert eligible.any(axis=1).mean() == 0.995
    assert not eligible[:, 200].any()
