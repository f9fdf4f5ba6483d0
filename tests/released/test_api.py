"""What a released manual showed still works: its names, their arguments and its examples."""

import doctest
import inspect
import json

import pytest

import pybench
from tests.released.pinned import RELEASED, pinned

# A callable has its parameters: `*` marks keyword-only, and `=` a default, shown if it is plain.
API = pinned("api.json")


@pytest.mark.parametrize("name", sorted({path.split(".")[0] for path in API}))
def test_a_name_keeps_its_members_and_arguments(name):
    assert name in pybench.__all__
    for path, parameters in API.items():
        owner, _, member = path.partition(".")
        if owner == name:
            found = getattr(getattr(pybench, name), member) if member else getattr(pybench, name)
            if parameters is not None:
                assert_accepts(path, found, parameters)


def assert_accepts(path, function, released):
    today = {p.name: p for p in inspect.signature(function).parameters.values() if p.name != "self"}
    by_position = [p.name for p in today.values() if p.kind is p.POSITIONAL_OR_KEYWORD]
    for position, text in enumerate(released):
        name, optional, default = text.lstrip("*").partition("=")
        assert name in today, f"{path} lost {name}"
        parameter = today.pop(name)
        if not text.startswith("*"):
            assert by_position[position : position + 1] == [name], f"{path} moved {name}"
        if optional:
            assert parameter.default is not parameter.empty, f"{path} requires {name}"
        if default:
            assert parameter.default == json.loads(default), f"{path}: the default of {name}"
    for p in today.values():
        spare = p.default is not p.empty or p.kind in (p.VAR_POSITIONAL, p.VAR_KEYWORD)
        assert spare, f"{path} requires {p.name}"


def test_a_lesson_task_still_makes_200_updates_by_default():
    experiment = pybench.Workspace().train_baseline(seed=16)
    experiment.adapt()
    pybench.run_strategies(experiment)
    assert {run.model.recipe.updates for run in experiment.runs} == {0, 200}  # 0: the control
    assert pybench.Plan(seeds=1).updates == 200


def test_the_released_manuals_examples_run():
    examples = str(RELEASED / "python-examples.txt")
    failed, tried = doctest.testfile(examples, module_relative=False, encoding="utf-8")
    assert (failed, tried > 50) == (0, True)
    assert issubclass(pybench.BenchError, ValueError)
