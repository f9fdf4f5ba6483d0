import functools
from pathlib import Path

import msgspec
import pytest
from msgspec import UNSET
from msgspec.structs import replace

from pybench.analysis.plans import Plan
from pybench.analysis.sweep import Sweep
from pybench.decision.gate import Scores
from pybench.errors import BenchError
from pybench.formats.course_files import read_manifest, write_manifest
from pybench.maths.strategies import STRATEGIES
from pybench.maths.tasks import Scenario
from pybench.studio.audit import audit, compare, tally
from pybench.studio.manifest import StudioPlan, Versions
from pybench.studio.messages import Ended, Job, conclude, declare
from pybench.studio.records import code_digest
from pybench.studio.source import starter
from tests.studio.solutions import (
    LOOPS,
    RIGHT,
    SEEDED,
    STEP,
    edited,
    manifest_of,
    run,
    transcript,
    with_step,
)

PLAN = StudioPlan(seeds=2, first_seed=2)
SHORT = StudioPlan(seeds=2, updates=10)
FORMATS = Path(__file__).parents[1] / "fixtures" / "formats"


@functools.cache
def first():
    return manifest_of(LOOPS, PLAN)


def with_rows(*rows):
    return replace(first(), rows=rows)


def test_a_manifest_holds_the_plan_the_digest_the_versions_and_every_run():
    manifest = first()
    assert (manifest.plan, manifest.code_digest) == (PLAN, code_digest(LOOPS))
    assert manifest.versions == Versions.here()
    assert [
        (row.seed, row.settings.strategy, row.new_examples, row.retained_examples, row.eligible)
        for row in manifest.rows
    ] == [
        (seed, *rest)
        for seed in (2, 3)
        for rest in (
            ("no-adaptation", 0, 0, False),
            ("new-only", 3200, 0, False),
            ("replay", 1600, 1600, True),
        )
    ]
    assert [arm.eligible for arm in tally(manifest)] == [0, 0, 2]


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
    assert row.note == "The batch of update 1 holds 24 examples. A-GEM needs 16."


def test_a_plan_on_a_table_carries_its_data_but_no_sealed_row():
    plan = replace(SHORT, seeds=1, scenario=Scenario.of(Scenario.named("copper-v1").table))
    saved = read_manifest(write_manifest(run(LOOPS, plan).manifest))
    assert (saved.ran, saved.version, audit(saved)) == (3, 2, [])
    for table in (saved.plan.scenario.table, *Job.of(LOOPS, plan).tables):
        assert [type(device.sealed) for device in table.devices] == [str, str]


def test_an_unseeded_draw_is_not_reproduced():
    code = edited(SEEDED, "random")
    comparison = compare(manifest_of(code, SHORT), manifest_of(code, SHORT))
    assert not comparison.reproduced
    assert "unseeded" in comparison.summary
    assert len(comparison.faults) == 4  # the two controls draw nothing


def test_added_work_and_a_wrong_gate_show_in_the_rows():
    (fault,) = audit(manifest_of(edited("new, k=8", "new, k=16"), replace(SHORT, seeds=1)))
    assert fault.detail == "new_examples is stated as 160, but here it is 80"
    faults = audit(manifest_of(edited("0.02 and", "0.02 or"), SHORT))
    assert {fault.detail for fault in faults} == {
        "eligible is stated as true, but here it is false"
    }


def test_a_missing_an_extra_and_an_edited_row_are_each_detected():
    control, failed, *rest = first().rows
    for manifest, kind, run_name in (
        (with_rows(control, *rest), "missing", "seed 2, new-only"),
        (with_rows(*first().rows, failed), "extra", "seed 2, new-only"),
        (with_rows(*first().rows, replace(failed, seed=9)), "extra", "seed 9, new-only"),
        (with_rows(control, replace(failed, eligible=True), *rest), "differs", "seed 2, new-only"),
    ):
        for faults in (
            audit(manifest),
            compare(first(), manifest).faults,
            compare(manifest, first()).faults,
        ):
            assert [(fault.kind, fault.run) for fault in faults] == [(kind, run_name)]
        assert not compare(manifest, first()).reproduced


def test_a_row_borrowed_from_a_better_run_needs_the_second_run_to_be_found():
    control, failed, good, *rest = first().rows
    forged = replace(failed, parameters=good.parameters, candidate=good.candidate, eligible=True)
    manifest = with_rows(control, forged, good, *rest)
    assert audit(manifest) == []
    assert [fault.run for fault in compare(manifest, first()).faults] == ["seed 2, new-only"]


def test_last_bits_and_versions_may_differ_but_not_the_code_or_the_plan():
    row, *rest = first().rows
    nudged = Scores(row.candidate.old_mse + 1e-13, row.candidate.new_mse)
    elsewhere = replace(
        with_rows(*rest, replace(row, candidate=nudged)),
        versions=replace(first().versions, python="3.0"),
    )
    comparison = compare(elsewhere, first())
    assert comparison.reproduced
    assert comparison.notes[0].startswith("The version of python was '3.0', and is ")
    assert not compare(replace(first(), code_digest="0" * 64), first()).reproduced
    fewer = replace(with_rows(*first().rows[:3]), plan=replace(PLAN, seeds=1))
    assert compare(first(), fewer).notes == ["The plan's seeds was 2, and is 1."]
    assert not compare(first(), fewer).reproduced


def test_two_runs_without_results_reproduce_nothing():
    result = run(starter(), SHORT)
    assert result.problem.endswith("Not written yet: predict, mse, replay_batch, gate.")
    assert [row.status for row in result.manifest.rows] == ["not run"] * 6
    assert not compare(result.manifest, result.manifest).reproduced


def test_a_plan_with_the_learners_step_waits_until_it_is_written():
    result = run(LOOPS, replace(SHORT, own_step="replay"))
    assert (result.passed, result.manifest.ran) == (19, 0)
    assert "Write `def update_step(parameters, batch, baseline, gradient)`" in result.problem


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


def test_messages_cannot_add_a_row_and_a_broken_one_ends_the_reading():
    job = Job.of(LOOPS, SHORT)
    lines = transcript(job)
    unplanned = lines[-2].replace('"seed": 2', '"seed": 77')
    assert unplanned != lines[-2]
    result, _ = conclude(
        declare(job), "\n".join([unplanned, *lines[:-3], "{", *lines]), Ended("crashed")
    )
    assert [row.key for row in result.manifest.rows] == SHORT.planned
    assert [row.status for row in result.manifest.rows] == ["finished"] * 4 + ["not run"] * 2
    assert result.problem == "crashed"


@pytest.mark.parametrize(
    ("fields", "limit"),
    [
        ({}, 100),
        ({"updates": 10_000}, 3),
        ({"strategies": ("no-adaptation",)}, 300),
        ({"own_step": "replay"}, 75),
    ],
)
def test_the_limit_that_a_refusal_states_is_the_real_one(fields, limit):
    assert StudioPlan(seeds=limit, **fields).seeds == limit
    for seeds in (0, limit + 1):
        with pytest.raises(BenchError, match=f"seeds is {seeds}, but must be from 1 to {limit}\\."):
            StudioPlan(seeds=seeds, **fields)


@pytest.mark.parametrize("version", [1, 2])
def test_a_saved_manifest_opens_and_its_run_repeats(version):
    saved = read_manifest((FORMATS / f"studio-manifest-v{version}.json").read_bytes())
    again = manifest_of(with_step(), saved.plan)
    assert (again.version, audit(saved), compare(saved, again).faults) == (version, [], [])


@pytest.mark.parametrize(
    "fields",
    [{"own_step": "replay"}, {"strategies": ("ewc",)}, {"scenario": Scenario.named("copper-v1")}],
)
def test_anything_new_in_a_plan_needs_version_2(fields):
    manifest = declare(Job.of(LOOPS, replace(SHORT, **fields))).manifest
    assert manifest.version == 2
    with pytest.raises(BenchError, match="needs version 2"):
        read_manifest(msgspec.json.encode(msgspec.to_builtins(manifest) | {"version": 1}))


@pytest.mark.parametrize(
    ("change", "words"),
    [({"version": 3}, "version 3"), ({"code_digest": "x"}, "code_digest"), ({"rows": 1}, "rows")],
)
def test_a_bad_manifest_is_refused_by_name(change, words):
    with pytest.raises(BenchError, match=words):
        read_manifest(msgspec.json.encode(msgspec.to_builtins(first()) | change))
