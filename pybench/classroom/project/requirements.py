"""The project's checklist: what it asks for, and what is still missing.

Keeping the baseline is always an allowed decision, since marks for passing the gate would reward
cherry-picking. Only a constraint asks for an eligible model, and there everyone has one to find.
"""

from typing import Literal

from pybench.analysis.plans import DeclaredSweep
from pybench.classroom.project.assignment import Extra
from pybench.classroom.project.brief import brief_sections, check_figures
from pybench.classroom.project.decision_fields import SHIPS
from pybench.classroom.project.project import Project
from pybench.classroom.project.rubric import CRITERIA
from pybench.classroom.project.transfer import transfer_score
from pybench.decision.chain import Chain
from pybench.decision.entries import Kept, Released
from pybench.decision.task_rules import rule_of
from pybench.evidence.ledger import first_look_warning
from pybench.maths.network import same_parameters
from pybench.maths.strategies import strategy_named
from pybench.record import Record
from pybench.studio.status import studio_shortfall
from pybench.wording import listing

SWEEP_SEEDS = 50

ChecklistPart = Literal["checkpoints", "decision", "transfer", "further"]


class Requirement(Record, frozen=True):
    key: str
    part: ChecklistPart
    title: str
    met: bool
    detail: str
    action: str | None = None
    """The label of the button that completes it, if the bench can do so."""
    page: str | None = None
    """The page on which the learner can complete it, if the bench cannot."""


def requirements(project: Project) -> list[Requirement]:
    terms, kind = project.terms, project.kind_rules
    return [
        _baseline(project),
        *(_checkpoint(project, strategy) for strategy in kind.required_strategies),
        *([_search(project)] if kind.must_find_model else []),
        _choice(project),
        _recorded(project),
        _figures(project),
        _brief(project),
        *([_transfer(project)] if terms.rubric.transfer else []),
        *(extra_requirement(project, extra) for extra in terms.requires),
    ]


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
    if apart := project.breaches(checkpoint):
        return found(f"{run} is not matched: it has {'; '.join(apart)}.", make)
    if checkpoint.receipt is None:
        return found(f"{run} is matched, but not frozen yet.", "Freeze it")
    return found(f"{run} is frozen, with matched settings.")


def _search(project: Project) -> Requirement:
    """It has no action: finding the model is the learner's work."""

    def found(met: bool, detail: str) -> Requirement:
        title = "An eligible model within the limits"
        return Requirement(
            "search", "checkpoints", title, met, detail, page=None if met else "Bench"
        )

    eligible = [project.checkpoints[s] for s, row in project.rows.items() if row.verdict.eligible]
    within = [each for each in eligible if not project.breaches(each)]
    if frozen := [each for each in within if each.receipt]:
        return found(True, f"Run {frozen[0].run.number} is eligible, within the limits and frozen.")
    if within:
        return found(False, f"Run {within[0].run.number} qualifies, but is not frozen yet.")
    if eligible:
        over = listing(project.breaches(eligible[0]))
        return found(False, f"Run {eligible[0].run.number} is eligible, but has {over}.")
    return found(False, "No run within the limits is eligible yet.")


def _choice(project: Project) -> Requirement:
    def found(met: bool, detail: str) -> Requirement:
        return Requirement("choice", "decision", "A choice that the rule allows", met, detail)

    ships = project.decision.ships
    if project.decision[SHIPS].in_conflict:
        return found(False, "The choice has more than one version.")
    if ships is None:
        return found(False, "No model is chosen.")
    if project.decision.keeps_baseline:
        return found(True, "The baseline stays, which the rule always allows.")
    title = strategy_named(ships).title
    if ships not in project.terms.strategies:
        return found(False, f"{title} is chosen, but is not one of this project’s strategies.")
    if not project.has_saved(ships):
        wanted = project.kind_rules.checkpoint_wanted
        return found(False, f"{title} is chosen, but has no {wanted}.")
    if project.shipped is None:
        return found(False, f"The chosen run of {title} is no longer the project’s checkpoint.")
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
    # A project is about a chain's first link, and the learner may have gone on from there.
    gone_on = bool(Chain(project.workspace, experiment).built_on(experiment))
    state = "the first link’s release" if gone_on else "the active model"
    warning = " Changing that withdraws the later links of this chain." * gone_on
    if not project.decision.keeps_baseline:
        chosen = project.checkpoints[ships].run.model
        if history.released and same_parameters(chosen.parameters, experiment.active.parameters):
            return found(True, f"The chosen checkpoint is {state}.")
        return found(False, f"The chosen checkpoint is not {state}.{warning}", "Release it")
    if history.released:
        return found(False, f"A candidate is still {state}.{warning}", "Roll back and record it")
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
    sections = brief_sections(project)
    empty = [section.title.lower() for section in sections if not section.text]
    detail = "Every section has text. Only a reader can judge it."
    doubled = [section.title.lower() for section in sections if section.state.in_conflict]
    if doubled:
        detail = f"More than one version of the text on {', '.join(doubled)}."
    elif empty:
        detail = f"No text yet on {', '.join(empty)}."
    elif not sections:
        detail = "This assignment asks for no brief."
    met = not (empty or doubled)
    return Requirement("brief", "decision", "Brief (text presence only)", met, detail)


def _transfer(project: Project) -> Requirement:
    marks = transfer_score(project.standings)
    detail = (
        f"{marks.answered} of {marks.cases} answered: {marks.right_first} right at the first "
        f"attempt, {marks.right_with_retries} with retries."
    )
    met = marks.answered == marks.cases
    return Requirement("transfer", "transfer", "Transfer cases", met, detail)


def _sweep(project: Project) -> tuple[bool, str]:
    wanted = project.kind_rules.required_strategies[1:]
    for declared in project.workspace.store.of(DeclaredSweep):
        plan = declared.plan
        same_rule = rule_of(plan.scenario).contract == rule_of(project.terms.scenario).contract
        covers = (
            plan.scenario == project.terms.scenario
            and same_rule
            and set(wanted) <= set(plan.strategies)
        )
        if covers and declared.seeds_done == plan.seeds >= SWEEP_SEEDS:
            return True, f"{plan.description}."
    titles = listing([strategy_named(name).title for name in wanted])
    of = f", with {titles}" if titles else ""
    return False, f"No sweep of {SWEEP_SEEDS} seeds or more has finished on this task{of}."


def _first_look(project: Project) -> tuple[bool, str]:
    store, looked = project.workspace.store, False
    for history in (experiment.history for experiment in project.family):
        for key, results in history.evaluations.items():
            looked = looked or bool(results)
            if any(
                r.evidence == "first-look" and not first_look_warning(store, r) for r in results
            ):
                return True, f"“{history.declarations[key].name}” had a first look."
    if looked:
        return False, "No evaluation so far counts as a first look."
    return False, "No frozen model has been measured on a test set."


def _studio(project: Project) -> tuple[bool, str]:
    _, reasons = studio_shortfall(project.workspace.store)
    return not reasons, " ".join(
        reasons
    ) or "This code passes the checks, and has run a whole plan."


def extra_requirement(project: Project, extra: Extra) -> Requirement:
    """Work that an assignment may add to the project. It is met whatever its results are."""
    check, page = {
        "sweep": (_sweep, "Compare"),
        "first_look": (_first_look, "Evidence"),
        "studio": (_studio, "Studio"),
    }[extra]
    met, detail = check(project)
    title = CRITERIA[extra].title
    return Requirement(extra, "further", title, met, detail, page=None if met else page)
