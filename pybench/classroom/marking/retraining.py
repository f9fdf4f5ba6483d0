"""Retraining a submission's models, up to a bound, so that one file cannot stall the marking."""

from collections.abc import Iterator
from typing import Literal

from pybench.classroom.project.project import Project
from pybench.decision import entries as e
from pybench.decision.experiment import Experiment
from pybench.decision.findings import Finding
from pybench.decision.models import Model
from pybench.decision.receipts import Receipt
from pybench.evidence.verify import reproduce
from pybench.maths.network import Parameters
from pybench.maths.recipes import Recipe
from pybench.record import Entry, Record
from pybench.wording import plural

RetrainStatus = Literal["reproduced", "differs", "no recipe", "not retrained"]

MAX_RETRAINED_UPDATES = 30_000
"""Room for three checkpoints of the longest kind, or for a hundred runs of the default length."""
MAX_BASELINES = 200


class Retraining(Record, frozen=True):
    checkpoints: list[RetrainStatus]
    """In the order of the project's checkpoints."""
    runs: dict[str, RetrainStatus]
    findings: list[Finding]
    bound_met: bool

    @property
    def reproduced(self) -> bool | None:
        """Whether every retrained model follows from its recipe. None if there is no checkpoint."""
        if self.findings:
            return False
        return True if self.checkpoints else None


def split_at_bound(entries: list[Entry], wanted: str | None) -> tuple[list[Entry], list[Entry]]:
    """The entries to open, and those of the experiments beyond the bound.

    Opening an experiment retrains its baseline. The one that is `wanted` always stays. A receipt
    goes with the event that names it, because its look cannot be verified without that event.
    """
    setups = [entry.id for entry in entries if isinstance(entry, e.Setup)]
    beyond = set(sorted(setups, key=lambda setup: setup != wanted)[MAX_BASELINES:])
    beyond |= {
        entry.receipt
        for entry in entries
        if isinstance(entry, e.Frozen | e.Evaluated) and entry.experiment in beyond
    }
    opened: list[Entry] = []
    unopened: list[Entry] = []
    for entry in entries:
        (unopened if getattr(entry, "experiment", entry.id) in beyond else opened).append(entry)
    return opened, unopened


def retrain(project: Project) -> Retraining:
    """Reproduce the project's checkpoints, and then every run and receipt, up to the bound."""
    trainer = _Trainer()
    checkpoints = [
        trainer.status(each.experiment, f"run {each.run.id}", each.run.model)
        for each in project.checkpoints.values()
    ]
    runs = {}
    for experiment in sorted(project.workspace.experiments, key=lambda x: x != project.experiment):
        for receipt in _receipts(experiment):
            trainer.status(experiment, f"receipt {receipt.id}", receipt.candidate)
        for run in experiment.runs:
            runs[run.id] = trainer.status(experiment, f"run {run.id}", run.model)
    return Retraining(checkpoints, runs, list(trainer.findings.values()), trainer.bound_met)


def _receipts(experiment: Experiment) -> Iterator[Receipt]:
    """A receipt states a recipe of its own, which need not be that of any run."""
    history = experiment.history
    yield from (experiment.store.get(Receipt, key) for key in history.frozen)
    for results in history.evaluations.values():
        yield from results


class _Trainer:
    """Retrains each model once, and reports it under the first record that holds it."""

    def __init__(self) -> None:
        self.findings: dict[tuple[Recipe, Parameters], Finding] = {}
        self.bound_met = False
        self._left = MAX_RETRAINED_UPDATES
        self._reproduced: set[tuple[Recipe, Parameters]] = set()

    def status(self, experiment: Experiment, record: str, model: Model) -> RetrainStatus:
        recipe, setup = model.own_recipe, experiment.history.setup
        if recipe is None:
            return "no recipe"
        key, origin = (recipe, model.parameters), (setup.scenario, setup.seed, setup.start)
        if (recipe.scenario, recipe.seed, recipe.start) != origin:
            problem = "does not start from its experiment’s baseline"
            self.findings.setdefault(key, Finding(record, "recipe", problem))
        elif key not in self.findings and key not in self._reproduced:
            if (cost := recipe.scenario.baseline_updates + recipe.updates) > self._left:
                self.bound_met = True
                return "not retrained"
            self._left -= cost
            if (found := reproduce(model)).status == "reproduced":
                self._reproduced.add(key)
            else:
                stated = f"{recipe.settings.name} for {plural(recipe.updates, 'training step')}"
                problem = f"were not reproduced by {stated}. {found.summary}"
                self.findings[key] = Finding(record, "parameters", problem)
        return "differs" if key in self.findings else "reproduced"
