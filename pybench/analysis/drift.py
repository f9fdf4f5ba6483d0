"""What a chain has done to each device: every model's errors, and each promise's drift."""

from typing import Literal

from pybench.decision.chain import Chain
from pybench.decision.contract_wording import write_condition
from pybench.decision.entries import AnyEvent, Frozen, Released
from pybench.decision.experiment import Experiment
from pybench.decision.explanation import Arithmetic, write_measured
from pybench.decision.gate import judge
from pybench.decision.gauge import Gauge
from pybench.decision.models import Model
from pybench.decision.receipts import Receipt
from pybench.record import Record

Status = Literal["in service", "replaced", "withdrawn", "refused"]


class Version(Record, frozen=True):
    """A model that was released, or refused, with its error on each device as the rule has it."""

    name: str
    link: int
    status: Status
    model: Model
    errors: list[float]
    receipt: str | None = None


class Drift(Record, frozen=True):
    """How far a device's error has grown since its own link ended."""

    device: int
    supported: bool
    values: list[float]
    """At the end of its own link, and of each later one."""
    now: Arithmetic
    limit: float


def versions(chain: Chain) -> list[Version]:
    """The first baseline, every release and each link's latest refusal, in the record's order."""
    *replaced, active = chain.first.id, *(release.id for release in chain.standing)
    statuses: dict[str, Status] = dict.fromkeys(replaced, "replaced")
    statuses[active] = "in service"
    found = [_version(chain.first, "Baseline", 0, statuses[chain.first.id], chain.first.baseline)]
    names = chain.release_names()
    for link, event in chain_events(chain):
        if not isinstance(event, Frozen | Released):
            continue
        receipt = link.store.get(Receipt, event.receipt)
        if isinstance(event, Released):
            name, status = names[event.id], statuses.get(event.id, "withdrawn")
        elif not receipt.eligible and receipt == link.last_receipt and not link.history.released:
            name, status = receipt.candidate.label, "refused"
        else:
            continue
        model = receipt.candidate.model
        found.append(_version(link, name, link.scenario.link, status, model, receipt.id))
    return found


def chain_events(chain: Chain) -> list[tuple[Experiment, AnyEvent]]:
    """The honoured events of every link, in the order in which the record took them in."""
    events = {
        event.id: (link, event)
        # An event that diverged copies share is told as the standing one's.
        for link in sorted(chain.links, key=lambda link: not link.why_set_aside())
        for event in link.history.events
        if event.id not in link.history.void
    }
    return [events[entry.id] for entry in chain.workspace.store if entry.id in events]


def drifts(chain: Chain) -> list[Drift]:
    """One for each device before the current link's."""
    link, served = chain.current, chain.served
    if len(served) != link.scenario.link + 1:  # it began with an import, and has no past
        return []
    models = [each.model for each in served]
    if not link.history.released:
        models.pop()
    found = []
    for device in range(link.scenario.link):
        errors = [_error(link, device, model) for model in models[device:]]
        limits = link.rule.limits([device], link.scenario.link)[:1]
        steps = [each.retention for each in judge(limits, {device: errors[0]}, {device: errors})]
        values, last = [step.value for step in steps], steps[-1]
        now = write_condition(last, "") if link.rule.contract else write_measured(last)
        found.append(Drift(device, device in link.scenario.supported, values, now, last.bound))
    return found


def _version(
    link: Experiment,
    name: str,
    number: int,
    status: Status,
    model: Model,
    receipt: str | None = None,
) -> Version:
    errors = [_error(link, device, model) for device in range(len(link.scenario.task.names))]
    return Version(name, number, status, model, errors, receipt)


def _error(link: Experiment, device: int, model: Model) -> float:
    cases = link.history.suite.examples_of(device)
    return float(Gauge.of(link.scenario, link.rule).error(model.parameters, cases))
