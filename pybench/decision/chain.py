"""A chain of releases: one experiment for each device after the first, each built on the last."""

from typing import NamedTuple

from msgspec.structs import replace

from pybench.decision.entries import Released, Setup, SupportEnded
from pybench.decision.experiment import Experiment
from pybench.decision.lineage import EndOfSupport, Lineage, Served
from pybench.decision.models import Model
from pybench.decision.receipts import Receipt
from pybench.decision.rules import Rule
from pybench.decision.workspace import Workspace
from pybench.errors import BenchError, require
from pybench.maths.recipes import DEFAULT_SEED, Settings
from pybench.maths.tasks import Scenario


class ChainRelease(NamedTuple):
    id: str
    """That of its `Released` event."""
    link: Experiment
    receipt: Receipt


class Chain:
    """The links that lead to `link` and on from it. Its state is derived from their events.

    Two copies of a workspace may each have gone on from one release. Once they are merged, each
    way on is a chain of its own.
    """

    def __init__(self, workspace: Workspace, link: Experiment) -> None:
        self.workspace, self.first, self._link = workspace, link.first_link, link

    def __repr__(self) -> str:
        current = self.current
        at = f"at link {current.scenario.link} of {current.scenario.links}"
        return f"<Chain on {self.first.scenario} under {self.first.rule.title}, {at}>"

    @property
    def links(self) -> list[Experiment]:
        """Every link on the record, the withdrawn ones too."""
        line = line_to(self.current)
        return [
            each
            for each in self.workspace.experiments
            if each in line or (each.first_link is self.first and each.why_set_aside())
        ]

    @property
    def current(self) -> Experiment:
        """The furthest link that stands on what is in service."""
        start = next((each for each in line_to(self._link) if not each.why_set_aside()), None)
        onward = [
            each
            for each in self.workspace.experiments
            if start in line_to(each) and not each.why_set_aside()
        ]
        return max(
            onward,
            key=lambda link: (link.scenario.link, link.history.released is not None),
            default=self.first,
        )

    @property
    def active(self) -> Model:
        """The model that users have."""
        return self.current.active

    @property
    def standing(self) -> list[ChainRelease]:
        """The releases that were not withdrawn, oldest first. Users have the last."""
        return [
            ChainRelease(key, link, receipt)
            for link in reversed(line_to(self.current))
            for key, receipt in link.history.standing.items()
        ]

    @property
    def serving(self) -> Experiment:
        """The link that the active model comes from."""
        return self.current.last_to_release or self.first

    def release_names(self) -> dict[str, str]:
        """By event ID. Releases are numbered in the order in which the record took them in."""
        honoured = {key for link in self.links for key in link.history.released_by}
        events = (each for each in self.workspace.store.of(Released) if each.id in honoured)
        return {event.id: f"Release {number}" for number, event in enumerate(events, 1)}

    def built_on(self, link: Experiment) -> list[Experiment]:
        """The links that a release or a rollback in `link` would withdraw, in any copy."""
        return [
            each
            for each in self.workspace.experiments
            if link in line_to(each)[1:] and not each.why_set_aside()
        ]

    @property
    def ends_to_come(self) -> list[EndOfSupport]:
        """Ends of support in later links that were withdrawn. Each applies again at its link."""
        scenario, ends = self.current.scenario, dict[int, EndOfSupport]()
        for link in self.links:
            if link.withdrawn and (lineage := link.history.setup.lineage):
                ends |= {end.device: end for end in lineage.ended if end.link > scenario.link}
        return [end for end in ends.values() if end.device not in scenario.ended]

    @property
    def served(self) -> tuple[Served, ...]:
        """For each device so far, the model in service at the end of its link, or now."""
        link = self.current
        lineage, released = link.history.setup.lineage, link.history.released
        earlier = lineage.served if lineage else (Served(link.baseline),)
        return (*earlier, Served(link.active, released.id if released else None))

    def why_not_next_device(self) -> str | None:
        link = self.current
        if link.scenario.link == link.scenario.links:
            return "This is the last device."
        if link.scenario.link > 1 and link.history.setup.lineage is None:
            return "This link began with an imported model, so the earlier links are not known."
        if not (link.history.released or link.history.kept):
            return "Release a candidate for this device first, or keep the active model."
        if self.workspace.holders()[link.scenario.link, link.history.service] is not link:
            return (
                "This is a diverged copy, and its active model is from before it diverged. "
                "Continue from the other copy, or release again here."
            )
        return None

    def next_device(self) -> Experiment:
        """Open the next link, whose baseline is the active model."""
        require(self.why_not_next_device())
        link = self.current
        setup, number = link.history.setup, link.scenario.link + 1
        ended = setup.lineage.ended if setup.lineage else ()
        again = [end for end in self.ends_to_come if end.link == number]
        # At least one earlier device stays supported.
        lineage = Lineage(self.served, (*ended, *again)[: number - 1])
        return self.workspace.open(
            Setup(
                replace(link.scenario, link=number, ended=lineage.ended_by(number)),
                setup.seed,
                link.active,
                link.history.settings,
                link.rule,
                lineage,
                link.history.service,
            )
        )

    def why_not_end_support(self) -> str | None:
        link = self.current
        if len(link.scenario.supported) == 1 or link.history.setup.lineage is None:
            return "At least one earlier device must stay supported."
        if link.history.released:
            return "This link has released a model. Go on to the next device, or roll back."
        return None

    def end_support(self, device: int, reason: str) -> Experiment:
        """Change the contract, on the record: the current link starts again without `device`."""
        require(self.why_not_end_support())
        link = self.current
        scenario, setup = link.scenario, link.history.setup
        if device not in scenario.supported or setup.lineage is None:
            raise BenchError("Support can end only for an earlier device that still has it.")
        end = EndOfSupport(device, scenario.link, reason.strip())
        lineage = replace(setup.lineage, ended=(*setup.lineage.ended, end))
        successor = Setup(
            replace(scenario, ended=lineage.ended_by(scenario.link)),
            setup.seed,
            setup.baseline,
            link.history.settings,
            setup.rule,
            lineage,
            setup.follows,
        )
        link.append(SupportEnded(end, successor.id))
        return self.workspace.open(successor)

    def roll_back(self) -> None:
        """Withdraw the release that users have, and return to the one before it."""
        self.current.roll_back()


def line_to(link: Experiment) -> list[Experiment]:
    """`link`, then the one that it was built on, and so back to the first."""
    return [link, *line_to(link.previous)] if link.previous else [link]


def run_chain(
    scenario: Scenario,
    settings: Settings,
    rule: Rule | None = None,
    seed: int = DEFAULT_SEED,
    updates: int | None = None,
) -> Chain:
    """Adapt to each device in turn and release, until the gate refuses or a run diverges."""
    workspace = Workspace()
    chain = Chain(workspace, workspace.train_baseline(scenario, seed, settings, rule))
    while True:
        link = chain.current
        if settings.method.trains:
            link.adapt(updates)
        if link.why_not_freeze() or not link.freeze().eligible:
            return chain
        link.release()
        if chain.why_not_next_device():
            return chain
        chain.next_device()
