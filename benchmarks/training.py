"""What an update costs inside the page's Python worker, alone and in a sweep.

Requests of the page's own protocol are timed from the page, so every figure includes drawing the
batches, scoring and the reply. A single run's cost is that of a same-start comparison at 5,000
updates, divided by its 10,000 updates. scikit-learn runs natively, on one thread, with the same
network, rate and batch size. A sweep's cost for each run-update is for 1,000 seeds of new-only and
replay at 1,000 updates, baselines included. These three take turns, and each is a median of five.
Scaling compares whole sweeps of the default plan, up to the reply that holds every point.
"""

import time
from statistics import median

from playwright.sync_api import Browser, Page
from sklearn.neural_network import MLPRegressor
from threadpoolctl import threadpool_limits

from benchmarks.inside import call, heap_mb, probed_bench
from benchmarks.rig import Row
from pybench import Scenario
from pybench.maths.recipes import BATCH_SIZE, CORE_STRATEGIES, DEFAULT_UPDATES
from pybench.maths.training import LEARNING_RATE

ROUNDS = 5


def measure(browser: Browser) -> list[Row]:
    with probed_bench(browser) as page:
        call(page, "TrainBaseline")
        rounds = [(_scikit_learn_us(), _single_us(page), _swept_us(page)) for _ in range(ROUNDS)]
        native, single, swept = (median(column) for column in zip(*rounds, strict=True))
        scaling = [[_sweep_ms(page, n, DEFAULT_UPDATES) for n in (1_000, 10_000)] for _ in range(3)]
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
            "a run-update at 1,000 seeds, against a single run",
            f"{single / swept:.1f}× cheaper ({swept:.1f} µs)",
            "≥ 7×",
            single / swept >= 7,
        ),
        Row(
            "a sweep of 10,000 seeds, against 1,000",
            f"{large / small:.1f}× ({large:.1f} s against {small:.1f} s)",
            "≤ 11×",
            large / small <= 11,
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


def _single_us(page: Page, updates: int = 5_000) -> float:
    call(page, "SetControl", name="updates", text=str(updates))
    return call(page, "RunStrategies")[0] * 1000 / (2 * updates)


def _swept_us(page: Page, seeds: int = 1_000, updates: int = 1_000) -> float:
    return _sweep_ms(page, seeds, updates) * 1000 / (2 * seeds * updates)


def _sweep_ms(page: Page, seeds: int, updates: int) -> float:
    call(page, "SetControl", name="updates", text=str(updates))
    plan = {"seeds": str(seeds), "first_seed": "1", "capacities": "8", "replay_frequencies": "1"}
    total, progress = call(page, "DeclareSweep", strategies=CORE_STRATEGIES, **plan)
    while progress["more"]:
        elapsed, progress = call(page, "StepSweep")
        total += elapsed
    return total + call(page, "ShowSweep")[0]
