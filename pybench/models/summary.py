"""A receipt as tables and sentences. A terminal, a pull request and a notebook show the same."""

import re
from typing import NamedTuple

from pybench.decision.contracts import METRIC_TITLES
from pybench.decision.explanation import EVIDENCE_TITLES
from pybench.decision.gate import LimitKind
from pybench.decision.model_records import ROLES, TOLERANCE, GroupResult, ModelReceipt
from pybench.evidence.evaluation import FEW_CASES
from pybench.wording import listing, plural, write_error

SHOWN_CASES = 15
CONDITION_TITLES: dict[LimitKind, str] = {
    "max_rise": "rise",
    "ceiling": "ceiling",
    "max_flips": "flips",
    "min_fall": "fall",
}


class SummaryTable(NamedTuple):
    title: str
    rows: list[list[str]]
    """The first row holds the headings."""


class ReceiptSummary(NamedTuple):
    headline: str
    reason: str
    tables: list[SummaryTable]
    notes: list[str]


def summarise(receipt: ModelReceipt) -> ReceiptSummary:
    verdict = receipt.explain()
    tables = [_conditions(receipt), _groups(receipt), *_worse_cases(receipt)]
    return ReceiptSummary(verdict.headline, verdict.reason, tables, notes_on(receipt))


def _conditions(receipt: ModelReceipt) -> SummaryTable:
    rows = [["group", "condition", "arithmetic", "result"]]
    for measured, line in zip(receipt.judgement, receipt.explain().conditions, strict=True):
        group, arithmetic = receipt.groups[line.device], str(line)
        if line.kind == "max_flips":
            arithmetic = f"{group.flips} / {group.cases} = {arithmetic}"
        elif measured.limit.share:
            arithmetic += f" ({100 * measured.limit.amount:.12g}% of the baseline’s)"
        if line.value == "nan":
            arithmetic = line.in_units
        result = "passes" if line.passed else "fails"
        rows.append([line.device, CONDITION_TITLES[line.kind], arithmetic, result])
    return SummaryTable(f"Conditions of {receipt.contract.title}", rows)


def _groups(receipt: ModelReceipt) -> SummaryTable:
    rows = [["group", "cases", *ROLES, "change, paired 95% interval", "cases worse"]]
    for name, each in receipt.groups.items():
        metrics = ["not finite" if m is None else write_error(m) for m in _metrics(each)]
        interval = " to ".join(map(write_error, each.interval or ())) or "none"
        rows.append([name, f"{each.cases:,}", *metrics, interval, f"{each.worse:,}"])
    title = METRIC_TITLES[receipt.contract.metric]
    return SummaryTable(title[0].upper() + title[1:], rows)


def _worse_cases(receipt: ModelReceipt) -> list[SummaryTable]:
    tables = []
    flips = receipt.contract.metric == "error-rate"
    for name, group in receipt.groups.items():
        if shown := group.worst[:SHOWN_CASES]:
            title = f"{name}: {plural(group.worse, 'case')} "
            title += "went from right to wrong" if flips else "got worse"
            if len(shown) < group.worse:
                title += f" (the {'first' if flips else 'worst'} {len(shown)})"
            rows = [
                [str(each.number), *map(write_answer, (each.target, each.baseline, each.candidate))]
                for each in shown
            ]
            tables.append(SummaryTable(title, [[receipt.cases.unit, "target", *ROLES], *rows]))
    return tables


def notes_on(receipt: ModelReceipt) -> list[str]:
    """What was measured, and what to know before trusting the verdict."""
    cases = receipt.cases
    return [
        *cautions(receipt),
        *receipt.contract.history(),
        f"Baseline {receipt.baseline}; candidate {receipt.candidate}; run by {receipt.runtime}.",
        f"Cases: {cases.label} ({cases.identity[:12]}). {evidence_of(receipt)}",
    ]


def cautions(receipt: ModelReceipt) -> list[str]:
    notes = []
    for at, role in enumerate(ROLES):
        if broken := [name for name, g in receipt.groups.items() if _metrics(g)[at] is None]:
            notes.append(f"A prediction of the {role} is not finite, in {listing(broken)}.")
    if unsaved := [f"the {role}" for role in ROLES if getattr(receipt, role).sha256 is None]:
        notes.append(f"No file identifies {' or '.join(unsaved)}, so nobody can recompute this.")
    notes += [
        f"Close to the limit: the {CONDITION_TITLES[each.limit.kind]} of {each.limit.group}, "
        f"within {TOLERANCE:g} of it, relatively. Another runtime could give the other outcome."
        for each in receipt.close_calls()
    ]
    if few := [name for name, group in receipt.groups.items() if group.cases < FEW_CASES]:
        notes.append(
            f"Fewer than {FEW_CASES} cases in {listing(few)}: luck can decide the verdict."
        )
    if left_out := receipt.cases.left_out:
        groups = listing([f"{name} ({plural(count, 'row')})" for name, count in left_out.items()])
        notes.append(f"Not measured, because no condition names them: {groups}.")
    return notes


def evidence_of(receipt: ModelReceipt) -> str:
    title, looks = EVIDENCE_TITLES[receipt.evidence].capitalize(), receipt.looks
    if looks is None:
        return f"{title}: no ledger of looks was consulted."
    if looks.share is None:
        return f"{title}: they are too few to compare with a much larger earlier table."
    if not looks.share:
        return f"{title}."
    return f"{title}: {looks.share:.1%} of them were in {plural(looks.results, 'earlier result')}."


def as_markdown(receipt: ModelReceipt) -> str:
    """A summary for a pull request. Names and labels from the user's files stay plain text."""
    summary = summarise(receipt)
    lines = [f"## {summary.headline}", "", _escaped(summary.reason)]
    for title, rows in summary.tables:
        head, *body = (f"| {' | '.join(map(_escaped, row))} |" for row in rows)
        lines += ["", f"### {_escaped(title)}", "", head, "|---" * len(rows[0]) + "|", *body]
    return "\n".join([*lines, "", *(f"- {_escaped(note)}" for note in summary.notes)])


def _escaped(text: str) -> str:
    text = re.sub(r"([\\`*_\[\]<>|&~$])", r"\\\1", " ".join(text.split()))
    # A word joiner keeps a host from making a mention, a reference or a link.
    return re.sub(r"([@#]|:(?=\S)|\bwww)", r"\1&#8288;", text)


def _metrics(group: GroupResult) -> tuple[float | None, float | None]:
    return group.baseline, group.candidate


def write_answer(value: str | float) -> str:
    return value[:60] if isinstance(value, str) else f"{value:.7g}".replace("-", "−", value < 0)
