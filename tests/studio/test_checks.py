# ruff: noqa: E501  (the table of mistakes keeps one to a line)
import itertools
import re
from types import SimpleNamespace

import pytest

from pybench.studio.source import starter
from tests.studio.solutions import (
    FINITE,
    RIGHT,
    SEEDED,
    STEP,
    VERDICT,
    edited,
    failed_checks,
    in_mse,
    run,
    with_step,
)

MEASURED = 'return mse(predict(model["parameters"], suite[device]["x"]), suite[device]["y"])'
CLAIMED = 'model["metrics"][device + "_mse"]'
PLAIN = "rng.choices(new, k=16)"
REFUSING = "return not (regression > 0.02 or improvement < 0.01)"
UNROUNDED = (
    *("[round(e, 12) for e in errors]", "errors"),
    *("round(old_after - old_before, 12)", "old_after - old_before"),
    *("round(new_before - new_after, 12)", "new_before - new_after"),
)

# Each mistake: its edit, the one check that must fail, and words of the explanation.
MISTAKES = {
    "or for and": (("0.02 and", "0.02 or"), "gate.both", "`and`, not `or`"),
    "retention alone": ((" and improvement >= 0.01", ""), "gate.both", "test both"),
    "improvement alone": (("regression <= 0.02 and ", ""), "gate.both", "test both"),
    "strict regression": (("<= 0.02", "< 0.02"), "gate.inclusive", "strict"),
    "strict improvement": ((">= 0.01", "> 0.01"), "gate.inclusive", "strict"),
    "strict regression, unrounded": ((*UNROUNDED, "<= 0", "< 0"), "gate.inclusive", "strict"),
    "strict improvement, unrounded": ((*UNROUNDED, ">= 0", "> 0"), "gate.inclusive", "strict"),
    "unrounded": (UNROUNDED, "gate.rounding", "12 decimal places"),
    "differences unrounded": (UNROUNDED[2:], "gate.rounding", "each difference"),
    "rounded coarsely": (("round(e, 12)", "round(e, 6)"), "gate.limits", "12 decimal places"),
    "limits exchanged": (("0.02 and improvement >= 0.01", "0.01 and improvement >= 0.02"), "gate.limits", "0.02"),
    "swapped models": (("in (baseline, candidate)", "in (candidate, baseline)"), "gate.direction", "swapped"),
    "one subtraction swapped": (("old_after - old_before", "old_before - old_after"), "gate.direction", "which way"),
    "absolute regression": (("regression <=", "abs(regression) <="), "gate.direction", "negative"),
    "absolute improvement": (("improvement >=", "abs(improvement) >="), "gate.both", "has a sign"),
    "squared improvement": (("improvement >= 0.01", "round(improvement**2, 18) >= 0.0001"), "gate.both", "has a sign"),
    "a gain excuses forgetting": (("regression <= 0.02", "(regression <= 0.02 or improvement > 0.45)"), "gate.both", "stands alone"),
    "MSEs unrounded": (UNROUNDED[:2], "gate.rounding", "Round each MSE"),
    "always true": ((VERDICT, "return True"), "gate.direction", "missing"),
    "trusted scores": ((MEASURED, f"return {CLAIMED}"), "gate.recomputes", "only claims"),
    "trusted old scores": ((MEASURED, f'if device == "old": return {CLAIMED}\n    {MEASURED}'), "gate.recomputes", "only claims"),
    "trusted baseline": (("    if not all(", '    errors[1] = baseline["metrics"]["new_mse"]\n    if not all('), "gate.recomputes", "only claims"),
    "NaN passing": ((FINITE, "", VERDICT, REFUSING), "gate.not-finite", "NaN passes"),
    "infinity passing": ((FINITE, ""), "gate.not-finite", "infinite"),
    "a verdict in words": ((VERDICT, 'return "eligible"'), "gate.direction", "verdict alone"),
    "monitoring point": ((' if e["use"] == "training"', ""), "replay_batch.no-monitoring", "monitoring point"),
    "monitoring point in the buffer": (('buffer = [e for e in training', 'buffer = [e for e in examples'), "replay_batch.no-monitoring", "monitoring point"),
    "relabelled monitoring point": (('[e for e in examples if e["use"] == "training"]', '[e | {"use": "training"} for e in examples]'), "replay_batch.no-monitoring", "monitoring point"),
    "the first call's examples": (("new = [", "new = vars(mse)['new'] = vars(mse).get('new') or ["), "replay_batch.no-monitoring", "earlier call"),
    "replay adds work": (("new, k=8", "new, k=16"), "replay_batch.size", "adds work"),
    "one mixed pool": (("rng.choices(new, k=8) + rng.choices(buffer, k=8)", "rng.choices(new + buffer, k=16)"), "replay_batch.half", "apart"),
    "unseeded": ((SEEDED, "random"), "replay_batch.seeded", "unseeded"),
    "unseeded NumPy": ((SEEDED, 'random.Random(__import__("numpy").random.default_rng().random())'), "replay_batch.seeded", "unseeded"),
    "unseeded buffer": (("rng.choices(buffer", "random.choices(buffer"), "replay_batch.seeded", "unseeded"),
    "seeded once": ((SEEDED, "RNG", "import random\n", "import random\nRNG = random.Random(1)\n"), "replay_batch.seeded", "earlier call"),
    "update ignored": ((SEEDED, "random.Random(seed)"), "replay_batch.varied", "`update`"),
    "seed ignored": ((SEEDED, "random.Random(update)"), "replay_batch.varied", "`seed`"),
    "whole buffer each time": (("rng.choices(buffer, k=8)", "(buffer * 8)[:8]"), "replay_batch.varied", "`update`"),
    "frequency ignored": ((" and update % replay_frequency == 0", ""), "replay_batch.frequency", "due when"),
    "frequency off by one": (("update % replay", "(update - 1) % replay"), "replay_batch.frequency", "from 1"),
    "last example never drawn": (("new, k=8", "new[:-1], k=8"), "replay_batch.reach", "by one"),
    "no replacement": (("rng.choices(buffer, k=8)", "rng.sample(buffer, min(8, len(buffer)))"), "replay_batch.small-buffer", "with replacement"),
    "one example 16 times": ((PLAIN, "[rng.choice(new)] * 16"), "replay_batch.reach", "drawn and then copied"),
    "one example 8 times": (("rng.choices(buffer, k=8)", "[rng.choice(buffer)] * 8"), "replay_batch.reach", "drawn and then copied"),
    "half a batch twice": ((PLAIN, "rng.choices(new, k=8) * 2"), "replay_batch.reach", "Too many repeats"),
    "no replacement among 16": ((PLAIN, "rng.sample(new, 16)"), "replay_batch.reach", "without replacement"),
    "no replacement among 8": (("rng.choices(new, k=8)", "rng.sample(new, 8)"), "replay_batch.reach", "without replacement"),
    "no replacement where it fits": (("rng.choices(buffer, k=8)", "(rng.sample(buffer, 8) if len(buffer) >= 8 else rng.choices(buffer, k=8))"), "replay_batch.reach", "without replacement"),
    "a small buffer in turn": (("rng.choices(buffer, k=8)", "(rng.choices(buffer, k=8) if len(buffer) >= 8 else (buffer * 8)[:8])"), "replay_batch.reach", "share their draws"),
    "eight of a larger buffer": (("buffer, k=8", "buffer[:8], k=8"), "replay_batch.reach", "from all of them"),
    "favourites": ((PLAIN, "rng.choices(new, range(16, 48), k=16)"), "replay_batch.reach", "same chance"),
    "updates in a cycle": (("{update}", "{update % 50}"), "replay_batch.varied", "share their draws"),
    "the first 16": ((PLAIN, "new[:16]"), "replay_batch.varied", "`update`"),
    "update ignored among 16": ((PLAIN, "random.Random(seed).choices(new, k=16)"), "replay_batch.varied", "`update`"),
    "hash of a text": ((SEEDED, 'random.Random(hash(f"{seed}/{update}"))'), "replay_batch.seeded", "hash() of a text"),
    "hash of a text among numbers": ((SEEDED, 'random.Random(hash((seed, "batch", update)) % 2**32)'), "replay_batch.seeded", "hash() of a text"),
    "salt drawn on loading": (("{update}", "{update}/{SALT}", "import random\n", "import random\nSALT = random.SystemRandom().random()\n"), "replay_batch.seeded", "when the file loads"),
    "indices": (("rng.choices(new, k=8) + rng.choices(buffer, k=8)", "list(range(16))"), "replay_batch.size", "indices"),
    "no c": (("[c + sum", "[sum"), "predict.formula", "c is not added"),
    "c four times": (("c + sum(v", "sum(c + v"), "predict.formula", "once"),
    "no tanh": (("math.tanh", ""), "predict.formula", "tanh is not applied"),
    "three units": (("range(4)", "range(3)"), "predict.formula", "fourth"),
    "parameters by unit": (("[0:4], parameters[4:8], parameters[8:12]", "[0:12:3], parameters[1:12:3], parameters[2:12:3]"), "predict.formula", "order"),
    "a column": (("[c + sum(", "[[c + sum(", "range(4))", "range(4))]"), "predict.formula", "flat list"),
    "a half": (("/ len(targets)", "/ len(targets) / 2"), "mse.formula", "1/2"),
    "a sum": ((" / len(targets)", ""), "mse.formula", "sum"),
    "absolute error": (("(p - t) ** 2", "abs(p - t)"), "mse.formula", "absolute"),
    "no return": (("return sum((p", "sum((p"), "mse.formula", "return statement"),
}  # fmt: skip


@pytest.mark.parametrize("name", RIGHT)
def test_a_right_solution_passes_every_check(name):
    result = run(RIGHT[name])
    assert [check for check in result.checks if check.status != "passed"] == []
    assert (result.passed, result.problem) == (19, "")


@pytest.mark.parametrize(
    "seed",
    [
        "10_000 * seed + update",
        "seed + 1000 * update",
        "seed << 32 | update",
        "hash((seed, update))",
        "str((update, seed))",
    ],
)
def test_any_seeded_way_of_drawing_passes(seed):
    assert list(failed_checks(edited(SEEDED, f"random.Random({seed})"), "replay_batch")) == []


@pytest.mark.parametrize(
    "seed",
    [
        *(f"seed {operator} update" for operator in "+-*^|"),
        *(f"{k} * seed + update" for k in (31, 100, 997, 1000, 1999)),
        *(f"seed + {k} * update" for k in (7, 100, 299)),
        'f"{seed}{update}"',
        "hash(frozenset((seed, update)))",
    ],
)
def test_a_seed_that_two_runs_of_a_plan_share_fails(seed):
    (failure,) = failed_checks(edited(SEEDED, f"random.Random({seed})"), "replay_batch")
    assert failure.name == "replay_batch.varied"


def test_shared_draws_are_found_in_the_branch_without_replay():
    code = edited(PLAIN, "random.Random(seed + update).choices(new, k=16)")
    (failure,) = failed_checks(code, "replay_batch")
    assert "share their draws" in failure.cause


@pytest.mark.parametrize(("seconds_a_call", "blamed"), [(1, False), (0, True)])
def test_a_loop_is_blamed_only_if_one_call_took_half_the_time(monkeypatch, seconds_a_call, blamed):
    clock = itertools.count(0, seconds_a_call)
    monkeypatch.setattr("pybench.studio.runner.time", SimpleNamespace(monotonic=clock.__next__))
    result = run(edited("    rng = ", "    if update == 3: raise KeyboardInterrupt\n    rng = "))
    assert ("loop" in result.problem, "more time" in result.problem) == (blamed, not blamed)


@pytest.mark.parametrize("name", MISTAKES)
def test_a_mistake_fails_its_own_check_alone_and_is_explained(name):
    edits, check, words = MISTAKES[name]
    (failure,) = failed_checks(edited(*edits), check.partition(".")[0])
    assert failure.name == check
    assert words in failure.cause
    assert failure.case
    assert "" != failure.got != failure.expected != ""


def test_a_gate_case_has_the_errors_that_it_states():
    (failure,) = failed_checks(edited(*UNROUNDED), "gate")
    assert re.search(r"baseline.*old MSE 0.12,.*new MSE 0.8 ", failure.case)
    assert failure.got == "False"
    assert re.fullmatch(r"True.*rises by 0.02 .*falls by 0.2", failure.expected)


def test_the_starter_reads_as_not_written():
    result = run(starter())
    assert {check.status for check in result.checks} == {"not written"}
    assert result.problem == ""
    assert starter().isascii()


@pytest.mark.parametrize(
    "lines",
    [
        [f"return {STEP}"],
        [f"return list(({STEP} + 100 * baseline) / 101)"],
        [
            'old, new = ([e for e in batch if e["device"] == d] for d in ("old", "new"))',
            "parameters -= 0.02 * gradient(parameters, new) + 0.03 * gradient(parameters, old)",
            "batch.clear()",
            "return parameters",
        ],
    ],
)
def test_an_update_step_of_any_method_passes(lines):
    assert list(failed_checks(with_step(*lines), "update_step")) == []


@pytest.mark.parametrize(
    ("line", "check", "words"),
    [
        ("return parameters[:12]", "finite", "all the parameters"),
        ("return parameters / (parameters - baseline)", "finite", "division by zero"),
        (f"return {STEP} * random.SystemRandom().random()", "repeats", "arguments alone"),
        (f"return {STEP} * (1 + hash('a') % 10**6 / 10**6)", "repeats", "hash()"),
        (f"return ({STEP} + vars(mse).setdefault('a', baseline)) / 2", "repeats", "earlier call"),
        ("return parameters", "learns", "Nothing moves"),
        (f"return {STEP.replace('-', '+')}", "learns", "subtract"),
    ],
)
def test_a_faulty_update_step_is_explained(line, check, words):
    (failure,) = failed_checks(with_step(line), "update_step")
    assert failure.name == f"update_step.{check}"
    assert words in failure.cause


def test_the_update_step_is_checked_only_once_it_is_written():
    assert len(run(with_step("raise NotImplementedError")).checks) == 19
    assert run(with_step()).passed == 22
    cut_short = run(
        with_step(f"if (parameters != baseline).any(): return {STEP}", "raise KeyboardInterrupt")
    )
    assert (cut_short.passed, "time limit" in cut_short.problem) == (19, True)


def test_a_gate_waits_for_the_functions_that_it_uses():
    result = run(in_mse("raise NotImplementedError"))
    assert {(check.function, check.status, check.cause) for check in result.checks} == {
        ("predict", "passed", ""),
        ("mse", "not written", ""),
        ("replay_batch", "passed", ""),
        ("gate", "not run", "Waits for mse."),
    }
