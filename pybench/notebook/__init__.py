"""How receipts, experiments, comparisons and sweeps display in a notebook."""

from functools import singledispatch
from xml.etree.ElementTree import Element

from pybench.analysis.comparison import MAX_COMPARED, Comparison, compare
from pybench.analysis.sweep import Sweep, write_medians
from pybench.classroom.marking.report.markup import (
    BAD,
    GOOD,
    INK,
    MUTED,
    RULE,
    Child,
    as_html,
    note,
    outcome,
    table,
    tag,
)
from pybench.classroom.marking.report.plots import curves
from pybench.decision.contracts import METRIC_TITLES
from pybench.decision.experiment import Experiment
from pybench.decision.explanation import EVIDENCE_TITLES, Arithmetic
from pybench.decision.model_records import ModelReceipt
from pybench.decision.models import Model
from pybench.decision.receipts import Receipt
from pybench.maths.tasks import Scenario
from pybench.models.model_experiment import ModelExperiment
from pybench.models.summary import CONDITION_TITLES, summarise
from pybench.notebook.dot_plot import Dot, dot_plot
from pybench.wording import plural

_SHOWN_EVENTS = 20
_STYLE = f"""
.pybench {{ max-width: 46rem; padding: .6rem .9rem; color: {INK}; background: #fff;
  font: 14px/1.4 system-ui, sans-serif; }}
.pybench p {{ margin: .4rem 0; }}
.pybench table {{ margin: .3rem 0; border-collapse: collapse; color: inherit; }}
.pybench tbody tr:nth-child(n) {{ background: none; }}
.pybench th, .pybench td {{ padding: .2rem .9rem .2rem 0; border-bottom: 1px solid {RULE};
  text-align: left; }}
.pybench svg {{ display: block; width: 100%; max-width: 40rem; font-size: 11px; }}
.pybench .curves {{ max-width: 20rem; }}
.pybench .good {{ color: {GOOD}; }} .pybench .bad {{ color: {BAD}; }}
.pybench .note {{ color: {MUTED}; font-size: .9em; }}
"""


def html_of(shown: object) -> str:
    return as_html(tag("div", tag("style", _STYLE), *_parts(shown), class_="pybench"))


@singledispatch
def _parts(shown: object) -> list[Child]:
    raise TypeError(f"{type(shown).__name__} has no display.")


@_parts.register
def _receipt(receipt: Receipt) -> list[Child]:
    verdict = receipt.explain()
    lines = verdict.conditions or (*(verdict.promises or [verdict.retention]), verdict.improvement)
    rows: list[list[Child]] = [
        [_group(line), CONDITION_TITLES[line.kind], str(line), _result(line.passed)]
        for line in lines
    ]
    evidence = EVIDENCE_TITLES[receipt.evidence]
    return [
        _headline(verdict.eligible, verdict.headline, verdict.reason),
        table(["group", "condition", "arithmetic", "result"], rows),
        *(tag("p", line.sentence) for line in lines if line.in_units),
        *_curves(receipt.scenario, receipt.baseline, receipt.candidate),
        *map(note, receipt.notes()),
        note(f"Receipt {receipt.id}, under {receipt.rule.title}: {evidence}."),
    ]


@_parts.register
def _experiment(experiment: Experiment) -> list[Child]:
    runs, released = experiment.runs[-MAX_COMPARED:], experiment.history.released
    # In a chain, what users get may be a later link's model.
    held = "active model" if experiment.scenario.links == 1 else "this link's model"
    facts = [
        ["task", str(experiment.scenario)],
        ["rule", experiment.rule.title],
        [held, f"{experiment.active.label} ({experiment.active.digest[:8]})"],
        ["released on", f"receipt {released.id}" if released else "nothing is released"],
        ["stored candidate", f"{experiment.candidate.label}, {experiment.working.summary}"],
    ]
    earlier = len(experiment.runs) - len(runs)
    return [
        table(["experiment", experiment.id], facts),
        _runs(compare([(experiment, run) for run in runs])) if runs else None,
        note(f"Not shown: {plural(earlier, 'earlier run')}.") if earlier else None,
        *_curves(experiment.scenario, experiment.baseline, experiment.candidate),
    ]


@_parts.register
def _comparison(comparison: Comparison) -> list[Child]:
    def dot(name: str, value: float, line: Arithmetic) -> Dot:
        return Dot(name, value, limit=float(line.limit), passed=line.passed)

    rows = comparison.rows
    unmatched = [f"{m.setting} differs. {m.detail}." for m in comparison.matches if not m.matched]
    return [
        _runs(comparison),
        *(tag("p", line) for line in unmatched or ["The runs are matched."]),
        dot_plot(
            "rise in old error (lower is better)",
            [dot(row.name, row.regression, row.verdict.retention) for row in rows],
        ),
        dot_plot(
            "fall in new error (higher is better)",
            [dot(row.name, row.improvement, row.verdict.improvement) for row in rows],
        ),
    ]


@_parts.register
def _sweep(sweep: Sweep) -> list[Child]:
    arms = sweep.summary()
    rows = [
        [
            arm.settings.title,
            *(f"{n:,}" for n in (arm.eligible, arm.failed, arm.diverged, arm.cancelled)),
            *write_medians(arm, runs, sweep.gauge),
        ]
        for arm, runs in zip(arms, sweep.runs_by_arm(), strict=True)
    ]
    medians = map(sweep.gauge.label, ("median rise in old error", "median improvement"))
    dots = [
        Dot(arm.settings.title, 100 * arm.share, [100 * end for end in arm.interval])
        for arm in arms
        if arm.share is not None and arm.interval
    ]
    return [
        tag("p", str(sweep.plan)),
        table(["setting", "eligible", "failed", "diverged", "not run", *medians], rows),
        dot_plot("eligible runs (%), with a 95% interval", dots),
    ]


@_parts.register
def _model_receipt(receipt: ModelReceipt) -> list[Child]:
    summary = summarise(receipt)
    conditions, groups, *worse = summary.tables
    parts: list[Child] = [_headline(receipt.eligible, summary.headline, summary.reason)]
    for title, (head, *rows) in (conditions, groups):
        parts += [tag("p", tag("b", title)), table(head, rows)]
    parts.append(_changes(receipt))
    for title, (head, *rows) in worse:
        parts.append(tag("details", tag("summary", title), table(head, rows)))
    return [*parts, *map(note, summary.notes)]


@_parts.register
def _model_experiment(experiment: ModelExperiment) -> list[Child]:
    events = experiment.history.events[-_SHOWN_EVENTS:]
    rows = [[str(event.number), *experiment.narrate(event)] for event in events]
    last = experiment.receipts[-1:]
    return [
        tag("p", f"The active model is {experiment.active}, under {experiment.contract.title}."),
        table(["event", "action", "detail"], rows),
        *(tag("p", f"The last result, for {each.candidate}:") for each in last),
        *map(_changes, last),
    ]


def _changes(receipt: ModelReceipt) -> Element | None:
    """Each condition as a change in the metric, or as a share of flips, against its limit."""
    dots = []
    for each in receipt.judgement:
        kind, name = each.limit.kind, str(each.limit.group)
        label, change = f"{name}: {CONDITION_TITLES[kind]}", each.after - each.before
        limits = {"min_fall": -each.bound, "ceiling": each.bound - each.before}
        if kind == "max_flips":
            dots.append(Dot(label, each.value, (), each.bound, each.passed))
        else:
            interval = receipt.groups[name].interval or ()
            dots.append(Dot(label, change, interval, limits.get(kind, each.bound), each.passed))
    metric = METRIC_TITLES[receipt.contract.metric]
    return dot_plot(f"change in {metric}, with a 95% interval (left of the limit passes)", dots)


def _runs(comparison: Comparison) -> Element:
    rows: list[list[Child]] = [
        [
            row.name,
            "unknown" if row.updates is None else f"{row.updates:,}",
            row.verdict.retention.value,
            row.verdict.improvement.value,
            outcome(row.verdict.eligible, row.verdict.headline),
        ]
        for row in comparison.rows
    ]
    return table(
        ["run", "training steps", "rise in old error", "fall in new error", "verdict"], rows
    )


def _curves(scenario: Scenario, baseline: Model, candidate: Model) -> list[Child]:
    plot = curves(scenario, baseline.parameters, candidate.parameters, candidate.label)
    caption = "The thin solid line is the candidate, and the dotted line is the baseline."
    return [tag("div", plot, class_="curves"), note(caption)]


def _headline(eligible: bool, headline: str, reason: str) -> Element:
    return tag("p", tag("b", outcome(eligible, f"{headline}.")), f" {reason}")


def _group(line: Arithmetic) -> str:
    return line.device or ("new" if line.kind == "min_fall" else "old")


def _result(passed: bool) -> Element:
    return outcome(passed, "passes" if passed else "fails")
