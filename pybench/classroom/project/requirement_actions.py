"""Completing an item of the checklist for the learner, with the bench's ordinary steps."""

from pybench.classroom.project.project import Project, assigned_experiment
from pybench.classroom.project.requirements import requirements
from pybench.decision.experiment import Experiment
from pybench.errors import BenchError


def complete(project: Project, key: str) -> Experiment:
    """Take a requirement's action, and return the experiment in which it was taken.

    A requirement that is met already is left as it is, so asking twice does no harm.
    """
    asked = next((each for each in requirements(project) if each.key == key), None)
    if asked and asked.met and project.experiment:
        return project.experiment
    if asked is None or asked.action is None:
        raise BenchError("The bench has nothing to do for that requirement now.")
    if project.enrolment and key == "baseline":
        return assigned_experiment(project.workspace, project.enrolment)
    if project.experiment is None:
        return project.workspace.train_baseline()
    if key in project.terms.strategies:
        return _save(project, project.experiment, key)
    return _record(project, project.experiment)


def _save(project: Project, experiment: Experiment, strategy: str) -> Experiment:
    held = project.checkpoints.get(strategy)
    if held and not project.breaches(held) and held.experiment is experiment:
        run = held.run
    else:
        run = experiment.file_run(project.budget.settings(strategy), project.budget.updates)
    experiment.recall(run.id)
    experiment.freeze()
    return experiment


def _record(project: Project, experiment: Experiment) -> Experiment:
    ships = project.decision.ships
    if ships and not project.decision.keeps_baseline:
        chosen = project.checkpoints[ships]
        if chosen.experiment.rule != experiment.rule:  # a receipt counts under its own rule alone
            experiment = chosen.experiment
        experiment.release(chosen.receipt)
        return experiment
    while experiment.history.released:
        experiment.roll_back()
    experiment.keep_baseline("This is the project’s decision. Its brief gives the reasons.")
    return experiment
