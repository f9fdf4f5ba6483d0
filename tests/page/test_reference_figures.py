"""Each picture of the Reference shows what its title says."""

from typing import get_args

import numpy as np
import pytest

from pybench.page.reference_figures import FigureName
from tests.page.client import Client


def figure(name):
    return Client().send("ShowFigure", name=name)


def passes(name):
    return {bar["name"]: bar["passes"] for bar in figure(name)["bars"]}


@pytest.mark.parametrize("name", get_args(FigureName))
def test_a_figure_records_nothing(name):
    reply = Client().reply("ShowFigure", name=name)
    assert (reply["error"], reply["save"], reply["view"]["experiments"]) == (None, [], [])


def test_the_shares_add_up_to_the_curve_less_a_constant():
    *shares, curve = (each["y"] for each in figure("network")["series"])
    assert np.ptp(np.sum(shares, axis=0) - curve) == pytest.approx(0, abs=1e-9)


def test_the_strategies_that_the_text_says_forget_do_so():
    kept = passes("strategies")
    assert kept["Replay"]
    assert not any(kept[name] for name in ("New only", "Distill", "Head only"))


def test_the_average_passes_and_a_region_does_not():
    regions = passes("advice")
    assert regions.pop("Average")
    assert not all(regions.values())


def test_only_the_first_release_keeps_the_first_device():
    assert list(passes("chains").values()) == [True, False, False, False]
