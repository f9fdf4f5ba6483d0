"""Averaged gradient episodic memory: the buffer is not fitted, it only steers the step."""

import numpy as np

from pybench.maths.batches import REPLAY_SLOTS
from pybench.maths.network import Array, gradient
from pybench.maths.strategies.replay import Replay
from pybench.maths.strategies.strategy import LEARNING_RATE
from pybench.maths.summing import total

# Dividing by a tiny r·r would magnify the last bits, and a run would not reproduce elsewhere.
_DAMPING = 0.001


class AGem(Replay):
    name = "a-gem"
    title = "A-GEM"
    idea = "Learn the new examples, but drop the part of each step that hurts the stored ones."
    credit = "Chaudhry et al. 2019"

    def update(self, parameters: Array, x: Array, y: Array, number: int) -> Array:
        """With a and r the gradients of the new and the retained half, descend a less its
        projection on r if they conflict."""
        if not self.settings.capacity or number % self.settings.replay_frequency:
            return super().update(parameters, x, y, number)
        halves = (len(parameters), 2, REPLAY_SLOTS)
        both = gradient(parameters[:, None], x.reshape(halves), y.reshape(halves))
        a, r = both[:, 0], both[:, 1]
        conflict = np.minimum(total(a * r), 0)[:, None]
        return parameters - LEARNING_RATE * (a - r * conflict / (total(r * r)[:, None] + _DAMPING))
