"""Which look came first is read from the record, whatever the clocks said."""

from datetime import timedelta

import pytest
from msgspec.structs import replace

from pybench import Scenario, Workspace, declare, evaluate, fresh_suite, imported_suite, merge
from pybench.evidence import overlap
from pybench.evidence.evaluation import evidence_title
from pybench.evidence.gaps import find_gaps
from pybench.evidence.ledger import first_look_warning, record_outside_look

TASK = Scenario.named()
SUITE = fresh_suite(TASK, 9)


def frozen(workspace):
    experiment = workspace.train_baseline()
    experiment.freeze()
    return experiment


def look(experiment, suite=SUITE):
    return evaluate(experiment, declare(experiment, suite))


def moved(workspace, hours=0):
    """The workspace on a computer whose clock is `hours` behind."""
    other = Workspace()
    merge(other, [replace(e, time=e.time + timedelta(hours=hours)) for e in workspace.store])
    return other


@pytest.mark.parametrize(
    "again",
    [
        lambda workspace: look(workspace.experiments[0]),
        lambda workspace: look(frozen(workspace)),
        lambda workspace: record_outside_look(workspace.store, SUITE),
    ],
    ids=["same experiment", "another experiment", "a receipt from a file"],
)
def test_a_later_look_under_a_slow_clock_leaves_the_first_look_standing(again):
    home = Workspace()
    first = look(frozen(home))
    school = moved(home, hours=1)
    again(school)
    for workspace in (school, moved(school)):
        assert find_gaps(workspace) == []
        assert evidence_title(workspace.store, first).startswith("first look")


def test_a_history_orders_its_own_looks_even_if_the_lines_are_reversed():
    workspace = Workspace()
    experiment = frozen(workspace)
    look(experiment), look(experiment)
    assert merge(Workspace(), reversed(list(workspace.store))).findings == []


@pytest.mark.parametrize("hours", [-1, 1])
def test_two_copies_that_each_looked_first_are_both_in_doubt(hours):
    home, school = Workspace(), Workspace()
    receipts = look(frozen(home)), look(frozen(school))
    home = moved(home, hours)
    for here, there in ((moved(home), school), (moved(school), home)):
        findings = merge(here, there.store).findings
        assert {f.record for f in findings} == {f"receipt {receipt.id}" for receipt in receipts}
        assert all("cannot say which came first" in f.problem for f in findings)
        assert merge(here, there.store).added == 0
        assert here.store.looks[SUITE.identity] == 2


def test_a_receipt_opened_in_another_copy_puts_the_first_look_in_doubt():
    home, school = Workspace(), Workspace()
    record_outside_look(home.store, SUITE)
    receipt = look(frozen(school))
    merge(school, home.store)
    assert "does not confirm" in evidence_title(school.store, receipt)


def test_a_large_suite_that_later_takes_in_a_small_one_spoils_neither():
    experiment = frozen(Workspace())
    small = imported_suite(TASK, SUITE.all_cases()[250:260])
    for receipt in (look(experiment, small), look(experiment)):
        assert (receipt.evidence, first_look_warning(experiment.store, receipt)) == (
            "first-look",
            None,
        )


def test_a_second_look_edited_into_a_first_is_found_whatever_its_time():
    workspace = Workspace()
    experiment = frozen(workspace)
    first, second = look(experiment), look(experiment)
    edits = {
        first.id: replace(first, evidence="development"),
        second.id: replace(second, evidence="first-look", time=first.time - timedelta(days=1)),
    }
    (finding,) = merge(Workspace(), [edits.get(e.id, e) for e in workspace.store]).findings
    assert finding.record == f"receipt {second.id}"
    assert "Seen before: 512 of 512" in finding.problem


@pytest.mark.parametrize("decimals", [None, 4])
def test_checking_evaluations_does_not_compare_every_pair_of_suites(monkeypatch, decimals):
    experiment = frozen(Workspace())
    for seed in range(12):
        suite = fresh_suite(TASK, seed, 32)
        if decimals:
            rounded = [replace(case, x=round(case.x, decimals)) for case in suite.all_cases()]
            suite = imported_suite(TASK, rounded)
        look(experiment, suite)
    pairs, compare = [], overlap._rounding
    monkeypatch.setattr(overlap, "_rounding", lambda *pair: pairs.append(pair) or compare(*pair))
    assert merge(Workspace(), experiment.store).findings == []
    assert len(pairs) <= 4 * 12
