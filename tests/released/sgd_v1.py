"""A frozen copy of `sgd-v1`, operation for operation. It imports nothing from the bench.

It runs on the same `tanh` and `sin` as the trainer, so the two agree in every bit on any platform.
"""

import numpy as np

INITIAL, BUFFER, NEW_EXAMPLE, RETAINED_EXAMPLE = 1, 2, 3, 4


def draw(*key):
    z = 0
    for part in key:
        z = (z + 0x9E3779B97F4A7C15 + part) % 2**64
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
        z ^= z >> 31
    return (z >> 11) / 2**53


def batch(seed, update, capacity, replay_frequency):
    """Indices into the 32 old training examples followed by the 32 new ones."""
    picks = [32 + int(draw(seed, NEW_EXAMPLE, update, slot) * 32) for slot in range(16)]
    if capacity and update % replay_frequency == 0:
        kept = sorted(range(32), key=lambda example: draw(seed, BUFFER, 0, example))[:capacity]
        for slot in range(8, 16):
            picks[slot] = kept[int(draw(seed, RETAINED_EXAMPLE, update, slot) * capacity)]
    return picks


def step(parameters, x, y):
    w, b, v = parameters[:12].reshape(3, 4, 1)
    hidden = np.tanh(w * x + b)
    output = np.add.reduce(v * hidden, 0) + parameters[12]
    d_c = (output - y) * (2 / len(x))
    d_v = d_c * hidden
    d_b = (d_c - d_v * hidden) * v
    return parameters - 0.05 * np.add.reduce(np.vstack((d_b * x, d_b, d_v, d_c)), -1)


def train(strategy="new-only", capacity=8, replay_frequency=1, seed=16, updates=200):
    """The parameters that a recipe gives on `two-devices-v1`."""
    x = -2 + (np.arange(64, dtype=np.float64) + 0.5) / 16
    y = np.concatenate((np.sin(x[:32]), np.sin(2.0 * x[32:])))
    parameters = np.array([2 * draw(seed, INITIAL, 0, slot) - 1 for slot in range(12)] + [0.0])
    for _ in range(100):
        parameters = step(parameters, x[:32], y[:32])
    for update in range(1, updates + 1):
        picks = batch(seed, update, capacity * (strategy == "replay"), replay_frequency)
        parameters = step(parameters, x[picks], y[picks])
    return tuple(parameters.tolist())
