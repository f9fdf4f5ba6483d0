"""The report's sections on the bench work: checkpoints, receipts, every run and every exposure."""

from xml.etree.ElementTree import Element

from pybench.analysis.comparison import ComparedRun
from pybench.analysis.plane import Standing, place
from pybench.classroom.marking.checks import Marking
from pybench.classroom.marking.report import plots
from pybench.classroom.marking.report.markup import Child, note, outcome, section, table, tag
from pybench.classroom.marking.withheld import WithheldResult
from pybench.classroom.project.project import Project
from pybench.decision.contract_wording import describe_rule
from pybench.decision.entries import (
    Declared,
    Evaluated,
    Kept,
    KnownSuite,
    Released,
    RolledBack,
    SupportEnded,
)
from pybench.decision.experiment import Experiment
from pybench.decision.explanation import THRESHOLD_CAVEAT
from pybench.decision.gauge import Gauge
from pybench.decision.history import StoredRun
from pybench.decision.receipts import Receipt, recompute
from pybench.decision.task_rules import rule_of
from pybench.evidence.evaluation import evidence_title
from pybench.evidence.exposure import public_cases
from pybench.evidence.narration import narrate
from pybench.maths.strategies.options import STRENGTH
from pybench.maths.tasks import Scenario
from pybench.units import write_typical_error
from pybench.wording import plural, write_number

MAX_LISTED = 100
"""A longer list is cut, and says so. The submission itself holds everything."""
_SUITES = {
    "monitoring-v1": "validation set",
    "fresh-v1": "test set, newly drawn",
    "imported-v1": "imported",
    "sealed-v1": "test set, the sealed rows",
}


def checkpoints(marking: Marking, project: Project) -> Element:
    if project.experiment is None or not project.checkpoints:
        return section("Checkpoints", tag("p", "The file holds no run on the project’s baseline."))
    head, *rows = checkpoint_table(marking, project)
    figures = []
    for checkpoint in project.checkpoints.values():
        title, experiment = checkpoint.recipe.method.title, checkpoint.experiment
        models = (experiment.baseline.parameters, checkpoint.run.model.parameters)
        plot = plots.curves(experiment.scenario, *models, title)
        figures.append(tag("figure", tag("h3", title), plot))
    cases = public_cases(project.experiment.scenario.task)
    unmatched = [
        f"{m.setting} differs. {m.detail}." for m in project.comparison.matches if not m.matched
    ]
    return section(
        "Checkpoints",
        note(f"Recomputed on {cases}: development evidence."),
        table(head, rows, range(1, len(head) - 2)),
        _units(project.experiment.scenario),
        *(tag("p", line) for line in unmatched),
        tag("div", *figures, class_="plots"),
        note("The thin solid line is the checkpoint, and the dotted line is the baseline."),
        _plane(project, project.experiment),
    )


def checkpoint_table(marking: Marking, project: Project) -> list[list[str]]:
    """The headings, and then a row for each checkpoint."""
    gauge = project.gauge
    head = ["Strategy", *_headings(gauge), "Training steps"]
    rows = [[*head, "New fitted", "Retained fitted", "Stored", "Verdict", "Retrained"]]
    for (strategy, row), retrained in zip(
        project.rows.items(), marking.retraining.checkpoints, strict=True
    ):
        checkpoint = project.checkpoints[strategy]
        recipe, scenario = checkpoint.recipe, checkpoint.experiment.scenario
        work = recipe.work(recipe.updates)
        counts = (recipe.updates, work.new_examples, work.retained_examples, work.stored_examples)
        strength = f", strength {recipe.strength:.12g}" if STRENGTH in recipe.options else ""
        over = project.kind_rules.excesses(recipe)
        rows.append(
            [
                recipe.method.title + strength,
                *_errors(row, scenario, gauge),
                *(row.verdict.retention.value, row.verdict.improvement.value),
                *(f"{count:,}" for count in counts),
                *("Over the limits" if over else row.verdict.headline, retrained),
            ]
        )
    return rows


def withheld(marking: Marking) -> Element | None:
    if (result := marking.withheld) is None:
        return None
    lines = [["Cases", *_headings(result.gauge), "Verdict"]]
    for cases, found in (("Public", result.public), ("Withheld", result.withheld)):
        old, new = found.retention, found.improvement
        lines.append([cases, old.minuend, new.subtrahend, old.value, new.value, found.headline])
    head, *rows = [line[:3] for line in lines] if result.keeps_baseline else lines
    return section(
        "On cases that were withheld",
        note("The chosen model, on cases that only the instructor has. This earns no points."),
        table(head, rows, range(1, 5)),
        tag("p", withheld_summary(result)),
    )


def withheld_summary(result: WithheldResult) -> str:
    if result.keeps_baseline:
        old, new = write_number(result.scores.old_mse), write_number(result.scores.new_mse)
        if result.gauge.declared:
            old, new = result.withheld.retention.minuend, result.withheld.improvement.subtrahend
        error = result.gauge.label(result.gauge.name)
        return f"On the withheld cases the baseline has old {error} {old} and new {error} {new}."
    found = result.withheld
    return (
        f"On the withheld cases the model is {result.verdict}, with a rise in old error of "
        f"{found.retention.value} and a fall in new error of "
        f"{found.improvement.value}. {found.reason}"
    )


def receipts(project: Project) -> Element:
    shown = [(c.recipe.method.title, c.receipt) for c in project.checkpoints.values() if c.receipt]
    for experiment in project.workspace.experiments:
        for key, declaration in experiment.history.declarations.items():
            title = f"Declared evaluation on “{declaration.name}”"
            shown += [(title, receipt) for receipt in experiment.history.evaluations[key]]
    total, shown = len(project.workspace.store.of(Receipt)), shown[: MAX_LISTED // 10]
    caveat = "" if project.gauge.declared else f" {THRESHOLD_CAVEAT}"
    return section(
        "Receipts",
        note(f"Receipts that recompute: {total:,}, of which {len(shown)} shown.{caveat}"),
        *(
            _receipt(title, recompute(receipt), evidence_title(project.workspace.store, receipt))
            for title, receipt in shown
        ),
    )


def record(marking: Marking, project: Project) -> Element:
    """Every run, every decision and every exposure, whether or not the project cites them."""
    workspace = project.workspace
    runs = [(experiment, run) for experiment in workspace.experiments for run in experiment.runs]
    listed = [_run(x, run, marking.retraining.runs[run.id]) for x, run in runs[:MAX_LISTED]]
    head = (
        "Run",
        "Seed and task",
        "Settings",
        "Rise in old error",
        "Fall in new error",
        "Verdict",
        "Retrained",
    )
    suites: list[list[Child]] = [
        [
            tag("code", known.id[:8]),
            _SUITES[known.suite.version],
            known.suite.scenario.title,
            f"{looks:,}",
        ]
        for known in workspace.store.of(KnownSuite)
        for looks in [workspace.store.looks[known.id]]
    ]
    done = [
        f"Seed {experiment.history.setup.seed}: {act}"
        for experiment in workspace.experiments
        for act in decisions(experiment)
    ]
    return section(
        "The whole record",
        tag("h3", f"Runs ({len(runs):,})"),
        table(head, listed, range(3, 5)) if runs else None,
        cut(len(runs)),
        tag("h3", f"Decisions and declared evaluations ({len(done):,})"),
        tag("ul", *(tag("li", act) for act in done[:MAX_LISTED])) if done else None,
        cut(len(done)),
        tag("h3", f"Exposures ({marking.recomputed.exposures:,})"),
        table(("Suite", "Kind", "Task", "Results shown"), suites[:MAX_LISTED], range(3, 4)),
        cut(len(suites)),
    )


def cut(length: int) -> Element | None:
    return (
        note(f"The first {MAX_LISTED} of {length:,} are listed.") if length > MAX_LISTED else None
    )


def _headings(gauge: Gauge) -> list[str]:
    names = (f"Old {gauge.name}", f"New {gauge.name}", "Rise in old error", "Fall in new error")
    return list(map(gauge.label, names))


def _errors(row: ComparedRun, scenario: Scenario, gauge: Gauge) -> list[str]:
    if gauge.declared:
        return [row.verdict.retention.minuend, row.verdict.improvement.subtrahend]
    return [_error(mse, scenario) for mse in (row.scores.old_mse, row.scores.new_mse)]


def _error(mse: float, scenario: Scenario) -> str:
    """On measurements, with the typical error in the user's units."""
    typical = f" ({write_typical_error(scenario.task.y_axis, mse)})"
    return write_number(mse) + typical * scenario.task.measured


def _units(scenario: Scenario) -> Element | None:
    if scenario.table is None:
        return None
    if (rule := rule_of(scenario)).contract:
        conditions = describe_rule(rule, scenario)
        return note(" ".join([f"Contract {rule.title}.", *conditions, scenario.table.credit]))
    old, new = scenario.device_name("old"), scenario.device_name("new")
    return note(
        f"The old device is “{old}”, and the new one “{new}”. In brackets is the typical error in "
        f"{scenario.task.y_axis.label}. {scenario.table.credit}"
    )


def _plane(project: Project, experiment: Experiment) -> Element:
    runs = [(c.experiment, c.run, c.recipe.method.title) for c in project.checkpoints.values()]
    runs += [(experiment, run, "") for run in experiment.runs[:MAX_LISTED]]
    standings = [
        Standing.of(owner.assess(run.model.parameters).judgement) for owner, run, _ in runs
    ]
    axes, across, up = place(standings, project.gauge)
    points = list(map(plots.Point, across, up, (label for _, _, label in runs)))
    plot = plots.plane(axes, [p for p in points if p.label], [p for p in points if not p.label])
    caption = "Rings are the experiment’s other runs. Both scales are logarithmic away from zero."
    return tag("figure", plot, tag("figcaption", caption), class_="wide")


def _receipt(title: str, receipt: Receipt, evidence: str) -> Element:
    why, suite = receipt.explain(), receipt.suite
    lines = {"Retention": why.retention, "Improvement": why.improvement}
    lines = {f"Condition {n}": line for n, line in enumerate(why.conditions, 1)} or lines
    facts: dict[str, list[Child]] = {
        **{
            name: [f"{line.sentence if why.conditions else line}  ", _passed(line.passed)]
            for name, line in lines.items()
        },
        "Evidence": [evidence],
        "Rule and suite": [
            f"{receipt.rule.title}; {suite.version} ",
            tag("code", suite.identity[:16]),
        ],
        "Baseline": [
            tag("code", receipt.baseline.digest),
            " (imported)" * bool(receipt.baseline.imported),
        ],
        "Candidate": [
            tag("code", receipt.candidate.digest),
            " (imported)" * bool(receipt.candidate.imported),
        ],
    }
    pairs = [part for name, fact in facts.items() for part in (tag("dt", name), tag("dd", *fact))]
    heading = tag("h3", f"{title}: {why.headline.lower()} ", tag("code", receipt.id))
    changes = receipt.rule.contract.history() if receipt.rule.contract else []
    return tag("div", heading, tag("dl", *pairs), *map(note, changes), class_="receipt")


def _passed(passed: bool) -> Element:
    return outcome(passed, "passes" if passed else "fails")


def _run(experiment: Experiment, run: StoredRun, retrained: str) -> list[Child]:
    verdict, recipe = experiment.assess(run.model.parameters).explain(), run.model.own_recipe
    settings = "imported"
    if recipe:
        options = (f"{option.title.lower()} {n:.12g}" for option, n in recipe.options.items())
        settings = ", ".join([plural(recipe.updates, "training step"), *options])
    return [
        f"{run.number} · {run.model.label}",
        f"{experiment.history.setup.seed}, {experiment.scenario.title}"
        + f", under {experiment.rule.title}" * bool(experiment.rule.contract),
        settings + ", interrupted" * run.interrupted,
        verdict.retention.value,
        verdict.improvement.value,
        "Diverged" if run.outcome.diverged_at else verdict.headline,
        retrained,
    ]


def decisions(experiment: Experiment) -> list[str]:
    """A line for each decision and declared evaluation, in order."""
    shown = Released | RolledBack | Kept | SupportEnded | Declared | Evaluated
    lines = []
    for event in experiment.history.events:
        if isinstance(event, shown):
            act, detail = narrate(experiment, event)
            receipt = f" (receipt {event.receipt})" if isinstance(event, Released) else ""
            lines.append(f"Event {event.number}, {act.lower()}. {detail}{receipt}")
    return lines
