"""What a later link of a chain inherits: the earlier active models, and each end of support."""

from msgspec.structs import replace

from pybench.decision.contracts import MAX_REASON
from pybench.decision.gate import Condition
from pybench.decision.models import Model
from pybench.errors import BenchError, check_length
from pybench.maths.network import Parameters
from pybench.maths.tasks import Scenario
from pybench.record import Id, Record


class Served(Record, frozen=True, forbid_unknown_fields=True):
    """The model that was active when a device's link ended."""

    model: Model
    receipt: Id | None = None
    """The receipt that released it in that link. None: the first baseline, or nothing changed."""


class EndOfSupport(Record, frozen=True, forbid_unknown_fields=True):
    device: int
    link: int
    """The first link that no longer supports it."""
    reason: str

    def __post_init__(self) -> None:
        check_length("The reason", self.reason, MAX_REASON)
        if not self.reason.strip():
            raise BenchError("Give a reason for ending support.")


class Lineage(Record, frozen=True, forbid_unknown_fields=True):
    served: tuple[Served, ...]
    """One for each earlier device. The last is this link's baseline."""
    ended: tuple[EndOfSupport, ...] = ()

    @property
    def models(self) -> tuple[Parameters, ...]:
        return tuple(each.model.parameters for each in self.served)

    def check(self, scenario: Scenario, baseline: Model) -> None:
        """Refuse a lineage that does not lead to this link and this baseline."""
        if scenario.link == 1 or len(self.served) != scenario.link:
            raise BenchError(f"The lineage does not lead to link {scenario.link}.")
        if self.served[-1].model.parameters != baseline.parameters:
            raise BenchError("The baseline is not the model that its lineage left in service.")
        if self.ended_by(scenario.link) != scenario.ended or len(self.ended) != len(scenario.ended):
            raise BenchError("The lineage does not give a reason for each end of support.")
        for link in range(1, scenario.link):
            replace(scenario, link=link, ended=self.ended_by(link))  # refuses what cannot have been

    def notes(self, scenario: Scenario) -> list[str]:
        receipts = [each.receipt for each in self.served if each.receipt]
        notes = [f"Its baseline was released by receipt {key}." for key in receipts[-1:]]
        if self.served[0].model.imported:
            notes.append("The chain began with an imported baseline.")
        names = scenario.task.names
        return notes + [
            f"Support for {names[end.device]} ended at link {end.link}: {end.reason}"
            for end in self.ended
        ]

    def ended_by(self, link: int) -> tuple[int, ...]:
        return tuple(sorted(end.device for end in self.ended if end.link <= link))


class Promise(Record, frozen=True, forbid_unknown_fields=True):
    """A supported device's error now, against its error when its own link ended."""

    device: int
    promised_mse: float
    mse: float
    retention: Condition
