"""Distillation: descend (g + λh) / (1 + λ), where h leads towards the baseline's own answers.

The gradient is linear in the targets, so that is plain descent on blended targets.
"""

from typing import TYPE_CHECKING

from pybench.maths.batches import BATCH_SIZE
from pybench.maths.network import NAMES, predict
from pybench.maths.strategies.options import STRENGTH
from pybench.maths.strategies.strategy import Picture, Strategy, Work
from pybench.maths.tasks import Examples

if TYPE_CHECKING:
    from pybench.maths.recipes import Settings


class Distill(Strategy):
    name = "distill"
    title = "Distill"
    idea = "On the new inputs, aim between the new answers and the baseline's."
    keeps = "the baseline"
    credit = "Li and Hoiem 2016"
    options = (STRENGTH,)
    default_strength = 1.0

    def batches(self, updates: range) -> Examples:
        x, y = self.start.new_batches(updates)
        taught = predict(self.start.baseline, x)
        return Examples(x, (y + self.strength * taught) / (1 + self.strength))

    @classmethod
    def work(cls, settings: "Settings", updates: int, old_examples: int) -> Work:
        return Work(updates * BATCH_SIZE, 0, 0, stored_parameters=len(NAMES))

    def picture(self, updates: int) -> Picture:
        latest = max(updates, 1)
        x, y = self.batches(range(latest, latest + 1))
        return Picture(generated=Examples(x[0, 0], y[0, 0]))
