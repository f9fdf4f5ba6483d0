"""Whatever is pressed on a chain, nothing faults and a reload shows the same."""

import pytest

from tests.page.computers import Tab
from tests.page.walk import Walk


@pytest.mark.parametrize("seed", range(4))  # each task under each rule
def test_a_random_walk_meets_no_fault_and_survives_a_reload(seed):
    walk = Walk(seed)
    for _ in range(5):
        for _ in range(5):
            walk.step()
        walk.do("CancelJob", job="Train")
        again = Tab(walk.tab.computer, walk.tab.stored)
        assert again.send("ShowChain") == walk.do("ShowChain")
        assert again.view == walk.tab.view
