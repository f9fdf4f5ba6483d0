import functools
from pathlib import Path

import msgspec
import pytest
from msgspec.structs import replace

from pybench.decision.gate import Scores
from pybench.errors import BenchError
from pybench.evidence.sweep import Plan, Sweep
from pybench.files.manifests import read_manifest, write_manifest
from pybench.studio.comparison import compare
from pybench.studio.manifest import StudioPlan, Versions, audit, tally
from pybench.studio.messages import Job, conclude, declare
from pybench.studio.records import code_digest
from pybench.studio.source import starter
from tests.studio.solutions import LOOPS, RIGHT, SEEDED, edited, run, transcript

PLAN = StudioPlan(seeds=2, first_seed=2)
SHORT = StudioPlan(seeds=2, updates=10)
SAVED = Path(__file__).parents[1] / "fixtures" / "formats" / "studio-manifest-v1.json"


@functools.cache
def first():
    return run(LOOPS, PLAN).manifest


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
    one, two = run(RIGHT[name], plan).manifest, run(RIGHT[name], plan).manifest
    assert audit(one) == []
    assert compare(one, two).reproduced
    assert write_manifest(one) == write_manifest(two)


def test_with_the_benchs_own_draws_a_plan_is_a_sweep():
    own_draws = """
from pybench.maths.recipes import Settings
from pybench.maths.tasks import Scenario
from pybench.maths.training import draw_batches

def replay_batch(examples, seed, update, k):
    capacity = sum(e["device"] == "old" and e["use"] == "training" for e in examples)
    tasks = map(Scenario.named().training_examples, ("old", "new"))
    x, _ = draw_batches([seed], Settings("replay", capacity, k), range(update, update + 1), *tasks)
    on_file = {e["x"]: e for e in examples}
    return [on_file[one] for one in x.ravel()]
"""
    rows = run(LOOPS + own_draws, SHORT).manifest.rows
    for row, swept in zip(rows, Sweep(Plan(seeds=2, updates=10)).run().rows(), strict=True):
        assert row.candidate.old_mse == pytest.approx(swept.candidate.old_mse, abs=1e-12)
        assert row.candidate.new_mse == pytest.approx(swept.candidate.new_mse, abs=1e-12)


def test_an_unseeded_draw_is_not_reproduced():
    code = edited(SEEDED, "random")
    comparison = compare(run(code, SHORT).manifest, run(code, SHORT).manifest)
    assert not comparison.reproduced
    assert "unseeded" in comparison.summary
    assert len(comparison.faults) == 4  # the two controls draw nothing


def test_added_work_and_a_wrong_gate_show_in_the_rows():
    (fault,) = audit(run(edited("new, k=8", "new, k=16"), replace(SHORT, seeds=1)).manifest)
    assert fault.detail == "new_examples is stated as 160, but here it is 80"
    faults = audit(run(edited("0.02 and", "0.02 or"), SHORT).manifest)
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


def test_a_run_that_fails_or_diverges_keeps_its_row_and_stops_no_other():
    faulty = """
right = replay_batch
def replay_batch(examples, seed, update, k):
    if (seed, update) == (1, 3):
        return [{"x": 1, "y": 1e9, "device": "new", "use": "training"}]
    return [] if (seed, update) == (2, 4) else right(examples, seed, update, k)
"""
    manifest = run(LOOPS + faulty, replace(SHORT, seeds=3, strategies=("replay",))).manifest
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
    result, _ = conclude(declare(job), "\n".join([unplanned, *lines[:-3], "{", *lines]), "crashed")
    assert [row.key for row in result.manifest.rows] == SHORT.planned
    assert [row.status for row in result.manifest.rows] == ["finished"] * 4 + ["not run"] * 2
    assert result.problem == "crashed"


@pytest.mark.parametrize("fields", [{"seeds": 101}, {"seeds": 4, "updates": 10_000}])
def test_a_plan_past_the_bounds_is_refused(fields):
    with pytest.raises(BenchError, match="must be from"):
        StudioPlan(**fields)


def test_a_version_1_manifest_opens_and_its_run_repeats():
    saved = read_manifest(SAVED.read_bytes())
    assert audit(saved) == []
    assert compare(saved, run(LOOPS, saved.plan).manifest).faults == []


@pytest.mark.parametrize(
    ("change", "words"),
    [({"version": 2}, "version 2"), ({"code_digest": "x"}, "code_digest"), ({"rows": 1}, "rows")],
)
def test_a_bad_manifest_is_refused_by_name(change, words):
    with pytest.raises(BenchError, match=words):
        read_manifest(msgspec.json.encode(msgspec.to_builtins(first()) | change))
