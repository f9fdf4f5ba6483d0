"""What the bench shows after every request. Its cost does not grow with the history."""

from typing import Literal

from pybench.analysis.diagnosis import limits_in_units
from pybench.decision.entries import Kept
from pybench.decision.experiment import Experiment
from pybench.decision.explanation import Explanation, worse_on
from pybench.decision.gate import Rule, Scores, rule_named
from pybench.decision.receipts import Receipt
from pybench.decision.workspace import Workspace
from pybench.evidence.evaluation import evidence_title, failed_evaluations
from pybench.evidence.exposure import public_cases
from pybench.maths.strategies.strategy import Work
from pybench.page.cards import (
    BASELINE_IS_FROZEN,
    Card,
    ImportNotes,
    baseline_card,
    card,
    experiment_name,
    import_notes,
    own_baseline,
    run_card,
)
from pybench.page.pictures import Pictures, pictures
from pybench.page.session import Controls, Session
from pybench.page.strategy_notes import StrategyNote, strategy_note
from pybench.page.task_picture import Drawn, TaskPicture, task_picture
from pybench.page.trace import Trace, trace
from pybench.record import Record

_NO_BASELINE = "Train a baseline first."


class Blocked(Record, frozen=True):
    """Why each action is unavailable, or None."""

    train_baseline: str | None
    adapt: str | None
    restart: str | None
    freeze: str | None
    release: str | None
    roll_back: str | None
    keep_baseline: str | None


class Selection(Record, frozen=True):
    """The latest freeze."""

    receipt: str
    summary: str
    sound: bool
    """Eligible, with no failed evaluation against it."""
    warnings: list[str]


class OtherBaseline(Record, frozen=True):
    """An imported candidate says that it came from another baseline."""

    note: str
    can_open: bool


class Bench(Record, frozen=True):
    active: Card
    active_is: Literal["baseline", "candidate"]
    active_warnings: list[str]
    failed_evaluation: bool
    roll_back_note: str
    kept_because: str | None
    candidate: Card
    work: Work | None
    verdict: Explanation
    baseline_scores: Scores
    candidate_scores: Scores
    looks: int
    candidate_import: ImportNotes | None
    baseline_import: ImportNotes | None
    other_baseline: OtherBaseline | None
    stopped_early: bool
    selection: Selection | None
    remaining: int
    interrupted: bool
    other_copies: list[int]
    """The numbers of the experiments from which this one's history diverged."""
    pictures: Pictures
    trace: Trace


class Listed(Record, frozen=True):
    id: str
    name: str


class View(Record, frozen=True):
    revision: int
    """Grows with the workspace, so that a panel knows when to ask again."""
    controls: Controls
    task: str
    experiments: list[Listed]
    picture: TaskPicture
    rule: Rule
    links: int
    limits_in_units: str
    strategy: StrategyNote
    blocked: Blocked
    bench: Bench | None


def view(session: Session) -> View:
    controls, workspace = session.controls, session.workspace
    rule = rule_named(controls.rule)
    return View(
        len(workspace.store),
        controls,
        controls.scenario.title,
        [Listed(e.id, experiment_name(e, n)) for n, e in enumerate(workspace.experiments, 1)],
        task_picture(Drawn.of(controls.scenario, session.current)),
        rule,
        controls.scenario.links,
        limits_in_units(controls.scenario, rule),
        strategy_note(controls.settings, controls.updates, controls.scenario),
        _blocked(session.current),
        _bench(session, session.current) if session.current else None,
    )


def frozen_card(experiment: Experiment, receipt: Receipt) -> Card:
    event = experiment.history.frozen.get(receipt.id)
    model = receipt.candidate.model
    return run_card(experiment, model, event.run) if event else card(model, model.label)


def release_warnings(workspace: Workspace, experiment: Experiment, receipt: Receipt) -> list[str]:
    """What speaks against releasing an eligible receipt."""
    warnings = []
    if failed_evaluations(experiment, receipt):
        warnings.append("It failed a declared evaluation.")
    if worse := _worse_than(receipt, experiment.history.released):
        warnings.append(f"It is worse than the active model on {worse}.")
    if _has_later_link(workspace, experiment):
        warnings.append("Releasing it withdraws the later links of this chain.")
    return warnings


def _has_later_link(workspace: Workspace, experiment: Experiment) -> bool:
    return any(x.previous is experiment and not x.why_set_aside() for x in workspace.experiments)


def _roll_back_note(workspace: Workspace, experiment: Experiment) -> str:
    link = experiment.last_to_release or experiment
    if link.previous and link.previous.last_to_release:
        note = "Returns to the previous release."
    else:
        note = f"Makes the {'first ' if experiment.previous else ''}baseline active again."
    later = link is not experiment or _has_later_link(workspace, link)
    return f"{note} {'Later links are withdrawn.' if later else 'The record stays.'}"


def _worse_than(receipt: Receipt, other: Receipt | None) -> str:
    """Where an eligible candidate is worse than `other`'s, or with None than the baseline."""
    if other:
        return worse_on(receipt.candidate.scores, other.candidate.scores, receipt.scenario)
    worse = worse_on(receipt.candidate.scores, receipt.baseline.scores, receipt.scenario)
    return worse and f"{worse}, within the limit on {public_cases(receipt.scenario.task)}"


def _blocked(experiment: Experiment | None) -> Blocked:
    if experiment is None:
        return Blocked(None, *[_NO_BASELINE] * 6)
    return Blocked(
        BASELINE_IS_FROZEN,
        experiment.why_not_adapt(),
        None if experiment.history.working else "The candidate is the baseline already.",
        experiment.why_not_freeze(),
        experiment.why_not_release(),
        experiment.why_not_roll_back(),
        experiment.why_not_keep_baseline(),
    )


def _bench(session: Session, experiment: Experiment) -> Bench:
    history, working = experiment.history, experiment.working
    candidate, released, lineage = working.model, history.released, history.setup.lineage
    found, own = experiment.assess(candidate.parameters), own_baseline(candidate, experiment)
    before, after = found.baseline, found.candidate
    recipe, last = candidate.own_recipe, history.events[-1] if history.events else None
    serving = experiment.last_to_release or experiment  # in a chain, perhaps an earlier link
    failures = failed_evaluations(serving, serving.history.released)
    return Bench(
        active=frozen_card(experiment, released)
        if released
        else baseline_card(experiment.baseline, experiment.scenario, lineage),
        active_is="candidate" if released else "baseline",
        active_warnings=_active_warnings(experiment, failures),
        failed_evaluation=bool(failures),
        roll_back_note=_roll_back_note(session.workspace, experiment),
        kept_because=last.reason if isinstance(last, Kept) else None,
        candidate=run_card(experiment, candidate, history.working),
        work=recipe.work(recipe.updates) if recipe else None,
        verdict=found.explain().after_divergence(working.diverged_at),
        baseline_scores=before,
        candidate_scores=after,
        looks=experiment.store.looks[history.suite.identity],
        candidate_import=import_notes("candidate", candidate, after, experiment.scenario),
        baseline_import=None  # a file's claims are about the link that it was imported into
        if lineage
        else import_notes("baseline", experiment.baseline, before, experiment.scenario),
        other_baseline=OtherBaseline(str(own), own.scenario is not None) if own else None,
        stopped_early=bool(history.working and history.runs[history.working].stopped_early)
        and not experiment.progress,
        selection=_selection(session.workspace, experiment),
        remaining=session.remaining,
        interrupted=experiment.progress is not None and not session.training,
        other_copies=[
            number
            for number, other in enumerate(session.workspace.experiments, 1)
            if other is not experiment and other.history.setup is history.setup
        ],
        pictures=pictures(experiment),
        trace=trace(experiment),
    )


def _active_warnings(experiment: Experiment, failures: list[Receipt]) -> list[str]:
    history, set_aside = experiment.history, experiment.why_set_aside()
    warnings = [set_aside] if set_aside else []
    if failures:
        failed = failures[0]
        evidence = evidence_title(experiment.store, failed)
        warnings.append(
            f"The active model failed a declared evaluation ({evidence}). "
            f"{failed.explain().reason} Nothing was rolled back for you."
        )
    if history.released and (worse := _worse_than(history.released, history.replaced)):
        warnings.append(f"The release is worse than the model it replaced on {worse}.")
    return warnings


def _selection(workspace: Workspace, experiment: Experiment) -> Selection | None:
    receipt, released = experiment.last_receipt, experiment.history.released
    if receipt is None:
        return None
    frozen, warnings = frozen_card(experiment, receipt), []
    if experiment.candidate.digest != receipt.candidate.digest:
        warnings.append("The working candidate has moved past this receipt.")
    if receipt.eligible and receipt != released:
        warnings += release_warnings(workspace, experiment, receipt)
    if not receipt.eligible and released:
        warnings.append("A failed receipt does not demote the earlier release.")
    selects = "the candidate" if receipt.eligible else "the baseline"
    summary = f"{frozen.name}, {frozen.updates}: selects {selects}."
    sound = receipt.eligible and not failed_evaluations(experiment, receipt)
    return Selection(receipt.id, summary, sound, warnings)
