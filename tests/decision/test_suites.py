import numpy as np
import pytest

from pybench import BenchError, Case, Scenario, fresh_suite, imported_suite, monitoring_suite, score

TASK = Scenario.named()
CASES = [Case("old", -1.0, 0.5), Case("new", 1.0, 2.0), Case("old", -0.5, -0.5)]


def test_identities_are_the_same_on_every_platform():
    assert monitoring_suite(TASK).identity.startswith("6bceee60d7956968")
    assert fresh_suite(TASK, 1).identity.startswith("ab24939b580b4829")


def test_another_task_is_another_suite():
    tasks = [TASK, Scenario.named(task_frequency=2.5), Scenario.named("similar-device-v1", 2)]
    assert len({monitoring_suite(task).identity for task in tasks}) == 3


def test_an_imported_identity_ignores_order_and_heeds_targets():
    identity = imported_suite(TASK, CASES).identity
    assert imported_suite(TASK, reversed(CASES)).identity == identity
    assert imported_suite(TASK, [Case("old", -1.0, 0.6), *CASES[1:]]).identity != identity


def test_an_imported_suite_is_measured_against_its_own_targets():
    scores = score([0.0] * 13, imported_suite(TASK, CASES))
    assert (scores.old_mse, scores.new_mse) == (0.25, 4.0)


def test_a_fresh_suite_has_one_point_in_each_cell():
    suite = fresh_suite(TASK, 3)
    for device, low in (("old", -2), ("new", 0)):
        assert np.floor((suite.examples(device).x - low) * 128).tolist() == list(range(256))


@pytest.mark.parametrize(
    ("cases", "cause"),
    [
        (CASES[:1], "no case for the new device"),
        ([*CASES, Case("old", 0.5, 0)], r"x of case 4 \(old\) is 0.5"),
        ([*CASES, Case("new", 1, float("nan"))], "y of case 4"),
        (CASES * 4000, "the limit is 10,000"),
    ],
)
def test_bad_cases_are_refused(cases, cause):
    with pytest.raises(BenchError, match=cause):
        imported_suite(TASK, cases)
