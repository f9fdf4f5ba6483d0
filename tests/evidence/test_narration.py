from typing import get_args

from pybench import RULES, Scenario, Settings, declare, evaluate, fresh_suite, run_chain
from pybench.decision.entries import AnyEvent, Released, RolledBack
from pybench.evidence.narration import narrate
from tests.released.programs import every_action


def test_each_kind_of_event_has_acts_of_its_own():
    (experiment,) = every_action().experiments
    experiment.recall(experiment.file_run(Settings(), 1).id)
    evaluate(experiment, declare(experiment, fresh_suite(experiment.scenario, 1, 4)))
    drifting = Scenario.named("drifting-devices-v1")
    chain = run_chain(drifting, Settings(), RULES["adaptation-release-v2"])
    chain.end_support(0, "Recalled.")
    kinds_by_act = {}
    for link in (experiment, *chain.links):
        for event in link.history.events:
            kinds_by_act.setdefault(narrate(link, event).act, set()).add(type(event))
    assert all(len(kinds) == 1 for kinds in kinds_by_act.values())
    assert set.union(*kinds_by_act.values()) == set(get_args(AnyEvent))
    assert kinds_by_act["Rolled back"] == {RolledBack}


def test_a_release_that_is_not_honoured_is_not_told_as_a_release():
    (experiment,) = every_action().experiments
    refused = experiment.freeze()
    event = experiment.append(Released(refused.id))
    assert narrate(experiment, event).act == "Not honoured"
