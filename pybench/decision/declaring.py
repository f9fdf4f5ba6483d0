"""Which rule is in force on each table of a workspace, and declaring another in the open."""

from msgspec.structs import replace

from pybench.decision.contracts import Contract, ContractChange
from pybench.decision.entries import KnownSuite, Setup, TaskTerms
from pybench.decision.rules import Rule
from pybench.decision.store import Store
from pybench.decision.task_rules import rule_of, under
from pybench.decision.versioning import admit_rule, check_unchanged
from pybench.errors import BenchError
from pybench.maths.tasks import Scenario


def rules_on(store: Store, scenario: Scenario) -> list[Rule]:
    """Every rule that was declared or used on the scenario's table. The last is in force."""
    return [each.rule for each in _declarations(store) if _same_table(each.scenario, scenario)]


def contracts_in(store: Store) -> list[Contract]:
    """Every contract that was declared, on whichever task."""
    return [each.rule.contract for each in _declarations(store) if each.rule.contract]


def latest_terms(store: Store, scenario: Scenario) -> TaskTerms | None:
    found = (each for each in reversed(store.of(TaskTerms)) if _same_table(each.scenario, scenario))
    return next(found, None)


def on_offer(store: Store, scenario: Scenario) -> Rule | None:
    """The contract that waits for the user's answer, if one does."""
    terms = latest_terms(store, scenario)
    return terms.rule if terms and not terms.declared else None


def in_force(store: Store, scenario: Scenario) -> Scenario:
    """`scenario` under the contract that is on offer, or else under the rule in force."""
    rule = on_offer(store, scenario) or next(reversed(rules_on(store, scenario)), None)
    return under(scenario, rule) if rule else scenario


def usual_task(store: Store, scenario: Scenario) -> Scenario:
    """`scenario` with the baseline that was last used on its table, under the rule in force."""
    entries: list[Setup | TaskTerms] = [*store.of(TaskTerms), *store.of(Setup)]
    used = [each.scenario for each in entries if _same_table(each.scenario, scenario)]
    updates = (used[-1] if used else scenario).baseline_updates
    return in_force(store, replace(scenario, baseline_updates=updates))


def offer(store: Store, scenario: Scenario, *, proposed: bool = False) -> None:
    """Take in a task that comes with a rule. A contract that is new here waits for an answer.

    A proposal is only for a table that has no rule yet. An edited copy of a table is offered the
    contract of the original instead, so that dropping a row does not undo a contract.
    """
    rule, known = rule_of(scenario), rules_on(store, scenario)
    if proposed:
        inherited = _contract_of_original(store, scenario)
        if not known and on_offer(store, scenario) != (rule := inherited or rule):
            store.add(TaskTerms(scenario.first_link, rule, "offered" if inherited else "proposed"))
    elif rule.contract:
        check_unchanged(rule.contract, contracts_in(store))
        if all(each.identity != rule.identity for each in known):
            store.add(TaskTerms(scenario.first_link, rule, "offered"))
    elif not known:
        store.add(TaskTerms(scenario.first_link, rule))


def put_in_force(store: Store, scenario: Scenario, rule: Rule, reason: str = "") -> Rule:
    """Declare a contract on a table. If it replaces another rule, it gains an account of that."""
    if rule.contract is None or scenario.data is None:
        return rule
    known, seen = rules_on(store, scenario), results_seen(store, scenario)
    terms = latest_terms(store, scenario)
    if not known and terms and terms.state == "offered" and terms.rule.identity != rule.identity:
        known = [terms.rule]  # whoever made the file has declared it
    check_unchanged(rule.contract, contracts_in(store))
    contract, rule = rule.contract, admit_rule(rule, known, reason, seen)
    if known and seen and not any(each.contract for each in known):
        if not reason.strip():
            raise BenchError(f"{contract.title} would replace {known[-1].name}. Give a reason.")
        replaced = (f"the rule from {known[-1].name} to this contract",)
        change = ContractChange(contract.version, reason.strip(), replaced, seen)
        rule = Rule.of(replace(contract, changes=(*contract.changes, change)), rule.devices)
    if known[-1:] != [rule] or on_offer(store, scenario):
        store.add(TaskTerms(scenario.first_link, rule))
    return rule


def results_seen(store: Store, scenario: Scenario) -> int:
    """How many results have been shown on any suite of the scenario's table, or of an edit."""
    return sum(
        store.looks[known.id]
        for known in store.of(KnownSuite)
        if _same_measurements(known.suite.scenario, scenario)
    )


def _declarations(store: Store) -> list[Setup | TaskTerms]:
    """In order of their number of changes first, so that merging an old copy undoes no change."""
    declared = [each for each in store.of(TaskTerms) if each.declared]
    entries: list[Setup | TaskTerms] = [*store.of(Setup), *declared]
    return sorted(entries, key=lambda e: len(e.rule.contract.changes) if e.rule.contract else 0)


def _contract_of_original(store: Store, scenario: Scenario) -> Rule | None:
    """The latest contract on a table of which this one is an edit, if there is one."""
    for each in reversed(_declarations(store)):
        if each.rule.contract and _same_measurements(each.scenario, scenario):
            return each.rule
    return None


def _same_measurements(one: Scenario, other: Scenario) -> bool:
    first, second = one.table, other.table
    return bool(
        first and second and (first.identity == second.identity or first.is_edit_of(second))
    )


def _same_table(one: Scenario, other: Scenario) -> bool:
    return one.data is not None and one.data == other.data
