from decimal import Decimal

import pytest

from pybench import explain, score
from pybench.classroom.project.brief import check_figures, close_enough
from pybench.classroom.project.decision_fields import FIGURES
from pybench.classroom.project.project import Project
from pybench.wording import write_number
from tests.classroom.learners import decide, enrolled, with_checkpoints


def test_a_recomputed_figure_is_printed_as_the_verdict_prints_it():
    would_round_otherwise = 0
    for learner in ("ana", "Ben Okafor", "李雷", "Zoë"):
        workspace = with_checkpoints(enrolled(learner))
        decide(workspace, "replay")
        project = Project(workspace)
        experiment = project.checkpoints["replay"].experiment
        before = score(experiment.baseline.parameters, experiment.history.suite)
        after = project.rows["replay"].scores
        verdict = explain(before, after)
        printed = [verdict.retention.value, verdict.improvement.value]
        figures = check_figures(project)[:2]
        assert [(f.recomputed, f.status) for f in figures] == [(text, "agrees") for text in printed]
        exact = (after.old_mse - before.old_mse, before.new_mse - after.new_mse)
        would_round_otherwise += printed != list(map(write_number, exact))
    assert would_round_otherwise


def test_stated_figures_are_set_against_the_record():
    workspace = with_checkpoints(enrolled())
    gain = Project(workspace).rows["replay"].verdict.improvement.value
    typed = ("0.5", gain.replace(".", ","), "1,250", "1.600", "")
    decide(workspace, "replay", dict(zip(FIGURES, typed, strict=True)))
    statuses = [figure.status for figure in check_figures(Project(workspace))]
    assert statuses == ["differs", "agrees", "unreadable", "agrees", "empty"]


@pytest.mark.parametrize(
    ("stated", "true", "agrees"),
    [
        ("0.31", "0.3086", True),
        ("0.3087", "0.30862", True),
        ("0.300", "0.3086", False),
        ("0", "0.3086", False),
        ("0.0", "0.004", False),
        ("0.0024", "-0.0024", False),
    ],
)
def test_a_figure_may_be_rounded_but_not_vague(stated, true, agrees):
    assert close_enough(Decimal(stated), Decimal(true)) is agrees
