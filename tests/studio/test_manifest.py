import functools
import re
from pathlib import Path

import msgspec
import pytest
from msgspec.structs import replace

from pybench.decision.gate import Scores
from pybench.errors import BenchError
from pybench.formats.course_files import read_manifest, write_manifest
from pybench.studio.audit import audit, compare, tally
from pybench.studio.manifest import StudioPlan, Versions
from pybench.studio.records import code_digest
from pybench.studio.source import starter
from tests.studio.solutions import (
    LOOPS,
    SEEDED,
    edited,
    manifest_of,
    run,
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


def test_an_unseeded_draw_is_not_reproduced():
    code = edited(SEEDED, "random")
    comparison = compare(manifest_of(code, SHORT), manifest_of(code, SHORT))
    assert not comparison.reproduced
    assert "unseeded" in comparison.summary
    assert len(comparison.faults) == 4  # the two controls draw nothing


def test_added_work_and_a_wrong_gate_show_in_the_rows():
    (fault,) = audit(manifest_of(edited("new, k=8", "new, k=16"), replace(SHORT, seeds=1)))
    assert re.fullmatch("new_examples .* 160, .* 80", fault.detail)
    faults = audit(manifest_of(edited("0.02 and", "0.02 or"), SHORT))
    (detail,) = {fault.detail for fault in faults}
    assert re.fullmatch("eligible .* true, .* false", detail)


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
    assert "python was '3.0'" in comparison.notes[0]
    assert not compare(replace(first(), code_digest="0" * 64), first()).reproduced
    fewer = replace(with_rows(*first().rows[:3]), plan=replace(PLAN, seeds=1))
    (note,) = compare(first(), fewer).notes
    assert re.search("seeds was 2.* 1", note)
    assert not compare(first(), fewer).reproduced


def test_two_runs_without_results_reproduce_nothing():
    result = run(starter(), SHORT)
    assert result.problem.endswith("predict, mse, replay_batch, gate.")
    assert [row.status for row in result.manifest.rows] == ["not run"] * 6
    assert not compare(result.manifest, result.manifest).reproduced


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
        with pytest.raises(BenchError, match=f"seeds is {seeds}, .*from 1 to {limit}\\."):
            StudioPlan(seeds=seeds, **fields)


@pytest.mark.parametrize("version", [1, 2])
def test_a_saved_manifest_opens_and_its_run_repeats(version):
    saved = read_manifest((FORMATS / f"studio-manifest-v{version}.json").read_bytes())
    again = manifest_of(with_step(), saved.plan)
    assert (audit(saved), compare(saved, again).faults) == ([], [])


@pytest.mark.parametrize(
    ("change", "words"),
    [({"version": 4}, "version 4"), ({"code_digest": "x"}, "code_digest"), ({"rows": 1}, "rows")],
)
def test_a_bad_manifest_is_refused_by_name(change, words):
    with pytest.raises(BenchError, match=words):
        read_manifest(msgspec.json.encode(msgspec.json.decode(write_manifest(first())) | change))
