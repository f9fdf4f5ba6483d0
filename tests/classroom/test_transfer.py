"""Each kind's answer is worked out again here, from the text that the learner sees."""

import hashlib
import re
from collections import Counter
from fractions import Fraction

import msgspec
import pytest

from pybench import BenchError, Recipe, Scenario, Settings, Workspace
from pybench.classroom.project import transfer
from pybench.classroom.project.project_entries import Attempt
from pybench.classroom.project.transfer import KINDS, answer, generate, standings
from pybench.decision.store import Store
from pybench.maths.training import start_from_seeds
from tests.classroom.learners import wrong_answer

SEEDS = range(60)


def cases(kind):
    return [generate(seed, kind) for seed in SEEDS]


def errors(case):
    return {row[0]: (Fraction(row[1]), Fraction(row[2])) for row in case.question.table[1:]}


def passes(baseline, candidate):
    return (
        candidate[0] - baseline[0] <= Fraction("0.02"),
        baseline[1] - candidate[1] >= Fraction("0.01"),
    )


def number(case):
    return Fraction(case.answer.replace("−", "-"))


def wholes(text):
    return [int(digits) for digits in re.findall(r"\d+", text)]


def substance(case):
    """All of a case but its wording."""
    asked = case.question
    shown = " ".join([asked.story, *asked.steps, *(cell for row in asked.table for cell in row)])
    return case.answer, asked.unit, [o.key for o in asked.options], re.findall(r"\d+", shown)


def test_the_numbers_and_answers_of_transfer_v1_never_change():
    drawn = [generate(s, kind, v) for s in (0, 7, 2**32 - 1) for kind in KINDS for v in range(6)]
    pinned = msgspec.json.encode(list(map(substance, drawn)))
    assert hashlib.sha256(pinned).hexdigest()[:16] == "4c61ccc0b2ce2b37"


def test_gate_arithmetic():
    for case in cases("gate-arithmetic"):
        baseline, candidate = errors(case).values()
        asks_old = "old error" in case.question.prompt
        expected = candidate[0] - baseline[0] if asks_old else baseline[1] - candidate[1]
        assert number(case) == expected
    assert any(number(case) < 0 for case in cases("gate-arithmetic"))


def test_a_boundary_case_is_exactly_on_a_limit():
    verdicts = {(True, True): "eligible", (False, True): "retention", (True, False): "improvement"}
    for case in cases("exact-boundary"):
        baseline, candidate = errors(case).values()
        changes = (candidate[0] - baseline[0], baseline[1] - candidate[1])
        assert changes[0] == Fraction("0.02") or changes[1] == Fraction("0.01")
        assert case.answer == verdicts[passes(baseline, candidate)]


def test_the_largest_gain_is_never_the_answer():
    for case in cases("large-gain"):
        rows = errors(case)
        baseline = rows.pop("Baseline")
        eligible = [name[-1] for name, row in rows.items() if all(passes(baseline, row))]
        assert [case.answer] == (eligible or ["none"])
        assert case.answer != min(rows, key=lambda name: rows[name][1])[-1]


def test_a_weak_baseline_passes_a_candidate_that_the_real_one_fails():
    for case in cases("weak-baseline"):
        deployed, weak, candidate = errors(case).values()
        assert number(case) == deployed[1] - candidate[1]
        assert all(passes(weak, candidate))
        assert not all(passes(deployed, candidate))


def test_unmatched_comparison():
    for case in cases("unmatched-comparison"):
        _, *columns = zip(*case.question.table, strict=True)
        apart = [head for head, *cells in columns if len(set(cells) - {"0"}) > 1]
        assert [case.in_words(case.answer)] == (apart or ["None: the comparison is matched"])


def test_work_composition_counts_what_the_trainer_draws():
    start = start_from_seeds(Scenario.named(), [Recipe().seed])
    for case in cases("work-composition")[:15]:
        updates, _, capacity, every, *_ = wholes(case.question.story)
        settings = Settings("replay", capacity, every)
        x = settings.method(settings, start).batches(range(1, updates + 1)).x
        assert number(case) == (x < 0 if "old" in case.question.prompt else x > 0).sum()


def test_the_active_model_is_that_of_a_real_experiment():
    for steps, case in {case.question.steps: case for case in cases("active-model")}.items():
        experiment, receipts = Workspace().train_baseline(), {}
        for step in steps:
            name = step.split()[1]
            if "frozen" in step:
                strategy = "new-only" if "not eligible" in step else "replay"
                experiment.configure(strategy, capacity={"A": 16, "B": 32}[name])
                experiment.adapt(150)
                receipts[name] = experiment.freeze()
            elif "released" in step:
                experiment.release(receipts[name])
            elif "further" in step:
                experiment.adapt(5)
            else:
                experiment.roll_back()
        models = {name: receipt.candidate.model for name, receipt in receipts.items()}
        assert experiment.active == (models | {"baseline": experiment.baseline})[case.answer]


def test_a_suite_is_judged_by_its_cases_and_not_its_name():
    for case in cases("renamed-suite"):
        fresh = "newly drawn" in case.question.story
        assert case.answer == ("first-look" if fresh else "development")


def test_an_import_never_proves_its_history():
    for case in cases("import-proof"):
        story = case.question.story
        proved = "reproduced" if "the same parameters" in story else "recomputed"
        assert case.answer == ("fails" if "not eligible" in story else proved)


def test_diverged_runs_stay_in_the_denominator():
    for case in cases("every-run"):
        planned, diverged, failed, _ = wholes(case.question.story)
        assert number(case) == Fraction(100 * (planned - diverged - failed), planned)


@pytest.mark.parametrize("kind", KINDS)
def test_no_one_answer_serves_a_class_and_a_retry_is_fresh(kind):
    assert max(Counter(case.answer for case in cases(kind)).values()) <= 0.7 * len(SEEDS)
    for seed in SEEDS:
        case = generate(seed, kind)
        assert case.question.story != generate(seed, kind, 1).question.story
        assert case.is_right(case.answer)
        assert not case.is_right(wrong_answer(case))


def test_first_attempts_are_kept_apart_from_retries():
    store = Store()
    assert not answer(store, 5, "every-run", 0, "100 %").right
    assert answer(store, 5, "every-run", 1, generate(5, "every-run", 1).answer).right
    comma = generate(5, "weak-baseline").answer.replace(".", ",")
    assert answer(store, 5, "weak-baseline", 0, f" {comma} ").right
    assert transfer.transfer_score(standings(store, 5)) == transfer.TransferScore(10, 2, 1, 2)
    assert transfer.transfer_score(standings(store, 6)).answered == 0


@pytest.mark.parametrize(
    ("kind", "variant", "typed", "cause"),
    [
        ("gate-arithmetic", 0, "1,250", "ambiguous"),
        ("gate-arithmetic", 0, " ", "empty"),
        ("gate-arithmetic", 0, "0.1 or 0.2", "must be a number"),
        ("work-composition", 0, "12.5", "whole number"),
        ("large-gain", 0, "", "Choose one"),
        ("large-gain", 1, "A", "no longer open"),
        ("trick", 0, "A", "Unknown transfer case"),
    ],
)
def test_what_cannot_be_marked_costs_no_attempt(kind, variant, typed, cause):
    store = Store()
    with pytest.raises(BenchError, match=cause):
        answer(store, 5, kind, variant, typed)
    assert len(store) == 0


@pytest.mark.parametrize("year", [2000, 2999])
def test_of_two_first_attempts_the_wrong_one_counts_whatever_the_clocks_say(year):
    store, case = Store(), generate(5, "large-gain")
    first = Attempt(5, "large-gain", 0, wrong_answer(case))
    store.add(Attempt(5, "large-gain", 0, case.answer, time=first.time.replace(year=year)))
    store.add(first)
    assert transfer.transfer_score(standings(store, 5)) == transfer.TransferScore(10, 1, 0, 1)


def test_a_removed_first_attempt_is_reported_and_promotes_no_retry():
    store = Store()
    store.add(Attempt(5, "large-gain", 1, generate(5, "large-gain", 1).answer))
    assert transfer.transfer_score(standings(store, 5)).right_first == 0
    (gap,) = transfer.attempt_gaps(standings(store, 5))
    assert (gap.field, gap.problem) == ("attempt 1", "is missing")
