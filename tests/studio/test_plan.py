import re

import pytest
from msgspec import UNSET
from msgspec.structs import replace

from pybench.analysis.plans import Plan
from pybench.analysis.sweep import Sweep
from pybench.formats.course_files import read_manifest, write_manifest
from pybench.maths.strategies import STRATEGIES
from pybench.maths.tasks import Scenario
from pybench.studio.audit import audit, compare, tally
from pybench.studio.manifest import StudioPlan
from pybench.studio.messages import Job
from tests.studio.solutions import (
    LOOPS,
    RIGHT,
    STEP,
    edited,
    manifest_of,
    run,
    with_step,
)

SHORT = StudioPlan(seeds=2, updates=10)


@pytest.mark.parametrize("name", RIGHT)
def test_a_right_solution_recomputes_and_repeats_byte_for_byte(name):
    plan = StudioPlan(seeds=1, updates=7, capacities=(0, 3), replay_frequencies=(1, 3))
    one, two = manifest_of(RIGHT[name], plan), manifest_of(RIGHT[name], plan)
    assert audit(one) == []
    assert compare(one, two).reproduced
    assert write_manifest(one) == write_manifest(two)


def test_with_the_benchs_own_draws_a_plan_is_a_sweep_under_every_strategy():
    own_draws = """
from pybench.maths.batches import Start
from pybench.maths.recipes import Settings
from pybench.maths.tasks import Scenario

def replay_batch(examples, seed, update, k):
    capacity = sum(e["device"] == "old" and e["use"] == "training" for e in examples)
    settings = Settings("replay", capacity, k)
    strategy = settings.method(settings, Start(Scenario.named(), [seed], [0]))
    on_file = {e["x"]: e for e in examples}
    return [on_file[x] for x in strategy.batches(range(update, update + 1)).x.ravel()]
"""
    fields = {"seeds": 1, "updates": 6, "strategies": tuple(STRATEGIES), "replay_frequencies": (2,)}
    manifest = manifest_of(LOOPS + own_draws, StudioPlan(**fields))
    assert audit(manifest) == []
    for row, swept in zip(manifest.rows, Sweep(Plan(**fields)).run().rows(), strict=True):
        assert row.candidate.old_mse == pytest.approx(swept.candidate.old_mse, abs=1e-12)
        assert row.candidate.new_mse == pytest.approx(swept.candidate.new_mse, abs=1e-12)


@pytest.mark.parametrize(
    ("strategy", "batches", "step"),
    [("replay", "replay", STEP), ("anchor", "new-only", f"({STEP} + baseline) / 2")],
)
def test_a_learner_who_writes_a_built_in_step_gets_its_numbers(strategy, batches, step):
    plan = replace(SHORT, seeds=1, strategies=(strategy,), own_step=batches)
    manifest = manifest_of(with_step(f"return {step}"), plan)
    built_in, own = manifest.rows
    assert own.parameters == pytest.approx(built_in.parameters, abs=1e-12)
    assert [(arm.planned, arm.without_result) for arm in tally(manifest)] == [(1, 0), (1, 0)]
    assert audit(manifest) == []
    passed_off = replace(manifest, rows=(built_in, replace(own, own_step=UNSET)))
    assert [fault.kind for fault in audit(passed_off)] == ["missing", "extra"]


@pytest.mark.parametrize("strategy", ["anchor", "ewc", "distill"])
def test_with_no_strength_a_strategy_is_new_only_on_the_learners_own_batches(strategy):
    plan = replace(SHORT, seeds=1, strategies=("new-only", strategy), strengths=(0,))
    new_only, other = manifest_of(LOOPS, plan).rows
    assert other.parameters == new_only.parameters


def test_distill_blends_the_baselines_answers_to_the_learners_own_batch():
    blended = "[dict(e, y=(e['y'] + predict(baseline, [e['x']])[0]) / 2) for e in batch]"
    plan = replace(SHORT, seeds=1, strategies=("distill",), own_step="new-only")
    step = STEP.replace("batch", blended)
    built_in, own = manifest_of(with_step(f"return {step}"), plan).rows
    assert own.parameters == pytest.approx(built_in.parameters, abs=1e-12)


def test_a_gem_finds_the_old_examples_wherever_the_learner_puts_them():
    plan = replace(SHORT, seeds=1, strategies=("a-gem",))
    turned = edited(
        "rng.choices(new, k=8) + rng.choices(buffer, k=8)",
        "(rng.choices(new, k=8) + rng.choices(buffer, k=8))[::-1]",
    )
    assert compare(manifest_of(LOOPS, plan), manifest_of(turned, plan)).faults == []
    (row,) = manifest_of(edited("new, k=8", "new, k=16"), plan).rows
    assert re.search("24 examples.*needs 16", row.note)


def test_a_plan_on_a_table_carries_its_data_but_no_sealed_row():
    plan = replace(SHORT, seeds=1, scenario=Scenario.of(Scenario.named("copper-v1").table))
    saved = read_manifest(write_manifest(run(LOOPS, plan).manifest))
    assert (saved.ran, audit(saved)) == (3, [])
    for table in (saved.plan.scenario.table, *Job.of(LOOPS, plan).tables):
        assert [type(device.sealed) for device in table.devices] == [str, str]


def test_a_plan_with_the_learners_step_waits_until_it_is_written():
    result = run(LOOPS, replace(SHORT, own_step="replay"))
    assert (result.passed, result.manifest.ran) == (19, 0)
    assert "def update_step(" in result.problem


def test_a_run_that_fails_or_diverges_keeps_its_row_and_stops_no_other():
    faulty = """
right = replay_batch
def replay_batch(examples, seed, update, k):
    if (seed, update) == (1, 3):
        return [{"x": 1, "y": 1e9, "device": "new", "use": "training"}]
    return [] if (seed, update) == (2, 4) else right(examples, seed, update, k)
"""
    manifest = manifest_of(LOOPS + faulty, replace(SHORT, seeds=3, strategies=("replay",)))
    assert [(row.status, row.updates) for row in manifest.rows] == [
        ("diverged", 2),
        ("error", 0),
        ("finished", 10),
    ]
    assert audit(manifest) == []
    assert read_manifest(write_manifest(manifest)) == manifest
