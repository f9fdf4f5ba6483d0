from pybench import Scenario, Settings, Workspace, compare, run_strategies
from pybench.analysis.comparison import on_frontier
from pybench.maths.strategies.strategy import Work
from tests.reference import reference_model


def mismatches(picks):
    return {match.setting: match.detail for match in compare(picks).matches if not match.matched}


def test_one_action_runs_three_matched_strategies_and_leaves_the_candidate():
    experiment = Workspace().train_baseline()
    candidate = experiment.adapt(7)
    comparison = compare(run_strategies(experiment))
    assert comparison.matched
    assert [(row.updates, row.work, row.verdict.eligible) for row in comparison.rows] == [
        (0, Work(0, 0, 0), False),
        (200, Work(3200, 0, 0), False),
        (200, Work(1600, 1600, 8), True),
    ]
    assert experiment.candidate == candidate


def test_the_control_can_be_selected_and_frozen():
    experiment = Workspace().train_baseline()
    experiment.recall(run_strategies(experiment)[0][1].id)
    assert experiment.freeze().candidate.recipe.strategy == "no-adaptation"


def test_each_mismatch_is_named():
    workspace = Workspace()
    one = workspace.train_baseline()
    other = workspace.train_baseline(Scenario.named(task_frequency=3), 5)
    first = (one, one.file_run(Settings("new-only"), 20))
    assert mismatches([first, (one, one.file_run(Settings("replay"), 30))]) == {
        "Number of training steps": "Run 1 · New only: 20; Run 2 · Replay: 30"
    }
    assert mismatches([first, (other, other.file_run(Settings("replay", 4, 2), 20))]).keys() == {
        "Baseline",
        "Buffer capacity",
        "Replay frequency",
        "Task frequency",
    }


def test_an_import_is_never_taken_to_match():
    experiment = Workspace().train_baseline()
    experiment.import_candidate(experiment.adapt(5))
    experiment.import_candidate(reference_model("replay.json"))
    found = mismatches([(experiment, run) for run in experiment.runs])
    assert found["Number of training steps"].count("unknown, imported") == 2


def test_runs_from_two_seeds_on_one_imported_baseline_do_not_match():
    workspace, baseline = Workspace(), reference_model("baseline.json")
    experiments = [workspace.import_baseline(baseline, seed=seed) for seed in (16, 99)]
    picks = [(each, each.file_run(Settings("replay"), 5)) for each in experiments]
    assert mismatches(picks) == {
        "Seed": "Run 1 · Replay (seed 16): 16; Run 1 · Replay (seed 99): 99"
    }


def test_runs_from_two_scenarios_have_two_names_and_the_true_difference():
    workspace = Workspace()
    tasks = [Scenario.named(name, 2) for name in ("two-devices-v1", "conflicting-device-v1")]
    picks = [(e := workspace.train_baseline(task), e.file_run(Settings(), 5)) for task in tasks]
    assert mismatches(picks).keys() == {"Task"}
    assert [row.name for row in compare(picks).rows] == [
        f"Run 1 · New only ({task.title})" for task in tasks
    ]


def test_a_strength_is_matched_only_within_its_strategy():
    experiment = Workspace().train_baseline()
    picks = run_strategies(experiment, 5, ["anchor", "ewc"])
    assert mismatches(picks) == {}
    picks.append((experiment, experiment.file_run(Settings("ewc", strength=2), 5)))
    assert mismatches(picks).keys() == {"EWC strength"}


def test_the_frontier_keeps_what_nothing_beats_on_both():
    results = [(0, 0), (0.01, 0.3), (0.02, 0.3), (1.4, 0.4), (2, 0.35), (0.01, 0.3)]
    assert on_frontier(results) == [True, True, False, True, False, True]
