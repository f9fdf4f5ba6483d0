"""What a draft proposes does not depend on the order of the rows, where the names tell."""

from itertools import permutations
from pathlib import Path

import pytest

from pybench.models.drafting import DraftChoices, draft_contract
from pybench.models.measuring import open_table, read_through


def draft(**columns):
    table = open_table(columns | {"x": [0.5] * 3, "y": [1.5] * 3}, [], Path())
    return read_through(table, draft_contract(table, DraftChoices()))


@pytest.mark.parametrize(
    ("groups", "newest"),
    [
        (("2023", "2024", "2025"), "2025"),
        (("v2", "v9", "v10"), "v10"),
        (("2024-11", "2024-12", "2025-01"), "2025-01"),
        (("old", "old", "pilot"), "pilot"),
        (("old", "new", "other"), "new"),
    ],
)
def test_the_newest_group_must_improve(groups, newest):
    for order in permutations(groups):
        assert [each.group for each in draft(cohort=list(order)).improve] == [newest]


def test_a_column_of_codes_is_not_taken_for_the_groups():
    for codes in permutations(("007", "012", "K1")):
        assert draft(zip=list(codes), market=["a", "b", "a"]).cases.group == "market"
