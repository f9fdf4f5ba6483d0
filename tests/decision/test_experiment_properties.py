"""A state machine over the contract's actions."""

from contextlib import suppress

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule
from msgspec.structs import replace

from pybench import RULE, BenchError, Settings, Workspace, merge, train
from pybench.decision.entries import Progress
from pybench.maths.strategies import CORE_STRATEGIES
from tests.reference import EXPECTED, reference_model

ALTERATIONS = [
    lambda r: replace(r, eligible=not r.eligible),
    lambda r: replace(r, rule=replace(RULE, max_regression=2.0)),
    lambda r: replace(r, rule=replace(RULE, name="another-rule")),
    lambda r: replace(r, candidate=replace(r.candidate, old_mse=r.candidate.old_mse + 1e-6)),
    lambda r: replace(r, candidate=replace(r.candidate, parameters=(0.25,) * 13)),
    lambda r: replace(r, evidence="first-look"),
]


class Actions(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.workspace = Workspace()
        self.baseline = reference_model("baseline.json")
        self.experiment = self.workspace.import_baseline(self.baseline, settings=Settings("replay"))
        self.active = self.baseline.parameters
        self.receipts, self.events, self.entries, self.looks = [], [], {}, 0

    @rule(updates=st.sampled_from([1, 30, 120]), finish=st.booleans())
    def adapt(self, updates, finish):
        if self.experiment.why_not_adapt():
            with pytest.raises(BenchError):
                self.experiment.adapt(updates)
            return
        self.experiment.begin_training(updates)
        self.experiment.advance(updates if finish else 1)
        assert self.experiment.candidate == train(self.experiment.candidate.recipe).model

    @rule(strategy=st.sampled_from(CORE_STRATEGIES), capacity=st.sampled_from([0, 8]))
    def configure(self, strategy, capacity):
        self.experiment.configure(strategy, capacity=capacity)

    @rule()
    def restart(self):
        self.experiment.restart()
        assert self.experiment.candidate.parameters == self.baseline.parameters

    @rule(name=st.sampled_from(sorted(EXPECTED["gate"])))
    def import_and_freeze(self, name):
        self.experiment.import_candidate(reference_model(name))
        self.freeze()
        assert self.receipts[-1].eligible is EXPECTED["gate"][name]["eligible"]

    @rule()
    def freeze(self):
        self.receipts.append(self.experiment.freeze())

    @precondition(lambda self: self.experiment.runs)
    @rule(data=st.data())
    def recall(self, data):
        self.experiment.recall(data.draw(st.sampled_from(self.experiment.runs)).id)

    @rule()
    def keep_baseline(self):
        with suppress(BenchError):
            self.experiment.keep_baseline("Not worth it.")

    @precondition(lambda self: self.receipts)
    @rule(data=st.data())
    def release(self, data):
        receipt = data.draw(st.sampled_from(self.receipts))
        if receipt.eligible and receipt != self.experiment.history.released:
            self.experiment.release(receipt)
            self.active = receipt.candidate.parameters
        else:
            with pytest.raises(BenchError):
                self.experiment.release(receipt)

    @precondition(lambda self: self.receipts)
    @rule(data=st.data(), alter=st.sampled_from(ALTERATIONS))
    def release_an_altered_receipt(self, data, alter):
        altered = replace(alter(data.draw(st.sampled_from(self.receipts))), id="altered")
        with pytest.raises(BenchError, match="does not recompute"):
            self.experiment.release(altered)

    @rule()
    def roll_back(self):
        with suppress(BenchError):
            self.experiment.roll_back()
        self.active = self.baseline.parameters

    @rule()
    def reopen(self):
        before, entries = self.experiment.candidate, list(self.workspace.store)
        self.workspace = Workspace()
        assert merge(self.workspace, reversed(entries)).findings == []
        (self.experiment,) = self.workspace.experiments
        assert self.experiment.candidate == before

    @invariant()
    def the_baseline_never_changes(self):
        assert self.experiment.baseline.parameters == self.baseline.parameters

    @invariant()
    def only_release_and_roll_back_move_the_active_model(self):
        assert self.experiment.active.parameters == self.active

    @invariant()
    def the_record_only_grows(self):
        events, store = self.experiment.history.events, self.workspace.store
        assert events[: len(self.events)] == self.events
        assert [event.number for event in events] == list(range(1, len(events) + 1))
        entries = {entry.id: entry for entry in store if not isinstance(entry, Progress)}
        assert all(entries[key] == entry for key, entry in self.entries.items())
        assert store.looks.total() >= self.looks
        self.events, self.entries, self.looks = list(events), entries, store.looks.total()


TestActions = Actions.TestCase
TestActions.settings = settings(
    max_examples=40, stateful_step_count=25, derandomize=True, deadline=None, database=None
)
