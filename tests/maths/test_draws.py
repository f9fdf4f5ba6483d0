import numpy as np
import pytest

from pybench.maths.draws import uniform


def by_the_description(*key):
    """The generator as the manual states it, in plain integers."""
    state = 0
    for part in key:
        z = (state + part + 0x9E3779B97F4A7C15) % 2**64
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
        state = z ^ z >> 31
    return (state >> 11) / 2**53


VECTORS = {
    (0, 1, 0, 0): 0.8164140271575341,
    (1, 3, 1, 0): 0.9357860549638615,
    (16, 4, 200, 15): 0.0952981716782283,
    (4294967295, 5, 10000, 4999): 0.9822482111831543,
}


@pytest.mark.parametrize(("key", "draw"), VECTORS.items())
def test_pinned_vectors(key, draw):
    assert uniform(*key)[0] == draw == by_the_description(*key)


def test_the_mixer_is_splitmix64():
    assert by_the_description(0) == (0xE220A8397B1DCDAF >> 11) / 2**53


def test_a_draw_does_not_depend_on_its_neighbours():
    many = uniform(np.arange(50)[:, None], 3, 7, range(16))
    assert many[41, 5] == uniform(41, 3, 7, 5)[0]


def test_draws_are_spread_evenly():
    counts = np.histogram(uniform(1, 3, range(32_000), 0), 32, (0, 1))[0]
    assert counts.min() > 880
    assert counts.max() < 1120
