"""The history and the stored runs, newest first, a page at a time."""

from pybench.analysis.comparison import run_name
from pybench.decision import entries as e
from pybench.decision.experiment import Experiment
from pybench.decision.models import Outcome
from pybench.decision.receipts import Receipt
from pybench.evidence.evaluation import evidence_title
from pybench.page.cards import baseline_card, card
from pybench.page.paging import one_page
from pybench.page.routing import request
from pybench.page.session import Session
from pybench.page.view import frozen_card
from pybench.record import Record, Time
from pybench.wording import plural


class Line(Record, frozen=True):
    number: int
    time: Time
    act: str
    detail: str
    receipt: str | None = None
    run: str | None = None


class HistoryPage(Record, frozen=True):
    lines: list[Line]
    pages: int
    summary: str


class ListedRun(Record, frozen=True):
    experiment: str
    run: str
    name: str
    detail: str


class RunsPage(Record, frozen=True):
    runs: list[ListedRun]
    pages: int


@request
def list_history(session: Session, page: int) -> HistoryPage:
    if (experiment := session.current) is None:
        return HistoryPage([], 1, "")
    history = experiment.history
    numbers, pages = one_page(range(len(history.events) + 1), page)
    lines = [
        _line(experiment, history.events[n - 1]) if n else _opening(experiment) for n in numbers
    ]
    summary = f"{plural(len(history.runs), 'run')}, {plural(len(history.frozen), 'receipt')}"
    return HistoryPage(lines, pages, summary)


@request
def list_runs(session: Session, page: int) -> RunsPage:
    """The runs of every experiment, since a comparison may span them."""
    experiments = enumerate(session.workspace.experiments, 1)
    shown, pages = one_page([(n, x, run) for n, x in experiments for run in x.runs], page)
    return RunsPage(
        [
            ListedRun(x.id, run.id, run_name(run), f"experiment {n}, {_state(run.outcome)}")
            for n, x, run in shown
        ],
        pages,
    )


def _opening(experiment: Experiment) -> Line:
    setup = experiment.history.setup
    shown = baseline_card(setup.baseline, setup.scenario, setup.lineage)
    detail = f"{shown.origin}, {shown.updates}, digest {shown.digest[:8]}"
    if setup.lineage:
        return Line(0, setup.time, "Link opened", f"{shown.name}: {detail}")
    return Line(0, setup.time, "Baseline frozen", detail)


def _state(outcome: Outcome) -> str:
    shown = card(outcome.model, "")
    diverged = f", diverged at update {outcome.diverged_at}" if outcome.diverged_at else ""
    return f"{shown.origin if outcome.model.imported else shown.updates}{diverged}"


def _line(experiment: Experiment, event: e.Event) -> Line:
    if reason := experiment.history.void.get(event.id):
        return Line(event.number, event.time, "Not honoured", reason)
    act, detail = _describe(experiment, event)
    run = _latest_state_of(experiment, event)
    return Line(event.number, event.time, act, detail, getattr(event, "receipt", None), run)


def _latest_state_of(experiment: Experiment, event: e.Event) -> str | None:
    """The run that stands as `event` left it, if any. Only that state can be recalled."""
    if isinstance(event, e.Adapted):
        outcome = event.outcome
    elif isinstance(event, e.Started | e.Filed):
        outcome = experiment.store.get(e.Run, event.run).outcome
    else:
        return None
    return event.run if experiment.run(event.run).outcome == outcome else None


def _describe(experiment: Experiment, event: e.Event) -> tuple[str, str]:
    runs, store = experiment.history.runs, experiment.store
    match event:
        case e.Configured(settings=s):
            return "Back to baseline", s.name.replace(s.strategy, s.method.title, 1)
        case e.Started() | e.Filed():
            outcome = store.get(e.Run, event.run).outcome
            act = "Run filed" if isinstance(event, e.Filed) else "Run started"
            act = "Imported" if outcome.model.imported else act
            act = "Stopped early" if runs[event.run].stopped_early else act
            return act, f"{run_name(runs[event.run])}, {_state(outcome)}"
        case e.Recalled():
            return "Run recalled", run_name(runs[event.run])
        case e.Adapted():
            act = "Interrupted" if event.interrupted else "Trained"
            return act, f"{run_name(runs[event.run])}, {_state(event.outcome)}"
        case e.Frozen() | e.Released():
            receipt = store.get(Receipt, event.receipt)
            shown = frozen_card(experiment, receipt)
            act = "Frozen" if isinstance(event, e.Frozen) else "Released"
            return act, f"{shown.name}, {shown.updates}: {receipt.explain().headline.lower()}"
        case e.Kept():
            return "Baseline kept", event.reason
        case e.Declared():
            return "Suite declared", f"{event.name}: {experiment.history.state_of(event)}"
        case e.Evaluated():
            receipt = store.get(Receipt, event.receipt)
            verdict = receipt.explain().headline
            return "Evaluated", f"{verdict} ({evidence_title(store, receipt)})"
        case e.SupportEnded(end=end):
            return "Support ended", f"{experiment.scenario.task.names[end.device]}: {end.reason}"
    lineage = experiment.history.setup.lineage
    if lineage and any(served.receipt for served in lineage.served):
        return "Rolled back", "The previous release is active again."
    return "Rolled back", "The original baseline is active again."
