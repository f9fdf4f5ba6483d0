"""A first contract for a table, for its owner to correct before any result is shown."""

import re
from collections import Counter
from collections.abc import Generator, Sequence

from pybench.decision.contracts import CaseColumns, Contract, Improve, Keep, Metric
from pybench.errors import BenchError
from pybench.importers.grids import heading_key
from pybench.models.case_tables import CaseTable
from pybench.models.cases import as_label
from pybench.record import Record
from pybench.typed_numbers import is_number
from pybench.wording import quote

_MOST_VALUES = 100
_MOST_PROPOSED_GROUPS = 12
_GROUP_HEADINGS = {"group", "device", "site", "source", "domain", "segment", "cohort"}
_TARGET_HEADINGS = {"target", "label", "class", "y", "truth", "outcome"}
_NO_INPUT = {"", "id", "index", "unnamed0"}


class DraftChoices(Record, frozen=True):
    """Whatever is left empty is proposed from the table."""

    name: str = "model"
    group: str | None = None
    target: str | None = None
    inputs: tuple[str, ...] = ()
    improve: tuple[str, ...] = ()
    metric: Metric | None = None


def draft_contract(table: CaseTable, given: DraftChoices) -> Generator[int, None, Contract]:
    """It yields how many rows it has read. No model is run, so no result is seen."""
    for heading in filter(None, (given.group, given.target, *given.inputs)):
        table.position(heading)
    values, rows = yield from _few_values(table)
    usable = [name for name in table.headings if heading_key(name) not in _NO_INPUT]
    group = given.group or _group([name for name in usable if name != given.target], values)
    others = [name for name in usable if name != group and name not in given.inputs]
    target = given.target or _target(others)
    if not 0 < len(groups := values.get(group, [])) <= _MOST_VALUES:
        raise BenchError(f"The column {quote(group)} must name 1 to {_MOST_VALUES} groups.")
    metric = given.metric or _metric(values[target], rows)
    improved = given.improve or (_newest(groups),)
    kept = [name for name in groups if name not in improved] or groups
    rates = metric == "error-rate"
    contract = Contract(
        given.name,
        1,
        metric,
        tuple(Keep(name, 0.02, max_flips=0.02) if rates else Keep(name, "5%") for name in kept),
        tuple(Improve(name, "10%") for name in improved),
        CaseColumns(group, target, given.inputs or tuple(n for n in others if n != target)),
    )
    contract.check_groups(groups)
    return contract


def _few_values(table: CaseTable) -> Generator[int, None, tuple[dict[str, list[str]], int]]:
    """Each column's distinct values in their order, until there are too many, and the rows."""
    found: list[dict[str, None]] = [{} for _ in table.headings]
    rows = 0
    for chunk in table.chunks():
        for distinct, cells in zip(found, chunk.columns, strict=True):
            if len(distinct) <= _MOST_VALUES:
                distinct.update(dict.fromkeys(as_label(str(c)) for c in dict.fromkeys(cells)))
        yield (rows := rows + len(chunk.numbers))
    if not rows:
        raise BenchError("The table has headings, but no cases.")
    return {h: list(filter(None, v)) for h, v in zip(table.headings, found, strict=True)}, rows


def _group(headings: Sequence[str], values: dict[str, list[str]]) -> str:
    def likelihood(name: str) -> tuple[bool, bool, bool]:
        key, texts = heading_key(name), values[name]
        named = not any(map(is_number, texts))
        return key in _GROUP_HEADINGS, "old" in texts or "new" in texts, named

    few = [name for name in headings if 1 < len(values[name]) <= _MOST_PROPOSED_GROUPS]
    few = [
        name for name in few if heading_key(name) not in _TARGET_HEADINGS and any(likelihood(name))
    ]
    if not few:
        raise BenchError("No column looks like the groups, such as old and new. Name that column.")
    return max(few, key=likelihood)


def _newest(groups: Sequence[str]) -> str:
    """The group that is called new, or the highest of a series such as 2024, 2025, or the last."""
    if len({re.sub(r"\d+", "", name) for name in groups}) == 1:
        return max(groups, key=lambda name: [float(each) for each in re.findall(r"\d+", name)])

    def likelihood(name: str) -> tuple[bool, bool]:
        return "new" in name.casefold(), "old" not in re.findall("[a-z]+", name.casefold())

    return max(reversed(groups), key=likelihood)


def _target(headings: Sequence[str]) -> str:
    """A column that is named so, or else the last that is not in a series such as p0, p1, p2."""
    if not headings:
        raise BenchError("The table has no column left for the target.")
    stems = {name: re.sub(r"\d+", "", name) for name in headings}
    sizes = Counter(stems.values())
    return max(
        reversed(headings),
        key=lambda name: (heading_key(name) in _TARGET_HEADINGS, sizes[stems[name]] == 1),
    )


def _metric(targets: Sequence[str], rows: int) -> Metric:
    if not any(map(is_number, targets)):
        return "error-rate"
    whole = all(re.fullmatch(r"-?\d+", text) for text in targets)
    return "error-rate" if whole and len(targets) <= min(20, rows / 2) else "rmse"
