"""The history and the stored runs, newest first, a page at a time."""

from collections.abc import Sequence
from typing import TypeVar

from msgspec import UNSET
from msgspec.structs import replace

from pybench.decision import entries as e
from pybench.decision.experiment import Experiment
from pybench.decision.history import StoredRun
from pybench.evidence.narration import narrate
from pybench.maths.strategies.options import OPTIONS
from pybench.page.cards import baseline_card
from pybench.page.routing import request
from pybench.page.session import Session
from pybench.record import Record, Time
from pybench.wording import plural

T = TypeVar("T")
PAGE_SIZE = 8


class HistoryLine(Record, frozen=True):
    number: int
    time: Time
    act: str
    detail: str
    receipt: str | None = None
    run: str | None = None


class HistoryPage(Record, frozen=True):
    lines: list[HistoryLine]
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
            ListedRun(x.id, run.id, run.name, f"experiment {n}, {_settings(x, run)}")
            for n, x, run in shown
        ],
        pages,
    )


def _settings(experiment: Experiment, run: StoredRun) -> str:
    """All that a comparison matches runs on."""
    parts = [run.outcome.summary]
    if recipe := run.model.own_recipe:
        parts += [
            f"{option.title.lower()} {value:.12g}"
            for option in OPTIONS
            if (value := getattr(recipe, option.field)) is not UNSET
        ]
    return ", ".join([*parts, f"seed {experiment.history.setup.seed}", experiment.scenario.title])


def one_page(items: Sequence[T], page: int) -> tuple[list[T], int]:
    """The items of `page`, counted from the end of `items`, and the number of pages."""
    pages = max(1, -(-len(items) // PAGE_SIZE))
    end = len(items) - min(max(page, 0), pages - 1) * PAGE_SIZE
    return list(reversed(items[max(0, end - PAGE_SIZE) : end])), pages


def _opening(experiment: Experiment) -> HistoryLine:
    setup = experiment.history.setup
    shown = baseline_card(setup.baseline, setup.scenario, setup.lineage)
    detail = f"{shown.origin}, {shown.updates}, digest {shown.digest[:8]}"
    if contract := setup.rule.contract:
        detail = " ".join([f"{detail}. Contract {contract.title}.", *contract.history()])
    if setup.lineage:
        return HistoryLine(0, setup.time, "Link opened", f"{shown.name}: {detail}")
    return HistoryLine(0, setup.time, "Baseline fixed", detail)


def _line(experiment: Experiment, event: e.AnyEvent) -> HistoryLine:
    line = HistoryLine(event.number, event.time, *narrate(experiment, event))
    if event.id in experiment.history.void:
        return line
    receipt = getattr(event, "receipt", None)
    return replace(line, receipt=receipt, run=_recallable_run(experiment, event))


def _recallable_run(experiment: Experiment, event: e.AnyEvent) -> str | None:
    """The ID of the run that `event` changed, unless the run has been trained further since."""
    if isinstance(event, e.Adapted):
        outcome = event.outcome
    elif isinstance(event, e.Started | e.Filed):
        outcome = experiment.store.get(e.Run, event.run).outcome
    else:
        return None
    return event.run if experiment.run(event.run).outcome == outcome else None
