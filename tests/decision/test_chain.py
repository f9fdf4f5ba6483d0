import json
import re

import numpy as np
import pytest
from msgspec.structs import replace

from pybench import (
    RULE,
    RULES,
    BenchError,
    Chain,
    ChainSweep,
    Scenario,
    Settings,
    Workspace,
    drifts,
    fresh_suite,
    gate,
    imported_suite,
    merge,
    open_workspace,
    read_receipt,
    reproduce,
    run_chain,
    verify,
    verify_chain,
    versions,
    write_receipt,
    write_workspace,
)
from pybench.decision.lineage import Served
from pybench.maths.tasks.table import DeviceRows, Table

DRIFTING = Scenario.named("drifting-devices-v1")
V2 = RULES["adaptation-release-v2"]


def receipts(chain):
    return [read_receipt(write_receipt(link.last_receipt)) for link in chain.links]


def statuses(chain):
    return {version.name: version.status for version in versions(chain)}


def release(link):
    link.adapt()
    link.freeze()
    link.release()


def test_four_honest_passes_leave_the_first_device_eleven_times_past_the_limit():
    sweep = ChainSweep(DRIFTING, Settings(), 200).run()
    assert sweep.reached() == [0, 0, 0, 0, 200]
    assert sweep.median_drift(4) == pytest.approx(0.225, abs=0.001)
    chain = run_chain(DRIFTING, Settings())
    assert [receipt.eligible for receipt in receipts(chain)] == [True] * 4
    first = drifts(chain)[0]
    assert first.values == pytest.approx([0, 0.012, 0.053, 0.126, 0.225], abs=0.01)
    assert not first.now.passed
    reason = chain.current.last_receipt.explain().reason
    assert re.findall(r"device (\d)", reason.partition("not measure")[2]) == ["1", "2", "3"]


def test_the_second_rule_refuses_the_second_release():
    chain = run_chain(DRIFTING, Settings(), V2)
    first, second = receipts(chain)
    assert (first.eligible, second.eligible) == (True, False)
    assert [promise.retention.passed for promise in second.promises] == [False, True]
    assert re.findall(r"retention|device \d", second.explain().reason) == ["retention", "device 1"]
    assert second.retention == second.promises[0].retention
    assert statuses(chain) == {
        "Baseline": "replaced",
        "Release 1": "in service",
        "New only": "refused",
    }


def test_on_two_devices_the_rules_agree():
    one, other = (run_chain(Scenario.named(), Settings("replay"), r).first for r in (RULE, V2))
    assert one.last_receipt.explain() == other.last_receipt.explain()


@pytest.mark.parametrize("rule", [RULE, V2])
@pytest.mark.parametrize("strategy", ["new-only", "replay", "ewc", "no-adaptation"])
def test_a_sweep_gives_each_seed_what_its_own_chain_gives(rule, strategy):
    for end in ChainSweep(DRIFTING, Settings(strategy), 3, rule, updates=60).run().ends:
        chain = run_chain(DRIFTING, Settings(strategy), rule, end.seed, 60)
        assert end.releases == sum(bool(link.history.released) for link in chain.links)
        assert end.first_device_drift == pytest.approx(drifts(chain)[0].values[-1], abs=1e-11)


@pytest.mark.parametrize("rule", [RULE, V2])
def test_each_receipt_verifies_and_reproduces_alone(rule):
    x = np.linspace(0, 9, 40)
    table = Table(devices=tuple(DeviceRows.split(f"s{k}", x, x + 0.55 * k) for k in range(3)))
    for scenario in (DRIFTING, Scenario.of(table)):
        found = receipts(run_chain(scenario, Settings(), rule))
        assert len(found) > 1
        assert verify_chain(found[::-1]) == []
        for receipt in found:
            assert verify(receipt) == []
            assert not receipt.baseline.imported
            assert {reproduce(m).status for m in (receipt.baseline, receipt.candidate)} == {
                "reproduced"
            }


def test_a_broken_link_is_found():
    one, two, three, _ = receipts(run_chain(DRIFTING, Settings()))
    stranger = receipts(run_chain(DRIFTING, Settings(), seed=5))[1]
    stricter = receipts(run_chain(DRIFTING, Settings(), V2))[0]
    for given, cause in (
        ([one, three], "follows link 1"),
        ([two, three], "no receipt of link 1"),
        ([one, two, two], "given twice"),
        ([one, stranger], "not what the link before left in service"),
        ([stricter, two], "rule.name"),
    ):
        assert cause in str(verify_chain(given)[0])


def test_a_promise_cannot_be_loosened():
    refused = run_chain(DRIFTING, Settings(), V2).current
    lineage = refused.history.setup.lineage
    lenient = replace(lineage, served=(Served(refused.candidate), lineage.served[1]))
    forged = gate(refused.baseline, refused.candidate, refused.history.suite, V2, lenient)
    assert forged.eligible
    assert verify(forged)
    with pytest.raises(BenchError, match="rule and promises"):
        refused.release(forged)
    with pytest.raises(BenchError, match="rule and promises"):
        refused.release(gate(refused.baseline, refused.candidate, refused.history.suite))
    fields = json.loads(write_receipt(refused.last_receipt))
    del fields["lineage"]
    with pytest.raises(BenchError, match="needs its lineage"):
        read_receipt(json.dumps(fields).encode())


def test_roll_back_steps_through_every_release_and_loses_nothing():
    chain = run_chain(DRIFTING, Settings())
    models = [chain.first.baseline, *(link.active for link in chain.links)]
    held = {entry.id for entry in chain.workspace.store}
    for model in models[-2::-1]:
        chain.roll_back()
        assert chain.active == model
    assert list(statuses(chain).values()) == ["in service", *["withdrawn"] * 4]
    assert held < {entry.id for entry in chain.workspace.store}
    assert [bool(link.why_set_aside()) for link in chain.links] == [False, True, True, True]
    with pytest.raises(BenchError, match="Nothing is released"):
        chain.roll_back()
    with pytest.raises(BenchError, match="withdrawn"):
        chain.links[2].release()


def test_releasing_a_withdrawn_model_again_does_not_revive_what_was_built_on_it():
    chain = run_chain(DRIFTING, Settings())
    chain.first.roll_back()
    chain.first.release()
    assert chain.current is chain.first
    assert statuses(chain)["Release 5"] == "in service"
    assert {statuses(chain)[f"Release {n}"] for n in (1, 2, 3, 4)} == {"withdrawn"}


def test_ending_support_is_on_every_later_receipt():
    chain = run_chain(DRIFTING, Settings(), V2)
    refused = chain.current
    with pytest.raises(BenchError, match="reason"):
        chain.end_support(0, " ")
    link = chain.end_support(0, "Recalled in May.")
    assert refused.why_set_aside()
    assert len(link.scenario.training_examples("old").x) == 32
    with pytest.raises(BenchError, match="stay supported"):
        chain.end_support(1, "This one too.")
    release(link)
    later = chain.next_device()
    later.adapt()
    for receipt in (link.last_receipt, later.freeze()):
        assert re.search("device 1 .*link 2.*Recalled in May", receipt.notes()[-1])
        assert 0 not in receipt.assessment.retained
    assert verify_chain([chain.first.last_receipt, link.last_receipt, later.last_receipt]) == []


def test_keeping_what_is_in_service_goes_on_with_the_same_model():
    chain = run_chain(DRIFTING, Settings(), V2)
    with pytest.raises(BenchError, match="keep the active model"):
        chain.next_device()
    chain.current.keep_baseline("It cannot serve all three.")
    assert chain.next_device().baseline == chain.first.active
    chain.current.freeze()
    assert verify_chain(receipts(chain)) == []
    chain.roll_back()
    assert chain.active == chain.first.baseline


def test_a_chain_comes_back_whole_from_its_file_and_a_missing_link_is_named():
    chain = run_chain(DRIFTING, Settings(), V2)
    release(chain.end_support(0, "Recalled."))
    chain.next_device()
    data, again = write_workspace(chain.workspace), Workspace()
    assert open_workspace(data, again).findings == []
    opened = Chain(again, again.experiments[-1])
    assert (versions(opened), opened.current.id) == (versions(chain), chain.current.id)
    cut = [entry for entry in chain.workspace.store if entry.id != chain.first.history.service]
    assert "follows" in [gap.field for gap in merge(Workspace(), cut).gaps]


def test_a_fresh_suite_measures_every_promise_and_an_imported_one_cannot():
    link = run_chain(DRIFTING, Settings(), V2).current
    fresh = fresh_suite(link.scenario, 7)
    assert link.gate(link.candidate, fresh).assessment.retained == [0, 1]
    with pytest.raises(BenchError, match="also measures device 1"):
        link.gate(link.candidate, imported_suite(link.scenario, fresh.all_cases()))


def test_an_imported_baseline_does_not_bring_an_end_of_support_without_its_reason():
    link = run_chain(DRIFTING, Settings(), V2).end_support(0, "Recalled.")
    assert Workspace().import_baseline(link.baseline, link.scenario).scenario.supported == [0, 1]
