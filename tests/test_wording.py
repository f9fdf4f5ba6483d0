from decimal import Decimal

import pytest

from pybench import Scores, explain
from pybench.wording import write_number


@pytest.mark.parametrize(
    ("new_mse", "words"),
    [(0.73, "got worse"), (0.5, "gained too little"), (0.495, "gained too little")],
)
def test_a_loss_is_not_called_a_small_gain(new_mse, words):
    assert explain(Scores(0.1, 0.5), Scores(0.1, new_mse)).reason.endswith(f"new task {words}.")


def test_numbers_have_a_true_minus_and_no_negative_zero():
    written = [write_number(n) for n in (-0.23, -0.00004, Decimal("-0.0000"), Decimal("0.00326"))]
    assert written == ["−0.2300", "0.0000", "0.0000", "0.0033"]
