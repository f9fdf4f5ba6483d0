"""Freezing the hidden layer, as is common when a large model is fine-tuned."""

from pybench.maths.network import NAMES, Array
from pybench.maths.strategies.strategy import Picture, Strategy

_HIDDEN = 8  # the w and the b come first


class HeadOnly(Strategy):
    name = "head-only"
    title = "Head only"
    idea = "Freeze the hidden units, and train only the output layer."

    def update(self, parameters: Array, x: Array, y: Array, number: int) -> Array:
        stepped = super().update(parameters, x, y, number)
        stepped[:, :_HIDDEN] = parameters[:, :_HIDDEN]
        return stepped

    def picture(self, updates: int) -> Picture:
        return Picture(frozen=NAMES[:_HIDDEN])
