"""Answers and figures as exact decimals, so that marking never hangs on a float's last bit."""

import re
from decimal import Decimal
from typing import Literal

from pybench.errors import check_length
from pybench.typed_numbers import read_decimal, read_whole

Unit = Literal["error", "count", "percent"]

MAX_TYPED = 60


def read_number(typed: str, unit: Unit, name: str = "The answer") -> Decimal:
    """The number in `typed`, with as many places as were typed."""
    check_length(name, typed, MAX_TYPED)
    if unit == "count":
        return Decimal(read_whole(name, typed))
    text = typed.strip().removesuffix("%" if unit == "percent" else "").rstrip()
    value, fraction = read_decimal(name, text), re.search(r"[.,](\d{1,15})$", text)
    return Decimal(f"{value:.{len(fraction[1])}f}" if fraction else repr(value))
