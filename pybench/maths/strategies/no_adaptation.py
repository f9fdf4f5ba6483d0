"""The control: doing nothing is a choice, and the other strategies have to beat it."""

from pybench.maths.strategies.strategy import Strategy


class NoAdaptation(Strategy):
    name = "no-adaptation"
    title = "No adaptation"
    idea = "Do no training. Every other strategy must do better than this."
    trains = False
