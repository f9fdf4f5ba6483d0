"""The actions of an experiment. Each one checks what it needs and appends events."""

from collections.abc import Iterator
from copy import copy
from typing import TypeVar

from msgspec.structs import asdict, replace

from pybench.decision import entries as e
from pybench.decision.assessment import Assessment, assess
from pybench.decision.history import History, StoredRun, numbered
from pybench.decision.models import Model, Outcome, train_on
from pybench.decision.receipts import Receipt, gate
from pybench.decision.rules import Rule
from pybench.decision.store import Store
from pybench.decision.suites import Suite
from pybench.decision.task_rules import defaults_of
from pybench.errors import BenchError, check_count, require
from pybench.maths.network import Parameters
from pybench.maths.recipes import MAX_UPDATES, Recipe, Settings
from pybench.maths.tasks import Scenario
from pybench.record import Displayed
from pybench.wording import plural

EventType = TypeVar("EventType", bound=e.AnyEvent)
_UPDATES_AT_ONCE = 1_000


class Experiment(Displayed):
    """One scenario, one frozen baseline, a working candidate and an active model.

    Only `release` and `roll_back` move the active model. A `why_not_…` method returns the reason
    that an action is unavailable, or None; the action raises that same reason.
    """

    def __init__(self, store: Store, experiment_id: str, history: History) -> None:
        self.store = store
        self.id = experiment_id
        self.history = history
        self.progress: e.Progress | None = None
        self.previous: Experiment | None = None
        """In a chain, the link that this one was built on."""
        self._untrained: dict[Settings, Outcome] = {}

    def __repr__(self) -> str:
        runs, seed = plural(len(self.history.runs), "run"), self.history.setup.seed
        state = f"seed {seed}, {runs}, {self.active.label} active"
        return f"<Experiment {self.id}: {self.scenario}, {state}>"

    @property
    def rule(self) -> Rule:
        return self.history.setup.rule

    @property
    def scenario(self) -> Scenario:
        return self.history.setup.scenario

    @property
    def first_link(self) -> "Experiment":
        return self.previous.first_link if self.previous else self

    @property
    def baseline(self) -> Model:
        return self.history.setup.baseline

    @property
    def active(self) -> Model:
        """In a chain that has gone on or back since, users have `Chain.active` instead."""
        released = self.history.released
        return released.candidate.model if released else self.baseline

    @property
    def working(self) -> Outcome:
        """The working candidate, with any training that is under way."""
        if self.progress:
            return self.progress.outcome
        if self.history.working:
            return self.history.runs[self.history.working].outcome
        if (settings := self.history.settings) not in self._untrained:
            self._untrained = {settings: self.run_from_baseline(settings, 0)}
        return self._untrained[settings]

    @property
    def candidate(self) -> Model:
        return self.working.model

    @property
    def runs(self) -> list[StoredRun]:
        return [self.run(run_id) for run_id in self.history.runs]

    def run(self, run_id: str) -> StoredRun:
        """A stored run, with any training of it that is under way."""
        if run_id not in self.history.runs:
            raise BenchError(f"This experiment has no run {run_id[:80]!r}.")
        run = self.history.runs[run_id]
        return replace(run, outcome=self.working) if run_id == self.history.working else run

    @property
    def last_receipt(self) -> Receipt | None:
        """The receipt of the latest freeze."""
        frozen = self.history.frozen
        return self.store.get(Receipt, next(reversed(frozen))) if frozen else None

    def assess(self, candidate: Parameters, suite: Suite | None = None) -> Assessment:
        """Apply this experiment's rule, by default on the public suite, and record nothing."""
        suite, lineage = suite or self.history.suite, self.history.setup.lineage
        return assess(self.baseline.parameters, candidate, suite, self.rule, lineage)

    def gate(self, candidate: Model, suite: Suite | None = None) -> Receipt:
        """`assess` as a receipt, which is not stored."""
        suite, lineage = suite or self.history.suite, self.history.setup.lineage
        return gate(self.baseline, candidate, suite, self.rule, lineage)

    # The candidate

    def configure(
        self,
        strategy: str | None = None,
        *,
        capacity: int | None = None,
        replay_frequency: int | None = None,
        strength: float | None = None,
    ) -> None:
        """Change settings. Any change files the run and restores the baseline."""
        now = self.history.settings
        given = {"capacity": capacity, "replay_frequency": replay_frequency, "strength": strength}
        settings = replace(
            now if strategy is None else now.under(strategy),
            **{option: value for option, value in given.items() if value is not None},
        )
        self.use(settings)

    def use(self, settings: Settings) -> None:
        """`configure`, given all the settings at once."""
        if settings != self.history.settings:
            self._reset(settings)

    def restart(self) -> None:
        """File the run and restore the baseline, with the same settings."""
        self._reset(self.history.settings)

    def import_candidate(self, model: Model) -> None:
        """File the run and store `model`, marked as imported whatever it says of itself."""
        self.store.look_at(self.history.suite)
        self._start(Outcome(model.as_import()))

    def take_over(self, outcome: Outcome) -> None:
        """Make a run from another experiment on this baseline the candidate."""
        self.store.look_at(self.history.suite)
        self._start(outcome)

    def recall(self, run_id: str) -> None:
        """Make a stored run the candidate. Training on from it starts a run of its own."""
        self.append(e.Recalled(self.run(run_id).id))

    def viewing(self, run_id: str | None) -> "Experiment":
        """A copy to read from, whose candidate is a stored run or else the untrained baseline."""
        shown = copy(self)
        shown.history, shown.progress = copy(self.history), None
        shown.history.working = run_id and self.run(run_id).id
        if run_id is None:
            shown.history.settings = Settings()
        return shown

    def take_update(self, update: int) -> Model:
        """Make the candidate what it was after `update`, as a run of its own.

        A stop is chosen by watching the public suite, so this counts as a look at it.
        """
        recipe = self.candidate.own_recipe
        if recipe is None or not recipe.updates:
            raise BenchError("Only a candidate that was trained here has earlier training steps.")
        check_count("The training step", update, 0, recipe.updates - 1)
        self.store.look_at(self.history.suite)
        self._start(self.run_from_baseline(recipe.settings, update))
        return self.candidate

    def run_from_baseline(self, settings: Settings, updates: int) -> Outcome:
        """Train from this experiment's baseline and seed, and record nothing."""
        recipe = Recipe(
            **asdict(settings),
            scenario=self.scenario,
            seed=self.history.setup.seed,
            updates=settings.updates_of(updates),
            start=self.history.setup.start,
        )
        return train_on(recipe, self.baseline.parameters, self.baseline.parameters, 0)

    def run_in_pieces(self, settings: Settings, updates: int) -> Iterator[Outcome]:
        """`run_from_baseline`, yielding each short piece's outcome. The last is the whole run's."""
        outcome, planned = self.run_from_baseline(settings, 0), settings.updates_of(updates)
        yield outcome
        for done in range(0, planned, _UPDATES_AT_ONCE):
            if outcome.model.recipe and not outcome.diverged_at:
                recipe = replace(
                    outcome.model.recipe, updates=min(done + _UPDATES_AT_ONCE, planned)
                )
                outcome = train_on(recipe, self.baseline.parameters, outcome.model.parameters, done)
                yield outcome

    def file_run(self, settings: Settings, updates: int) -> StoredRun:
        """Train and store a run from the baseline, leaving the working candidate as it is."""
        return self.file_outcome(self.run_from_baseline(settings, updates))

    def file_outcome(self, outcome: Outcome) -> StoredRun:
        run = e.Run(self.history.setup.id, outcome)
        self.store.look_at(self.history.suite)
        self.store.add(run)
        self.append(e.Filed(run.id))
        return self.history.runs[run.id]

    # Training

    def why_not_adapt(self) -> str | None:
        working = self.working
        recipe = working.model.own_recipe
        if recipe is None:
            return "An imported candidate cannot be trained. Restart from baseline to train."
        if working.diverged_at:
            return f"This run diverged at step {working.diverged_at}. Restart from baseline."
        if not recipe.method.trains:
            return "No adaptation is the control: it does no training."
        if recipe.updates >= MAX_UPDATES:
            return f"A run has at most {MAX_UPDATES:,} training steps. Restart from baseline."
        return None

    def adapt(self, updates: int | None = None) -> Model:
        """Advance the candidate by `updates`, by default the task's usual, or until it diverges."""
        updates = defaults_of(self.scenario).updates if updates is None else updates
        self.begin_training(updates)
        self.advance(updates)
        return self.candidate

    def begin_training(self, updates: int) -> None:
        """Plan `updates` more, for `advance` to make at the caller's pace."""
        require(self.why_not_adapt())
        done = self._recipe().updates
        check_count("The number of training steps", updates, 1, MAX_UPDATES - done)
        self.stop_training(interrupted=True)
        if self.history.working is None or self.history.recalled:
            self._start(self.working)
        self.store.look_at(self.history.suite)
        setup, head = self.history.setup.id, self.history.head
        self.progress = e.Progress(setup, head, self.working, done + updates)

    def advance(self, updates: int) -> None:
        """Make up to `updates` of the planned updates. Training stops when the plan is done."""
        if self.progress is None:
            raise BenchError("No training is under way.")
        check_count("The number of training steps", updates, 1, MAX_UPDATES)
        done, target = self.progress.updates, self.progress.target
        recipe = replace(self._recipe(), updates=min(done + updates, target))
        outcome = train_on(recipe, self.baseline.parameters, self.candidate.parameters, done)
        self.progress = replace(self.progress, outcome=outcome)
        if outcome.diverged_at or recipe.updates == target:
            self.stop_training()
        else:
            self.store.add(self.progress)

    def stop_training(self, *, interrupted: bool = False) -> None:
        """Write the training done so far into the history."""
        progress, self.progress = self.progress, None
        if progress and self.history.working:
            self.append(e.Adapted(self.history.working, progress.outcome, interrupted))

    # Decisions

    @property
    def withdrawn(self) -> bool:
        """Whether the version that this link was built on has left service."""
        return self.previous is not None and (
            self.previous.history.service != self.history.setup.follows
            or self.previous.why_set_aside() is not None
        )

    def why_set_aside(self) -> str | None:
        """Why this link of a chain no longer leads to what users have. It stays in the record."""
        if self.history.successor:
            return "Support for a device was ended, and this link went on as another experiment."
        if self.withdrawn:
            return "This link was built on a version that has since been withdrawn or replaced."
        return None

    def why_not_freeze(self) -> str | None:
        return "A run that diverged cannot be frozen." if self.working.diverged_at else None

    def freeze(self) -> Receipt:
        """Snapshot the candidate in a receipt, which selects it if eligible, else the baseline."""
        require(self.why_not_freeze())
        run_id = self.history.working or self._start(self.working)
        receipt = self.gate(self.candidate)
        self.store.look_at(self.history.suite)
        self.store.add(receipt)
        self.append(e.Frozen(run_id, receipt.id))
        return receipt

    def why_not_keep_baseline(self) -> str | None:
        return "A candidate is active. Roll back first." if self.history.released else None

    def keep_baseline(self, reason: str) -> None:
        """Record the decision to do nothing."""
        require(self.why_not_keep_baseline())
        if not reason.strip():
            raise BenchError("Give a reason for keeping the baseline.")
        self.append(e.Kept(reason.strip()))

    def why_not_release(self, receipt: Receipt | None = None) -> str | None:
        receipt = receipt or self.last_receipt
        if reason := self.why_set_aside():
            return reason
        if receipt is None:
            return "Freeze a selection first."
        if receipt == self.history.released:
            return "This receipt's candidate is already released."
        if reason := self.history.why_not_releasable(receipt):
            return reason
        if receipt.id in self.store and self.store.find(Receipt, receipt.id) != receipt:
            return "This workspace holds another record under that receipt's ID."
        return None

    def release(self, receipt: Receipt | None = None) -> None:
        """Make a receipt's snapshot the active model: by default that of the latest freeze."""
        receipt = receipt or self.last_receipt
        require(self.why_not_release(receipt))
        if receipt:
            self.store.add(receipt)
            self.append(e.Released(receipt.id))

    @property
    def last_to_release(self) -> "Experiment | None":
        """The link, this one or an earlier one, whose release is this one's active model."""
        return self if self.history.released else self.previous and self.previous.last_to_release

    def why_not_roll_back(self) -> str | None:
        nothing = None if self.last_to_release else "Nothing is released: the baseline is active."
        return self.why_set_aside() or nothing

    def roll_back(self) -> None:
        """Return to the baseline, or in a chain to the previous release. Every record stays.

        This withdraws any links built on this one. `Chain.roll_back` goes back by one release.
        """
        require(self.why_not_roll_back())
        if link := self.last_to_release:
            *earlier, _ = link.history.standing
            link.append(e.RolledBack(earlier[-1] if earlier and self.scenario.links > 1 else None))

    def append(self, event: EventType) -> EventType:
        """Number `event` and add it to the history, after any training that was left unfinished."""
        self.stop_training(interrupted=True)
        event = numbered(event, self.history.setup, self.history.events)
        self.store.add(event)
        self.history.apply(event)
        return event

    def _reset(self, settings: Settings) -> None:
        self.append(e.Configured(settings))
        if not settings.method.trains:  # the control is complete as it stands
            self._start(self.working)

    def _start(self, outcome: Outcome) -> str:
        run = e.Run(self.history.setup.id, outcome)
        self.store.add(run)
        return self.append(e.Started(run.id)).run

    def _recipe(self) -> Recipe:
        recipe = self.candidate.own_recipe
        if recipe is None:
            raise BenchError("An imported candidate cannot be trained.")
        return recipe
