"""Listing, describing, opening and exporting the tasks that were made from users' data."""

from typing import Literal

from msgspec.structs import replace

from pybench.analysis.diagnosis import diagnose, weak_baseline
from pybench.decision.chain import Chain
from pybench.decision.declaring import in_force, offer, usual_task
from pybench.decision.experiment import Experiment
from pybench.decision.rules import RULE
from pybench.decision.task_rules import new_task, rule_of
from pybench.evidence.evaluation import evidence_title
from pybench.evidence.exposure import describe
from pybench.formats.bench_files import read_task, write_task
from pybench.formats.file_names import file_name, module_name
from pybench.formats.model_export import write_model
from pybench.maths.tasks import Scenario, Table
from pybench.page.routing import request
from pybench.page.session import Download, Session, UploadedFile
from pybench.record import Record
from pybench.wording import listing


class HeldTable(Record, frozen=True):
    identity: str
    title: str


class AboutData(Record, frozen=True):
    summary: str
    credit: str
    diagnosis: list[str]
    weak_baseline: str | None


@request
def list_tables(session: Session) -> list[HeldTable]:
    """The user's own tables. Two of the same title are told apart by their identities."""
    titles = {table.identity: table.title for table in session.workspace.store.tables}
    shown = session.controls.scenario
    if shown.data and shown.table:
        titles[shown.data.identity] = shown.table.title
    repeated = {title for title in titles.values() if [*titles.values()].count(title) > 1}
    return [
        HeldTable(identity, f"{title} ({identity[:8]})" if title in repeated else title)
        for identity, title in titles.items()
    ]


@request
def describe_data(session: Session) -> AboutData | None:
    """Answers None on a task that has a formula."""
    scenario, experiment = session.controls.scenario, session.current
    if (table := scenario.table) is None:
        return None
    task = table.task
    summary = (
        f"{task.y_axis.label} against {task.x_axis.label}, for {listing(list(task.names))}: "
        f"{table.row_count:,} rows."
    )
    weak = weak_baseline(scenario, experiment.baseline.parameters) if experiment else None
    return AboutData(summary, table.credit, diagnose(scenario), weak)


@request
def open_task(session: Session, file: UploadedFile) -> None:
    task = read_task(file.data)
    offer(session.workspace.store, task)
    _show_task(session, task)


@request
def export_task(session: Session) -> Download:
    scenario = session.controls.scenario.first_link
    return Download(file_name(f"{scenario.title} task", ".json"), write_task(scenario))


@request
def export_usable_model(session: Session, form: Literal["py", "safetensors"]) -> Download:
    """The active model, which is the baseline until a candidate is released."""
    link = Chain(session.workspace, session.experiment).serving
    model, scenario, receipt = link.active, link.scenario, link.history.released
    data = write_model(model, scenario, form, receipt=receipt, notes=_evaluations(link))
    name = module_name(f"{scenario.first_link.title} model")
    return Download(f"{name}_{model.digest[:8]}.{form}", data)


def _evaluations(link: Experiment) -> list[str]:
    """The active model's first result on each declared suite."""
    first = {
        result.suite.identity: result
        for results in reversed(link.history.evaluations.values())
        for result in results[:1]
        if result.candidate.digest == link.active.digest
    }
    return [
        f"Declared evaluation: {each.explain().headline.lower()} "
        f"({evidence_title(link.store, each)}). Cases: {describe(each.suite, link.rule)}."
        for each in reversed(first.values())
    ]


def show_table(session: Session, table: Table) -> None:
    """Show a table that was just imported. If it is new here, a contract is proposed for it."""
    store, task = session.workspace.store, new_task(table)
    offer(store, task, proposed=True)
    _show_task(session, usual_task(store, task))


def _show_task(session: Session, task: Scenario) -> None:
    """Keep the task's table, and show its latest experiment. Under new names, it starts afresh."""
    store, brought = session.workspace.store, rule_of(task)
    assert task.table is not None
    store.keep(task.table)
    table, task = store.corrections.corrected(task.table), in_force(store, task)
    chosen = session.controls.rule if brought.contract or brought == RULE else brought.name
    controls = replace(session.controls.on(task), experiment=None, rule=chosen)
    earlier = [
        each
        for each in session.workspace.experiments
        if (each.scenario.first_link, each.rule.contract) == (task, rule_of(task).contract)
        and each.scenario.table == table
        and not each.why_set_aside()
    ]
    session.start_from(replace(controls, experiment=earlier[-1].id) if earlier else controls)
