"""Freezing the hidden layer, as is common when a large model is fine-tuned."""

from pybench.maths.network import NAMES, Array, B, W
from pybench.maths.strategies.strategy import Picture, Strategy


class HeadOnly(Strategy):
    name = "head-only"
    title = "Head only"
    idea = "Train only the output layer. The hidden units are not trained."

    def update(self, parameters: Array, x: Array, y: Array, number: int) -> Array:
        stepped = super().update(parameters, x, y, number)
        stepped[:, W], stepped[:, B] = parameters[:, W], parameters[:, B]
        return stepped

    def picture(self, updates: int) -> Picture:
        return Picture(frozen=NAMES[W] + NAMES[B])
