import re

import numpy as np
import pytest

from pybench import Case, Scenario, Workspace, fresh_suite, gate, imported_suite, inspect, predict
from pybench.analysis.advice import describe_advice
from pybench.maths.tasks import Axis
from pybench.units import write_distance, write_place, write_typical_error
from tests.reference import reference_model

TASK = Scenario.named()
BASELINE = reference_model("baseline.json")


def adapted(strategy, scenario=None):
    experiment = Workspace().train_baseline(scenario)
    experiment.configure(strategy)
    return experiment.baseline, experiment.adapt(), experiment.history.suite


def test_the_default_replay_run_is_past_the_limit_in_one_region():
    baseline, candidate, _ = adapted("replay")
    advice, regression = inspect(baseline, candidate), gate(baseline, candidate).retention.value
    last = advice.regions[-1]
    assert (last.low, last.high, round(last.regression, 3)) == (-0.25, 0, 0.027)
    assert round(regression, 4) == 0.0032
    assert [region.cases for region in advice.regions] == [8] * 8
    assert np.mean([r.regression for r in advice.regions]) == pytest.approx(regression)
    assert advice.sampling is None


def test_the_largest_change_exposes_the_tuned_spike_without_a_case():
    change = inspect(BASELINE, reference_model("grid-tuned.json")).largest_change
    assert 4.71 < change.low <= change.high < 4.72
    assert change.x == pytest.approx(-0.5, abs=1e-3)


def test_the_printed_enclosure_is_rounded_outwards():
    advice = inspect(BASELINE, reference_model("grid-tuned.json"))
    words = describe_advice(advice, TASK).largest_change
    most, least = (float(words.split(before)[1][:6]) for before in ("more than ", "at least "))
    assert least <= advice.largest_change.low <= advice.largest_change.high <= most <= least + 0.001
    assert "does not show" in words


def test_an_unchanged_model_has_no_worse_case():
    advice = inspect(BASELINE, BASELINE, fresh_suite(TASK, 1))
    assert sum(region.worse for region in advice.regions) == 0
    assert describe_advice(advice, TASK).summary == "no change"


def test_a_few_cases_leave_regions_empty_and_one_gives_no_interval():
    candidate = reference_model("new-only.json")
    x = [-2, -1.75, 0]
    y = [*predict(BASELINE.parameters, x[:2]), *predict(candidate.parameters, x[2:])]
    cases = [*map(Case, ["old"] * 3, x, map(float, y)), Case("new", 1, 0)]
    advice = inspect(BASELINE, candidate, imported_suite(TASK, cases))
    assert [(r.cases, r.worse) for r in advice.regions] == [(1, 1), (1, 1), *[(0, 0)] * 5, (1, 0)]
    assert advice.regions[3].regression is None
    assert advice.sampling.improvement is None
    assert "no interval" in describe_advice(advice, TASK).sampling[1]


def test_measurements_are_a_sample_and_are_described_in_their_units():
    copper = Scenario.named("copper-v1")
    advice = inspect(*adapted("ewc", copper))
    assert advice.sampling.regression.low < 0.02 < advice.sampling.regression.high
    words = describe_advice(advice, copper)
    assert re.search("includes.*old error$", words.summary)
    assert "lies above the limit of 0.01" in words.sampling[1]
    assert "(warm)" in words.regions
    assert "temperature = 251 K" in words.largest_change


@pytest.mark.parametrize(
    ("axis", "written"),
    [
        (Axis("x"), ("−0.5", "0.5000", "0.5")),
        (Axis("t", "s", 1.7e9, 20), ("1699999990 s", "10.000 s", "10 s")),
        (Axis("q", "C", 0, 2e-19), ("−1e−19 C", "1.0000e−19 C", "1e−19 C")),
        (Axis("n", "", 0, 4e6), ("−2000000", "2000000", "2000000")),
    ],
)
def test_units_of_any_size_keep_their_digits(axis, written):
    texts = write_place(axis, -0.5), write_distance(axis, 0.5), write_typical_error(axis, 0.25)
    assert texts == written
