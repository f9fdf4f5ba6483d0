"""The control: doing nothing is a choice, and the other strategies have to beat it."""

from pybench.maths.strategies.strategy import Strategy


class NoAdaptation(Strategy):
    name = "no-adaptation"
    title = "No adaptation"
    idea = "Make no update: the control that every other strategy has to beat."
    trains = False
