"""The rule and the defaults that a task comes with, and the proposal for a new task from data.

A scenario on a user's table carries its rule as it carries its labels. A record that needs the rule
states it in a field of its own, and puts it back on its scenario with `under`.
"""

from typing import NamedTuple

from msgspec.structs import replace

from pybench.decision.contracts import Contract, Improve, Keep
from pybench.decision.rules import RULE, Rule, rule_named, true_rule
from pybench.errors import BenchError
from pybench.maths.recipes import DEFAULT_UPDATES, MAX_UPDATES, Settings
from pybench.maths.tasks import BASELINE_UPDATES, Scenario, Table, TaskData

PROPOSED_BASELINE_UPDATES = 2_000
PROPOSED_RISE, PROPOSED_FALL = 0.02, "10%"


class Defaults(NamedTuple):
    """How a candidate is adapted, unless the user says otherwise."""

    updates: int
    settings: Settings


LESSON_DEFAULTS = Defaults(DEFAULT_UPDATES, Settings())
DATA_DEFAULTS = Defaults(MAX_UPDATES, Settings(capacity=32))


def defaults_of(scenario: Scenario) -> Defaults:
    """A task with the lesson's rules and the lesson's baseline has the lesson's defaults too."""
    own = rule_of(scenario).contract or scenario.baseline_updates != BASELINE_UPDATES
    return DATA_DEFAULTS if scenario.data and own else LESSON_DEFAULTS


def rule_of(scenario: Scenario, chosen: Rule | Contract | None = None) -> Rule:
    """`chosen` as a rule on the scenario's devices, or with None the rule that the task carries."""
    if isinstance(chosen, Contract):
        return Rule.of(chosen, scenario.task.names)
    if chosen is None:
        carried = scenario.data and scenario.data.rule
        return carried if isinstance(carried, Rule) else RULE
    if chosen.contract and len(chosen.devices) != len(scenario.task.names):
        raise BenchError(f"The contract {chosen.title} is for another number of devices.")
    return chosen


def checked(rule: Rule) -> Rule:
    """Refuse a rule that is neither a contract as it was declared, nor built in."""
    true = true_rule(rule) if rule.contract else rule_named(rule.name)
    if rule != true:
        raise BenchError(f"These are not the thresholds of {rule.title}.")
    return true


def under(scenario: Scenario, chosen: Rule | Contract) -> Scenario:
    """An equal scenario that carries this rule, if it is on a user's table."""
    rule = rule_of(scenario, chosen)
    if scenario.data is None or scenario.data.rule is rule:
        return scenario
    return replace(scenario, data=TaskData(scenario.data.identity, scenario.data.table, rule))


def new_task(
    table: Table, chosen: Rule | Contract | None = None, baseline_updates: int | None = None
) -> Scenario:
    """A task on `table`, by default under the proposal."""
    updates = PROPOSED_BASELINE_UPDATES if baseline_updates is None else baseline_updates
    scenario = Scenario.of(table, updates)
    return under(scenario, checked(rule_of(scenario, chosen or propose(table))))


def propose(table: Table) -> Contract:
    """A kept device's RMSE may rise by 2% of the range of its own training y, to three digits.

    A share of the whole table's range would let one wide device excuse any harm to a narrow one.
    """
    keep = []
    for device in table.devices[:-1]:
        span = max(device.training.y) - min(device.training.y) or 2 * table.task.y_axis.scale
        keep.append(Keep(device.name, float(f"{PROPOSED_RISE * span:.3g}")))
    improve = tuple(Improve(device.name, PROPOSED_FALL) for device in table.devices[1:])
    name = f"{table.title} {table.identity[:6]}".strip()  # two tables often share a title
    return Contract(name, 1, "rmse", tuple(keep), improve)
