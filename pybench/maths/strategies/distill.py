"""Distillation: descend (g + λh) / (1 + λ), where h leads towards the baseline's own answers.

The gradient is linear in the targets, so that is plain descent on blended targets.
"""

from functools import cached_property

import numpy as np

from pybench.maths.batches import BATCH_SIZE
from pybench.maths.network import NAMES, Array, predict
from pybench.maths.strategies.options import STRENGTH, OptionValues
from pybench.maths.strategies.strategy import Picture, Strategy, Work
from pybench.maths.tasks import Examples


class Distill(Strategy):
    name = "distill"
    title = "Distill"
    idea = "On the new inputs, aim between the new answers and the baseline's."
    keeps = "the baseline"
    credit = "Li and Hoiem 2016"
    options = (STRENGTH,)
    default_strength = 1.0

    @cached_property
    def targets(self) -> Array:
        """Each run's blended answer to every new example."""
        x, y = self.start.new
        return (y + self.strength * predict(self.start.baseline, x)) / (1 + self.strength)

    def batches(self, updates: range) -> Examples:
        targets = np.take_along_axis(self.targets[None], self.start.new_picks(updates), -1)
        return Examples(self.start.new_batches(updates).x, targets)

    @classmethod
    def work(cls, settings: OptionValues, updates: int, old_examples: int) -> Work:
        return Work(updates * BATCH_SIZE, 0, 0, stored_parameters=len(NAMES))

    def picture(self, updates: int) -> Picture:
        latest = max(updates, 1)
        x, y = self.batches(range(latest, latest + 1))
        return Picture(generated=Examples(x[0, 0], y[0, 0]))
