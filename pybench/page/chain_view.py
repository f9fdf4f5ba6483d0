"""A chain of releases on the page: where it stands, and the ways forward."""

from typing import Literal

from msgspec.structs import replace

from pybench.analysis.chain_sweep import ChainSweep
from pybench.analysis.drift import Drift, Status, Version, chain_events, drifts, versions
from pybench.decision import entries as e
from pybench.decision.chain import Chain
from pybench.decision.experiment import Experiment
from pybench.decision.gauge import Gauge
from pybench.decision.receipts import Receipt
from pybench.errors import BenchError, require
from pybench.evidence.narration import narrate
from pybench.formats.result_tables import chain_sweep_csv, errors_csv
from pybench.page.active_model import end_to_come_note, why_not_current
from pybench.page.jobs import PageJob
from pybench.page.routing import request
from pybench.page.session import Download, Session
from pybench.record import Record
from pybench.typed_numbers import read_whole
from pybench.wording import listing, plural

State = Literal["measured", "not measured", "support ended", "adapting", "to come"]
MilestoneKind = Literal["release", "refusal", "rollback", "kept", "ended"]

_MILESTONES: dict[type, MilestoneKind] = {
    e.Released: "release",
    e.RolledBack: "rollback",
    e.Kept: "kept",
    e.SupportEnded: "ended",
}
_LATEST_MILESTONES = 40


class DeviceStatus(Record, frozen=True):
    """Where one device stands in the chain."""

    number: int
    name: str
    state: State


class Milestone(Record, frozen=True):
    kind: MilestoneKind
    title: str
    detail: str
    device: str
    """The device that its link adapts to, or for the first baseline the one that it fits."""
    experiment: str
    receipt: str | None = None
    status: Status | None = None


class ErrorRow(Record, frozen=True):
    name: str
    status: Status
    errors: list[str]


class ChainView(Record, frozen=True):
    stops: list[DeviceStatus]
    users_have: str
    warning: str | None
    elsewhere: str | None
    """Why the experiment on the bench is not the chain's current link."""
    ends_to_come: list[str]
    current: str
    why_not_next: str | None
    why_not_end_support: str | None
    timeline: list[Milestone]
    earlier_milestones: int
    reached: list[str]
    metric: str
    matrix: list[ErrorRow]
    drifts: list[Drift]


class Reach(Record, frozen=True):
    releases: int
    chains: int
    drift: str


class ChainSweepView(Record, frozen=True):
    summary: str
    reach: list[Reach]


@request
def show_chain(session: Session) -> ChainView | None:
    if session.current is None:
        return None
    chain = Chain(session.workspace, session.current)
    link, names = chain.current, chain.first.scenario.task.names
    found, drifted = versions(chain), drifts(chain)
    gauge = Gauge.of(link.scenario, link.rule)
    reached = 1 + max(each.scenario.link for each in chain.links)
    milestones, elsewhere = _timeline(chain, found), why_not_current(session.current, chain)
    return ChainView(
        stops=[DeviceStatus(n, name, _state(session.current, n)) for n, name in enumerate(names)],
        users_have=next(each.name for each in found if each.status == "in service"),
        warning=_warning(link, drifted),
        elsewhere=elsewhere,
        ends_to_come=[end_to_come_note(link, end) for end in chain.ends_to_come],
        current=link.id,
        why_not_next=elsewhere or chain.why_not_next_device(),
        why_not_end_support=elsewhere or chain.why_not_end_support(),
        timeline=milestones[-_LATEST_MILESTONES:],
        earlier_milestones=len(milestones[:-_LATEST_MILESTONES]),
        reached=list(names[:reached]),
        metric=gauge.label(gauge.name),
        matrix=[
            ErrorRow(each.name, each.status, list(map(gauge.write, each.errors[:reached])))
            for each in found
        ],
        drifts=drifted,
    )


@request
def next_device(session: Session) -> None:
    session.select(_chain_to_extend(session).next_device())


@request
def end_support(session: Session, device: int, reason: str) -> None:
    session.select(_chain_to_extend(session).end_support(device, reason))


@request
def download_chain_errors(session: Session) -> Download:
    return Download("chain-errors.csv", errors_csv(Chain(session.workspace, session.experiment)))


@request
def sweep_chains(session: Session, seeds: str) -> PageJob[ChainSweepView, None]:
    """Run chains on seeds 1 and up, under the bench's present task, rule and settings."""
    controls, link = session.controls, session.paused_experiment()
    count = read_whole("The number of seeds", seeds)
    sweep = ChainSweep(link.scenario, controls.settings, count, link.rule, 1, controls.updates)
    session.workspace.store.look_at(link.first_link.history.suite, count)
    session.chain_sweep = sweep
    yield _swept(sweep)
    while sweep.step():
        yield _swept(sweep)


@request
def download_chain_sweep(session: Session) -> Download:
    return Download("chain-seeds.csv", chain_sweep_csv(_sweep(session)))


def _chain_to_extend(session: Session) -> Chain:
    """Refuses when another tab has moved the chain on, or back, since this one showed it."""
    chain = Chain(session.workspace, session.paused_experiment())
    require(why_not_current(session.experiment, chain))
    return chain


def _state(link: Experiment, device: int) -> State:
    scenario = link.scenario
    if device >= scenario.link:
        return "adapting" if device == scenario.link else "to come"
    if device in scenario.ended:
        return "support ended"
    measured = link.rule.keeps_every_device or device == scenario.number("old")
    return "measured" if measured else "not measured"


def _warning(link: Experiment, drifted: list[Drift]) -> str | None:
    broken = [each for each in drifted if each.supported and not each.now.passed]
    if not broken:
        return None
    worst, names = max(broken, key=lambda each: each.values[-1]), link.scenario.task.names
    times = worst.values[-1] / worst.limit
    others = listing([names[each.device] for each in broken if each is not worst])
    return (
        f"Every release passed, but the error on {names[worst.device]} has grown by "
        f"{worst.now.value}: {times:.1f} times the limit."
        + (f" It is past the limit on {others} too." if others else "")
    )


def _timeline(chain: Chain, found: list[Version]) -> list[Milestone]:
    """The events that decide what users have. A release is titled with its version's name."""
    baseline, *later = found
    releases = iter(each for each in later if each.status != "refused")
    first, device = chain.first, chain.first.scenario.device_name("old")
    milestones = [Milestone("release", baseline.name, "", device, first.id, status=baseline.status)]
    for link, event in chain_events(chain):
        if kind := _milestone_kind(link, event):
            title, detail = narrate(link, event)
            device, receipt = link.scenario.device_name("new"), getattr(event, "receipt", None)
            milestone = Milestone(kind, title, detail, device, link.id, receipt)
            if kind == "release":
                version = next(releases)
                milestone = replace(milestone, title=version.name, status=version.status)
            milestones.append(milestone)
    return milestones


def _milestone_kind(link: Experiment, event: e.AnyEvent) -> MilestoneKind | None:
    if isinstance(event, e.Frozen):
        return None if link.store.get(Receipt, event.receipt).eligible else "refusal"
    return _MILESTONES.get(type(event))


def _sweep(session: Session) -> ChainSweep:
    if session.chain_sweep is None:
        raise BenchError("Run the chain over some seeds first.")
    return session.chain_sweep


def _swept(sweep: ChainSweep) -> ChainSweepView:
    reach = [
        Reach(releases, chains, "" if drift is None else sweep.gauge.write(drift))
        for releases, chains in enumerate(sweep.reached())
        for drift in [sweep.median_drift(releases)]
    ]
    summary = (
        f"{len(sweep.ends):,} of {plural(len(sweep.seeds), 'seed')} on {sweep.scenario.title}, by "
        f"{sweep.settings.name}, {plural(sweep.updates, 'training step')} for each link, "
        f"under {sweep.rule.title}."
    )
    return ChainSweepView(summary, reach)
