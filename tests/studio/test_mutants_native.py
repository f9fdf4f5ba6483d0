"""A small change to a right solution must fail a check, unless it changes no answer.

Whether it changes an answer is decided here, on inputs that owe nothing to the checks' cases.
"""

import itertools
import math

import numpy as np
import pytest

from tests.studio.mutants import mutants
from tests.studio.solutions import LOOPS, failed_checks

RANDOM = np.random.default_rng(0)
MODELS = [{"parameters": RANDOM.uniform(-5, 5, 13)} for _ in range(2)]
SUITE = {
    device: dict(zip("xy", RANDOM.uniform(-2, 2, (2, 20)), strict=True))
    for device in ("old", "new")
}
EXAMPLES = [
    {"x": x, "y": 0, "device": device, "use": use}
    for x in range(12)
    for use in ("training", "monitoring", "training")
    for device in (("old", "new") if x % 2 else ("new", "old"))
]
NEAR = (-0.3, -1e-9, -6e-13, -2e-13, 0, 2e-13, 6e-13, 2e-12, 1e-9, 0.3)
ERRORS = [
    *((old, 0.8, old + 0.02 + step, 0.5) for old in (1.4, 0.32, 0.32 + 4e-13) for step in NEAR),
    *((0.1, new, 0.1, new - 0.01 + step) for new in (2.8, 0.35, 0.8 + 4e-13) for step in NEAR),
    *itertools.product((0.1, 0.8, math.nan, math.inf), repeat=4),
]

# These change an answer, and are right all the same.
RIGHT_TOO = {
    # Other draws, just as fair.
    "random.Random(f'{-seed}/{update}')",
    "random.Random(f'{seed}/{-update}')",
    "rng.choices(buffer, k=8) + rng.choices(new, k=8)",
    # No infinite parameter or target makes the baseline's old error infinite and no other.
    "not all((math.isfinite(e) for e in errors[1:]))",
}


def answers(code, function):
    names = {}
    exec(code, names)
    call = names[function]
    match function:
        case "predict":
            return [round(y, 9) for y in call(MODELS[0]["parameters"], SUITE["old"]["x"])]
        case "mse":
            return round(call(*SUITE["old"].values()), 9)
        case "error":
            return [call(model, device, SUITE) for model in MODELS for device in SUITE]
        case "replay_batch":
            no_buffer = [e for e in EXAMPLES if e["device"] == "new"]
            cases = itertools.product(
                (EXAMPLES, EXAMPLES[::-1], no_buffer), [317], (11, 12), (1, 3)
            )
            return list(itertools.starmap(call, cases))
        case "gate":
            names["error"] = lambda model, device, suite: suite[model][device]
            suites = [
                {"b": {"old": a, "new": b}, "c": {"old": c, "new": d}} for a, b, c, d in ERRORS
            ]
            return [call("b", "c", suite) for suite in suites]


def behaves_alike(code, function, expected):
    try:
        return answers(code, function) == expected
    except Exception:
        return False


@pytest.mark.parametrize("function", ["predict", "mse", "replay_batch", "error", "gate"])
def test_every_change_that_matters_fails_a_check(function):
    made, expected = mutants(LOOPS, function), answers(LOOPS, function)
    changed = [text for text, code in made.items() if not behaves_alike(code, function, expected)]
    assert len(changed) > 30
    checked = "gate" if function == "error" else function
    passing = {text for text in changed if not any(failed_checks(made[text], checked))}
    assert passing == RIGHT_TOO & made.keys()
