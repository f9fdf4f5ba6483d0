"""The studio on the page. This worker never runs the learner's code: it declares a job for the
sandbox, and validates and stores what comes back.
"""

from typing import Literal

import msgspec

from pybench.decision.suites import monitoring_suite
from pybench.errors import BenchError, check_length
from pybench.files.manifests import read_manifest, write_manifest
from pybench.maths.recipes import Strategy
from pybench.page.session import Download, Request, Session, Upload
from pybench.record import Record, Time, time_after
from pybench.studio.comparison import ManifestComparison, compare
from pybench.studio.manifest import (
    Manifest,
    StudioPlan,
    Tally,
    audit,
    audit_summary,
    tally,
)
from pybench.studio.messages import MAX_TRANSCRIPT, Job, conclude, declare, out_of_time
from pybench.studio.records import (
    MAX_CODE,
    CheckOutcome,
    StudioDraft,
    StudioResult,
    code_digest,
    drafts,
    results,
)
from pybench.studio.source import read_code, starter
from pybench.typed_numbers import read_whole


class Code(Record, frozen=True):
    text: str
    digest: str
    limit: int = MAX_CODE


class SavedDraft(Record, frozen=True):
    draft: str | None
    digest: str


class ListedDraft(Record, frozen=True):
    id: str
    time: Time
    lines: int
    digest: str
    in_editor: bool


class StudioJob(Record, frozen=True):
    run: str
    json: str
    seconds: float
    steps: int
    plan: str | None
    max_transcript: int = MAX_TRANSCRIPT


class StudioChecks(Record, frozen=True):
    run: str
    digest: str
    summary: str
    all_passed: bool
    checks: list[CheckOutcome]
    ended: bool
    problem: str
    line: int | None


class AuditedManifest(Record, frozen=True):
    name: str
    plan: str
    manifest: Manifest
    tally: list[Tally]
    summary: str
    faults: list[str]


class ListedPlanRun(Record, frozen=True):
    id: str
    name: str
    time: Time


class PlanRuns(Record, frozen=True):
    runs: list[ListedPlanRun]
    run: str | None
    shown: AuditedManifest | None
    ended: bool
    problem: str
    against: str | None
    earlier: AuditedManifest | None
    comparison: ManifestComparison | None


class ReadDraft(Request, frozen=True):
    """A draft's code. With None it is the last edited, or the starter while there is none."""

    draft: str | None

    def run(self, session: Session) -> Code:
        store = session.workspace.store
        found = [store.get(StudioDraft, self.draft)] if self.draft else drafts(store)
        return _code(found[-1].code if found else starter())


class ReadStarter(Request, frozen=True):
    def run(self, session: Session) -> Code:
        return _code(starter())


class ReadCodeFile(Request, frozen=True):
    file: Upload

    def run(self, session: Session) -> Code:
        return _code(read_code(self.file.data, "It"))


class SaveDraft(Request, frozen=True):
    """Make `code` the last edited: as the next revision of this tab's `draft`, or as a new one."""

    draft: str | None
    code: str

    def run(self, session: Session) -> SavedDraft:
        store, digest = session.workspace.store, code_digest(self.code)
        if [last.code for last in drafts(store)[-1:]] == [self.code]:
            return SavedDraft(self.draft, digest)
        time = time_after(store.of(StudioDraft))
        if own := store.find(StudioDraft, self.draft or ""):
            draft = StudioDraft(self.code, own.revision + 1, id=own.id, time=time)
        else:
            draft = StudioDraft(self.code, time=time)
        store.add(draft)
        return SavedDraft(draft.id, digest)


class ListDrafts(Request, frozen=True):
    """`shown` is the digest of the code in the editor."""

    shown: str

    def run(self, session: Session) -> list[ListedDraft]:
        saved = [(each, code_digest(each.code)) for each in drafts(session.workspace.store)]
        return [
            ListedDraft(each.id, each.time, each.code.count("\n") + 1, digest, digest == self.shown)
            for each, digest in reversed(saved)
        ]


class StartStudioChecks(Request, frozen=True):
    code: str

    def run(self, session: Session) -> StudioJob:
        return _start(session, self.code, None)


class StartStudioPlan(Request, frozen=True):
    """Record a plan on the task shown, with a row for each run. It runs nothing yet."""

    code: str
    seeds: str
    first_seed: str
    strategies: list[Strategy]
    capacity: str
    replay_frequency: str
    updates: str

    def run(self, session: Session) -> StudioJob:
        plan = StudioPlan(
            seeds=read_whole("The number of seeds", self.seeds),
            first_seed=read_whole("The first seed", self.first_seed),
            scenario=session.controls.scenario,
            strategies=tuple(self.strategies),
            capacities=(read_whole("Capacity", self.capacity),),
            replay_frequencies=(read_whole("Replay frequency", self.replay_frequency),),
            updates=read_whole("Update count", self.updates),
        )
        return _start(session, self.code, plan)


class RepeatStudioPlan(Request, frozen=True):
    code: str
    plan: StudioPlan

    def run(self, session: Session) -> StudioJob:
        return _start(session, self.code, self.plan)


class FinishStudioRun(Request, frozen=True):
    """Store what the sandbox sent. Answers with what the code printed."""

    id: str
    transcript: str
    ending: Literal["time", "stopped", "crashed"]
    reason: str
    seconds: float

    def run(self, session: Session) -> str:
        store = session.workspace.store
        cut_short = {
            "time": out_of_time(self.seconds),
            "stopped": "You stopped this run.",
            "crashed": f"The sandbox broke off; the next run gets a new one. {self.reason[:300]}",
        }[self.ending]
        result, output = conclude(store.get(StudioResult, self.id), self.transcript, cut_short)
        manifest = result.manifest
        if store.add(result) and manifest and manifest.ran:
            store.look_at(monitoring_suite(manifest.plan.scenario), manifest.ran)
        return output


class ShowStudioChecks(Request, frozen=True):
    def run(self, session: Session) -> StudioChecks | None:
        ran = results(session.workspace.store)
        if not ran:
            return None
        last, checks = ran[-1], list(ran[-1].checks)
        summary = f"{last.passed} of {len(checks)} checks passed"
        if all(check.status == "not written" for check in checks):
            summary = "Nothing is written yet"
        passed = last.passed == len(checks)
        return StudioChecks(
            last.id, last.code_digest, summary, passed, checks, last.ended, last.problem, last.line
        )


class ShowPlanRuns(Request, frozen=True):
    """One run, by default the last, beside `file`, or `against`, or the previous of its plan."""

    shown: str | None
    against: str | None
    file: Upload | None

    def run(self, session: Session) -> PlanRuns:
        runs = [run for run in results(session.workspace.store) if run.manifest]
        manifests = {run.id: run.manifest for run in runs if run.manifest}
        names = {run.id: f"Run {number}" for number, run in enumerate(runs, 1)}
        ids = list(manifests)
        chosen = self.shown if self.shown in manifests else next(reversed(ids), None)
        shown = _audited(names[chosen], manifests[chosen]) if chosen else None

        against, earlier = None, None
        if self.file:
            earlier = _audited(self.file.name, read_manifest(self.file.data))
        elif chosen:
            before = reversed(ids[: ids.index(chosen)])
            alike = (each for each in before if manifests[each].plan == manifests[chosen].plan)
            picked = self.against in manifests and self.against != chosen
            against = self.against if picked else next(alike, None)
            earlier = _audited(names[against], manifests[against]) if against else None
        return PlanRuns(
            [ListedPlanRun(run.id, names[run.id], run.time) for run in reversed(runs)],
            chosen,
            shown,
            all(run.ended for run in runs if run.id == chosen),
            next((run.problem for run in runs if run.id == chosen), ""),
            against,
            earlier,
            compare(earlier.manifest, shown.manifest) if earlier and shown else None,
        )


class DownloadManifest(Request, frozen=True):
    id: str

    def run(self, session: Session) -> Download:
        manifest = session.workspace.store.get(StudioResult, self.id).manifest
        if manifest is None:
            raise BenchError("That run had no plan, so it has no manifest.")
        return Download(f"manifest-{self.id[:8]}.json", write_manifest(manifest))


def _code(text: str) -> Code:
    return Code(text, code_digest(text))


def _start(session: Session, code: str, plan: StudioPlan | None) -> StudioJob:
    check_length("The code", code, MAX_CODE)
    job, store = Job.of(code, plan), session.workspace.store
    declared = msgspec.structs.replace(declare(job), time=time_after(store.of(StudioResult)))
    store.add(declared)
    return StudioJob(
        declared.id,
        msgspec.json.encode(job).decode(),
        job.seconds,
        len(declared.checks) + (plan.runs if plan else 0),
        str(plan) if plan else None,
    )


def _audited(name: str, manifest: Manifest) -> AuditedManifest:
    faults = audit(manifest)
    summary, listed = audit_summary(manifest, faults), list(map(str, faults))
    return AuditedManifest(name, str(manifest.plan), manifest, tally(manifest), summary, listed)
