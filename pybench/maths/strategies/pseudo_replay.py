"""Pseudo-rehearsal: replay with no stored example. The baseline answers random old inputs."""

from pybench.maths.batches import BATCH_SIZE, REPLAY_SLOTS
from pybench.maths.draws import Purpose
from pybench.maths.network import NAMES, Array, predict
from pybench.maths.strategies.options import REPLAY_FREQUENCY, OptionValues
from pybench.maths.strategies.strategy import Picture, Strategy, Work
from pybench.maths.tasks import Examples


class PseudoReplay(Strategy):
    name = "pseudo-replay"
    title = "Pseudo-replay"
    idea = "Make up old inputs, let the baseline answer them, and replay those."
    keeps = "the baseline"
    credit = "Robins 1995"
    options = (REPLAY_FREQUENCY,)

    def batches(self, updates: range) -> Examples:
        every = self.settings.replay_frequency
        return self.start.mixed_batches(updates, every, Purpose.PSEUDO_EXAMPLE, self._generated)

    def _generated(self, draws: Array) -> Examples:
        low, high = self.start.old_inputs
        x = low + draws * (high - low)
        return Examples(x, predict(self.start.baseline, x))

    @classmethod
    def work(cls, settings: OptionValues, updates: int, old_examples: int) -> Work:
        generated = updates // settings.replay_frequency * REPLAY_SLOTS
        return Work(updates * BATCH_SIZE - generated, 0, 0, generated, len(NAMES))

    def picture(self, updates: int) -> Picture:
        every = self.settings.replay_frequency
        latest = max(updates // every, 1) * every
        x, y = self.batches(range(latest, latest + 1))
        return Picture(generated=Examples(x[0, 0, -REPLAY_SLOTS:], y[0, 0, -REPLAY_SLOTS:]))
