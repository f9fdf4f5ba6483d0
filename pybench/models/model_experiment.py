"""The actions of an experiment on saved models. Each checks what it needs and appends events."""

from collections import Counter
from typing import assert_never

from msgspec.structs import replace

from pybench.decision import entries as e
from pybench.decision import model_records as m
from pybench.decision.contracts import Contract
from pybench.decision.history import numbered
from pybench.decision.model_history import ModelHistory, model_histories
from pybench.decision.store import Store
from pybench.errors import BenchError, require
from pybench.evidence.model_evidence import earlier_looks, is_first_look
from pybench.evidence.narration import Narration
from pybench.record import Displayed
from pybench.wording import plural


class NotReleased(BenchError):
    """The receipt is not eligible, or it does not recompute."""


class ModelExperiment(Displayed):
    """One declared baseline, the versions of a contract, receipts and an active model.

    Only `release` and `roll_back` move the active model. Nothing here runs a model.
    """

    def __init__(self, store: Store, experiment_id: str, history: ModelHistory) -> None:
        self.store = store
        self.id = experiment_id
        self.history = history

    def __repr__(self) -> str:
        state = f"{plural(len(self.receipts), 'receipt')}, {self.active} active"
        return f"<ModelExperiment {self.id}: {self.contract.title}, {state}>"

    @classmethod
    def declare(cls, store: Store, baseline: m.SavedModel, contract: Contract) -> "ModelExperiment":
        setup = m.ModelSetup(baseline, contract)
        store.add(setup)
        return cls(store, setup.id, ModelHistory(store, setup))

    @classmethod
    def all_in(cls, store: Store) -> list["ModelExperiment"]:
        return [cls(store, key, history) for key, history in model_histories(store).items()]

    @property
    def active(self) -> m.SavedModel:
        return self.history.active

    @property
    def contract(self) -> Contract:
        return self.history.contract

    @property
    def receipts(self) -> list[m.ModelReceipt]:
        return list(self.history.receipts.values())

    @property
    def last_receipt(self) -> m.ModelReceipt | None:
        """The receipt of the latest freeze."""
        return self.history.frozen[-1] if self.history.frozen else None

    def check_baseline(self, baseline: m.SavedModel) -> None:
        if baseline.sha256 != self.active.sha256:
            raise BenchError(
                f"The baseline {baseline} is not the active model, which is {self.active}. "
                "A candidate is measured against the model that users have."
            )

    def use_contract(self, contract: Contract, reason: str = "") -> None:
        """Put `contract` in force. Unless it is so already, it needs a new version and a reason."""
        if contract.cases is None:
            raise BenchError("A contract for saved models needs a [cases] table.")
        if (admitted := self.history.admit(contract, reason)) != self.contract:
            self._append(m.ModelContractChanged(admitted))

    def record(self, receipt: m.ModelReceipt, sample: m.CaseSample) -> m.ModelReceipt:
        """Store a new result and its look. Save the store before the result is shown."""
        self.check_baseline(receipt.baseline)
        if receipt.contract.identity == self.contract.identity:
            receipt = m.with_verdict(replace(receipt, contract=self.contract))
        require(self.history.why_not_current(receipt))
        # A result is an exposure, also if its look was cut out of the file.
        shown = Counter(each.cases.identity for each in self.store.of(m.ModelReceipt))
        self.store.add(sample)
        looks = earlier_looks(sample, self.store, self.store.looks | shown)
        evidence = "first-look" if is_first_look(looks) else "development"
        receipt, look = replace(receipt, looks=looks, evidence=evidence), e.Look(sample.id)
        self.store.add(look)
        self.store.add(receipt)
        self._append(m.ModelGated(receipt.id, look.id))
        return receipt

    def freeze(self, receipt: str | None = None) -> m.ModelReceipt:
        """Make a result's selection final: its candidate if eligible, else the baseline.

        `receipt` is the result's ID. By default it is the last.
        """
        found = [each for each in self.receipts if receipt in (None, each.id)]
        if not found:
            raise BenchError("Measure a candidate first.")
        self._append(m.ModelFrozen(found[-1].id))
        return found[-1]

    def keep_baseline(self, reason: str) -> None:
        """Record the decision to leave the active model as it is."""
        if not reason.strip():
            raise BenchError("Give a reason for keeping the baseline.")
        self._append(e.Kept(reason.strip()))

    def check_releasable(self, receipt: m.ModelReceipt) -> None:
        if reason := self.history.why_not_releasable(receipt):
            raise (BenchError if receipt.eligible else NotReleased)(reason)

    def release(self, receipt: m.ModelReceipt, recomputed: m.ModelReceipt) -> None:
        """Make a frozen receipt's candidate active. `recomputed` is from a new run of its files."""
        self.check_releasable(receipt)
        if findings := m.check_recomputed(receipt, recomputed):
            first = findings[0]
            raise NotReleased(f"The receipt does not recompute: {first.field} {first.problem}.")
        self._append(e.Released(receipt.id))

    def failures_of(self, model: m.SavedModel) -> list[m.ModelReceipt]:
        """The gates that `model` failed here. They block nothing, and are shown with a release."""
        return [r for r in self.receipts if r.candidate.sha256 == model.sha256 and not r.eligible]

    def why_not_roll_back(self) -> str | None:
        return None if self.history.released else "Nothing is released: the baseline is active."

    def roll_back(self) -> None:
        """Return to the model that the last release replaced. Every record stays."""
        require(self.why_not_roll_back())
        *earlier, _ = self.history.standing
        self._append(e.RolledBack(earlier[-1] if earlier else None))

    def narrate(self, event: m.ModelEvent) -> Narration:
        if reason := self.history.void.get(event.id):
            return Narration("Not honoured", reason)
        match event:
            case m.ModelGated():
                receipt = self.history.receipts[event.receipt]
                verdict = f"{receipt.explain().headline.lower()}, receipt {receipt.id}"
                return Narration("Gated", f"{receipt.candidate}: {verdict}")
            case m.ModelFrozen():
                receipt = self.history.receipts[event.receipt]
                return Narration("Frozen", f"{getattr(receipt, receipt.selection)} is selected")
            case m.ModelContractChanged():
                return Narration("Contract changed", str(event.contract.changes[-1]))
            case e.Released():
                return Narration("Released", str(self.history.receipts[event.receipt].candidate))
            case e.RolledBack():
                return Narration("Rolled back", "The last release was withdrawn.")
            case e.Kept():
                return Narration("Baseline kept", event.reason)
            case _:
                assert_never(event)

    def _append(self, event: m.ModelEvent) -> None:
        event = numbered(event, self.history.setup, self.history.events)
        self.store.add(event)
        self.history.apply(event)
