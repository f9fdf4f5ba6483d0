import hashlib
import math
import struct

import numpy as np
import pytest

from pybench import BenchError, mse, predict
from pybench.maths.network import agrees, check_parameters, digest, gradient
from pybench.maths.summing import total

RNG = np.random.default_rng(0)


def test_prediction_follows_the_formula_in_the_stated_order():
    p, x = RNG.uniform(-2, 2, 13).tolist(), 0.37
    by_hand = p[12] + sum(p[8 + j] * math.tanh(p[j] * x + p[4 + j]) for j in range(4))
    assert predict(p, [x])[0] == pytest.approx(by_hand, abs=1e-14)


def test_error_has_no_factor_of_a_half():
    assert mse([0.0] * 12 + [1.0], [0.0, 1.0], [0.0, 4.0]) == (1 + 9) / 2


@pytest.mark.parametrize("examples", [1, 16, 32])
def test_gradient_matches_finite_differences(examples):
    runs = RNG.uniform(-2, 2, (20, 13))
    x, y = RNG.uniform(-2, 2, (2, 20, examples))
    slopes = [(mse(runs + h, x, y) - mse(runs - h, x, y)) / 2e-6 for h in 1e-6 * np.eye(13)]
    assert np.abs(gradient(runs, x, y) - np.transpose(slopes)).max() < 1e-6


@pytest.mark.parametrize(
    "bad", [math.nan, math.inf, -math.inf, 100.0000001, -101, 10**400, True, None, 1j, "1"]
)
def test_a_bad_value_is_refused_by_name(bad):
    with pytest.raises(BenchError, match="Parameter b2 "):
        check_parameters([0] * 5 + [bad] + [0] * 7)


@pytest.mark.parametrize("count", [0, 12, 14])
def test_a_wrong_count_is_refused(count):
    with pytest.raises(BenchError, match=f"Found {count} values"):
        check_parameters([0] * count)


def test_the_bound_is_inclusive():
    assert check_parameters([100, -100] + [0] * 11)[:2] == (100.0, -100.0)


def test_digest_is_of_little_endian_float64():
    values = [n / 7 for n in range(13)]
    assert digest(values) == hashlib.sha256(struct.pack("<13d", *values)).hexdigest()


def test_agreement_is_absolute_below_one_and_relative_above():
    assert agrees(0.5 + 9e-10, 0.5)
    assert not agrees(0.5 + 2e-9, 0.5)
    assert agrees(1000 + 9e-7, 1000)
    assert not agrees(math.nan, 0.5)


@pytest.mark.parametrize("terms", [1, 7, 8, 13, 16, 32, 200])
def test_a_sum_has_the_same_bits_however_its_array_lies_in_memory(terms):
    values = np.random.default_rng(terms).normal(size=(50, 13, terms))
    alone = [[float(np.add.reduce(row)) for row in run] for run in values]
    assert total(np.asfortranarray(values)).tolist() == total(values).tolist() == alone
