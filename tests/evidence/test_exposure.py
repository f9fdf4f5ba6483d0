import numpy as np
import pytest

from pybench import Case, Scenario, exposure, fresh_suite, imported_suite, monitoring_suite
from pybench.decision.store import Store
from pybench.maths.tasks import points_in_cells

TASK = Scenario.named()
SEEN = fresh_suite(TASK, 1)


@pytest.fixture
def store():
    store = Store()
    store.look_at(SEEN)
    return store


def rewritten(suite, write=repr):
    return [Case(c.device, float(write(c.x)), round(c.y, 3)) for c in suite.all_cases()]


def test_a_declared_suite_is_not_seen_until_it_is_looked_at():
    store = Store()
    store.remember(SEEN)
    assert str(exposure(SEEN, store)) == "No exposure recorded here."


@pytest.mark.parametrize(
    "form", ["{!r}", "{:.7g}", "{:.6f}", "{:.5f}", "{:.4f}", "{:.3f}", "{:.2f}", "{:.4g}"]
)
def test_a_reordered_and_rounded_copy_is_recognised_whichever_came_first(store, form):
    copy = imported_suite(TASK, reversed(rewritten(SEEN, form.format)))
    found = exposure(copy, store)
    assert found.seen == found.cases
    other = Store()
    other.look_at(copy)
    assert exposure(SEEN, other).seen == 512


@pytest.mark.parametrize(("shared", "first"), [(25, True), (26, False), (300, False)])
def test_partial_overlap_is_stated_and_five_percent_is_the_limit(store, shared, first):
    cases = SEEN.all_cases()[:shared] + fresh_suite(TASK, 2).all_cases()[shared:]
    found = exposure(imported_suite(TASK, cases), store)
    assert (found.seen, found.cases, found.first_look) == (shared, 512, first)
    assert f"{shared} of 512 cases" in str(found)


def test_repeating_a_case_dilutes_nothing(store):
    cases = SEEN.all_cases()[250:260] + [Case("new", 1.2345678, 0)] * 1000
    assert not exposure(imported_suite(TASK, cases), store).first_look


@pytest.mark.parametrize("form", ["{!r}", "{:.3f}", "{:.2f}"])
def test_the_public_grid_is_recognised_in_an_empty_ledger(form):
    found = exposure(imported_suite(TASK, rewritten(monitoring_suite(TASK), form.format)), Store())
    assert (found.seen, found.overlaps[0].source) == (128, "the validation set")


def test_a_rounded_grid_hidden_among_fresh_cases_is_recognised():
    cases = rewritten(monitoring_suite(TASK), "{:.4f}".format) + SEEN.all_cases()
    assert not exposure(imported_suite(TASK, cases), Store()).first_look


def test_training_coordinates_are_recognised():
    cases = [Case(d, float(x), 0) for d in ("old", "new") for x in TASK.training_examples(d).x]
    found = exposure(imported_suite(TASK, cases), Store())
    assert (found.seen, found.overlaps[0].source) == (64, "the training coordinates")


def test_another_task_frequency_hides_nothing(store):
    assert not exposure(fresh_suite(Scenario.named(task_frequency=3), 1), store).first_look


@pytest.mark.parametrize("form", ["{!r}", "{:.4f}", "{:.3f}", "{:.2f}"])
@pytest.mark.parametrize("cells", [64, 256, 2000])
def test_chance_does_not_count(form, cells):
    store = Store()
    for seed in range(100, 110):
        store.look_at(fresh_suite(TASK, seed, cells))
    for seed in range(10):
        unrelated = imported_suite(TASK, rewritten(fresh_suite(TASK, seed), form.format))
        assert exposure(unrelated, store).first_look


@pytest.mark.parametrize("imported", [False, True])
def test_dense_suites_do_not_add_up_to_an_exposure_by_chance(imported):
    store = Store()
    for seed in range(30):
        store.look_at(fresh_suite(TASK, seed, 5000))
    unseen, seen = fresh_suite(TASK, 99, 5000), fresh_suite(TASK, 7, 5000)
    if imported:
        unseen, seen = (imported_suite(TASK, rewritten(s, np.float32)) for s in (unseen, seen))
    assert exposure(unseen, store).seen == 0
    assert exposure(seen, store).seen == exposure(seen, store).cases


def test_a_few_cases_in_single_precision_are_recognised(store):
    cases = rewritten(SEEN, np.float32)[:26] + fresh_suite(TASK, 2).all_cases()[26:]
    assert exposure(imported_suite(TASK, cases), store).seen == 26


def grid(points):
    return imported_suite(
        TASK, [Case(d, float(x), 0) for d in ("old", "new") for x in points(*TASK.inputs(d))]
    )


@pytest.mark.parametrize("cells", [112, 144, 152, 176, 256])
def test_a_regular_grid_is_no_rounded_copy_of_another(cells):
    store = Store()
    store.look_at(grid(lambda *inputs: points_in_cells(inputs, 128)))
    assert exposure(grid(lambda *inputs: points_in_cells(inputs, cells)), store).seen == 0
