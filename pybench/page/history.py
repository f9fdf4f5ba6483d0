"""The history and the stored runs, newest first, a page at a time."""

from collections.abc import Sequence
from typing import TypeVar

from pybench.decision import entries as e
from pybench.decision.experiment import Experiment
from pybench.decision.models import Outcome
from pybench.decision.receipts import Receipt
from pybench.evidence.comparison import run_name
from pybench.evidence.evaluation import evidence_title
from pybench.maths.recipes import STRATEGY_TITLES
from pybench.page.cards import baseline_card, card
from pybench.page.session import Request, Session
from pybench.page.view import frozen_card
from pybench.record import Record, Time
from pybench.wording import plural

T = TypeVar("T")
PAGE_SIZE = 8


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


class ListHistory(Request, frozen=True):
    page: int

    def run(self, session: Session) -> HistoryPage:
        if (experiment := session.current) is None:
            return HistoryPage([], 1, "")
        history = experiment.history
        numbers, pages = _page(range(len(history.events) + 1), self.page)
        lines = [
            _line(experiment, history.events[n - 1]) if n else _opening(experiment) for n in numbers
        ]
        summary = f"{plural(len(history.runs), 'run')}, {plural(len(history.frozen), 'receipt')}"
        return HistoryPage(lines, pages, summary)


class ListRuns(Request, frozen=True):
    """The runs of every experiment, since a comparison may span them."""

    page: int

    def run(self, session: Session) -> RunsPage:
        experiments = enumerate(session.workspace.experiments, 1)
        shown, pages = _page([(n, x, run) for n, x in experiments for run in x.runs], self.page)
        return RunsPage(
            [
                ListedRun(x.id, run.id, run_name(run), f"experiment {n}, {_state(run.outcome)}")
                for n, x, run in shown
            ],
            pages,
        )


def _page(items: Sequence[T], page: int) -> tuple[list[T], int]:
    pages = max(1, -(-len(items) // PAGE_SIZE))
    end = len(items) - min(max(page, 0), pages - 1) * PAGE_SIZE
    return list(reversed(items[max(0, end - PAGE_SIZE) : end])), pages


def _opening(experiment: Experiment) -> Line:
    shown = baseline_card(experiment.baseline)
    detail = f"{shown.origin}, {shown.updates}, digest {shown.digest[:8]}"
    return Line(0, experiment.history.setup.time, "Baseline frozen", detail)


def _state(outcome: Outcome) -> str:
    shown = card(outcome.model, "")
    diverged = f", diverged at update {outcome.diverged_at}" if outcome.diverged_at else ""
    return f"{shown.origin if shown.imported else shown.updates}{diverged}"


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
            buffer = f"capacity {s.capacity}, replay frequency {s.replay_frequency}"
            return "Back to baseline", f"{STRATEGY_TITLES[s.strategy]}, {buffer}"
        case e.Started() | e.Filed():
            outcome = store.get(e.Run, event.run).outcome
            act = "Run filed" if isinstance(event, e.Filed) else "Run started"
            act = "Imported" if outcome.model.imported else act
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
    return "Rolled back", "The original baseline is active again."
