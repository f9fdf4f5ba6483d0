"""The enclosure, set against 40-digit decimal arithmetic."""

import random
from decimal import Decimal, localcontext

import numpy as np
import pytest

from pybench import predict
from pybench.analysis.largest_change import largest_change
from tests.reference import reference_model

INPUTS = (-2.0, 0.0)


def exact_change(baseline, candidate, x):
    def answer(parameters):
        p = [Decimal(value) for value in parameters]
        units = (p[j] * Decimal(x) + p[4 + j] for j in range(4))
        tanh = [1 - 2 / ((2 * max(min(z, Decimal(200)), Decimal(-200))).exp() + 1) for z in units]
        return p[12] + sum(v * h for v, h in zip(p[8:12], tanh, strict=True))

    with localcontext(prec=40):
        return abs(answer(candidate) - answer(baseline))


def likely_peaks(baseline, candidate, inputs):
    """The highest point of an even grid, and of a fine one around each unit's turn."""

    def highest(x):
        x = np.clip(x, *inputs)
        return float(x[np.abs(predict(candidate, x) - predict(baseline, x)).argmax()])

    grids = [np.linspace(*inputs, 2001)]
    for p in (baseline, candidate):
        grids += [(np.linspace(-5, 5, 501) - p[4 + j]) / p[j] for j in range(4) if p[j]]
    return [highest(highest(x) + np.linspace(-1, 1, 501) * (x[1] - x[0])) for x in grids]


def check(baseline, candidate, inputs=INPUTS):
    found = largest_change(tuple(baseline), tuple(candidate), inputs)
    assert 0 <= found.high - found.low <= 0.001
    assert inputs[0] <= found.x <= inputs[1]
    assert 0 <= exact_change(baseline, candidate, found.x) - Decimal(found.low) < 1e-8
    for x in likely_peaks(baseline, candidate, inputs):
        assert exact_change(baseline, candidate, x) <= Decimal(found.high)
    return found


@pytest.mark.parametrize("size", [1, 10, 100])
def test_arrays_up_to_the_bounds(size):
    draw = random.Random(size)
    for _ in range(8):
        check(*([draw.uniform(-size, size) for _ in range(13)] for _ in range(2)))


def test_narrow_spikes_of_any_height_are_found_beside_a_broad_change():
    draw = random.Random(1)
    for _ in range(24):
        baseline = [draw.uniform(-1, 1) for _ in range(13)]
        baseline[10:12] = 0, 0
        turn, gap = draw.uniform(1, 99), 10 ** draw.uniform(-4.5, -1)
        candidate = [*baseline[:12], baseline[12] + 0.01]
        candidate[2:4], candidate[6:8], candidate[10:12] = (100, 100), (turn + gap, turn), (99, -99)
        assert check(baseline, candidate).x == pytest.approx(-turn / 100, abs=0.006)


def test_a_spike_between_the_first_cells_beats_a_lower_one_on_an_edge():
    flat, between = [0.0] * 13, 100 * (0.5 + 1 / 256)
    spikes = [100] * 4 + [25.01, 24.99, between + 0.01, between - 0.01, 50, -50, 52, -52, 0]
    assert check(flat, spikes).x == pytest.approx(-between / 100, abs=0.001)


def test_the_bound_on_curvature_has_nothing_to_spare():
    """Two units bend their hardest in the middle of a cell, on a bump too low to be split."""
    between, hardest = 100 * (0.5 + 1 / 256), 0.6585
    bump = [100, 100, 0, 0, between + hardest, between - hardest, 0, 0, 0.004, -0.004, 0, 0, 0]
    assert check([0.0] * 13, bump).x != pytest.approx(-between / 100, abs=0.001)


@pytest.mark.parametrize("inputs", [INPUTS, (-1e9, 1e12), (0.25, 0.25)])
def test_steep_units_that_cancel(inputs):
    steep = [100.0] * 4 + [5, 35, 65, 95] + [100] * 4
    assert check([*steep, 0], [*steep, 1e-7], inputs).low < 2e-7


def test_a_model_against_itself_is_exactly_unchanged():
    model = reference_model("grid-tuned.json").parameters
    assert check(model, model).high == 0
