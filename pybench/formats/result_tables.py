"""The CSV files of results: a sweep, a chain's errors, and a sweep of chains."""

from pybench.analysis.chain_sweep import ChainSweep
from pybench.analysis.drift import versions
from pybench.analysis.plans import Plan
from pybench.analysis.sweep import Sweep, SweptRun
from pybench.decision.chain import Chain
from pybench.decision.gauge import Gauge
from pybench.decision.rules import RULE
from pybench.formats.csv_writer import write_csv
from pybench.formats.versions import header
from pybench.maths.recipes import TRAINER
from pybench.maths.strategies.options import STRENGTH
from pybench.maths.strategies.strategy import Work
from pybench.maths.tasks import DEVICES

SWEEP_COLUMNS = (
    *("seed", "strategy", "capacity", "replay_frequency", "status", "eligible"),
    *("baseline_old_mse", "baseline_new_mse", "old_mse", "new_mse", "regression", "improvement"),
    *("planned_updates", "updates", "new_examples", "retained_examples", "stored_examples"),
    *("scenario", "task_frequency", "suite", "evidence", "rule", "trainer", "format", "version"),
    *("strength", "generated_examples", "stored_parameters", "table"),
    *("old_device", "new_device", "old_typical_error", "new_typical_error", "unit"),
    *("contract_version", "metric", "allowed_regression", "required_improvement"),
)


def sweep_csv(sweep: Sweep) -> bytes:
    """One row for every planned run. A cancelled run has its settings and no scores."""
    return write_csv(SWEEP_COLUMNS, (_sweep_row(sweep.plan, run) for run in sweep.rows()))


def errors_csv(chain: Chain) -> bytes:
    """A row for each model, and a column for each device's error on its public cases."""
    gauge = Gauge.of(chain.first.scenario, chain.first.rule)
    stated = header("pybench-chain-errors") | {"metric": gauge.label(gauge.name)}
    columns = ("model", "link", "status", *chain.first.scenario.task.names, *stated)
    rows = (
        (each.name, each.link, each.status, *each.errors, *stated.values())
        for each in versions(chain)
    )
    return write_csv(columns, rows)


def chain_sweep_csv(sweep: ChainSweep) -> bytes:
    """A row for each seed whose chain ran."""
    shared = {
        "links": sweep.scenario.links,
        "task": str(sweep.scenario),
        "settings": sweep.settings.name,
        "updates": sweep.updates,
        "rule": sweep.rule.title,
        **header("pybench-chain-sweep"),
        "metric": sweep.gauge.label(sweep.gauge.name),
    }
    rows = (
        (end.seed, end.releases, end.diverged, end.first_device_drift, *shared.values())
        for end in sweep.ends
    )
    return write_csv(("seed", "releases", "diverged", "first_device_drift", *shared), rows)


def _sweep_row(plan: Plan, run: SweptRun) -> list[object]:
    scenario, settings, work = plan.scenario, run.settings, _work(plan, run)
    axis, table, contract = scenario.task.y_axis, scenario.table, (plan.rule or RULE).contract
    before, after = (
        (model.old_mse, model.new_mse) if model else (None, None)
        for model in (run.baseline, run.candidate)
    )
    typical = [None if mse is None else axis.typical_error(mse) for mse in after]
    return [
        *(run.seed, settings.strategy, settings.capacity, settings.replay_frequency),
        *(run.status, run.eligible, *before, *after, run.regression, run.improvement),
        *(plan.updates_of(settings), run.updates, work.new_examples, work.retained_examples),
        *(work.stored_examples, scenario.name, scenario.task_frequency, "monitoring-v1"),
        *("development", (plan.rule or RULE).name, TRAINER, *header("pybench-sweep").values()),
        *(settings.options.get(STRENGTH), work.generated_examples, work.stored_parameters),
        *(table and table.identity, *map(scenario.device_name, DEVICES), *typical, axis.unit),
        *((contract.version, contract.metric) if contract else (None, None)),
        *((run.standing.allowed, run.standing.required) if run.standing else (None, None)),
    ]


def _work(plan: Plan, run: SweptRun) -> Work:
    if run.status == "cancelled":
        return Work(0, 0, 0)
    old_examples = len(plan.scenario.task.training(0).x)  # a sweep is on the first link
    return run.settings.method.work(run.settings, run.updates, old_examples)
