"""The trainer `sgd-v1`: gradient descent over a leading axis of runs, under any strategy."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pybench.maths.batches import Start
from pybench.maths.draws import Purpose, uniform
from pybench.maths.network import BOUND, NAMES, Array, C, gradient
from pybench.maths.recipes import Settings
from pybench.maths.strategies.strategy import LEARNING_RATE, Strategy
from pybench.maths.tasks import BASELINE_UPDATES, Examples, Scenario

Counts = NDArray[np.int64]

# Batches are drawn for this many run-updates at a time: few NumPy calls, and bounded memory.
_BLOCK = 4096
_MOST_UPDATES_AT_ONCE = 256
# NumPy copies operands into a buffer to lengthen its loops. Along a sweep's runs they are long
# already, and with a buffer no longer than they are, it leaves the copying out.
_BUFFER = 256


class Trained(NamedTuple):
    """Where each run ended. A diverged run stopped at its last valid array, before update + 1."""

    parameters: Array
    updates: Counts
    diverged: NDArray[np.bool_]


def initial_parameters(seeds: ArrayLike) -> Array:
    """Uniform in [−1, 1) from each seed, with c = 0. Shape (runs, 13)."""
    column = np.asarray(seeds, np.uint64)[:, None]
    parameters = 2 * uniform(column, Purpose.INITIAL, 0, range(len(NAMES))) - 1
    parameters[:, C] = 0
    return parameters


def fit_baseline(start: ArrayLike, old: Examples, updates: int = BASELINE_UPDATES) -> Array:
    """Full-batch updates on the old task. A scenario says how many its baselines have had."""
    parameters = np.asarray(start, np.float64)
    for _ in range(updates):
        parameters = parameters - LEARNING_RATE * gradient(parameters, old.x, old.y)
    return parameters


def start_from_seeds(scenario: Scenario, seeds: ArrayLike) -> Start:
    """Train each seed's baseline."""
    old = scenario.training_examples("old")
    baselines = fit_baseline(initial_parameters(seeds), old, scenario.baseline_updates)
    return Start(scenario, seeds, baselines)


def descend(strategy: Strategy, parameters: Array, updates: range) -> Array:
    """`parameters`, and what they are after each numbered update. Shape (updates + 1, runs, 13)."""
    path = [parameters]
    with np.errstate(over="ignore", invalid="ignore"):  # `_carry_on` cuts such a path short
        np.setbufsize(_BUFFER)  # until this block ends
        for number, x, y in zip(updates, *strategy.batches(updates), strict=True):
            path.append(strategy.update(np.asfortranarray(path[-1]), x, y, number))
    # Stacked so that the runs stay side by side in memory.
    return np.array([each.T for each in path]).swapaxes(1, 2)


def adapt(
    start: Start, arms: Sequence[Settings], updates: range, parameters: Array | None = None
) -> list[Trained]:
    """Apply the numbered `updates` to every run, once under each of `arms`.

    The runs hold `parameters` before the first of them, by default their baselines.
    """
    *_, states = adapt_in_pieces(start, arms, updates, parameters)
    return states


def adapt_in_pieces(
    start: Start, arms: Sequence[Settings], updates: range, parameters: Array | None = None
) -> Iterator[list[Trained]]:
    """`adapt`, yielding the same list after each short piece of work, so that it can be stopped."""
    parameters, runs = start.baseline if parameters is None else parameters, len(start.seeds)
    strategies = [settings.method(settings, start) for settings in arms]
    done = np.full(runs, updates.start - 1, np.int64)
    states = [Trained(parameters, done, np.zeros(runs, np.bool_))] * len(arms)
    block = min(max(8, _BLOCK // runs), _MOST_UPDATES_AT_ONCE)
    yield states
    for first in range(0, len(updates), block):
        for arm, strategy in enumerate(strategies):
            if strategy.trains:
                states[arm] = _carry_on(strategy, states[arm], updates[first : first + block])
                yield states


def _carry_on(strategy: Strategy, state: Trained, updates: range) -> Trained:
    """Each run makes `updates` until it would first leave the bounds."""
    path = descend(strategy, state.parameters, updates)
    if np.abs(path).max() <= BOUND and not state.diverged.any():
        return Trained(path[-1], state.updates + len(updates), state.diverged)
    valid = (np.abs(path[1:]) <= BOUND).all(axis=-1) & ~state.diverged
    made = np.logical_and.accumulate(valid).sum(axis=0, dtype=np.int64)
    runs = np.arange(len(made), dtype=np.intp)
    return Trained(path[made, runs], state.updates + made, made < len(updates))
