"""Numbers of the network, written in the units of whoever brought the task."""

import math
from decimal import ROUND_HALF_EVEN, Decimal

from pybench.maths.tasks import Axis

_LONG = 10**8


def decimals(axis: Axis, in_network: int) -> int:
    """How many decimals in the user's units are as fine as `in_network` in the network's."""
    return in_network - math.floor(math.log10(axis.scale))


def write_place(axis: Axis, value: float, in_network: int = 3) -> str:
    """A place on `axis`, such as "262.5 K"."""
    rounded = round(float(axis.to_user(value)), decimals(axis, in_network)) + 0.0  # never −0
    return _with_unit(axis, f"{rounded:.15g}")


def write_distance(axis: Axis, distance: float, rounding: str = ROUND_HALF_EVEN) -> str:
    """A distance along `axis`. A bound is rounded away from what it bounds."""
    step = Decimal(1).scaleb(-decimals(axis, 4))
    rounded = Decimal(distance * axis.scale).quantize(step, rounding)
    return _with_unit(axis, f"{rounded:f}" if 1 <= step < _LONG else f"{rounded:g}")


def write_typical_error(axis: Axis, mse: float) -> str:
    """The root of a mean squared error, to three digits."""
    return _with_unit(axis, f"{float(f'{axis.typical_error(mse):.3g}'):.12g}")


def _with_unit(axis: Axis, number: str) -> str:
    return f"{number.replace('-', '−')} {axis.unit}".rstrip()
