"""A second run against the first: the same plan and code must give the same rows."""

from collections.abc import Iterator

from msgspec.structs import replace

from pybench.decision.findings import differences
from pybench.record import Record
from pybench.studio.audit import RowFault, audit
from pybench.studio.manifest import Manifest
from pybench.wording import plural


class ManifestComparison(Record, frozen=True):
    reproduced: bool
    summary: str
    notes: list[str]
    """What differs besides the rows: the plan, the code or a version."""
    faults: list[RowFault]


def compare(earlier: Manifest, later: Manifest) -> ManifestComparison:
    """Compare row by row. Numbers agree within 1e-9, since last bits vary by platform."""
    same_plan, same_code = earlier.plan == later.plan, earlier.code_digest == later.code_digest
    notes = [*_changes("The plan's", earlier.plan, later.plan)]
    if not same_code:
        notes.append(f"The code was {earlier.code_digest[:12]}, and is {later.code_digest[:12]}.")
    notes += _changes("The version of", earlier.versions, later.versions)

    faults = [
        replace(fault, detail=f"{fault.detail} in the {name} manifest")
        for name, manifest in (("earlier", earlier), ("later", later))
        for fault in audit(manifest)
        if fault.kind != "differs"
    ]
    rows = {row.key: row for row in earlier.rows}
    pairs = [(rows[row.key], row) for row in later.rows if row.key in rows]
    both_ran = [pair for pair in pairs if all(row.status != "not run" for row in pair)]
    for before, after in both_ran:
        if changed := list(_changes("", before, after)):
            more = f" {len(changed) - 1} more values differ." if len(changed) > 2 else ""
            detail = " ".join(changed[: 1 if more else 2]) + more
            faults.append(RowFault("differs", str(after.key), detail))

    unfinished = sum(not (before.parameters and after.parameters) for before, after in pairs)
    if not same_plan:
        summary = f"Not comparable as a whole: the plans differ. Runs in both: {len(pairs)}."
    elif faults:
        summary = f"Not reproduced. Rows missing, extra or different: {len(faults)}."
        if same_code and any(fault.kind == "differs" for fault in faults):
            summary += (
                " The code is the same, so a draw is unseeded, a library draws differently, "
                "or a manifest was edited."
            )
    elif len(both_ran) < len(pairs):
        summary = (
            f"Not comparable as a whole: a run ended early. Rows that both reached: "
            f"{len(both_ran)} of {len(pairs)}{', and they agree' if both_ran else ''}."
        )
    elif unfinished:
        summary = f"Not reproduced: the rows agree, but {unfinished} of them hold no result."
    elif not same_code:
        summary = "Every row agrees, but the code differs, so this is no repeat."
    else:
        summary = (
            f"Reproduced: the same plan and code gave the same {plural(len(pairs), 'row')}. "
            "That does not show that no other plans were tried."
        )
    reproduced = same_plan and same_code and not faults and not unfinished
    return ManifestComparison(reproduced, summary, notes, faults)


def _changes(subject: str, earlier: object, later: object) -> Iterator[str]:
    for finding in differences("", earlier, later):
        change = finding.problem.replace("is stated as", "was", 1)
        yield f"{subject} {finding.field} {change.replace('but here it is', 'and is', 1)}.".lstrip()
