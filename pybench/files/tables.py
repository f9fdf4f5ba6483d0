"""Writing CSV that both a spreadsheet and a script read correctly."""

import io
from collections.abc import Iterable, Sequence

from pybench.decision.gate import RULE
from pybench.evidence.sweep import Plan, Sweep, SweptRun
from pybench.maths.recipes import TRAINER
from pybench.maths.strategies.options import STRENGTH
from pybench.maths.strategies.strategy import Work
from pybench.maths.tasks import DEVICES
from pybench.record import fits_version_1

SWEEP_COLUMNS = (
    *("seed", "strategy", "capacity", "replay_frequency", "status", "eligible"),
    *("baseline_old_mse", "baseline_new_mse", "old_mse", "new_mse", "regression", "improvement"),
    *("planned_updates", "updates", "new_examples", "retained_examples", "stored_examples"),
    *("scenario", "task_frequency", "suite", "evidence", "rule", "trainer", "format", "version"),
)
SWEEP_COLUMNS_2 = (
    *("strength", "generated_examples", "stored_parameters", "table"),
    *("old_device", "new_device", "old_typical_error", "new_typical_error", "unit"),
)
"""What version 2 adds."""

_FORMULA_STARTS = ("=", "+", "-", "@", "\uff1d", "\uff0b", "\uff0d", "\uff20")  # also full-width


def write_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """UTF-8 with a byte-order mark, without which Excel garbles all but ASCII.

    A first column, `row`, is added here and numbers the rows. A reader that does not know the
    mark finds it glued to that name, and so every column of `header` keeps its own.
    """
    import csv

    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["row", *map(_cell, header)])
    writer.writerows([number, *map(_cell, row)] for number, row in enumerate(rows, 1))
    return text.getvalue().encode("utf-8-sig", "replace")


def sweep_csv(sweep: Sweep) -> bytes:
    """One row for every planned run. A cancelled run has its settings and no scores."""
    plan = sweep.plan
    if fits_version_1(plan):
        return write_csv(SWEEP_COLUMNS, ([*_sweep_row(plan, run), 1] for run in sweep.rows()))
    rows = ([*_sweep_row(plan, run), 2, *_version_2_cells(plan, run)] for run in sweep.rows())
    return write_csv(SWEEP_COLUMNS + SWEEP_COLUMNS_2, rows)


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return "true" if value else "false"
    if value is None or isinstance(value, int | float):
        return value
    # Where the list separator is a semicolon, a spreadsheet starts a cell after each of these too.
    text = str(value).replace("\0", "\ufffd")
    for separator in ";\t\r\n":
        first, *others = text.split(separator)
        text = separator.join([first, *map(_as_text, others)])
    return "'" + text if text.startswith(("\t", "\r")) else _as_text(text)


def _as_text(text: str) -> str:
    """A leading apostrophe stops a spreadsheet from running what follows."""
    return "'" + text if text.lstrip().lstrip('"').startswith(_FORMULA_STARTS) else text


def _sweep_row(plan: Plan, run: SweptRun) -> list[object]:
    settings, work = run.settings, _work(plan, run)
    scores = [
        mse
        for model in (run.baseline, run.candidate)
        for mse in ((model.old_mse, model.new_mse) if model else (None, None))
    ]
    return [
        *(run.seed, settings.strategy, settings.capacity, settings.replay_frequency),
        *(run.status, run.eligible, *scores, run.regression, run.improvement),
        *(plan.updates_of(settings), run.updates, work.new_examples, work.retained_examples),
        *(work.stored_examples, plan.scenario.name, plan.scenario.task_frequency, "monitoring-v1"),
        *("development", RULE.name, TRAINER, "pybench-sweep"),
    ]


def _version_2_cells(plan: Plan, run: SweptRun) -> list[object]:
    scenario, work, scores = plan.scenario, _work(plan, run), run.candidate
    axis, table = scenario.task.y_axis, scenario.table
    errors = map(axis.typical_error, (scores.old_mse, scores.new_mse)) if scores else (None, None)
    return [
        *(run.settings.options.get(STRENGTH), work.generated_examples, work.stored_parameters),
        *(table and table.identity, *map(scenario.device_name, DEVICES), *errors, axis.unit),
    ]


def _work(plan: Plan, run: SweptRun) -> Work:
    if run.status == "cancelled":
        return Work(0, 0, 0)
    old_examples = len(plan.scenario.task.training(0).x)  # a sweep is on the first link
    return run.settings.method.work(run.settings, run.updates, old_examples)
