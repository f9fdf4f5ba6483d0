"""What the project asks for, what is still missing, and the action that supplies it.

Keeping the baseline is always an allowed decision, since marks for passing the gate would reward
cherry-picking. Only a constraint asks for an eligible model, and there everyone has one to find.
"""

from typing import Literal

from pybench.classroom.project import further
from pybench.classroom.project.assignment import Extra
from pybench.classroom.project.brief import sections_of
from pybench.classroom.project.figures import check_figures
from pybench.classroom.project.project import Project, assigned_experiment
from pybench.classroom.project.rubric import CRITERIA
from pybench.classroom.project.transfer.practice import transfer_score
from pybench.decision.entries import Kept, Released
from pybench.decision.experiment import Experiment
from pybench.errors import BenchError
from pybench.maths.network import same_parameters
from pybench.maths.strategies import strategy_named
from pybench.record import Record
from pybench.wording import listing

Part = Literal["checkpoints", "decision", "transfer", "further"]


class Requirement(Record, frozen=True):
    key: str
    part: Part
    title: str
    met: bool
    detail: str
    action: str | None = None
    """What `complete` would do, where the bench can do it."""
    page: str | None = None
    """Where the learner can do it, where the bench cannot."""


def requirements(project: Project) -> list[Requirement]:
    terms = project.terms
    return [
        _baseline(project),
        *(_checkpoint(project, strategy) for strategy in terms.required_strategies),
        *([_search(project)] if terms.constrained else []),
        _choice(project),
        _recorded(project),
        _figures(project),
        _brief(project),
        *([_transfer(project)] if terms.rubric.transfer else []),
        *(_further(project, extra) for extra in terms.requires),
    ]


def choice_title(strategy: str) -> str:
    method = strategy_named(strategy)
    title = method.title if method.title.isupper() else method.title.lower()
    return f"Release {title}" if method.trains else "Keep the baseline"


def complete(project: Project, key: str) -> Experiment:
    """Take a requirement's action with the bench's ordinary steps. Return where it was taken.

    One that is met already is left as it is, so asking twice does no harm.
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
    if setup.lineage:
        origin = f"The model in service when link {setup.scenario.link - 1} ended"
    return found(
        True, f"{origin}, on {setup.scenario.title if setup.scenario.data else setup.scenario}."
    )


def _checkpoint(project: Project, strategy: str) -> Requirement:
    method, checkpoint = strategy_named(strategy), project.checkpoints.get(strategy)

    def found(detail: str, action: str | None = None) -> Requirement:
        title, met = f"{method.title} checkpoint", project.has_saved(strategy)
        ready = project.experiment and not project.lacks_assigned_baseline
        return Requirement(strategy, "checkpoints", title, met, detail, action if ready else None)

    make = "Train and freeze" if method.trains else "Freeze the control"
    if checkpoint is None:
        return found("There is no such run yet.", make)
    run = f"Run {checkpoint.run.number}"
    if apart := project.breaches(checkpoint.recipe):
        return found(f"{run} is not matched: it has {'; '.join(apart)}.", make)
    if checkpoint.receipt is None:
        return found(f"{run} is matched, but not frozen in a receipt.", "Freeze it")
    return found(f"{run} is frozen, with matched settings.")


def _search(project: Project) -> Requirement:
    """It has no action: finding the model is the learner's work."""

    def found(met: bool, detail: str) -> Requirement:
        title = "An eligible model within the limits"
        return Requirement(
            "search", "checkpoints", title, met, detail, page=None if met else "Bench"
        )

    eligible = [project.checkpoints[s] for s, row in project.rows.items() if row.verdict.eligible]
    within = [each for each in eligible if not project.breaches(each.recipe)]
    if frozen := [each for each in within if each.receipt]:
        return found(True, f"Run {frozen[0].run.number} is eligible, within the limits and frozen.")
    if within:
        return found(False, f"Run {within[0].run.number} would do, but is not frozen in a receipt.")
    if eligible:
        over = listing(project.breaches(eligible[0].recipe))
        return found(False, f"Run {eligible[0].run.number} is eligible, but has {over}.")
    return found(False, "No run within the limits is eligible yet.")


def _choice(project: Project) -> Requirement:
    def found(met: bool, detail: str) -> Requirement:
        return Requirement("choice", "decision", "A choice that the rule allows", met, detail)

    ships = project.decision.ships
    if ships is None:
        return found(False, "No model is chosen.")
    if project.decision.keeps_baseline:
        return found(True, "The baseline stays, which the rule always allows.")
    title = strategy_named(ships).title
    if ships not in project.terms.strategies:
        return found(False, f"{title} is chosen, but is not one of this project’s strategies.")
    if not project.has_saved(ships):
        limited = project.terms.constrained
        wanted = "frozen checkpoint within the limits" if limited else "matched, frozen checkpoint"
        return found(False, f"{title} is chosen, but has no {wanted}.")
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
    if not project.decision.keeps_baseline:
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
    sections = sections_of(project.terms, project.decision)
    empty = [section.title.lower() for section in sections if not section.text]
    detail = "Text present in every section. Only a reader can judge it."
    if empty:
        detail = f"No text yet on {', '.join(empty)}."
    elif not sections:
        detail = "This assignment asks for no brief."
    return Requirement("brief", "decision", "Brief (text presence only)", not empty, detail)


def _transfer(project: Project) -> Requirement:
    marks = transfer_score(project.standings)
    detail = (
        f"{marks.answered} of {marks.cases} answered: {marks.right_first} right at the first "
        f"attempt, {marks.right_with_retries} with retries."
    )
    met = marks.answered == marks.cases
    return Requirement("transfer", "transfer", "Transfer cases", met, detail)


def _further(project: Project, extra: Extra) -> Requirement:
    check, page = further.CHECKS[extra]
    met, detail = check(project)
    title = CRITERIA[extra].title
    return Requirement(extra, "further", title, met, detail, page=None if met else page)


def _save(project: Project, experiment: Experiment, strategy: str) -> Experiment:
    held = project.checkpoints.get(strategy)
    if held and not project.breaches(held.recipe) and held.experiment is experiment:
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
    if experiment.history.released:
        experiment.roll_back()
    experiment.keep_baseline("This is the project’s decision. Its brief gives the reasons.")
    return experiment
