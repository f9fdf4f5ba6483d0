"""What runs start from, and the draws that fill their batches.

It holds training examples and nothing else, so no suite can reach a gradient. Updates are numbered
from 1, and update t's draws depend only on the seed and t: 50 + 50 updates equal 100.
"""

from collections.abc import Callable, Hashable
from functools import cached_property
from typing import TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pybench.maths.draws import Purpose, uniform
from pybench.maths.network import Array
from pybench.maths.tasks import Examples, Scenario

BATCH_SIZE = 16
REPLAY_SLOTS = 8
_SLOTS = np.arange(BATCH_SIZE, dtype=np.int64)

T = TypeVar("T")


class Start:
    """Seeds and their baselines, shape (runs, 13). Strategies that share one share its draws."""

    def __init__(self, scenario: Scenario, seeds: ArrayLike, baseline: ArrayLike) -> None:
        self.seeds = np.asarray(seeds, np.uint64)[:, None]
        self.baseline = np.asfortranarray(np.reshape(baseline, (len(self.seeds), -1)), np.float64)
        self.old, self.new = scenario.training_examples("old"), scenario.training_examples("new")
        self.old_inputs = scenario.inputs("old")
        self._latest, self._shared = range(0), dict[Hashable, object]()

    def shared(self, updates: range, key: Hashable, make: Callable[[], T]) -> T:
        """What `make` returns, made once for all strategies, until other updates are asked for."""
        if updates != self._latest:
            self._latest, self._shared = updates, {}
        if key not in self._shared:
            self._shared[key] = make()
        return cast(T, self._shared[key])

    @cached_property
    def old_in_order(self) -> NDArray[np.intp]:
        """The old examples in each run's order of keeping: smallest draw first, so none twice."""
        draws = uniform(self.seeds, Purpose.BUFFER, 0, range(len(self.old.x)))
        return np.argsort(draws, kind="stable")

    def new_picks(self, updates: range) -> NDArray[np.intp]:
        """Which new example fills each slot, drawn with replacement. Shape (updates, runs, 16)."""
        draws = self._draws(Purpose.NEW_EXAMPLE, updates, _SLOTS)
        return self.shared(updates, "picks", lambda: (draws * len(self.new.x)).astype(np.intp))

    def new_batches(self, updates: range) -> Examples:
        picks = self.new_picks(updates)
        return self.shared(updates, "new", lambda: self.new.at(picks).frozen())

    def mixed_batches(
        self, updates: range, every: int, purpose: Purpose, fill: Callable[[Array], Examples]
    ) -> Examples:
        """New batches, in which `fill` turns draws into the last 8 slots of each k-th update."""
        x, y = (array.copy("K") for array in self.new_batches(updates))
        due = slice(-updates.start % every, None, every)
        draws = self._draws(purpose, updates, _SLOTS[-REPLAY_SLOTS:])
        x[due, :, -REPLAY_SLOTS:], y[due, :, -REPLAY_SLOTS:] = fill(draws[due])
        return Examples(x, y).frozen()

    def _draws(self, purpose: Purpose, updates: range, slots: NDArray[np.int64]) -> Array:
        """Shape (updates, runs, slots), with the runs side by side in memory for speed."""
        key = self.seeds.T, purpose, np.asarray(updates, np.int64)[:, None, None], slots[:, None]
        return self.shared(updates, purpose, lambda: uniform(*key).swapaxes(1, 2))
