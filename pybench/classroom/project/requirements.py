"""What the project asks for, what is still missing, and the action that mends it.

No requirement asks that a candidate pass the gate: keeping the baseline meets them all. Marks for
passing would reward cherry-picking.
"""

from typing import Literal

from msgspec.structs import asdict

from pybench.classroom.project.figures import check_figures
from pybench.classroom.project.project import Project, assigned_experiment
from pybench.classroom.project.transfer.practice import transfer_score
from pybench.decision.entries import Kept, Released
from pybench.decision.experiment import Experiment
from pybench.errors import BenchError
from pybench.maths.network import same_parameters
from pybench.maths.recipes import CORE_STRATEGIES, STRATEGY_TITLES, Strategy
from pybench.record import Record

Part = Literal["checkpoints", "decision", "transfer"]

BRIEF_PROMPTS = {
    "evidence": "Which measurements support the choice, and what class of evidence are they?",
    "retention": "What happens to the old task under each strategy, and why?",
    "cost": "What does the choice cost in examples fitted and stored, and is that worth it?",
    "limits": "What does this record not show? What would you check before a real release?",
}
CHOICES: dict[Strategy, str] = {
    "no-adaptation": "Keep the baseline",
    "new-only": "Release new only",
    "replay": "Release replay",
}


class Requirement(Record, frozen=True):
    key: str
    part: Part
    title: str
    met: bool
    detail: str
    action: str | None = None
    """What `complete` would do, where the bench can do it."""


def requirements(project: Project) -> list[Requirement]:
    return [
        _baseline(project),
        *(_checkpoint(project, strategy) for strategy in CORE_STRATEGIES),
        _choice(project),
        _recorded(project),
        _figures(project),
        _brief(project),
        _transfer(project),
    ]


def complete(project: Project, key: str) -> Experiment:
    """Take a requirement's action with the bench's ordinary steps. Return where it was taken."""
    if not any(r.key == key and r.action for r in requirements(project)):
        raise BenchError("The bench has nothing to do for that requirement now.")
    if project.enrolment and key == "baseline":
        return assigned_experiment(project.workspace, project.enrolment)
    if project.experiment is None:
        return project.workspace.train_baseline()
    for strategy in CORE_STRATEGIES:
        if key == strategy:
            return _save(project, project.experiment, strategy)
    return _record(project, project.experiment)


def _baseline(project: Project) -> Requirement:
    def found(met: bool, detail: str, action: str | None = None) -> Requirement:
        return Requirement("baseline", "checkpoints", "One baseline", met, detail, action)

    if project.enrolment and project.lacks_assigned_baseline:
        seed = project.enrolment.seat.seed
        return found(False, f"No baseline is from the assigned seed, {seed}.", "Train it")
    if project.experiment is None:
        return found(False, "No baseline has been trained.", "Train it")
    setup = project.experiment.history.setup
    origin = "Imported" if setup.baseline.imported else f"Trained from seed {setup.seed}"
    return found(True, f"{origin}, on {setup.scenario}.")


def _checkpoint(project: Project, strategy: Strategy) -> Requirement:
    def found(detail: str, action: str | None = None) -> Requirement:
        title, met = f"{STRATEGY_TITLES[strategy]} checkpoint", project.has_saved(strategy)
        ready = project.experiment and not project.lacks_assigned_baseline
        return Requirement(strategy, "checkpoints", title, met, detail, action if ready else None)

    budget, checkpoint = project.budget, project.checkpoints.get(strategy)
    make = "Freeze the control" if strategy == "no-adaptation" else "Train and freeze"
    if checkpoint is None:
        return found("There is no such run yet.", make)
    run, recipe = f"Run {checkpoint.run.number}", checkpoint.recipe
    if not budget.fits(recipe):
        settings = (
            ("update count", recipe.updates or budget.updates, budget.updates),
            ("capacity", recipe.capacity, budget.capacity),
            ("replay frequency", recipe.replay_frequency, budget.replay_frequency),
        )
        apart = "; ".join(f"{name} {a:,}, not {b:,}" for name, a, b in settings if a != b)
        return found(f"{run} is not matched: it has {apart}.", make)
    if checkpoint.receipt is None:
        return found(f"{run} is matched, but not frozen in a receipt.", "Freeze it")
    return found(f"{run} is frozen, with matched settings.")


def _choice(project: Project) -> Requirement:
    def found(met: bool, detail: str) -> Requirement:
        return Requirement("choice", "decision", "A choice that the rule allows", met, detail)

    ships = project.decision.ships
    if ships is None:
        return found(False, "No model is chosen.")
    if ships == "no-adaptation":
        return found(True, "The baseline stays, which the rule always allows.")
    title = STRATEGY_TITLES[ships]
    if not project.has_saved(ships):
        return found(False, f"{title} is chosen, but has no matched, frozen checkpoint.")
    verdict = project.rows[ships].verdict
    if not verdict.eligible:
        return found(False, f"{title} is chosen, but cannot be released. {verdict.reason}")
    return found(True, f"{title} is chosen, and recomputes as eligible.")


def _recorded(project: Project) -> Requirement:
    def found(met: bool, detail: str, action: str | None = None) -> Requirement:
        return Requirement("recorded", "decision", "The record agrees", met, detail, action)

    experiment, ships = project.experiment, project.decision.ships
    if experiment is None or ships is None or not _choice(project).met:
        return found(False, "This needs a baseline and an allowed choice first.")
    history = experiment.history
    if ships != "no-adaptation":
        chosen = project.checkpoints[ships].run.model
        if history.released and same_parameters(chosen.parameters, experiment.active.parameters):
            return found(True, "The chosen checkpoint is the active model.")
        return found(False, "The chosen checkpoint is not the active model.", "Release it")
    if history.released:
        return found(False, "A candidate is still active.", "Roll back and record it")
    acts = [event for event in history.events if isinstance(event, Kept | Released)]
    if acts and isinstance(acts[-1], Kept):
        return found(True, "The history records the decision to keep the baseline.")
    return found(False, "The history does not record this decision.", "Record it")


def _figures(project: Project) -> Requirement:
    figures = check_figures(project)
    agree = sum(figure.status == "agrees" for figure in figures)
    detail = f"{agree} of {len(figures)} agree with the recomputed record."
    return Requirement("figures", "decision", "Stated figures", agree == len(figures), detail)


def _brief(project: Project) -> Requirement:
    empty = [name for name, text in asdict(project.decision.brief).items() if not text.strip()]
    detail = (
        f"No text yet on {', '.join(empty)}."
        if empty
        else "Text present in all four sections. Only a reader can judge it."
    )
    return Requirement("brief", "decision", "Brief (text presence only)", not empty, detail)


def _transfer(project: Project) -> Requirement:
    marks = transfer_score(project.standings)
    detail = (
        f"{marks.answered} of {marks.cases} answered: {marks.right_first} right at the first "
        f"attempt, {marks.right_with_retries} with retries."
    )
    met = marks.answered == marks.cases
    return Requirement("transfer", "transfer", "Transfer cases", met, detail)


def _save(project: Project, experiment: Experiment, strategy: Strategy) -> Experiment:
    held = project.checkpoints.get(strategy)
    if held and project.budget.fits(held.recipe) and held.experiment is experiment:
        run = held.run
    else:
        run = experiment.file_run(project.budget.settings(strategy), project.budget.updates)
    experiment.recall(run.id)
    experiment.freeze()
    return experiment


def _record(project: Project, experiment: Experiment) -> Experiment:
    ships = project.decision.ships
    if ships and ships != "no-adaptation":
        experiment.release(project.checkpoints[ships].receipt)
        return experiment
    if experiment.history.released:
        experiment.roll_back()
    experiment.keep_baseline("This is the project’s decision. Its brief gives the reasons.")
    return experiment
