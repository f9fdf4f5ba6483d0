"""Replay replaces slots of a batch and never adds work. With an empty buffer it is new-only."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from pybench.maths.batches import BATCH_SIZE, REPLAY_SLOTS
from pybench.maths.draws import Purpose
from pybench.maths.network import Array
from pybench.maths.strategies.options import CAPACITY, REPLAY_FREQUENCY, OptionValues
from pybench.maths.strategies.strategy import Picture, Strategy, Work
from pybench.maths.tasks import Examples


class Replay(Strategy):
    name = "replay"
    title = "Replay"
    idea = "Keep a few old examples, and use them for half of each batch."
    keeps = "a buffer of old examples"
    options = (CAPACITY, REPLAY_FREQUENCY)

    @cached_property
    def buffer(self) -> NDArray[np.intp]:
        return self.start.old_in_order[:, : self.settings.capacity]

    def batches(self, updates: range) -> Examples:
        if not self.settings.capacity:
            return self.start.new_batches(updates)
        start, every = self.start, self.settings.replay_frequency
        return start.shared(
            updates,
            ("replay", self.settings.capacity, every),
            lambda: start.mixed_batches(updates, every, Purpose.RETAINED_EXAMPLE, self._retained),
        )

    def _retained(self, draws: Array) -> Examples:
        places = (draws * self.buffer.shape[1]).astype(np.intp)
        kept = np.take_along_axis(self.buffer[None], places, -1)
        return self.start.old.at(kept)

    @classmethod
    def work(cls, settings: OptionValues, updates: int, old_examples: int) -> Work:
        stored = min(settings.capacity, old_examples)
        retained = updates // settings.replay_frequency * REPLAY_SLOTS if stored else 0
        return Work(updates * BATCH_SIZE - retained, retained, stored)

    def picture(self, updates: int) -> Picture:
        return Picture(stored=self.start.old.at(np.sort(self.buffer[0])))
