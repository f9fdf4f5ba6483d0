"""A learner's project, derived from their workspace: its baseline, checkpoints and decision."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from pybench.analysis.comparison import Comparison, compare
from pybench.classroom.project.assignment import Assignment, Terms
from pybench.classroom.project.budget import Budget
from pybench.classroom.project.decision_fields import Decision
from pybench.classroom.project.enrolments import (
    claim,
    claimants,
    current_enrolment,
    enrolment_in,
    open_enrolment,
    project_enrolments,
    takes_unclaimed,
)
from pybench.classroom.project.project_entries import SELF_STUDY, Enrolment
from pybench.classroom.project.transfer import standings
from pybench.decision.entries import Kept, Released, Setup
from pybench.decision.experiment import Experiment
from pybench.decision.gauge import Gauge
from pybench.decision.history import StoredRun
from pybench.decision.models import Outcome, train_baseline
from pybench.decision.receipts import Receipt
from pybench.decision.rules import RULE
from pybench.decision.task_rules import rule_of
from pybench.decision.workspace import Workspace
from pybench.maths.network import same_parameters
from pybench.maths.recipes import Recipe

SELF_STUDY_SEED = 0


class ProjectCheckpoint(NamedTuple):
    """A run of the project's baseline. It counts as saved once it is frozen in a receipt."""

    experiment: Experiment
    run: StoredRun
    recipe: Recipe
    receipt: Receipt | None

    @property
    def digest(self) -> str:
        return self.run.model.digest


class Project:
    """A snapshot of the project. Make a new one after the workspace has changed.

    With an assignment it is about the assigned seed. In self-study it is about the baseline of
    `experiment`. Either way, runs count from every experiment on that same baseline, except
    for those of another assignment.
    With `as_handed_in`, the decision is looked for only in `experiment`.
    """

    def __init__(
        self,
        workspace: Workspace,
        experiment: Experiment | None = None,
        *,
        as_handed_in: bool = False,
    ) -> None:
        self.workspace = workspace
        self.enrolment = enrolment = current_enrolment(workspace.store)
        self.key = enrolment.project if enrolment else SELF_STUDY
        self.terms = terms = enrolment.terms if enrolment else Terms()
        self.transfer_seed = enrolment.seat.seed if enrolment else SELF_STUDY_SEED
        self.decision = Decision(workspace.store, self.key)

        assigned = _own_experiments(workspace, enrolment) if enrolment else []
        self.lacks_assigned_baseline = enrolment is not None and not assigned
        family = assigned or [
            e for e in workspace.experiments if experiment and _same_start(e, experiment)
        ]
        self.family = family
        """Every experiment on the project's baseline."""
        found = [checkpoint for member in family for checkpoint in _checkpoints(member)]
        self.other_strategies = {each.recipe.strategy for each in found} - set(terms.strategies)
        """Those that were run on the project's baseline, but are no part of the project."""
        saved = [each for each in found if each.recipe.strategy in terms.strategies]
        self.saved = saved
        """Every run that the checkpoints are taken from."""
        self.budget = terms.budget if enrolment else _fullest_budget(saved)
        self.kind_rules = replace(terms.kind_rules, budget=self.budget)
        by_strategy = {each.recipe.strategy: each for each in sorted(saved, key=self._rank)}
        self.checkpoints = {s: by_strategy[s] for s in terms.strategies if s in by_strategy}
        """The latest of each strategy, preferring one within the budget, chosen, and frozen."""

        picks = [(c.experiment, c.run) for c in self.checkpoints.values()]
        self.comparison = self.kind_rules.comparison(
            compare(picks) if picks else Comparison([], [])
        )
        self.rows = dict(zip(self.checkpoints, self.comparison.rows, strict=True))
        chosen = self.checkpoints.get(self.decision.ships or "")
        self.shipped = chosen if chosen and self.decision.digest in ("", chosen.digest) else None
        """The checkpoint that the decision names."""
        unclaimed = enrolment is None or takes_unclaimed(workspace.store, enrolment)
        self.attempts_of = (self.key, "") if unclaimed else (self.key,)
        """What the attempts that count give as their project."""
        self.standings = standings(workspace.store, self.transfer_seed, self.attempts_of)
        if as_handed_in and experiment and experiment in family:
            family = [experiment]
        self.experiment = max(family, key=self._precedence, default=None)
        """Where the decision is recorded, or else where this baseline was last worked on."""

    def _rank(self, checkpoint: ProjectCheckpoint) -> tuple[bool, ...]:
        experiment, run, recipe, receipt = checkpoint
        frozen = receipt is not None
        rank = self.kind_rules.rank(experiment, recipe, run.model.parameters, frozen=frozen)
        return not self.breaches(checkpoint), checkpoint.digest == self.decision.digest, *rank

    def _precedence(self, experiment: Experiment) -> tuple[bool, bool, bool, int]:
        """An experiment that records the decision goes before one that was only used later."""
        ships = self.shipped.run.model if self.shipped else experiment.baseline
        decided = any(isinstance(event, Kept | Released) for event in experiment.history.events)
        agrees = self.decision.ships is not None and same_parameters(
            experiment.active.parameters, ships.parameters
        )
        history = experiment.history
        return decided and agrees, decided, bool(history.events), self._order[history.head]

    @property
    def gauge(self) -> Gauge:
        """The error that the project's verdicts are in."""
        scenario = self.experiment.scenario if self.experiment else self.terms.scenario
        return Gauge.of(scenario, rule_of(scenario))

    @cached_property
    def _order(self) -> dict[str, int]:
        """Each entry's place in the store, which depends on no clock."""
        return {entry.id: place for place, entry in enumerate(self.workspace.store)}

    def has_saved(self, strategy: str) -> bool:
        checkpoint = self.checkpoints.get(strategy)
        return bool(checkpoint and checkpoint.receipt and not self.breaches(checkpoint))

    def breaches(self, checkpoint: ProjectCheckpoint) -> list[str]:
        """How the checkpoint fails to keep to the budget."""
        return self.kind_rules.breaches(checkpoint.recipe)

    @property
    def matched(self) -> bool:
        within = [each.recipe for each in self.checkpoints.values() if not self.breaches(each)]
        return self.kind_rules.matched(within, self.comparison)


def enrol(workspace: Workspace, assignment: Assignment, learner: str) -> Experiment:
    """Open an assignment as `learner`. Opening it again returns to the work that is there."""
    return take_up(workspace, enrolment_in(assignment.terms, assignment.seat(learner)))


def take_up(workspace: Workspace, enrolment: Enrolment) -> Experiment:
    """If the budget has been corrected in the meantime, the experiment takes the new settings."""
    store, budget = workspace.store, enrolment.terms.budget
    earlier = project_enrolments(store, enrolment.project)
    open_enrolment(store, enrolment)
    experiment = assigned_experiment(workspace, enrolment)
    if any(each.terms.budget != budget for each in earlier):
        experiment.configure(capacity=budget.capacity, replay_frequency=budget.replay_frequency)
    return experiment


def assigned_experiment(workspace: Workspace, enrolment: Enrolment) -> Experiment:
    """The experiment on the learner's seed, which is opened if there is none."""
    terms = enrolment.terms
    if (experiment := Project(workspace).experiment) is None:
        # The instructor has declared the rule, whatever the learner has declared on the same data.
        scenario, seed = terms.scenario, enrolment.seat.seed
        settings, rule = terms.budget.settings(terms.strategies[1]), terms.rule or RULE
        experiment = workspace.open(
            Setup(scenario, seed, train_baseline(scenario, seed), settings, rule)
        )
    claim(workspace.store, enrolment, experiment.history.setup.id)
    return experiment


def _own_experiments(workspace: Workspace, enrolment: Enrolment) -> list[Experiment]:
    claimed, unclaimed = claimants(workspace.store), takes_unclaimed(workspace.store, enrolment)

    def is_own(experiment: Experiment) -> bool:
        projects = claimed[experiment.history.setup.id]
        return enrolment.project in projects if projects else unclaimed

    return [each for each in workspace.experiments if is_assigned(each, enrolment) and is_own(each)]


def is_assigned(experiment: Experiment, enrolment: Enrolment) -> bool:
    setup = experiment.history.setup
    assigned = (enrolment.terms.scenario, enrolment.seat.seed)
    same_rule = setup.rule.contract == (enrolment.terms.rule or RULE).contract
    return (setup.scenario, setup.seed) == assigned and same_rule and not setup.baseline.imported


def _same_start(one: Experiment, other: Experiment) -> bool:
    a, b = one.history.setup, other.history.setup
    return (a.scenario, a.seed, a.rule.contract) == (
        b.scenario,
        b.seed,
        b.rule.contract,
    ) and same_parameters(a.baseline.parameters, b.baseline.parameters)


def _checkpoints(experiment: Experiment) -> Iterator[ProjectCheckpoint]:
    """Every run and every frozen snapshot that the bench trained to its end."""
    history = experiment.history
    found: list[tuple[StoredRun, Receipt | None]] = [(run, None) for run in experiment.runs]
    for frozen in history.frozen.values():
        receipt = experiment.store.get(Receipt, frozen.receipt)
        about_this = same_parameters(receipt.baseline.parameters, experiment.baseline.parameters)
        if about_this and (run := history.runs.get(frozen.run)):
            found.append((StoredRun(run.id, run.number, Outcome(receipt.candidate.model)), receipt))
    for run, snapshot in found:
        recipe = run.model.own_recipe
        trained = recipe and (recipe.updates or not recipe.method.trains)
        if recipe and trained and not run.outcome.diverged_at:
            yield ProjectCheckpoint(experiment, run, recipe, snapshot)


def _fullest_budget(saved: list[ProjectCheckpoint]) -> Budget:
    """In self-study, the budget at which the learner has got furthest: the latest, if several."""
    reached: dict[Budget, set[tuple[str, bool]]] = {}
    for checkpoint in saved:
        if checkpoint.recipe.updates:
            steps = reached.pop(Budget.of(checkpoint.recipe), set())
            steps.add((checkpoint.recipe.strategy, False))
            steps.add((checkpoint.recipe.strategy, checkpoint.receipt is not None))
            reached[Budget.of(checkpoint.recipe)] = steps
    return max(reversed(reached), key=lambda budget: len(reached[budget]), default=Budget())
