"""Retraining a submission's models, within a bound: no file may hold up a class's marking."""

from collections.abc import Iterator
from typing import Literal

from pybench.classroom.project.project import Project
from pybench.decision import entries as e
from pybench.decision.experiment import Experiment
from pybench.decision.findings import Finding
from pybench.decision.models import Model
from pybench.evidence.reproduction import reproduce
from pybench.maths.network import Parameters
from pybench.maths.recipes import Recipe
from pybench.maths.training import BASELINE_UPDATES
from pybench.record import Entry, Record

Status = Literal["reproduced", "differs", "no recipe", "not retrained"]

MAX_RETRAINED_UPDATES = 30_000
"""Room for three checkpoints of the longest kind, or for a hundred runs of the default length."""
MAX_BASELINES = 200


class Retraining(Record, frozen=True):
    checkpoints: list[Status]
    """In the order of the project's checkpoints."""
    runs: dict[str, Status]
    findings: list[Finding]

    @property
    def bound_met(self) -> bool:
        return "not retrained" in self.runs.values()


def split_at_bound(entries: list[Entry], wanted: str | None) -> tuple[list[Entry], list[Entry]]:
    """The entries to open, and those of the experiments beyond the bound.

    Opening an experiment retrains its baseline. The one that is `wanted` always stays.
    """
    setups = [entry.id for entry in entries if isinstance(entry, e.Setup)]
    beyond = set(sorted(setups, key=lambda setup: setup != wanted)[MAX_BASELINES:])
    opened: list[Entry] = []
    unopened: list[Entry] = []
    for entry in entries:
        (unopened if getattr(entry, "experiment", entry.id) in beyond else opened).append(entry)
    return opened, unopened


def retrain(project: Project) -> Retraining:
    """Reproduce the project's checkpoints, and then every other run until the bound is met."""
    trainer = _Trainer()
    checkpoints = [
        trainer.status(checkpoint.experiment, checkpoint.run.id, checkpoint.run.model)
        for checkpoint in project.checkpoints.values()
    ]
    runs = {run: trainer.status(owner, run, model) for owner, run, model in _runs(project)}
    return Retraining(checkpoints, runs, list(dict.fromkeys(trainer.findings)))


def _runs(project: Project) -> Iterator[tuple[Experiment, str, Model]]:
    for experiment in sorted(project.workspace.experiments, key=lambda x: x != project.experiment):
        for run in experiment.runs:
            yield experiment, run.id, run.model


class _Trainer:
    def __init__(self) -> None:
        self.findings: list[Finding] = []
        self._left = MAX_RETRAINED_UPDATES
        self._problems: dict[tuple[Recipe, Parameters], str | None] = {}

    def status(self, experiment: Experiment, run: str, model: Model) -> Status:
        recipe, setup = model.own_recipe, experiment.history.setup
        if recipe is None:
            return "no recipe"
        start = setup.baseline.parameters if setup.baseline.imported else None
        if (recipe.scenario, recipe.seed, recipe.start) != (setup.scenario, setup.seed, start):
            return self._differs(run, "recipe", "does not start from its experiment’s baseline")
        key = (recipe, model.parameters)
        if key not in self._problems:
            cost = BASELINE_UPDATES + recipe.updates
            if cost > self._left:
                return "not retrained"
            self._left -= cost
            found = reproduce(model)
            self._problems[key] = None if found.status == "reproduced" else found.summary
        if problem := self._problems[key]:
            return self._differs(run, "parameters", f"were not reproduced. {problem}")
        return "reproduced"

    def _differs(self, run: str, field: str, problem: str) -> Status:
        self.findings.append(Finding(f"run {run}", field, problem))
        return "differs"
