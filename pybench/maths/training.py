"""The trainer `sgd-v1`: plain gradient descent over a leading axis of runs.

It is handed training examples and nothing else, so no suite can reach a gradient. Updates are
numbered from 1, and update t's batch depends only on the seed and t: 50 + 50 updates equal 100.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pybench.maths.draws import Purpose, uniform
from pybench.maths.network import BOUND, NAMES, Array, gradient
from pybench.maths.recipes import BATCH_SIZE, REPLAY_SLOTS, Recipe, Settings
from pybench.maths.tasks import Examples

Counts = NDArray[np.int64]

LEARNING_RATE = 0.05
BASELINE_UPDATES = 100
# Batches are drawn for this many run-updates at a time: few NumPy calls, and bounded memory.
_BLOCK = 2048


class Trained(NamedTuple):
    """Where each run ended. A diverged run stopped at its last valid array, before update + 1."""

    parameters: Array
    updates: Counts
    diverged: NDArray[np.bool_]


def initial_parameters(seeds: ArrayLike) -> Array:
    """Uniform in [−1, 1) from each seed, with c = 0. Shape (runs, 13)."""
    parameters = 2 * uniform(_column(seeds), Purpose.INITIAL, 0, range(len(NAMES))) - 1
    parameters[:, -1] = 0
    return parameters


def fit_baseline(start: ArrayLike, old: Examples) -> Array:
    """Exactly 100 full-batch updates on the old task."""
    parameters = np.asarray(start, np.float64)
    for _ in range(BASELINE_UPDATES):
        parameters = parameters - LEARNING_RATE * gradient(parameters, old.x, old.y)
    return parameters


def buffer_indices(seeds: ArrayLike, capacity: int, old: Examples) -> Counts:
    """Which old examples each run keeps: those with the smallest draws, so none twice."""
    ranks = uniform(_column(seeds), Purpose.BUFFER, 0, range(len(old.x)))
    return np.argsort(ranks, kind="stable")[:, :capacity].astype(np.int64)


def draw_batches(
    seeds: ArrayLike, settings: Settings, updates: range, old: Examples, new: Examples
) -> Examples:
    """The batches of `updates`, drawn with replacement. Shape (updates, runs, 16).

    Every slot gets a new example. On each k-th update, replay then overwrites the last 8 from the
    buffer: it never adds work, and with an empty buffer it is exactly `new-only`.
    """
    seed, update = _column(seeds), np.asarray(updates, np.int64)[:, None, None]
    slots = np.arange(BATCH_SIZE, dtype=np.int64)
    picks = (uniform(seed, Purpose.NEW_EXAMPLE, update, slots) * len(new.x)).astype(np.intp)
    x, y = new.x[picks], new.y[picks]
    if settings.stored_examples:
        buffer = buffer_indices(seeds, settings.capacity, old)
        due = update[:, 0, 0] % settings.replay_frequency == 0
        draws = uniform(seed, Purpose.RETAINED_EXAMPLE, update[due], slots[-REPLAY_SLOTS:])
        kept = np.take_along_axis(buffer[None], (draws * buffer.shape[1]).astype(np.intp), -1)
        x[due, :, -REPLAY_SLOTS:], y[due, :, -REPLAY_SLOTS:] = old.x[kept], old.y[kept]
    return Examples(x, y)


def descend(start: Array, batches: Examples) -> Array:
    """The start and the parameters after each batch. Shape (updates + 1, runs, 13)."""
    path = [start]
    with np.errstate(over="ignore", invalid="ignore"):  # `_within_bounds` cuts such a path short
        for x, y in zip(*batches, strict=True):
            path.append(path[-1] - LEARNING_RATE * gradient(path[-1], x, y))
    return np.array(path)


def _within_bounds(path: Array) -> Counts:
    """How many updates each run made before it first left the bounds."""
    valid = (np.abs(path[1:]) <= BOUND).all(axis=-1)
    counts: Counts = np.logical_and.accumulate(valid).sum(axis=0, dtype=np.int64)
    return counts


def adapt(
    start: Array, seeds: ArrayLike, settings: Settings, updates: range, old: Examples, new: Examples
) -> Trained:
    """Apply the numbered `updates` to every run in `start`, shape (runs, 13)."""
    runs = np.arange(len(start), dtype=np.intp)
    parameters, done = start, np.full(len(runs), updates.start - 1, np.int64)
    diverged = np.zeros(len(runs), np.bool_)
    block = max(8, _BLOCK // len(runs))
    for first in range(0, len(updates), block):
        numbers = updates[first : first + block]
        path = descend(parameters, draw_batches(seeds, settings, numbers, old, new))
        made = np.where(diverged, 0, _within_bounds(path))
        parameters, done, diverged = path[made, runs], done + made, made < len(numbers)
    return Trained(parameters, done, diverged)


def starting_point(recipe: Recipe) -> Array:
    """The baseline that `recipe` starts from. Shape (1, 13)."""
    if recipe.start is not None:
        return np.array([recipe.start], np.float64)
    return fit_baseline(initial_parameters([recipe.seed]), recipe.scenario.training_examples("old"))


def advance(recipe: Recipe, parameters: ArrayLike, done: int) -> Trained:
    """Take one run, which holds `parameters` after `done` updates, to the end of its recipe."""
    return adapt(
        np.asarray(parameters, np.float64).reshape(1, -1),
        [recipe.seed],
        recipe,
        range(done + 1, recipe.updates + 1),
        recipe.scenario.training_examples("old"),
        recipe.scenario.training_examples("new"),
    )


def _column(seeds: ArrayLike) -> NDArray[np.uint64]:
    return np.asarray(seeds, np.uint64)[:, None]
