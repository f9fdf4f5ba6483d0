"""What the bench shows after every request. Its cost does not grow with the history."""

from typing import Literal

from pybench.decision.chain import Chain
from pybench.decision.entries import Kept, RolledBack
from pybench.decision.experiment import Experiment
from pybench.decision.explanation import Explanation
from pybench.decision.gate import Scores
from pybench.decision.task_rules import defaults_of
from pybench.decision.workspace import Workspace
from pybench.evidence.evaluation import failed_evaluations
from pybench.page.active_model import (
    active_card,
    active_failures,
    active_warnings,
    frozen_card,
    release_warnings,
    roll_back_note,
    why_not_current,
)
from pybench.page.cards import (
    BASELINE_IS_FIXED,
    Card,
    Exact,
    ImportNotes,
    exact_numbers,
    experiment_name,
    import_notes,
    own_baseline,
    run_card,
)
from pybench.page.pictures import Pictures, pictures
from pybench.page.session import Controls, Session
from pybench.page.strategy_notes import StrategyNote, strategy_note
from pybench.page.task_picture import Drawn, TaskPicture, task_picture
from pybench.page.terms_view import TermsView, terms_view
from pybench.page.trace import Trace, trace
from pybench.record import Record

Action = Literal["train", "adapt", "choose", "freeze", "release", "roll back"]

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
    """What users get. Every link of a chain shows the same model."""
    active_is: Literal["baseline", "candidate"]
    active_release: str | None
    """The ID of the release that Roll back would withdraw."""
    active_warnings: list[str]
    failed_evaluation: bool
    roll_back_note: str
    kept_because: str | None
    candidate: Card
    exact: Exact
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
    terms: TermsView
    links: int
    usual_updates: int
    strategy: StrategyNote
    blocked: Blocked
    bench: Bench | None
    next_action: Action | None
    """The one action that the page emphasises. "choose" means another strategy."""


def view(session: Session) -> View:
    controls, workspace = session.controls, session.workspace
    return View(
        len(workspace.store),
        controls,
        controls.scenario.title,
        [Listed(e.id, experiment_name(e, n)) for n, e in enumerate(workspace.experiments, 1)],
        task_picture(Drawn.of(controls.scenario, session.current)),
        terms_view(session),
        controls.scenario.links,
        defaults_of(controls.scenario).updates,
        strategy_note(controls.settings, controls.updates, controls.scenario),
        _blocked(session),
        _bench(session, session.current) if session.current else None,
        _next_action(session),
    )


def _next_action(session: Session) -> Action | None:
    if (experiment := session.current) is None:
        return "train"
    chain = Chain(session.workspace, experiment)
    if active_failures(chain):
        return "roll back"
    if why_not_current(experiment, chain):
        return None
    candidate, receipt = experiment.candidate, experiment.last_receipt
    untrained = not (candidate.own_recipe and candidate.own_recipe.updates)
    if (untrained or session.remaining) and not experiment.why_not_adapt():
        return "adapt"
    if experiment.why_not_freeze() or not experiment.assess(candidate.parameters).verdict.eligible:
        return "choose"
    if receipt is None or receipt.candidate.digest != candidate.digest:
        return "freeze"
    declined = isinstance(experiment.history.events[-1], Kept | RolledBack)
    if declined or experiment.why_not_release() or failed_evaluations(experiment, receipt):
        return None
    return "release"


def _blocked(session: Session) -> Blocked:
    if (experiment := session.current) is None:
        return Blocked(session.why_no_results(session.controls.scenario), *[_NO_BASELINE] * 6)
    chain = Chain(session.workspace, experiment)
    return Blocked(
        BASELINE_IS_FIXED,
        experiment.why_not_adapt(),
        None if experiment.history.working else "The candidate is the baseline already.",
        experiment.why_not_freeze(),
        experiment.why_not_release(),
        chain.current.why_not_roll_back(),
        why_not_current(experiment, chain) or experiment.why_not_keep_baseline(),
    )


def _bench(session: Session, experiment: Experiment) -> Bench:
    history, working = experiment.history, experiment.working
    candidate, lineage = working.model, history.setup.lineage
    found, own = experiment.assess(candidate.parameters), own_baseline(candidate, experiment)
    before, after = found.baseline, found.candidate
    last = history.events[-1] if history.events else None
    chain = Chain(session.workspace, experiment)
    return Bench(
        active=active_card(chain),
        active_is="candidate" if chain.current.history.released else "baseline",
        active_release=next((release.id for release in reversed(chain.standing)), None),
        active_warnings=active_warnings(chain, experiment),
        failed_evaluation=bool(active_failures(chain)),
        roll_back_note=roll_back_note(chain),
        kept_because=last.reason if isinstance(last, Kept) else None,
        candidate=run_card(experiment, candidate, history.working),
        exact=exact_numbers(found, candidate),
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
        pictures=pictures(experiment, active=chain.active),
        trace=trace(experiment),
    )


def _selection(workspace: Workspace, experiment: Experiment) -> Selection | None:
    receipt, released = experiment.last_receipt, experiment.history.released
    if receipt is None:
        return None
    frozen, warnings = frozen_card(experiment, receipt), []
    if experiment.candidate.digest != receipt.candidate.digest:
        warnings.append("The candidate has changed since.")
    if receipt.eligible and receipt != released and not experiment.why_set_aside():
        warnings += release_warnings(workspace, experiment, receipt)
    if not receipt.eligible and released:
        warnings.append("Users keep the earlier release.")
    selects = "the candidate" if receipt.eligible else "the baseline"
    summary = f"{frozen.name}, {frozen.updates}: selects {selects}."
    sound = receipt.eligible and not failed_evaluations(experiment, receipt)
    return Selection(receipt.id, summary, sound, warnings)
