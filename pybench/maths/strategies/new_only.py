"""Fine-tuning, with nothing to protect the old task."""

from pybench.maths.strategies.strategy import Strategy


class NewOnly(Strategy):
    name = "new-only"
    title = "New only"
    idea = "Train on the new device's examples alone."
