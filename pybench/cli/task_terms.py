"""The flags of `pybench task` that say how a task is judged, and the printing of a contract."""

import argparse
from contextlib import suppress
from pathlib import Path

from pybench.analysis.diagnosis import limits_in_units
from pybench.cli import flags
from pybench.cli.console import load, say, write_file
from pybench.decision.contract_wording import describe_rule
from pybench.decision.contracts import Contract
from pybench.decision.rules import RULES, Rule, rule_named
from pybench.decision.task_rules import (
    PROPOSED_BASELINE_UPDATES,
    defaults_of,
    new_task,
    propose,
    rule_of,
)
from pybench.decision.versioning import admit_rule
from pybench.errors import BenchError
from pybench.formats.contract_files import MAX_CONTRACT_BYTES, read_contract, write_contract
from pybench.maths.tasks import Scenario, Table
from pybench.wording import plural


def add_terms(parser: argparse.ArgumentParser) -> None:
    either = parser.add_mutually_exclusive_group()
    meaning = "the contract to judge it by (default: a proposal, which is printed)"
    either.add_argument("--contract", type=Path, metavar="FILE.toml", help=meaning)
    either.add_argument("--rule", metavar="NAME", help=f"or a built-in rule: {', '.join(RULES)}")
    meaning = "why the contract replaces the one in the task file at --out"
    parser.add_argument("--reason", default="", metavar="TEXT", help=meaning)
    meaning = "also write the contract, to edit it"
    parser.add_argument("--save-contract", type=Path, metavar="FILE.toml", help=meaning)
    meaning = "training steps for each baseline"
    flags.add_count(parser, "--baseline-updates", PROPOSED_BASELINE_UPDATES, meaning)


def task_on(table: Table, arguments: argparse.Namespace) -> Scenario:
    """The task that the flags ask for. One that replaces a file does not change it silently."""
    earlier = _task_at(arguments.out, table)
    chosen = rule_of(earlier) if earlier else None
    if arguments.rule is not None:
        chosen = rule_named(arguments.rule)
        if earlier and not _has_proposal(earlier):
            raise BenchError(
                f"{arguments.out} holds the contract {rule_of(earlier).title}, and a built-in "
                "rule cannot record a change. Choose another --out."
            )
    elif arguments.contract:
        stated = load(arguments.contract, read_contract, MAX_CONTRACT_BYTES)
        chosen = _replacing(earlier, stated, table, arguments.reason)
    if arguments.reason and not (earlier and arguments.contract):
        raise BenchError("--reason is for a --contract that replaces the one in the file at --out.")
    task = new_task(table, chosen, arguments.baseline_updates)
    if path := arguments.save_contract:
        if (contract := rule_of(task).contract) is None:
            raise BenchError("A built-in rule has no file. Leave out --save-contract.")
        if path.suffix.lower() != ".toml":
            raise BenchError(f"--save-contract is {path}, but must end in .toml.")
        write_file(path, write_contract(contract))
    return task


def show_terms(task: Scenario) -> None:
    rule, usual = rule_of(task), defaults_of(task)
    show_contract(task, rule)
    if not rule.contract:
        say(f"Rule {rule.name}. {limits_in_units(task)}")
    say(
        f"A baseline has {plural(task.baseline_updates, 'training step')}. Adapting defaults to "
        f"{plural(usual.updates, 'training step')} and capacity {usual.settings.capacity}."
    )


def show_contract(scenario: Scenario, rule: Rule) -> None:
    """A contract's conditions and every change to it. Nothing for a built-in rule."""
    if rule.contract:
        say(f"Contract {rule.title}:")
        for line in (*describe_rule(rule, scenario), *rule.contract.history()):
            say(f"  {line}")


def _replacing(earlier: Scenario | None, contract: Contract, table: Table, reason: str) -> Rule:
    before = rule_of(earlier) if earlier else None
    if before and before.identity == contract.identity:
        return before  # its devices may have other names now
    rule = Rule.of(contract, table.task.names)
    if earlier is None or before is None:
        return rule
    if _has_proposal(earlier) and not reason and contract.version == 1:
        if contract.name != before.name:
            return rule  # the user's own first contract, in place of the bench's proposal
        raise BenchError(
            f"This is other content under the name of the proposal, {contract.title}. Give it "
            "a name of your own or, if you have seen results, version = 2 and a --reason."
        )
    return admit_rule(rule, [before], reason)


def _has_proposal(task: Scenario) -> bool:
    return task.table is not None and rule_of(task).contract == propose(task.table)


def _task_at(path: Path, table: Table) -> Scenario | None:
    """The task that is about to be replaced, if it has a contract on these measurements.

    A proposal that was left as it stood is made anew for an edited table.
    """
    with suppress(BenchError):  # there is no such file, or it is no task
        earlier = flags.load_task(path) if path.is_file() else None
        if earlier and earlier.table and rule_of(earlier).contract:
            same = earlier.table.identity == table.identity
            if same or (table.is_edit_of(earlier.table) and not _has_proposal(earlier)):
                return earlier
    return None
