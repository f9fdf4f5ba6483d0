"""Checking that each link of a chain continues the one before it."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from pybench.decision.experiment import Experiment
from pybench.decision.findings import Finding, differences
from pybench.decision.lineage import Lineage, Served
from pybench.decision.receipts import Receipt
from pybench.decision.workspace import Workspace


def broken_receipts(receipts: Sequence[Receipt]) -> Iterator[Finding]:
    """Where one receipt for each link, in any order, does not make one chain."""
    ordered = sorted(receipts, key=lambda receipt: receipt.scenario.link)
    if ordered and (first := ordered[0]).scenario.link > 1:
        yield Finding(_name(first), "link", "has no receipt of link 1 before it")
    for before, after in pairwise(ordered):
        yield from _between(before, after)


def broken_links(workspace: Workspace) -> Iterator[Finding]:
    """Later links of a workspace that do not continue what their earlier link had in service."""
    for link in workspace.experiments:
        setup, name = link.history.setup, f"experiment {link.id}"
        if setup.lineage is None:
            continue
        if (before := link.previous) is None:
            yield Finding(name, "follows", "refers to a link that is missing or was refused")
            continue
        earlier = before.history.setup
        yield from differences(
            name, link.scenario.first_link, before.scenario.first_link, path="task"
        )
        yield from differences(name, link.rule, before.rule, path="rule", exact=True)
        yield from differences(name, setup.seed, earlier.seed, path="seed")
        served = _served_at(before, setup.follows)
        past = earlier.lineage or Lineage((Served(earlier.baseline),))
        yield from _continues(name, setup.lineage, past, served)


def _between(before: Receipt, after: Receipt) -> Iterator[Finding]:
    name, link = _name(after), before.scenario.link
    if after.scenario.link != link + 1:
        problem = "is given twice" if after.scenario.link == link else f"follows link {link}"
        yield Finding(name, "link", problem)
        return
    yield from differences(name, after.scenario.first_link, before.scenario.first_link, path="task")
    yield from differences(name, after.rule, before.rule, path="rule", exact=True)
    if not after.lineage:
        yield Finding(name, "baseline", "is imported, and not traced to the link before")
        return
    served = Served(before.baseline.model)
    if before.eligible and after.lineage.served[-1].receipt:
        served = Served(before.candidate.model, before.id)
    past = before.lineage or Lineage((Served(before.baseline.model),))
    yield from _continues(name, after.lineage, past, served)


def _continues(name: str, lineage: Lineage, past: Lineage, served: Served) -> list[Finding]:
    """`lineage` must be `past`, with what the link before left in service."""
    stated = lineage.served, lineage.ended[: len(past.ended)]
    if stated[0][-1] != served:
        return [Finding(name, "baseline", "is not what the link before left in service")]
    if stated != ((*past.served, served), past.ended):
        return [Finding(name, "lineage", "differs from the lineage of the link before")]
    return []


def _served_at(link: Experiment, step: str | None) -> Served:
    receipt = link.history.released_by.get(step or "")
    return Served(receipt.candidate.model, receipt.id) if receipt else Served(link.baseline)


def _name(receipt: Receipt) -> str:
    return f"receipt {receipt.id} (link {receipt.scenario.link})"
