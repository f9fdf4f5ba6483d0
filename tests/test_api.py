"""Whatever the documented API returns can be named, and reads well at a prompt."""

import inspect
import re
import typing
from pathlib import Path

from msgspec.structs import replace

import pybench
from pybench import Plan, Scenario, Sweep, Workspace, api

MANUAL = Path(__file__).parents[1] / "docs/reference/python.md"
DOCUMENTED = set(re.findall(r"\b[a-z]\w*", MANUAL.read_text(encoding="utf-8")))


def classes_in(hint):
    if isinstance(hint, type) and hint.__module__.startswith("pybench"):
        yield hint
    for part in typing.get_args(hint):
        yield from classes_in(part)


def returned_by(public):
    members = [public]
    if isinstance(public, type):
        members = [
            getattr(member, "fget", None) or getattr(member, "func", member)
            for name, member in inspect.getmembers(public)
            if name in DOCUMENTED
        ]
    for member in filter(inspect.isroutine, members):
        if getattr(member, "__module__", "") and member.__module__.startswith("pybench"):
            yield from classes_in(typing.get_type_hints(member, localns=vars(api)).get("return"))


def test_every_type_that_a_function_returns_is_exported():
    public = [getattr(pybench, name) for name in pybench.__all__]
    returned = {kind for each in public for kind in returned_by(each)}
    assert len(returned) > 30
    assert sorted(f"{k.__module__}:{k.__name__}" for k in returned if k not in public) == []


def test_no_public_class_prints_as_an_address():
    classes = [each for name in pybench.__all__ if isinstance(each := getattr(pybench, name), type)]
    assert [each.__name__ for each in classes if each.__repr__ is object.__repr__] == []


def test_a_repr_says_what_the_thing_is_in_a_line_or_two():
    experiment = Workspace().train_baseline(Scenario.named("copper-v1"))
    suite = pybench.imported_suite(
        Scenario.named(), pybench.fresh_suite(Scenario.named(), 1).all_cases()
    )
    shown = {
        "copper-v1, seed 16": experiment,
        "not eligible": experiment.freeze(),
        "Baseline": experiment.baseline,
        "512 cases": suite,
        "236 rows": experiment.scenario.table,
        "3 runs": Sweep(Plan(seeds=1)),
    }
    for words, thing in shown.items():
        assert (words in repr(thing), len(repr(thing)) < 200) == (True, True), repr(thing)


def test_a_receipt_says_when_its_candidate_was_trained_from_another_model():
    own, other = (pybench.Workspace().train_baseline(seed=seed) for seed in (1, 2))
    itself = replace(other.candidate.recipe, seed=1, start=other.baseline.parameters)
    assert pybench.gate(own.baseline, own.candidate).notes() == []
    for candidate in (other.candidate, replace(other.candidate, recipe=itself)):
        assert "does not start from" in pybench.gate(own.baseline, candidate).notes()[0]
