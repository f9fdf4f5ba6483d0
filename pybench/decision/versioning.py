"""Changing a contract in the open: a new version, with a reason and an account of the change."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import asdict, replace

from pybench.decision.contracts import Contract, ContractChange, write_amount
from pybench.decision.rules import Rule
from pybench.errors import BenchError
from pybench.wording import quote

_LIMITS = {
    "max_rise": "the allowed rise",
    "ceiling": "the ceiling",
    "max_flips": "the allowed flips",
    "min_fall": "the required fall",
}


def admit(
    contract: Contract,
    declared: Sequence[Contract],
    reason: str = "",
    results_seen: int | None = None,
    renamed: Mapping[str, str] | None = None,
) -> Contract:
    """`contract` as it goes on a record that holds `declared`, of which the last is in force.

    The one in force is returned as it stands. Any other, also under another name, needs a reason,
    and is returned with every change that led to it. `renamed` gives the new name of a group.
    """
    check_unchanged(contract, declared)
    if not declared:
        return contract
    current = declared[-1]
    if contract.identity == current.identity:
        return current
    if contract.version < (version := next_version(contract.name, declared)):
        raise BenchError(
            f"The contract in force is {current.title}. To replace it, set version = {version}."
        )
    if not reason.strip():
        raise BenchError(f"{contract.title} would replace {current.title}. Give a reason.")
    renamed = renamed or {}
    found = [f"the name of “{was}” to “{now}”" for was, now in renamed.items()]
    found += differences_between(current.renamed(renamed), contract)
    change = ContractChange(contract.version, reason.strip(), tuple(found), results_seen)
    return replace(contract, changes=(*current.changes, change))


def admit_rule(
    rule: Rule, declared: Sequence[Rule], reason: str = "", results_seen: int | None = None
) -> Rule:
    """`admit` for a task's devices. A limit stays with its device's rows, whatever their name."""
    earlier = [each for each in declared if each.contract]
    if rule.contract is None or not earlier:
        return rule
    if rule.identity == earlier[-1].identity:
        return earlier[-1]
    contracts = [each.contract for each in earlier if each.contract]
    renamed = earlier[-1].names_in(rule.devices)
    return Rule.of(admit(rule.contract, contracts, reason, results_seen, renamed), rule.devices)


def check_unchanged(contract: Contract, known: Sequence[Contract]) -> None:
    """Refuse other content under a name and version that `known` holds."""
    same_title = [each for each in known if each.title == contract.title]
    if same_title and all(each.identity != contract.identity for each in same_title):
        changed = "; ".join(differences_between(same_title[-1], contract))
        raise BenchError(
            f"{contract.title} is already declared with other content: this changes {changed}. "
            f"Set version = {next_version(contract.name, known)}, and give a reason."
        )


def next_version(name: str, known: Sequence[Contract]) -> int:
    return 1 + max((each.version for each in known if each.name == name), default=0)


def differences_between(earlier: Contract, later: Contract) -> Iterator[str]:
    """Each thing that differs, in words that can follow "changed"."""
    before, after = _terms(earlier), _terms(later)
    for term in before | after:
        if (was := before.get(term)) != (now := after.get(term)):
            yield f"{term} from {was or 'none'} to {now or 'none'}"


def _terms(contract: Contract) -> dict[str, str]:
    terms = {"the name": quote(contract.name), "the metric": str(contract.metric)}
    for condition in contract.keep + contract.improve:
        for key, title in _LIMITS.items():
            if (amount := getattr(condition, key, None)) is not None:
                terms[f"{title} of “{condition.group}”"] = write_amount(amount)
    for key, value in asdict(contract.cases).items() if contract.cases else ():
        listed = value if isinstance(value, tuple) else [value] * (value is not None)
        terms[f"the cases’ {key}"] = ", ".join(map(repr, listed))
    return {term: text for term, text in terms.items() if text}
