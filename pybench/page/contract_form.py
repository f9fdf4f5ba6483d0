"""Confirming, editing, opening and saving the contract of a task from the user's data."""

from msgspec.structs import replace

from pybench.decision.contract_wording import describe_rule
from pybench.decision.contracts import Contract, Improve, Keep, Metric, read_amount, write_amount
from pybench.decision.declaring import (
    contracts_in,
    latest_terms,
    on_offer,
    put_in_force,
    results_seen,
    rules_on,
)
from pybench.decision.entries import TaskTerms
from pybench.decision.experiment import Experiment
from pybench.decision.gauge import Gauge
from pybench.decision.rules import Rule
from pybench.decision.task_rules import propose, rule_of, under
from pybench.decision.versioning import check_unchanged, next_version
from pybench.errors import BenchError
from pybench.formats.contract_files import read_contract, write_contract
from pybench.formats.file_names import file_name
from pybench.maths.tasks import Scenario
from pybench.page.routing import request
from pybench.page.session import Download, Session, UploadedFile
from pybench.record import Record
from pybench.wording import plural


class DeviceLimits(Record, frozen=True):
    """As typed. The oldest device has no fall, and the newest no rise or ceiling."""

    name: str
    max_rise: str | None
    ceiling: str | None
    min_fall: str | None


class ContractDraft(Record, frozen=True):
    name: str
    metric: Metric
    devices: list[DeviceLimits]
    version: int | None
    """What a file states. With None, the bench numbers it."""
    reason: str


class DraftPreview(Record, frozen=True):
    title: str
    unit: str
    conditions: list[str]
    replaces: str | None
    """What declaring it would change. It then needs a reason."""
    problem: str | None
    can_decline: bool = False
    """Whether the task has a rule that could stay in force."""


@request
def draft_contract(session: Session) -> ContractDraft:
    """The contract on offer, or else the one in force, or else the proposal."""
    task = _task(session)
    rule = _standing(session)
    assert task.table is not None
    if rule is None or rule.contract is None:
        return _draft_of(rule_of(task, propose(task.table)), task)
    draft, changes = _draft_of(rule, task), rule.contract.changes
    store = session.workspace.store
    replaces_ours = on_offer(store, task) and rules_on(store, task)
    return replace(draft, reason=changes[-1].reason) if replaces_ours and changes else draft


@request
def open_contract(session: Session, file: UploadedFile) -> ContractDraft:
    """A file's contract as a draft. Nothing is declared until the user confirms it."""
    task, contract = _task(session), read_contract(file.data)
    standing = _standing(session)
    unchanged = standing and standing.identity == contract.identity  # perhaps with former names
    rule = rule_of(task, standing if unchanged else contract)
    check_unchanged(contract, _known(session))
    return replace(_draft_of(rule, task), version=contract.version)


@request
def preview_contract(session: Session, draft: ContractDraft) -> DraftPreview:
    task = _task(session)
    try:
        rule = _rule_of(session, draft)
    except BenchError as error:
        return DraftPreview("", "", [], None, str(error))
    replaces, seen = None, results_seen(session.workspace.store, task)
    if (earlier := _replaced(session)) and earlier.identity != rule.identity:
        replaces = (
            f"This replaces {earlier.title}, after {plural(seen, 'result')}. "
            "Receipts under the new version will show the change and your reason."
        )
        if session.current:
            start = (
                "A new chain starts from the first link"
                if task.links > 1
                else "Work goes on in a new experiment"
            )
            replaces += f" {start}. This one stays as it is, with any release."
    unit = Gauge.of(task, rule).unit
    return DraftPreview(
        rule.title,
        unit,
        describe_rule(rule, task),
        replaces,
        None,
        bool(rules_on(session.workspace.store, task)),
    )


@request
def declare_contract(session: Session, draft: ContractDraft) -> None:
    """An experiment never changes its rule, so the baseline and candidate go on in a new one."""
    task, store = _task(session), session.workspace.store
    rule = put_in_force(store, task, _rule_of(session, draft), draft.reason)
    session.pause()
    if (shown := session.current) and shown.rule != rule:
        session.select(_carried_over(session, shown.first_link, rule))


@request
def decline_contract(session: Session) -> None:
    """Answer a file's contract by keeping the rule that is in force."""
    task, store = _task(session), session.workspace.store
    if not (known := rules_on(store, task)):
        raise BenchError("This task has no other rule yet. Edit the contract, and declare it.")
    store.add(TaskTerms(task, known[-1]))


@request
def save_contract(session: Session, draft: ContractDraft) -> Download:
    contract = _rule_of(session, draft).contract
    assert contract is not None
    return Download(
        file_name(f"{contract.name} v{contract.version}", ".toml"), write_contract(contract)
    )


def _task(session: Session) -> Scenario:
    task = session.controls.scenario.first_link
    if task.data is None:
        raise BenchError("A built-in task keeps its rule. Open your own data first.")
    return task


def _standing(session: Session) -> Rule | None:
    task, store = _task(session), session.workspace.store
    return on_offer(store, task) or next(reversed(rules_on(store, task)), None)


def _offered(session: Session) -> Rule | None:
    """The contract that a task file or an edited table brought, until the user answers."""
    terms = latest_terms(session.workspace.store, _task(session))
    return terms.rule if terms and terms.state == "offered" else None


def _replaced(session: Session) -> Rule | None:
    """The rule that another contract could replace only with a reason."""
    task, store = _task(session), session.workspace.store
    last = next(reversed(rules_on(store, task)), _offered(session))
    return last if last and (last.contract or results_seen(store, task)) else None


def _known(session: Session) -> list[Contract]:
    offered = _offered(session)
    brought = [offered.contract] if offered and offered.contract else []
    return contracts_in(session.workspace.store) + brought


def _draft_of(rule: Rule, task: Scenario) -> ContractDraft:
    """Under the devices' present names, which may have been corrected since."""
    assert rule.contract is not None
    keeps = {each.group: each for each in rule.contract.keep}
    falls = {each.group: write_amount(each.min_fall) for each in rule.contract.improve}
    devices = []
    for group, name in zip(rule.devices, task.task.names, strict=True):
        rise = ceiling = None
        if keep := keeps.get(group):
            rise = write_amount(keep.max_rise)
            ceiling = "" if keep.ceiling is None else write_amount(keep.ceiling)
        devices.append(DeviceLimits(name, rise, ceiling, falls.get(group)))
    return ContractDraft(rule.name, rule.contract.metric, devices, None, "")


def _rule_of(session: Session, draft: ContractDraft) -> Rule:
    """A draft that was left as it stood is that same contract, with its changes."""
    task, standing = _task(session), _standing(session)
    keep, improve = [], []
    for device in draft.devices:
        if device.max_rise is not None:
            rise = read_amount(f"The rise of {device.name}", device.max_rise)
            typed = (device.ceiling or "").strip()
            ceiling = read_amount(f"The ceiling of {device.name}", typed) if typed else None
            if isinstance(ceiling, str):
                raise BenchError(f"The ceiling of {device.name} must be a number, not a share.")
            keep.append(Keep(device.name, rise, ceiling))
        if device.min_fall is not None:
            fall = read_amount(f"The fall of {device.name}", device.min_fall)
            improve.append(Improve(device.name, fall))
    name = draft.name.strip()
    version = draft.version or next_version(name, _known(session))
    rule = rule_of(task, Contract(name, version, draft.metric, tuple(keep), tuple(improve)))
    if standing and standing.contract and _draft_of(standing, task) == _draft_of(rule, task):
        return standing if draft.version in (None, standing.contract.version) else rule
    return rule


def _carried_over(session: Session, first: Experiment, rule: Rule) -> Experiment:
    workspace, setup = session.workspace, first.history.setup
    for each in reversed(workspace.experiments):
        if (each.scenario, each.baseline, each.rule) == (setup.scenario, setup.baseline, rule):
            return each
    begin = under(setup.scenario, rule), setup.seed, first.history.settings, rule
    if setup.baseline.imported:
        experiment = workspace.import_baseline(setup.baseline, *begin)
    else:
        experiment = workspace.train_baseline(*begin)
    if first.history.working:
        experiment.take_over(first.working)
    return experiment
