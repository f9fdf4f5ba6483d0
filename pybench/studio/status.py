"""How far a learner has got in the studio, judged from the stored results alone."""

from collections import Counter

from pybench.decision.store import Store
from pybench.studio.audit import audit
from pybench.studio.manifest import Manifest
from pybench.studio.records import (
    OPTIONAL,
    CheckOutcome,
    StudioResult,
    code_digest,
    current_result,
    drafts,
    results,
)


def claimed_result(store: Store) -> StudioResult | None:
    """`current_result`. If that ended early, the run of the same code that passed most checks."""
    if (last := current_result(store)) is None or not last.ended_early:
        return last
    same = [run for run in results(store) if run.code_digest == last.code_digest]
    return max(reversed(same), key=lambda run: run.passed)


def studio_status(store: Store) -> str:
    """The learner's claim in one line, with what can be said of it without running any code."""
    saved, last = drafts(store), claimed_result(store)
    if last is None:
        return "draft saved, never run" if saved else "not started"
    parts = [f"claimed: {_passed(last.required)}"]
    if optional := [check for check in last.checks if check.function == OPTIONAL]:
        parts.append(f"own update step: {_passed(optional)}")
    if last.ended_early:
        parts.append("the last run ended early")
    manifest = _claimed_manifest(store, last.code_digest)
    parts += _plan_status(manifest, last.code_digest) if manifest else ["no plan run"]
    if not saved:
        parts.append("no draft is saved")
    elif code_digest(saved[-1].code) != last.code_digest:
        parts.append("the draft has changed since")
    return "; ".join(parts)


def studio_shortfall(store: Store) -> tuple[bool, list[str]]:
    """For a rubric: whether any required function passes, and what is short of full marks.

    Full marks need every required check passed and every planned run reported. The optional
    function costs nothing.
    """
    if (last := claimed_result(store)) is None:
        return False, ["The checks were never run." if drafts(store) else "It was not started."]
    failing = {check.function for check in last.required if check.status != "passed"}
    reasons = [f"{_passed(last.required)}."] if failing or not last.required else []
    if (manifest := _claimed_manifest(store, last.code_digest)) is None:
        reasons.append("No plan was run.")
    elif audit(manifest):
        reasons.append("The plan's rows are incomplete, or do not recompute.")
    elif not manifest.ran:
        reasons.append("No planned run has a result.")
    return any(check.function not in failing for check in last.required), reasons


def _passed(checks: list[CheckOutcome]) -> str:
    return f"{sum(check.status == 'passed' for check in checks)} of {len(checks)} checks passed"


def _claimed_manifest(store: Store, digest: str) -> Manifest | None:
    """The latest manifest of this code that has a result, else of this code, else of any code."""
    manifests = [run.manifest for run in reversed(results(store)) if run.manifest]
    own = [manifest for manifest in manifests if manifest.code_digest == digest]
    return next((manifest for manifest in own if manifest.ran), next(iter(own or manifests), None))


def _plan_status(manifest: Manifest, checked_digest: str) -> list[str]:
    parts = [f"{manifest.ran} of {manifest.plan.runs} planned runs ran"]
    faults = Counter[str](fault.kind for fault in audit(manifest))
    for kind, wording in (
        ("missing", "planned rows missing from the manifest"),
        ("extra", "extra rows"),
        ("differs", "rows that do not recompute"),
    ):
        if faults[kind]:
            parts.append(f"{wording}: {faults[kind]}")
    if manifest.code_digest != checked_digest:
        parts.append("the plan ran with other code")
    return parts
