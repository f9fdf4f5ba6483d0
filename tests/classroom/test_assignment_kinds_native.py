"""Mixed assignments and those under a constraint, checked on the learner's own bench."""

import json
import re
from functools import cache

import pytest
from msgspec.structs import replace

from pybench import BenchError, Scenario, Settings, assign, grade, write_assignment
from pybench.classroom.project.assignment_choices import Choices
from pybench.classroom.project.project import Project
from pybench.classroom.project.requirement_actions import complete
from pybench.classroom.project.requirements import requirements
from pybench.formats.course_files import write_submission
from tests.classroom.learners import decide, enrolled, finished, with_checkpoints

SIMILAR = Scenario.named("similar-device-v1")
CLASS = ["ana", "ben", "chidi", "dana"]


@cache
def searched(kind, *learners):
    budget = {"updates": 60}
    search = Choices("Lab", Scenario.named(), kind, budget, None, "", (), (), {}, False)
    search = search.search(learners)
    return search.run(), {row[0]: row[-1] for row in search.table[1:]}


def asked(workspace, key):
    return next(each for each in requirements(Project(workspace)) if each.key == key)


def marked(workspace, given):
    rows = grade({"work.json": write_submission(Project(workspace))}, given).rows
    return next(row for row in rows if row.file)


def freeze(workspace, settings, updates):
    experiment = workspace.experiments[0]
    experiment.use(settings)
    experiment.restart()
    experiment.adapt(updates)
    return experiment.freeze()


def stated_solution(text):
    strength, every = (re.search(rf"{name} ([\d.]+)", text) for name in ("strength", "frequency"))
    settings = Settings(text.split()[0].strip(","), 0, int(every[1]) if every else 4)
    return settings.under(settings.strategy, strength and float(strength[1])), int(text.split()[-3])


def test_mixed_half_can_release_and_half_cannot():
    given, answers = searched("mixed", *CLASS)
    assert sorted(answers.values()) == ["keep the baseline"] * 2 + ["release"] * 2
    for learner, answer in answers.items():
        project = Project(with_checkpoints(enrolled(learner, given)))
        assert project.budget == given.seat(learner).budget
        assert any(row.verdict.eligible for row in project.rows.values()) == (answer == "release")


def test_mixed_a_seat_is_a_seed_and_a_buffer_that_was_dealt_apart_from_the_decision():
    given, answers = searched("mixed", *CLASS)
    seats = json.loads(write_assignment(given))["seats"]
    assert {tuple(seat) for seat in seats} == {("learner", "seed", "budget")}
    swapped, turned = searched("mixed", "ana", "eve", "ben", "chidi", "dana", "fay")
    changed = [learner for learner in CLASS if turned[learner] != answers[learner]]
    assert changed
    assert [swapped.seat(each).budget for each in changed] == [
        given.seat(each).budget for each in changed
    ]


def test_mixed_either_right_decision_earns_the_same_and_a_refused_release_less():
    given, answers = searched("mixed", *CLASS)
    releases, keeps = sorted(CLASS[:2], key=answers.get, reverse=True)
    rows = [marked(finished(releases, "replay", given), given)]
    rows.append(marked(workspace := finished(keeps, "no-adaptation", given), given))
    assert [(row.status, row.points) for row in rows] == [("marked", "43")] * 2
    decide(workspace, "replay")
    assert "cannot be released" in marked(workspace, given).points_lost


def test_constraint_no_button_or_default_finds_the_model_and_the_stated_solution_does():
    given, solutions = searched("constraint", "ana", "ben")
    for learner, solution in solutions.items():
        workspace = enrolled(learner, given)
        assert [r.key for r in requirements(Project(workspace)) if r.action] == ["no-adaptation"]
        for key in ("search", "anchor"):
            with pytest.raises(BenchError, match="nothing to do"):
                complete(Project(workspace), key)
        for strategy in given.terms.strategies[1:]:
            assert not freeze(workspace, given.terms.budget.settings(strategy), 60).eligible
        assert not asked(workspace, "search").met
        assert freeze(workspace, *stated_solution(solution)).eligible
        assert asked(workspace, "search").met
        assert solution.split()[0] + " (" not in write_assignment(given).decode()


def test_constraint_only_a_model_within_the_limits_counts_and_a_later_try_does_not_hide_it():
    given, solutions = searched("constraint", "ana", "ben")
    workspace = with_checkpoints(enrolled("ana", given))
    assert freeze(workspace, Settings("replay", 32), 400).eligible
    over = "400 training steps, 32 old examples stored and replay frequency 1"
    assert asked(workspace, "search").detail.endswith(f"is eligible, but has {over}.")
    decide(workspace, "replay")
    assert "checkpoint within the limits" in asked(workspace, "choice").detail
    assert "Model within the limits −7.5" in marked(workspace, given).points_lost
    (report,) = grade({"a.json": write_submission(Project(workspace))}, given).reports()
    assert b"Over the limits" in report.data

    settings, updates = stated_solution(solutions["ana"])
    found = freeze(workspace, settings, updates)
    assert not freeze(workspace, given.terms.budget.settings(settings.strategy), 60).eligible
    decide(workspace, settings.strategy)
    assert complete(Project(workspace), "recorded").history.released == found
    row = marked(workspace, given)
    assert (row.status, row.points, row.verdict_new_only) == ("marked", "25", "")
    assert f"{settings.strategy}: eligible" in row.other_verdicts


def test_constraint_limits_that_a_learner_loosened_are_found():
    given, _ = searched("constraint", "ana", "ben")
    own = replace(given, terms=replace(given.terms, kind="standard"))
    row = marked(with_checkpoints(enrolled("ana", own)), given)
    assert "kind is standard" in row.notes
    assert "not at most 60 training steps" in row.points_lost


@pytest.mark.parametrize(
    ("kind", "cause"),
    [("mixed", "same answer.*for none"), ("constraint", "found for none")],
)
def test_a_kind_that_cannot_work_is_refused(kind, cause):
    with pytest.raises(BenchError, match=cause):
        assign(CLASS, kind=kind, updates=1, strategies=["head-only"], scenario=SIMILAR)
