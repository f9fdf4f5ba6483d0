"""A penalty of λ·(θ − θ₀)² on each parameter, applied as a proximal step so that no λ diverges."""

from functools import cached_property

import numpy as np

from pybench.maths.batches import BATCH_SIZE
from pybench.maths.network import NAMES, Array
from pybench.maths.strategies.options import STRENGTH, OptionValues
from pybench.maths.strategies.strategy import LEARNING_RATE, Picture, Strategy, Work


class Anchor(Strategy):
    name = "anchor"
    title = "Anchor"
    idea = "Pull every parameter back towards the baseline, all equally."
    keeps = "the baseline"
    options = (STRENGTH,)
    default_strength = 10.0
    stored_parameters = len(NAMES)

    def importance(self) -> Array:
        return np.ones_like(self.start.baseline)

    @cached_property
    def pull(self) -> Array:
        """k = 2ηλ, times each parameter's importance."""
        return 2 * LEARNING_RATE * self.strength * self.importance()

    def update(self, parameters: Array, x: Array, y: Array, number: int) -> Array:
        """θ ← (θ − ηg + kθ₀) / (1 + k)."""
        stepped = super().update(parameters, x, y, number)
        return (stepped + self.pull * self.start.baseline) / (1 + self.pull)

    @classmethod
    def work(cls, settings: OptionValues, updates: int, old_examples: int) -> Work:
        return Work(updates * BATCH_SIZE, 0, 0, stored_parameters=cls.stored_parameters)

    def picture(self, updates: int) -> Picture:
        return Picture(pull=self.pull[0])
