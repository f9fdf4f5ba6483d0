import decimal
import math
import re
from decimal import Decimal

import pytest
from msgspec.structs import replace

from pybench import (
    RULE,
    RULES,
    ChainSweep,
    Plan,
    Recipe,
    Rule,
    Scenario,
    Scores,
    Settings,
    Sweep,
    decide,
    explain,
    gate,
    sweep_csv,
    train,
    train_baseline,
)
from pybench.decision.explanation import worse_on
from pybench.decision.gate import Limit, judge
from tests.reference import EXPECTED, reference_model


@pytest.mark.parametrize(("name", "expected"), EXPECTED["gate"].items())
def test_reference_checkpoints(name, expected):
    receipt = gate(reference_model("baseline.json"), reference_model(name))
    assert receipt.candidate.old_mse == pytest.approx(expected["old_mse"], abs=1e-9)
    assert receipt.candidate.new_mse == pytest.approx(expected["new_mse"], abs=1e-9)
    assert receipt.eligible is expected["eligible"]
    assert receipt.selection == ("candidate" if expected["eligible"] else "baseline")


def test_the_worked_examples():
    passes = decide(Scores(0.10, 0.80), Scores(0.115, 0.50))
    assert (passes.retention.value, passes.improvement.value, passes.eligible) == (0.015, 0.3, True)
    fails = decide(Scores(0.10, 0.80), Scores(0.14, 0.20))
    assert (fails.retention.value, fails.improvement.passed, fails.eligible) == (0.04, True, False)


def test_every_two_decimal_boundary_passes_and_a_hair_beyond_fails():
    for cents in range(1000):
        low, by_one, by_two = cents / 100, (cents + 1) / 100, (cents + 2) / 100
        assert decide(Scores(low, by_one), Scores(by_two, low)).eligible
        assert not decide(Scores(low, by_one), Scores(by_two + 1e-12, low)).retention.passed
        assert not decide(Scores(low, by_one), Scores(by_two, low + 1e-12)).improvement.passed


@pytest.mark.parametrize("bad", [math.nan, math.inf, -math.inf])
@pytest.mark.parametrize("place", range(4))
def test_a_value_that_is_not_finite_is_never_eligible(bad, place):
    errors = [0.1, 0.8, 0.1, 0.5]
    errors[place] = bad
    assert not decide(Scores(*errors[:2]), Scores(*errors[2:])).eligible


def test_the_callers_decimal_context_changes_nothing():
    with decimal.localcontext(prec=2):
        assert not decide(Scores(0.1, 0.8), Scores(0.12000001, 0.5)).eligible


@pytest.mark.parametrize("hair", [0, *(s * 10.0**-p for p in range(2, 13) for s in (1, -1))])
def test_the_written_arithmetic_is_true_as_written(hair):
    verdict = explain(Scores(0.123456789, 0.54321), Scores(0.143456789 + hair, 0.53321 + hair))
    for written in (verdict.retention, verdict.improvement):
        value, limit = Decimal(written.value.replace("−", "-")), Decimal(written.limit)
        assert Decimal(written.minuend) - Decimal(written.subtrahend) == value
        truths = {"≤": value <= limit, ">": value > limit, "≥": value >= limit, "<": value < limit}
        assert truths[written.relation]
        assert written.passed is (hair <= 0)


def test_a_near_miss_shows_its_digits():
    outside = gate(
        reference_model("baseline.json"), reference_model("regression-just-outside.json")
    )
    assert str(outside.explain().retention) == "0.02293146 − 0.00293145 = 0.02000001 > 0.02"


def test_worse_on_names_each_task():
    assert worse_on(Scores(0.1, 0.2), Scores(0.1, 0.3)) == ""
    both = worse_on(Scores(0.100001, 0.4), Scores(0.1, 0.3))
    assert re.findall(r"old|new|[\d.]+", both) == [
        "old",
        "0.100001",
        "0.100000",
        "new",
        "0.4000",
        "0.3000",
    ]


STRICT = Rule("strict-v1", 0.001, 0.01)


def test_every_account_of_a_verdict_follows_the_rule():
    scenario = Scenario.named()
    baseline, candidate = train_baseline(scenario, 16), train(Recipe("replay")).model
    for rule, eligible in ((RULE, True), (STRICT, False)):
        receipt = gate(baseline, candidate, rule=rule)
        scores = receipt.baseline.scores, receipt.candidate.scores
        plan = Plan(seeds=1, first_seed=16, strategies=("replay",), rule=rule)
        (swept,) = Sweep(plan).run().rows()
        written = (receipt.explain(), explain(*scores, rule))
        accounts = (receipt, decide(*scores, rule), swept, *written)
        assert [each.eligible for each in accounts] == [eligible] * 5
        assert {each.retention.limit for each in written} == {str(rule.max_regression)}
        assert rule.name.encode() in sweep_csv(Sweep(plan).run())


def test_a_rule_behaves_by_its_fields_whatever_its_name():
    drifting = Scenario.named("drifting-devices-v1")
    for known in RULES.values():
        renamed = replace(known, name="another-name")
        ends = [ChainSweep(drifting, Settings(), 2, rule).run().ends for rule in (known, renamed)]
        assert ends[0] == ends[1]
        assert {end.releases for end in ends[0]} == {1 if known.keeps_every_device else 4}


def test_each_run_is_judged_by_itself_on_every_limit():
    limits = [Limit("a", "max_rise", 0.1), Limit("b", "max_rise", 0), Limit("c", "min_fall", 1)]
    after = {"a": [1.1, 1.05, 1, 1], "b": [2, 2.01, 2, math.nan], "c": [2, 0, 2.5, 0]}
    runs = judge(limits, {"a": 1, "b": 2, "c": 3}, after)
    assert [[each.passed for each in run] for run in runs] == [
        [True, True, True],
        [True, False, True],
        [True, True, False],
        [False, False, False],
    ]
    assert [run.eligible for run in runs] == [True, False, False, False]
    assert runs[1].retention.limit.group == "b"  # it rose less than a, but past its own limit


def test_a_value_that_is_not_finite_is_explained():
    assert not explain(Scores(0.1, 0.8), Scores(math.nan, 0.5)).retention.passed
