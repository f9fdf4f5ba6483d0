"""A declared contract and its verdict in words, in the user's units. This decides nothing."""

import math
from collections.abc import Callable
from decimal import Decimal

from pybench.decision.contracts import METRIC_TITLES, Amount, Contract, Metric, write_amount
from pybench.decision.explanation import Arithmetic, Explanation
from pybench.decision.gate import Group, Judgement, Measured, places_for, rounded, value_and_bound
from pybench.decision.gauge import Gauge
from pybench.decision.rules import Rule
from pybench.maths.tasks import Scenario
from pybench.wording import listing, write_decimal

_DIGITS = 3
_ASKS = {
    "max_rise": "may rise by",
    "ceiling": "may be at most",
    "max_flips": "may be at most",
    "min_fall": "must fall by",
}


def describe_contract(contract: Contract, unit: str = "") -> list[str]:
    """A sentence for each condition. `unit` is that of the errors."""

    def written(amount: Amount) -> str:
        of = " of the baseline’s" * isinstance(amount, str)
        return write_amount(amount, unit) + of

    error, lines = METRIC_TITLES[contract.metric], []
    for keep in contract.keep:
        line = f"On {keep.group}, the {error} may rise by at most {written(keep.max_rise)}"
        if keep.ceiling is not None:
            line += f", and may not pass {written(keep.ceiling)}"
        if isinstance(keep.max_flips, float):
            line += (
                f". At most {100 * keep.max_flips:.12g}% of its cases may go from right to wrong"
            )
        lines.append(f"{line}.")
    return lines + [
        f"On {each.group}, the {error} must fall by at least {written(each.min_fall)}."
        for each in contract.improve
    ]


def describe_rule(rule: Rule, scenario: Scenario) -> list[str]:
    """A sentence for each condition of a built-in rule, or of a contract on `scenario`."""
    if rule.contract:
        contract = rule.contract.renamed(rule.names_in(scenario.task.names))
        return describe_contract(contract, Gauge.of(scenario, rule).unit)
    return [
        f"On the old device, the MSE may rise by at most {rule.max_regression}.",
        f"On the new device, the MSE must fall by at least {rule.min_improvement}.",
    ]


def explain_contract(
    judgement: Judgement, metric: Metric, unit: str = "", name: Callable[[Group], str] = str
) -> Explanation:
    """Write out what `judge` gave for a contract's limits. `name` gives each group's name."""
    lines = [write_condition(each, name(each.limit.group), unit) for each in judgement]
    kept = [line for line in lines if line.kind == "max_rise"]
    return Explanation(
        judgement.eligible,
        "Eligible" if judgement.eligible else "Not eligible",
        _reason(judgement, name),
        lines[judgement.index(judgement.retention)],
        lines[judgement.index(judgement.improvement)],
        tuple(kept) if len(kept) > 1 else (),
        tuple(lines),
        METRIC_TITLES[metric],
    )


def write_condition(measured: Measured, name: str, unit: str = "") -> Arithmetic:
    """Use three digits, or as many more as put the shown value on the true side of its limit."""
    limit, before, after, found, passed, _ = measured
    kind = limit.kind
    if math.isnan(found):
        words, bound = "an error is not a finite number", f"{limit.amount:g}"
        return Arithmetic("", "", "nan", "cannot be compared with", bound, False, name, words, kind)
    places = _places(measured)
    was, now = (write_decimal(rounded(error, places)) for error in (before, after))
    exact_value, exact_bound = _as_shown(measured, places)
    value = write_decimal(exact_value)
    bound = write_decimal(exact_bound) if limit.share else write_amount(limit.amount)
    if kind == "max_flips":
        shown = f"{write_decimal(exact_value.scaleb(2))}% of its cases went from right to wrong"
        words = f"{shown}, {_ASKS[kind]} {100 * limit.amount:.12g}%"
    else:
        shown = f"{now} {unit}" if kind == "ceiling" else f"{was} → {now} {unit}"
        share = f" ({100 * limit.amount:.12g}%)" * limit.share
        words = f"{shown.rstrip()}, {_ASKS[kind]} {bound}{share}"
    operands = {"max_rise": (now, was), "min_fall": (was, now)}.get(kind, ("", ""))
    relation = ("≥" if passed else "<") if kind == "min_fall" else ("≤" if passed else ">")
    return Arithmetic(*operands, value, relation, bound, passed, name, words, kind)


def _as_shown(measured: Measured, places: int) -> tuple[Decimal, Decimal]:
    limit, before, after, found, _, true_bound = measured
    value, bound = value_and_bound(limit, before, after, found, places)
    return value, rounded(true_bound, places) if limit.share else bound


def _places(measured: Measured) -> int:
    limit, before, after, value, _, bound = measured
    finest = places_for(max(before, after))

    def side(places: int) -> Decimal:
        shown, limit = _as_shown(measured, places)
        return shown.compare(limit)

    shown = [value] if limit.kind == "max_flips" else [before, after, bound * limit.share]
    least = max(min(filter(None, shown), default=1), max(shown) / 1000)
    coarsest = _DIGITS - 1 - Decimal(least).adjusted()
    return next((p for p in range(coarsest, finest) if side(p) == side(finest)), finest)


def _reason(judgement: Judgement, name: Callable[[Group], str]) -> str:
    def groups(kind: str, passed: bool) -> str:
        found = (each for each in judgement if (each.limit.kind, each.passed) == (kind, passed))
        return listing([name(each.limit.group) for each in found])

    if judgement.eligible:
        return f"It keeps {groups('max_rise', True)}, and improves on {groups('min_fall', True)}."
    if math.isnan(judgement[0].value):
        return "An error is not a finite number, so no condition is met."
    worse = all(e.value < 0 for e in judgement if e.limit.kind == "min_fall" and not e.passed)
    faults = {
        "max_rise": "retention: {} got too much worse",
        "ceiling": "the ceiling: the error on {} is too high",
        "max_flips": "flips: too many cases of {} went from right to wrong",
        "min_fall": "improvement: {} " + ("got worse" if worse else "gained too little"),
    }
    failed = [text.format(names) for kind, text in faults.items() if (names := groups(kind, False))]
    return " ".join(f"It {'also ' * bool(n)}fails on {fault}." for n, fault in enumerate(failed))
