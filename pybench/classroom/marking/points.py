"""Points by the rubric, with a reason for each one lost. Passing the gate earns none."""

from collections.abc import Mapping
from typing import NamedTuple

from pybench.classroom.marking.retraining import Retraining
from pybench.classroom.project.assignment import Terms
from pybench.classroom.project.brief import check_figures
from pybench.classroom.project.project import Project
from pybench.classroom.project.requirements import Requirement, extra_requirement
from pybench.classroom.project.rubric import Criterion
from pybench.errors import BenchError
from pybench.record import Record
from pybench.studio.status import studio_shortfall
from pybench.typed_numbers import read_decimal
from pybench.wording import listing

WHOLE_BRIEF = "brief"
"""The key of one mark for all of the brief, as a table's `brief_mark` gives it."""


_WHOLE = Criterion("Brief", "Meets the rubric in every section.", in_brief=True)


class Earned(NamedTuple):
    share: float
    reason: str


class Level(Record, frozen=True):
    points: str
    meaning: str


class Part(Record, frozen=True):
    key: str
    title: str
    weight: int
    in_brief: bool
    levels: list[Level]
    computed: str
    error: str
    """Why what was typed is not a mark."""
    points: float | None
    reason: str
    """Why points were lost, if any were."""


class ScoreSheet(NamedTuple):
    parts: list[Part]

    @property
    def possible(self) -> int:
        return sum(part.weight for part in self.parts)

    @property
    def points(self) -> float | None:
        """The sum so far, or None if no part has any."""
        given = [part.points for part in self.parts if part.points is not None]
        return round(sum(given), 2) if given else None

    @property
    def complete(self) -> bool:
        return all(part.points is not None for part in self.parts)

    @property
    def mark(self) -> float | None:
        """The sum, once every part is marked."""
        return self.points if self.complete else None

    @property
    def brief(self) -> "ScoreSheet":
        return ScoreSheet([part for part in self.parts if part.in_brief])

    @property
    def columns(self) -> list[tuple[str, int, float | None]]:
        """The title, weight and points of each part, with the brief as one."""
        shown = [(part.title, part.weight, part.points) for part in self.parts if not part.in_brief]
        brief = self.brief
        return shown + [("Brief", brief.possible, brief.mark)] * bool(brief.parts)

    @property
    def losses(self) -> list[str]:
        return [
            f"{part.title} −{write_points(part.weight - part.points)}: {part.reason}"
            for part in self.parts
            if part.points is not None and part.reason
        ]


def earned_by(
    project: Project, asked: list[Requirement], retraining: Retraining, terms: Terms | None
) -> dict[str, Earned]:
    """The share earned of each computed part. `terms` are those that the work should follow."""
    return {
        "matched_runs": _matched_runs(project, asked, retraining, terms),
        "stated_figures": _stated_figures(project, {each.key: each for each in asked}),
        "transfer": _transfer(project),
        "studio": _studio(project),
        "sweep": _all_or_nothing(extra_requirement(project, "sweep")),
        "first_look": _all_or_nothing(extra_requirement(project, "first_look")),
    }


def score_sheet(
    terms: Terms, earned: Mapping[str, Earned], typed: Mapping[str, list[str]]
) -> ScoreSheet:
    """A typed mark takes the place of a computed one. `typed` has each version of a mark."""
    listed = terms.marked_parts
    if "".join(typed.get(WHOLE_BRIEF, [])).strip():
        listed = [each for each in listed if not each[1].in_brief]
        listed.append((WHOLE_BRIEF, _WHOLE, brief_weight(terms)))
    return ScoreSheet(
        [_part(key, c, weight, earned.get(key), typed.get(key, [])) for key, c, weight in listed]
    )


def brief_weight(terms: Terms) -> int:
    return sum(weight for _, criterion, weight in terms.marked_parts if criterion.in_brief)


def read_mark(name: str, typed: str, weight: int) -> float:
    points = round(read_decimal(name, typed), 2)
    if not 0 <= points <= weight:
        raise BenchError(f"{name} is {typed.strip()}, but must be from 0 to {weight}.")
    return points + 0.0


def write_points(points: float | None) -> str:
    return "" if points is None else f"{points:.2f}".rstrip("0").rstrip(".")


def _part(
    key: str, criterion: Criterion, weight: int, earned: Earned | None, versions: list[str]
) -> Part:
    points = computed = round(weight * earned.share, 2) if earned else None
    error, reason = "", earned.reason if earned else ""
    if len(versions) > 1:
        points, error = None, "There are two marks."
    elif versions and versions[0].strip():
        try:
            points = read_mark("The mark", versions[0], weight)
        except BenchError as refusal:
            points, error = None, str(refusal)
        if points != computed:
            reason = f"The marker’s judgement. For full marks: {criterion.full}"
    lost = points is not None and points < weight
    levels = [Level(str(weight), criterion.full)]
    levels += [Level(write_points(weight / 2), criterion.half)] * bool(criterion.half)
    return Part(
        key,
        criterion.title,
        weight,
        criterion.in_brief,
        levels,
        write_points(computed),
        error,
        points,
        reason * lost,
    )


def _by_faults(faults: list[str]) -> Earned:
    """Full marks for none, and half for one."""
    return Earned(max(0, 1 - len(faults) / 2), " ".join(faults))


def _all_or_nothing(asked: Requirement) -> Earned:
    return Earned(1, "") if asked.met else Earned(0, asked.detail)


def _matched_runs(
    project: Project, asked: list[Requirement], retraining: Retraining, terms: Terms | None
) -> Earned:
    faults = {
        each.key: f"{each.title}: {each.detail}"
        for each in asked
        if each.part == "checkpoints" and not each.met
    }
    for strategy, status in zip(project.checkpoints, retraining.checkpoints, strict=True):
        if status == "differs":
            faults.setdefault(strategy, f"The {strategy} checkpoint does not follow its recipe.")
    own = project.kind_rules
    if terms and not own.has_budget_of(terms.kind_rules):
        faults["terms"] = f"The runs have {own.budget_text}, not {terms.kind_rules.budget_text}."
    elif terms and terms.strategies != own.strategies:
        faults["terms"] = f"The assignment’s strategies are {listing(list(terms.strategies))}."
    return _by_faults(list(faults.values()))


def _stated_figures(project: Project, asked: dict[str, Requirement]) -> Earned:
    if project.decision.ships is None:
        return Earned(0, asked["choice"].detail)
    faults = [asked[key].detail for key in ("choice", "recorded") if not asked[key].met][:1]
    wrong = [figure for figure in check_figures(project) if figure.status != "agrees"]
    return _by_faults(faults + [f"{figure.label}: {figure.note}" for figure in wrong])


def _transfer(project: Project) -> Earned:
    standings = project.standings
    wrong = [f"“{s.title}”" for s in standings if s.first and not s.first.right]
    unanswered = sum(standing.first is None for standing in standings)
    reasons = [f"Wrong at the first attempt: {listing(wrong)}."] if wrong else []
    reasons += [f"{unanswered} of {len(standings)} were not answered."] if unanswered else []
    return Earned(1 - (len(wrong) + unanswered) / len(standings), " ".join(reasons))


def _studio(project: Project) -> Earned:
    some_pass, reasons = studio_shortfall(project.workspace.store)
    return Earned(0.5 * some_pass if reasons else 1, " ".join(reasons))
