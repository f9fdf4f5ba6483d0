"""The report's sections on the bench work: checkpoints, receipts, every run and every exposure."""

from xml.etree.ElementTree import Element

from pybench.classroom.marking.checks import Marking
from pybench.classroom.marking.report import plots
from pybench.classroom.marking.report.markup import Child, note, outcome, section, table, tag
from pybench.classroom.project.numerals import write_number
from pybench.classroom.project.project import Project
from pybench.decision.entries import Declared, Kept, KnownSuite, Released, RolledBack
from pybench.decision.experiment import Experiment
from pybench.decision.explanation import THRESHOLD_CAVEAT
from pybench.decision.gate import Verdict, decide
from pybench.decision.history import StoredRun
from pybench.decision.receipts import Receipt, recompute
from pybench.decision.store import Store
from pybench.decision.suites import score
from pybench.evidence.evaluation import evidence_title
from pybench.maths.recipes import STRATEGY_TITLES

MAX_LISTED = 100
"""A longer list is cut, and says so. The submission itself holds everything."""
_SUITES = {"monitoring-v1": "the public grid", "fresh-v1": "drawn fresh", "imported-v1": "imported"}


def checkpoints(marking: Marking) -> Element:
    project = marking.project
    if project.experiment is None or not project.checkpoints:
        return section("Checkpoints", tag("p", "The file holds no run on the project’s baseline."))
    rows: list[list[Child]] = []
    figures = []
    for (strategy, row), retrained in zip(
        project.rows.items(), marking.retraining.checkpoints, strict=True
    ):
        title, checkpoint = STRATEGY_TITLES[strategy], project.checkpoints[strategy]
        work = checkpoint.recipe.work(checkpoint.recipe.updates)
        counts = (row.updates, work.new_examples, work.retained_examples, work.stored_examples)
        errors = (write_number(row.scores.old_mse), write_number(row.scores.new_mse))
        changes = (row.verdict.retention.value, row.verdict.improvement.value)
        rows.append(
            [title, *errors, *changes, *(f"{n:,}" for n in counts), row.verdict.headline, retrained]
        )
        baseline, model = checkpoint.experiment.baseline, checkpoint.run.model
        plot = plots.curves(
            project.experiment.scenario, baseline.parameters, model.parameters, title
        )
        figures.append(tag("figure", tag("h3", title), plot))
    head = ["Strategy", "Old MSE", "New MSE", "Old regression", "New improvement", "Updates"]
    head += ["New fitted", "Retained fitted", "Stored", "Verdict", "Retrained"]
    unmatched = [
        f"{m.setting} differs. {m.detail}." for m in project.comparison.matches if not m.matched
    ]
    return section(
        "Checkpoints",
        note("Recomputed on the public grid: development evidence. A verdict earns no marks."),
        table(head, rows, range(1, 9)),
        *(tag("p", line) for line in unmatched),
        tag("div", *figures, class_="plots"),
        note("The thin solid line is the checkpoint, and the dotted line is the baseline."),
        _plane(project, project.experiment),
    )


def receipts(project: Project) -> Element:
    shown = [(STRATEGY_TITLES[s], c.receipt) for s, c in project.checkpoints.items() if c.receipt]
    for experiment in project.workspace.experiments:
        for key, declaration in experiment.history.declarations.items():
            title = f"Declared evaluation on “{declaration.name}”"
            shown += [(title, receipt) for receipt in experiment.history.evaluations[key]]
    total, shown = len(project.workspace.store.of(Receipt)), shown[: MAX_LISTED // 10]
    return section(
        "Receipts",
        note(f"{len(shown)} of the {total:,} receipts that recompute. {THRESHOLD_CAVEAT}"),
        *(_receipt(title, recompute(receipt), project.workspace.store) for title, receipt in shown),
    )


def record(marking: Marking) -> Element:
    """Every run, every decision and every exposure, whether or not the project cites them."""
    workspace = marking.project.workspace
    runs = [(experiment, run) for experiment in workspace.experiments for run in experiment.runs]
    listed = [_run(x, run, marking.retraining.runs[run.id]) for x, run in runs[:MAX_LISTED]]
    head = ("Run", "Seed and task", "Settings", "Regression", "Improvement", "Verdict", "Retrained")
    suites: list[list[Child]] = [
        [
            tag("code", known.id[:8]),
            _SUITES[known.suite.version],
            str(known.suite.scenario),
            f"{looks:,}",
        ]
        for known in workspace.store.of(KnownSuite)
        for looks in [workspace.store.looks[known.id]]
    ]
    acts = [act for experiment in workspace.experiments for act in _acts(experiment)]
    return section(
        "The whole record",
        tag("h3", f"Runs ({len(runs):,})"),
        table(head, listed, range(3, 5)) if runs else None,
        cut(len(runs)),
        tag("h3", f"Decisions and declared evaluations ({len(acts):,})"),
        tag("ul", *(tag("li", act) for act in acts[:MAX_LISTED])) if acts else None,
        cut(len(acts)),
        tag("h3", f"Exposures ({marking.recomputed.exposures:,})"),
        table(("Suite", "Kind", "Task", "Results shown"), suites[:MAX_LISTED], range(3, 4)),
        cut(len(suites)),
    )


def cut(length: int) -> Element | None:
    return (
        note(f"The first {MAX_LISTED} of {length:,} are listed.") if length > MAX_LISTED else None
    )


def _judge(experiment: Experiment, run: StoredRun) -> Verdict:
    suite = experiment.history.suite
    return decide(score(experiment.baseline.parameters, suite), score(run.model.parameters, suite))


def _plane(project: Project, experiment: Experiment) -> Element:
    def point(owner: Experiment, run: StoredRun, label: str = "") -> plots.Point:
        verdict = _judge(owner, run)
        return plots.Point(verdict.retention.value, verdict.improvement.value, label)

    plot = plots.plane(
        [point(c.experiment, c.run, STRATEGY_TITLES[s]) for s, c in project.checkpoints.items()],
        [point(experiment, run) for run in experiment.runs[:MAX_LISTED]],
    )
    caption = "Rings are the experiment’s other runs. Both scales are logarithmic away from zero."
    return tag("figure", plot, tag("figcaption", caption), class_="wide")


def _receipt(title: str, receipt: Receipt, store: Store) -> Element:
    why, suite = receipt.explain(), receipt.suite
    facts: dict[str, list[Child]] = {
        "Retention": [f"{why.retention}  ", _passed(why.retention.passed)],
        "Improvement": [f"{why.improvement}  ", _passed(why.improvement.passed)],
        "Evidence": [evidence_title(store, receipt)],
        "Rule and suite": [
            f"{receipt.rule.name}; {suite.version} ",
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
    return tag("div", heading, tag("dl", *pairs), class_="receipt")


def _passed(passed: bool) -> Element:
    return outcome(passed, "passes" if passed else "fails")


def _run(experiment: Experiment, run: StoredRun, retrained: str) -> list[Child]:
    verdict, recipe = _judge(experiment, run), run.model.own_recipe
    settings = "imported"
    if recipe:
        settings = f"{recipe.updates:,} updates"
        if recipe.strategy == "replay":
            settings += f", capacity {recipe.capacity}, every {recipe.replay_frequency}"
    judged = "Eligible" if verdict.eligible else "Not eligible"
    return [
        f"{run.number} · {run.model.label}",
        f"{experiment.history.setup.seed}, {experiment.scenario}",
        settings + ", interrupted" * run.interrupted,
        write_number(verdict.retention.value),
        write_number(verdict.improvement.value),
        "Diverged" if run.outcome.diverged_at else judged,
        retrained,
    ]


def _acts(experiment: Experiment) -> list[str]:
    history, acts = experiment.history, []
    for event in history.events:
        where = f"Seed {history.setup.seed}, event {event.number}:"
        if event.id in history.void and isinstance(event, Released):
            acts.append(f"{where} a release that is not honoured. {history.void[event.id]}")
        elif isinstance(event, Released):
            label = experiment.store.get(Receipt, event.receipt).candidate.label
            acts.append(f"{where} released “{label}” on receipt {event.receipt}.")
        elif isinstance(event, RolledBack):
            acts.append(f"{where} rolled back to the baseline.")
        elif isinstance(event, Kept):
            acts.append(f"{where} kept the baseline. “{event.reason}”")
        elif isinstance(event, Declared):
            results = [r.explain().headline.lower() for r in history.evaluations.get(event.id, [])]
            acts.append(f"{where} declared “{event.name}”: {', '.join(results) or 'never run'}.")
    return acts
