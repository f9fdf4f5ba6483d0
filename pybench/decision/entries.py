"""What an experiment stores: its set-up, its runs, its numbered events and its looks."""

from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import force_setattr

from pybench.decision.contracts import MAX_REASON
from pybench.decision.lineage import EndOfSupport, Lineage
from pybench.decision.models import MAX_LABEL, Model, Outcome
from pybench.decision.rules import RULE, Rule
from pybench.decision.suites import Suite
from pybench.decision.task_rules import checked, under
from pybench.errors import BenchError, check_count, check_length
from pybench.maths.draws import MAX_SEED
from pybench.maths.network import Parameters
from pybench.maths.recipes import MAX_UPDATES, Settings
from pybench.maths.tasks import Scenario, Table
from pybench.record import Entry, Id

Count = Annotated[int, Meta(ge=1, le=1_000_000_000)]


class Setup(Entry, frozen=True, tag="experiment", omit_defaults=True, forbid_unknown_fields=True):
    """What an experiment never changes."""

    scenario: Scenario
    seed: int
    baseline: Model
    settings: Settings
    """The settings that it opened with."""
    rule: Rule = RULE
    lineage: Lineage | None = None
    follows: Id | None = None
    """In a chain: the previous link's `History.service` at the time when this link opened."""

    def __post_init__(self) -> None:
        check_count("Seed", self.seed, 0, MAX_SEED)
        _ = self.scenario.task  # refuses a table whose rows are not here
        force_setattr(self, "rule", checked(self.rule))  # a file omits only RULE itself
        force_setattr(self, "scenario", under(self.scenario, self.rule))
        if self.lineage:
            self.lineage.check(self.scenario, self.baseline)
        elif self.scenario.link > 1 and (
            self.rule.keeps_every_device or not self.baseline.imported
        ):
            raise BenchError(f"Link {self.scenario.link} needs the earlier links' models.")

    @property
    def start(self) -> Parameters | None:
        """The starting parameters, or None if the seed determines them."""
        return self.baseline.parameters if self.baseline.imported or self.lineage else None


class TaskTerms(Entry, frozen=True, tag="task-terms", forbid_unknown_fields=True):
    """The rule for the next experiments on a user's table, and the usual length of a baseline."""

    scenario: Scenario
    rule: Rule
    state: Literal["declared", "offered", "proposed"] = "declared"
    """A file offers its contract, and the bench proposes one. Both wait for the user's answer."""

    @property
    def declared(self) -> bool:
        return self.state == "declared"

    def __post_init__(self) -> None:
        force_setattr(self, "scenario", under(self.scenario, checked(self.rule)))


class Run(Entry, frozen=True, tag="run"):
    """A run in its first state. `Adapted` events hold its later states."""

    experiment: Id
    outcome: Outcome


class Progress(Entry, frozen=True, tag="progress"):
    """Training that began after event `after`. If no event follows, it was interrupted."""

    experiment: Id
    after: Id
    outcome: Outcome
    target: int

    def __post_init__(self) -> None:
        check_count("Update count", self.target, self.updates, MAX_UPDATES)

    @property
    def updates(self) -> int:
        return self.outcome.model.recipe.updates if self.outcome.model.recipe else 0

    def continues(self, earlier: Entry) -> bool:
        return (
            isinstance(earlier, Progress)
            and earlier.after == self.after
            and earlier.updates < self.updates
        )


class KnownSuite(Entry, frozen=True, tag="suite"):
    """A suite that was declared or looked at. Its ID is the suite's identity."""

    suite: Suite


class KnownTable(Entry, frozen=True, tag="table"):
    """A user's data, stored once. Its ID is a hash of the whole table, with its labels."""

    table: Table

    @classmethod
    def of(cls, table: Table) -> "KnownTable":
        return cls(table, id=table.content_digest)


class Look(Entry, frozen=True, tag="look"):
    """`results` results on a suite were shown."""

    suite: Id
    results: Count = 1


class Event(Entry, frozen=True, kw_only=True):
    """One step of a history. `previous` is the event before it, or the experiment for the first."""

    experiment: Id = ""
    number: Count = 1
    previous: Id = ""


class Configured(Event, frozen=True, tag="configured"):
    """The working run was filed, and the candidate is the baseline again."""

    settings: Settings


class Started(Event, frozen=True, tag="started"):
    """A new run became the working candidate."""

    run: Id


class Filed(Event, frozen=True, tag="filed"):
    """A finished run was stored beside the working candidate."""

    run: Id


class Recalled(Event, frozen=True, tag="recalled"):
    """A filed run became the working candidate again."""

    run: Id


class Adapted(Event, frozen=True, tag="adapted"):
    run: Id
    outcome: Outcome
    interrupted: bool = False


class Frozen(Event, frozen=True, tag="frozen"):
    run: Id
    receipt: Id


class Kept(Event, frozen=True, tag="kept"):
    reason: str

    def __post_init__(self) -> None:
        check_length("The reason", self.reason, MAX_REASON)


class Released(Event, frozen=True, tag="released"):
    receipt: Id


class RolledBack(Event, frozen=True, tag="rolled-back"):
    restores: Id | None = None
    """The earlier `Released` event whose model is active again. None stands for the baseline."""


class SupportEnded(Event, frozen=True, tag="support-ended"):
    """The link goes on without a device, as the experiment `successor`."""

    end: EndOfSupport
    successor: Id


class Declared(Event, frozen=True, tag="declared"):
    """A suite, the rule and a frozen selection were named before any result was shown."""

    receipt: Id
    suite: Id
    rule: Rule
    name: str

    def __post_init__(self) -> None:
        check_length("The suite's name", self.name, MAX_LABEL)


class Evaluated(Event, frozen=True, tag="evaluated"):
    declaration: Id
    look: Id
    receipt: Id


AnyEvent = (
    Configured
    | Started
    | Filed
    | Recalled
    | Adapted
    | Frozen
    | Kept
    | Released
    | RolledBack
    | SupportEnded
    | Declared
    | Evaluated
)
