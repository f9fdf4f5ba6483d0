"""What a notebook shows of each record. `test_examples.py` runs the example notebook."""

import re
from xml.etree.ElementTree import fromstring

import numpy as np
import pytest

import pybench
from pybench import Plan, Scenario, Sweep, Workspace
from pybench.notebook.dot_plot import Dot, dot_plot

HOSTILE = "<script>alert(1)</script>"


def rows(shown):
    page = fromstring(shown._repr_html_())
    return [["".join(cell.itertext()) for cell in row] for row in page.iter("tr")]


@pytest.fixture
def experiment():
    experiment = Workspace().train_baseline()
    experiment.adapt(200)
    return experiment


def test_a_receipt_shows_its_arithmetic(experiment):
    assert rows(experiment.freeze())[1] == [
        "old",
        "rise",
        "0.9273 − 0.0039 = 0.9234 > 0.02",
        "✗ fails",
    ]


def test_an_experiment_shows_the_active_model_and_its_runs(experiment):
    shown = rows(experiment)
    assert ["active model", f"Baseline ({experiment.baseline.digest[:8]})"] in shown
    assert (shown[-1][1:3], shown[-1][-1]) == (["200", "0.9234"], "✗ Not eligible")


def test_a_link_of_a_chain_does_not_call_its_own_model_the_active_one():
    link = Workspace().train_baseline(Scenario.named("drifting-devices-v1"))
    shown = [row[0] for row in rows(link)]
    assert ("this link's model" in shown, "active model" in shown) == (True, False)


def test_a_comparison_shows_each_verdict_and_what_is_not_matched(experiment):
    picks = pybench.run_strategies(experiment)
    assert [row[-1][0] for row in rows(pybench.compare(picks))[1:]] == ["✗", "✗", "✓"]
    picks += pybench.run_strategies(experiment, 5, ["replay"])
    assert "training steps differs" in pybench.compare(picks)._repr_html_()


def test_a_sweep_shows_what_has_run():
    sweep = Sweep(Plan(seeds=4))
    assert rows(sweep)[-1][1:5] == ["0", "0", "0", "4"]
    assert rows(sweep.run())[-1][1:5] == ["4", "0", "0", "0"]


def test_a_chain_and_a_task_from_data_display_and_a_users_text_stays_text():
    x = np.linspace(0, 1, 40)
    task = pybench.make_task({HOSTILE: (x, x), "b": (x + 1, x * x)}, y_unit=HOSTILE)
    for scenario in (Scenario.named("drifting-devices-v1"), task):
        experiment = Workspace().train_baseline(scenario)
        comparison = pybench.compare(pybench.run_strategies(experiment, 5))
        pages = [each._repr_html_() for each in (experiment, experiment.freeze(), comparison)]
        assert [("<svg" in page, "<script" in page) for page in pages] == [(True, False)] * 3
    assert "&lt;script" in pages[1]


def test_a_receipt_with_no_finite_metric_has_a_table_and_no_picture():
    columns = pybench.CaseColumns("g", "y", ("x",))
    conditions = (pybench.Keep("a", 1),), (pybench.Improve("a", 1),)
    contract = pybench.Contract(HOSTILE, 1, "mae", *conditions, columns)
    cases = {"g": ["a"], "x": [1], "y": [1]}
    html = pybench.gate_models(np.abs, lambda x: x * np.nan, contract, cases)._repr_html_()
    assert ("not finite" in html, "<svg" in html, "<script" in html) == (True, False, False)


def test_a_dot_and_its_limit_stand_where_their_values_say():
    plot = dot_plot("change", [Dot("a", -1), Dot("b", 3, limit=1)])
    left, right = (float(dot.get("cx")) for dot in plot.iter("circle"))
    limit = next(m for p in plot.iter("path") if (m := re.fullmatch(r"M(\S+) \d+v14", p.get("d"))))
    assert left < float(limit[1]) == (left + right) / 2
