"""An experiment's state, derived from its events and from nothing else."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any, TypeVar

from msgspec.structs import replace

from pybench.decision import entries as e
from pybench.decision.models import Model, Outcome
from pybench.decision.receipts import Receipt, check_receipt
from pybench.decision.store import Store
from pybench.decision.suites import monitoring_suite
from pybench.maths.network import same_parameters
from pybench.maths.recipes import Settings
from pybench.record import Entry, Record

EventType = TypeVar("EventType", bound=e.Event)


class StoredRun(Record, frozen=True):
    """A run as it now stands. Runs are numbered from 1 within their experiment."""

    id: str
    number: int
    outcome: Outcome
    interrupted: bool = False
    stopped_early: bool = False
    """Whether it is an earlier update of the run before it, and was not trained on since."""

    @property
    def model(self) -> Model:
        return self.outcome.model

    @property
    def name(self) -> str:
        return f"Run {self.number} · {self.model.label}"


class History:
    """The result of applying one chain of events to a set-up."""

    def __init__(self, store: Store, setup: e.Setup, events: Iterable[e.AnyEvent] = ()) -> None:
        self._store = store
        self.setup = setup
        self.suite = monitoring_suite(setup.scenario)
        self.settings: Settings = setup.settings
        self.events: list[e.AnyEvent] = []
        self.runs: dict[str, StoredRun] = {}
        self.working: str | None = None
        """The working run; None while the candidate is the untouched baseline."""
        self.recalled = False
        """Whether the working run was recalled. Training on then starts a new run."""
        self.frozen: dict[str, e.Frozen] = {}
        """The freezes, by receipt ID."""
        self.standing: dict[str, Receipt] = {}
        """The releases that were not rolled back, by event ID. The last one is active."""
        self.released_by: dict[str, Receipt | None] = {}
        """What each release or rollback made active, by event ID."""
        self.service = setup.id
        """The ID of the set-up, release or rollback that made the active model active."""
        self.kept = False
        """Whether keeping the baseline was decided since that step."""
        self.successor: str | None = None
        """The set-up that carries this link on, since support for a device was ended."""
        self.void: dict[str, str] = {}
        """Why a recorded event has no effect, by event ID."""
        self.declarations: dict[str, e.Declared] = {}
        self.evaluations: dict[str, list[Receipt]] = {}
        """The results of each declaration, by its ID."""
        for event in events:
            self.apply(event)

    @property
    def head(self) -> str:
        return self.events[-1].id if self.events else self.setup.id

    @property
    def released(self) -> Receipt | None:
        return next(reversed(self.standing.values()), None)

    @property
    def replaced(self) -> Receipt | None:
        """The release that `released` took over from; None stands for the baseline."""
        return next(islice(reversed(self.standing.values()), 1, None), None)

    def apply(self, event: e.AnyEvent) -> None:
        self.events.append(event)
        match event:
            case e.Configured():
                self.settings, self.working, self.recalled = event.settings, None, False
            case e.Started() | e.Filed() if run := self._store.find(e.Run, event.run):
                early = isinstance(event, e.Started) and self._precedes_working(run.outcome.model)
                self.runs[run.id] = StoredRun(run.id, len(self.runs) + 1, run.outcome, False, early)
                if isinstance(event, e.Started):
                    self._work_on(run.id, recalled=False)
            case e.Recalled() if event.run in self.runs:
                self._work_on(event.run, recalled=True)
            case e.Adapted() if event.run in self.runs:
                number = self.runs[event.run].number
                self.runs[event.run] = StoredRun(
                    event.run, number, event.outcome, event.interrupted
                )
            case e.Frozen() if self._store.find(Receipt, event.receipt):
                self.frozen[event.receipt] = event
            case e.Released() if receipt := self._store.find(Receipt, event.receipt):
                if reason := self.why_not_releasable(receipt):
                    self.void[event.id] = reason
                else:
                    self.standing[event.id] = receipt
                    self._serve(event)
            case e.RolledBack():
                withdraw(self.standing, event)
                self._serve(event)
            case e.Kept():
                self.kept = True
            case e.SupportEnded():
                self.successor = event.successor
            case e.Declared() if event.receipt in self.frozen and self._store.find(
                e.KnownSuite, event.suite
            ):
                self.declarations[event.id], self.evaluations[event.id] = event, []
            case e.Evaluated() if event.declaration in self.declarations and (
                receipt := self._store.find(Receipt, event.receipt)
            ):
                self.evaluations[event.declaration].append(receipt)
            case _:
                self.void[event.id] = "It refers to a record that is missing or was refused."

    def state_of(self, declaration: e.Declared) -> str:
        if self.evaluations[declaration.id]:
            return "evaluated"
        evaluated = (event.declaration for event in self.events if isinstance(event, e.Evaluated))
        return (
            "its result is missing or was refused" if declaration.id in evaluated else "never run"
        )

    def why_not_releasable(self, receipt: Receipt) -> str | None:
        """Recompute `receipt`. Every release passes through here, also one read from a file."""
        if receipt.scenario != self.setup.scenario or receipt.suite != self.suite:
            return "The receipt is not on this experiment's task and validation set."
        if not same_parameters(receipt.baseline.parameters, self.setup.baseline.parameters):
            return "The receipt is for another baseline."
        if findings := check_receipt(receipt):
            return f"The receipt does not recompute: {findings[0].field} {findings[0].problem}."
        rule, lineage = self.setup.rule, self.setup.lineage
        if (receipt.rule, receipt.lineage or None) != (rule, lineage):
            return "The receipt is not under this experiment's rule and promises."
        return None if receipt.eligible else "The frozen candidate is not eligible."

    def _serve(self, event: e.Released | e.RolledBack) -> None:
        self.service, self.kept = event.id, False
        self.released_by[event.id] = self.released

    def _precedes_working(self, model: Model) -> bool:
        recipe = model.own_recipe
        longer = self.runs[self.working].model.own_recipe if self.working else None
        if recipe is None or longer is None:
            return False
        return recipe.updates < longer.updates and replace(recipe, updates=longer.updates) == longer

    def _work_on(self, run_id: str, *, recalled: bool) -> None:
        self.working, self.recalled = run_id, recalled
        if recipe := self.runs[run_id].model.own_recipe:
            self.settings = recipe.settings


def numbered(event: EventType, setup: Entry, events: Sequence[e.Event]) -> EventType:
    """`event` as the step that follows `events`."""
    number, previous = (events[-1].number + 1, events[-1].id) if events else (1, setup.id)
    return replace(event, experiment=setup.id, number=number, previous=previous)


def withdraw(standing: dict[str, Any], rollback: e.RolledBack) -> None:
    """Take out the releases, by event ID, that came after the one that `rollback` restores."""
    while standing and next(reversed(standing)) != rollback.restores:
        standing.popitem()


def split_histories(setup: Entry, events: Iterable[EventType]) -> dict[str, list[EventType]]:
    """Sort one set-up's events into histories, keyed by experiment ID.

    Two events after the same one mean that two copies diverged, and each becomes a history of its
    own. An event whose predecessor is missing follows the gap, and an audit reports it. The result
    depends only on the set of events, so merging in any order gives the same experiments.
    """
    found: dict[str, list[EventType]] = {setup.id: []}
    place = {setup.id: (setup.id, 0)}  # which chain holds an event, and its length up to there
    for event in sorted(events, key=lambda event: (event.number, event.time, event.id)):
        key, length = place.get(event.previous, (setup.id, len(found[setup.id])))
        if length < len(found[key]):
            key, found[event.id] = event.id, found[key][:length]
        found[key].append(event)
        place[event.id] = (key, length + 1)
    return found
