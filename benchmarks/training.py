"""What an update costs inside the page's Python worker, alone and in a sweep.

Requests of the page's own protocol are timed from the page, so every figure includes drawing the
batches, scoring and the reply. A single run's cost is that of a same-start comparison of every
strategy at 2,000 updates, divided by all its updates. A sweep's cost for each run-update is for
256 seeds of every strategy at 1,000 updates, baselines included. scikit-learn runs natively, on one
thread, with the same network, rate and batch size. It and the single run are timed between the
sweep's steps, so that a slow moment falls on all three. Each figure is a median of five sweeps.
Scaling compares whole sweeps of the default plan, up to the reply that holds every point. Cancel
waits for the step under way, so the longest step of any of these sweeps is its worst case.
"""

import time
from collections.abc import Iterable, Iterator
from statistics import median

from playwright.sync_api import Browser, Page
from sklearn.neural_network import MLPRegressor
from threadpoolctl import threadpool_limits

from benchmarks.inside import call, heap_mb, job_ms, probed_bench
from benchmarks.rig import Row
from pybench import Scenario
from pybench.maths.batches import BATCH_SIZE
from pybench.maths.recipes import DEFAULT_UPDATES
from pybench.maths.strategies import CORE_STRATEGIES, STRATEGIES
from pybench.maths.strategies.strategy import LEARNING_RATE

ROUNDS = 5
STEPS_IN_A_TURN = 20
_TRAINED = sum(strategy.trains for strategy in STRATEGIES.values())


def measure(browser: Browser) -> list[Row]:
    steps: list[float] = []
    with probed_bench(browser) as page:
        call(page, "TrainBaseline")
        rounds = [_round(page, steps) for _ in range(ROUNDS)]
        native, single, swept = (median(column) for column in zip(*rounds, strict=True))
        scaling = [[sweep_ms(page, n, steps) for n in (1_000, 10_000)] for _ in range(3)]
        small, large = (median(column) / 1000 for column in zip(*scaling, strict=True))
        heap = heap_mb(page)
    return [
        Row(
            "one run's update in Pyodide, against native `MLPRegressor.partial_fit`",
            f"{native / single:.1f}× faster ({single:.0f} µs against {native:.0f} µs)",
            "≥ 8×",
            native / single >= 8,
        ),
        Row(
            "a run-update in a sweep of every strategy, against a single run",
            f"{single / swept:.1f}× cheaper ({swept:.1f} µs)",
            "≥ 12×",
            single / swept >= 12,
        ),
        Row(
            "a sweep of 10,000 seeds, against 1,000",
            f"{large / small:.1f}× ({large:.1f} s against {small:.1f} s)",
            "≤ 11×",
            large / small <= 11,
        ),
        Row(
            "the longest wait to cancel a sweep",
            f"{max(steps):.0f} ms",
            "≤ 200 ms",
            max(steps) <= 200,
        ),
        Row("WebAssembly heap after those sweeps", f"{heap:.0f} MB", "< 300 MB", heap < 300),
    ]


def _scikit_learn_us(updates: int = 1_000) -> float:
    x, y = Scenario.named().training_examples("new")
    x, y = x[:BATCH_SIZE, None], y[:BATCH_SIZE]
    network = MLPRegressor(
        hidden_layer_sizes=(4,),
        activation="tanh",
        solver="sgd",
        learning_rate_init=LEARNING_RATE,
        momentum=0,
        alpha=0,
        shuffle=False,
    ).partial_fit(x, y)
    with threadpool_limits(1):
        start = time.perf_counter()
        for _ in range(updates):
            network.partial_fit(x, y)
        return (time.perf_counter() - start) * 1e6 / updates


def _single_us(page: Page, updates: int = 2_000) -> float:
    call(page, "SetControl", name="updates", text=str(updates))
    elapsed = job_ms(page, "CompareStrategies", strategies=[*STRATEGIES])
    return elapsed * 1000 / (_TRAINED * updates)


def _round(
    page: Page, steps: list[float], seeds: int = 256, updates: int = 1_000
) -> tuple[float, float, float]:
    """Microseconds for an update: in scikit-learn, in a single run and in a sweep."""
    native, single, swept = [], [], 0.0
    for number, elapsed in enumerate(_sweep(page, seeds, steps, updates, STRATEGIES)):
        swept += elapsed
        if number % STEPS_IN_A_TURN == 0:
            native.append(_scikit_learn_us())
            single.append(_single_us(page))
    return median(native), median(single), swept * 1000 / (_TRAINED * seeds * updates)


def sweep_ms(page: Page, seeds: int, steps: list[float]) -> float:
    """The time of a whole sweep of the default plan. That of each step is added to `steps`."""
    return sum(_sweep(page, seeds, steps, DEFAULT_UPDATES, CORE_STRATEGIES))


def _sweep(
    page: Page, seeds: int, steps: list[float], updates: int, strategies: Iterable[str]
) -> Iterator[float]:
    """Make a sweep's requests one by one, and yield the milliseconds of each."""
    call(page, "SetControl", name="updates", text=str(updates))
    plan = {"seeds": str(seeds), "first_seed": "1", "strategies": [*strategies], "options": {}}
    elapsed, step = call(page, "RunSweep", **plan)
    yield elapsed
    while step["state"] == "running":
        elapsed, step = call(page, "StepJob", job="RunSweep")
        steps.append(elapsed)
        yield elapsed
    yield call(page, "ShowSweep")[0]
