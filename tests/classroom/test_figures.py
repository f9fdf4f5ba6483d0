from pybench import explain, score
from pybench.classroom.project.figures import check_figures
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
