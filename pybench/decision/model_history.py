"""The state of an experiment on saved models, derived from its events and from nothing else."""

from collections import defaultdict
from collections.abc import Iterable

from pybench.decision import entries as e
from pybench.decision import model_records as m
from pybench.decision.contracts import Contract
from pybench.decision.history import split_histories, withdraw
from pybench.decision.store import Store
from pybench.decision.versioning import admit
from pybench.errors import BenchError


class ModelHistory:
    """Each candidate is measured against the active model, so releases form a chain."""

    def __init__(
        self, store: Store, setup: m.ModelSetup, events: Iterable[m.ModelEvent] = ()
    ) -> None:
        self._store = store
        self.setup = setup
        self.events: list[m.ModelEvent] = []
        self.contracts = [setup.contract]
        """Every version, of which the last is in force."""
        self.receipts: dict[str, m.ModelReceipt] = {}
        """Every result that was shown, by ID, oldest first."""
        self.frozen: list[m.ModelReceipt] = []
        self.standing: dict[str, m.ModelReceipt] = {}
        """The releases that were not rolled back, by event ID. The last one is active."""
        self.void: dict[str, str] = {}
        """Why a recorded event has no effect, by event ID."""
        for event in events:
            self.apply(event)

    @property
    def contract(self) -> Contract:
        return self.contracts[-1]

    @property
    def released(self) -> m.ModelReceipt | None:
        return next(reversed(self.standing.values()), None)

    @property
    def active(self) -> m.SavedModel:
        return self.released.candidate if self.released else self.setup.baseline

    def apply(self, event: m.ModelEvent) -> None:
        self.events.append(event)
        if reason := self._take_effect(event):
            self.void[event.id] = reason

    def admit(self, contract: Contract, reason: str) -> Contract:
        """`contract` as it would go on this record, with the changes that led to it."""
        return admit(contract, self.contracts, reason, len(self.receipts))

    def why_not_current(self, receipt: m.ModelReceipt) -> str | None:
        """Why `receipt` does not compare a file with the active model under today's contract."""
        if receipt.baseline.sha256 != self.active.sha256:
            return f"Its baseline is {receipt.baseline}, but the active model is {self.active}."
        if receipt.contract != self.contract:
            return f"It is not under the contract in force, {self.contract.title}."
        return None if receipt.candidate.sha256 else "No file identifies its candidate."

    def why_not_releasable(self, receipt: m.ModelReceipt) -> str | None:
        """Every release passes through here, also one read from a file."""
        if receipt not in self.frozen:
            return "The receipt was not frozen in this experiment."
        if findings := m.check_arithmetic(receipt):
            return f"The receipt does not recompute: {findings[0].field} {findings[0].problem}."
        if not receipt.eligible:
            return f"{receipt.candidate} is not eligible. {receipt.explain().reason}"
        if receipt.candidate.sha256 == self.active.sha256:
            return f"{receipt.candidate} is already active."
        if reason := self.why_not_current(receipt):
            return f"The receipt is out of date. {reason} Run the gate again."
        return None

    def _take_effect(self, event: m.ModelEvent) -> str | None:
        """Change the state, or return why `event` cannot."""
        match event:
            case m.ModelGated() if receipt := self._store.find(m.ModelReceipt, event.receipt):
                if reason := self.why_not_current(receipt):
                    return reason
                self.receipts[receipt.id] = receipt
            case m.ModelFrozen() if event.receipt in self.receipts:
                self.frozen.append(self.receipts[event.receipt])
            case m.ModelContractChanged(contract=contract):
                if not self._is_accounted_for(contract):
                    return "The contract does not state how it differs from the one before."
                self.contracts.append(contract)
            case e.Released() if event.receipt in self.receipts:
                if reason := self.why_not_releasable(self.receipts[event.receipt]):
                    return reason
                self.standing[event.id] = self.receipts[event.receipt]
            case e.RolledBack():
                withdraw(self.standing, event)
            case e.Kept():
                pass
            case _:
                return "It refers to a record that is missing or was refused."
        return None

    def _is_accounted_for(self, contract: Contract) -> bool:
        try:
            return bool(contract.changes and contract.cases) and contract == self.admit(
                contract, contract.changes[-1].reason
            )
        except BenchError:
            return False


def model_histories(store: Store) -> dict[str, ModelHistory]:
    """Every history of saved models, by experiment ID. Two copies that diverged are two."""
    setups = store.of(m.ModelSetup)
    events: defaultdict[str, list[m.ModelEvent]] = defaultdict(list)
    for entry in store if setups else ():
        if isinstance(entry, m.ModelEvent):
            events[entry.experiment].append(entry)
    return {
        key: ModelHistory(store, setup, chain)
        for setup in setups
        for key, chain in split_histories(setup, events[setup.id]).items()
    }
