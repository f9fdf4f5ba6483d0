"""The studio's plans on the page: declaring one, and showing and comparing their manifests."""

from collections import Counter

from msgspec import UNSET

from pybench.errors import BenchError, require
from pybench.formats.course_files import read_manifest, write_manifest
from pybench.maths.strategies import CORE_STRATEGIES, STRATEGIES
from pybench.maths.strategies.options import CAPACITY, REPLAY_FREQUENCY
from pybench.page.routing import request
from pybench.page.session import Download, Session, UploadedFile
from pybench.page.studio_page import StudioJob, start_job
from pybench.record import Record, Time
from pybench.studio.audit import ManifestComparison, Tally, audit, audit_summary, compare, tally
from pybench.studio.manifest import OWN_STEP_BATCHES, Manifest, StudioArm, StudioPlan
from pybench.studio.records import StudioResult
from pybench.typed_numbers import read_whole


class StudioPlanChoices(Record, frozen=True):
    titles: dict[str, str]
    strategies: tuple[str, ...] = CORE_STRATEGIES
    own_step: tuple[str, ...] = OWN_STEP_BATCHES


class AuditedManifest(Record, frozen=True):
    name: str
    plan: str
    manifest: Manifest
    row_titles: list[str]
    tally: list[Tally]
    summary: str
    faults: list[str]


class ListedPlanRun(Record, frozen=True):
    id: str
    name: str
    time: Time
    ended_early: bool


class PlanRuns(Record, frozen=True):
    runs: list[ListedPlanRun]
    run: str | None
    shown: AuditedManifest | None
    ended: bool
    problem: str
    against: str | None
    earlier: AuditedManifest | None
    comparison: ManifestComparison | None


@request
def show_studio_plan_choices(session: Session) -> StudioPlanChoices:
    """Every strategy, those that start ticked, and those whose batches a learner's step gets."""
    return StudioPlanChoices({name: each.title for name, each in STRATEGIES.items()})


@request
def start_studio_plan(
    session: Session,
    code: str,
    seeds: str,
    first_seed: str,
    strategies: list[str],
    own_step: str,
    capacity: str,
    replay_frequency: str,
    updates: str,
    more_time: int = 0,
) -> StudioJob:
    """Record a plan on the task shown, with a row for each run. It runs nothing yet."""
    require(session.why_no_results(session.controls.scenario))
    plan = StudioPlan(
        seeds=read_whole("The number of seeds", seeds),
        first_seed=read_whole("The first seed", first_seed),
        scenario=session.controls.scenario.first_link,
        strategies=tuple(strategies),
        own_step=own_step or UNSET,
        capacities=(read_whole(CAPACITY.title, capacity),),
        replay_frequencies=(read_whole(REPLAY_FREQUENCY.title, replay_frequency),),
        updates=read_whole("The number of training steps", updates),
    )
    return start_job(session, code, plan, more_time)


@request
def repeat_studio_plan(
    session: Session, code: str, source: str | UploadedFile, more_time: int = 0
) -> StudioJob:
    """Declare again the plan of a stored run, given by its ID, or that of a manifest file."""
    if isinstance(source, UploadedFile):
        return start_job(session, code, read_manifest(source.data, session.tables).plan, more_time)
    return start_job(session, code, _manifest(session, source).plan, more_time)


@request
def show_plan_runs(
    session: Session, shown: str | None, against: str | None, file: UploadedFile | None
) -> PlanRuns:
    """One run, by default the last, beside `file`, or `against`, or the previous of its plan.

    A run that ended early is compared only on request.
    """
    runs = {run.id: run for run in session.workspace.store.of(StudioResult) if run.manifest}
    manifests = {id: run.manifest for id, run in runs.items() if run.manifest}
    names = {id: f"Run {number}" for number, id in enumerate(runs, 1)}
    ids = list(runs)
    chosen = shown if shown in runs else next(reversed(ids), None)
    audited = _audited(names[chosen], manifests[chosen]) if chosen else None
    if file or not chosen:
        against = None
    elif against not in runs or against == chosen:
        plan, before = manifests[chosen].plan, reversed(ids[: ids.index(chosen)])
        whole = (id for id in before if not (runs[id].ended_early or runs[chosen].ended_early))
        against = next((id for id in whole if manifests[id].plan == plan), None)
    earlier = _audited(names[against], manifests[against]) if against else None
    if file:
        earlier = _audited(file.name, read_manifest(file.data, session.tables))
    return PlanRuns(
        [ListedPlanRun(id, names[id], runs[id].time, bool(runs[id].problem)) for id in ids[::-1]],
        chosen,
        audited,
        runs[chosen].ended if chosen else True,
        runs[chosen].problem if chosen else "",
        against,
        earlier,
        compare(earlier.manifest, audited.manifest) if earlier and audited else None,
    )


@request
def download_manifest(session: Session, id: str) -> Download:
    return Download(f"manifest-{id[:8]}.json", write_manifest(_manifest(session, id)))


def _manifest(session: Session, run: str) -> Manifest:
    manifest = session.workspace.store.get(StudioResult, run).manifest
    if manifest is None:
        raise BenchError("That run had no plan, so it has no manifest.")
    return manifest


def _audited(name: str, manifest: Manifest) -> AuditedManifest:
    faults, plan = audit(manifest), manifest.plan
    summary, listed = audit_summary(manifest, faults), list(map(str, faults))
    times = Counter(map(_title, plan.studio_arms))
    arms = (row.key.arm for row in manifest.rows)
    titles = [_title(arm) if times[_title(arm)] == 1 else arm.name for arm in arms]
    return AuditedManifest(name, str(plan), manifest, titles, tally(manifest), summary, listed)


def _title(arm: StudioArm) -> str:
    return "Your step" if arm.own_step else arm.settings.method.title
