"""How far a learner has got in the studio, judged from the stored results alone."""

from collections import Counter

from pybench.decision.store import Store
from pybench.studio.audit import audit
from pybench.studio.manifest import Manifest
from pybench.studio.records import OPTIONAL, CheckOutcome, StudioResult, code_state, runs_of_code
from pybench.studio.source import starter


def studio_status(store: Store) -> str:
    """The learner's claim in one line, with what can be said of it without running any code."""
    if not _is_started(store):
        return "not started"
    if (last := _claimed_result(store)) is None:
        return "draft saved, never run"
    parts = [f"claimed: {_passed(last.required)}"]
    if optional := [check for check in last.checks if check.function == OPTIONAL]:
        parts.append(f"own training step: {_passed(optional)}")
    if last.ended_early:
        parts.append("the last run ended early")
    manifest = _claimed_manifest(store, last.code_digest)
    parts += _plan_status(manifest) if manifest else ["no plan run"]
    if code_state(store).in_conflict:
        parts.append("the code has more than one version")
    elif not runs_of_code(store):
        parts.append("the draft has changed since")
    return "; ".join(parts)


def studio_shortfall(store: Store) -> tuple[bool, list[str]]:
    """For a rubric: whether any required function passes, and what is short of full marks.

    For full marks, the code as it stands has passed every required check and has run a whole
    plan. The optional function costs nothing.
    """
    if not _is_started(store):
        return False, ["It was not started."]
    if (last := _claimed_result(store)) is None:
        return False, ["The checks were never run."]
    failing = {check.function for check in last.required if check.status != "passed"}
    reasons = [f"{_passed(last.required)}."] if failing or not last.required else []
    if code_state(store).in_conflict:
        reasons.append("The code has more than one version.")
    elif not runs_of_code(store):
        reasons.append("The code has changed since it was last run.")
    elif (manifest := _claimed_manifest(store, last.code_digest)) is None:
        reasons.append("No plan was run with this code.")
    elif audit(manifest):
        reasons.append("The plan's rows are incomplete, or do not recompute.")
    elif not _is_whole(manifest):
        reasons.append(f"Only {_ran(manifest)}.")
    return any(check.function not in failing for check in last.required), reasons


def _is_started(store: Store) -> bool:
    return any(code.strip() and code != starter() for code in code_state(store).values)


def _claimed_result(store: Store) -> StudioResult | None:
    """The last run of the code, or of earlier code if it has had none.

    If that run ended early, the run of the same code that passed most checks.
    """
    runs = runs_of_code(store) or store.of(StudioResult)
    if not runs or not runs[-1].ended_early:
        return runs[-1] if runs else None
    same = [run for run in runs if run.code_digest == runs[-1].code_digest]
    return max(reversed(same), key=lambda run: run.passed)


def _passed(checks: list[CheckOutcome]) -> str:
    return f"{sum(check.status == 'passed' for check in checks)} of {len(checks)} checks passed"


def _claimed_manifest(store: Store, digest: str) -> Manifest | None:
    """The last manifest of this code, preferring a whole one, and then one with any result."""
    manifests = (run.manifest for run in reversed(store.of(StudioResult)) if run.manifest)
    own = [manifest for manifest in manifests if manifest.code_digest == digest]
    return max(own, key=lambda manifest: (_is_whole(manifest), manifest.ran > 0), default=None)


def _is_whole(manifest: Manifest) -> bool:
    return manifest.ran == manifest.plan.runs


def _ran(manifest: Manifest) -> str:
    return f"{manifest.ran} of {manifest.plan.runs} planned runs ran"


def _plan_status(manifest: Manifest) -> list[str]:
    parts = [_ran(manifest)]
    faults = Counter[str](fault.kind for fault in audit(manifest))
    for kind, wording in (
        ("missing", "planned rows missing from the manifest"),
        ("extra", "extra rows"),
        ("differs", "rows that do not recompute"),
    ):
        if faults[kind]:
            parts.append(f"{wording}: {faults[kind]}")
    return parts
