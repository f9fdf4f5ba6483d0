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
from pybench.decision.versioning import admit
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
    meaning = "updates for each baseline"
    flags.add_count(parser, "--baseline-updates", PROPOSED_BASELINE_UPDATES, meaning)


def task_on(table: Table, arguments: argparse.Namespace) -> Scenario:
    """The task that the flags ask for. One that replaces a file does not change it silently."""
    earlier = _contract_at(arguments.out, table)
    chosen: Rule | Contract | None = earlier
    if arguments.rule is not None:
        chosen = rule_named(arguments.rule)
    elif arguments.contract:
        chosen = load(arguments.contract, read_contract, MAX_CONTRACT_BYTES)
        chosen = _replacing(earlier, chosen, table, arguments.reason)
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
        f"A baseline has {plural(task.baseline_updates, 'update')}. Adapting defaults to "
        f"{plural(usual.updates, 'update')} and capacity {usual.settings.capacity}."
    )


def show_contract(scenario: Scenario, rule: Rule) -> None:
    """A contract's conditions and every change to it. Nothing for a built-in rule."""
    if rule.contract:
        say(f"Contract {rule.title}:")
        for line in (*describe_rule(rule, scenario), *rule.contract.history()):
            say(f"  {line}")


def _replacing(earlier: Rule | None, contract: Contract, table: Table, reason: str) -> Contract:
    if earlier is None or earlier.contract is None:
        return contract
    if earlier.contract == propose(table) and not reason and contract.version == 1:
        if contract.name != earlier.name:
            return contract  # the user's own first contract, in place of the bench's proposal
        if contract.identity != earlier.identity:
            raise BenchError(
                f"This is other content under the name of the proposal, {contract.title}. Give it "
                "a name of your own or, if you have seen results, version = 2 and a --reason."
            )
    return admit(contract, [earlier.contract], reason)


def _contract_at(path: Path, table: Table) -> Rule | None:
    """The declared rule of the task file that is about to be replaced, if it is on these rows."""
    with suppress(BenchError):  # there is no such file, or it is no task
        earlier = flags.load_task(path) if path.is_file() else None
        if earlier and earlier.key == table.identity.encode() and rule_of(earlier).contract:
            return rule_of(earlier)
    return None
