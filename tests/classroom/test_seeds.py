import pytest

from pybench import BenchError, Scenario, Workspace, compare, run_strategies
from pybench.classroom.project import seeds
from pybench.classroom.project.assignment import Terms
from pybench.classroom.project.budget import Budget
from pybench.classroom.project.seeds import assign_seeds
from pybench.maths.tasks import SCENARIOS

CLASS = [f"s{number}" for number in range(6)]


def changes(terms, seed):
    """Regression and improvement of new-only and of replay, as the learner's bench finds them."""
    experiment = Workspace().train_baseline(terms.scenario, seed, terms.budget.settings("replay"))
    rows = compare(run_strategies(experiment, terms.budget.updates)).rows[1:]
    values = [(row.verdict.retention.value, row.verdict.improvement.value) for row in rows]
    return [[float(value.replace("−", "-")) for value in pair] for pair in values]


@pytest.mark.parametrize("name", SCENARIOS)
def test_every_scenario_can_be_assigned(name):
    assert len(assign_seeds(Terms(scenario=Scenario.named(name)), ["ana", "ben"]).seats) == 2


@pytest.mark.parametrize("budget", [Budget(), Budget(200, 8, 4), Budget(50, 1, 1)])
def test_new_only_forgets_and_replay_passes_with_a_margin(budget):
    made = assign_seeds(Terms(budget=budget), CLASS)
    for seat in made.seats:
        new_only, replay = changes(made.terms, seat.seed)
        assert new_only[0] >= 0.025
        assert replay[0] <= 0.015
        assert replay[1] >= 0.0125


def test_the_other_scenarios_teach_their_own_lessons():
    similar = assign_seeds(Terms(scenario=Scenario.named("similar-device-v1")), CLASS)
    assert all(run[1] <= 0.0075 for s in similar.seats for run in changes(similar.terms, s.seed))
    clash = assign_seeds(Terms(scenario=Scenario.named("conflicting-device-v1")), CLASS)
    assert all(run[0] >= 0.025 for s in clash.seats for run in changes(clash.terms, s.seed))


def test_a_latecomer_moves_nobody_and_another_title_moves_everybody():
    seats = assign_seeds(Terms(), CLASS).seats
    assert assign_seeds(Terms(), [*CLASS, "late"]).seats[:-1] == seats
    assert not set(assign_seeds(Terms("Resit"), CLASS).seats) & set(seats)


def test_no_two_learners_share_a_seed(monkeypatch):
    monkeypatch.setattr(seeds, "_SEEDS", 200)
    seats = assign_seeds(Terms(budget=Budget(30)), [f"s{n}" for n in range(110)]).seats
    assert len({seat.seed for seat in seats}) == 110


def test_a_budget_that_cannot_teach_the_lesson_is_named():
    with pytest.raises(BenchError, match=r"capacity 0.*replay is eligible.*none"):
        assign_seeds(Terms(budget=Budget(20, 0)), CLASS)
