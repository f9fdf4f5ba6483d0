"""Every way from one step of the guide to another. It is too long to run in Pyodide as well."""

from functools import cache
from itertools import permutations

from pybench.analysis import stopping
from pybench.page import trace
from tests.page.test_guide import STEPS, Learner, questions


def test_every_step_is_drawn_with_its_own_run_from_every_other_step(monkeypatch):
    # The page keeps the last two runs' paths. Keeping all of them saves retraining on each visit.
    for module, name in ((stopping, "_judge"), (stopping, "_path"), (trace, "_trace")):
        monkeypatch.setattr(module, name, cache(getattr(module, name).__wrapped__))
    learner, first_seen = Learner(), {}
    names = [name for name in questions(STEPS.values()) if "goal" in STEPS[name]]
    for name in names:
        learner.do(name)
        first_seen[name] = learner.beside(name)
    rows = dict(learner.rows)
    for before, name in permutations(names, 2):
        learner.enter(before)
        learner.enter(name)
        assert learner.beside(name) == first_seen[name], (before, name)
    assert learner.rows == rows
