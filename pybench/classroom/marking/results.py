"""The result of each learner, with the hand-in that counts and its points, and of the class."""

from collections import Counter
from datetime import datetime
from statistics import median
from typing import Literal, NamedTuple

from pybench.classroom.marking.checks import AssignmentName, Marking, other_assignment
from pybench.classroom.marking.hand_ins import HandIn, referred_to
from pybench.classroom.marking.learners import Learner
from pybench.classroom.marking.marks import MARKED_BRIEF, OWNER, PICKED, Marks
from pybench.classroom.marking.points import Earned, ScoreSheet, score_sheet, write_points
from pybench.classroom.project.assignment import Assignment, Terms
from pybench.classroom.project.learner_ids import learner_key
from pybench.edits import Edit
from pybench.record import Record
from pybench.wording import plural

Status = Literal["marked", "needs a look", "unreadable", "not handed in"]

_BANDS = 10
_MOST_MISSED = 5
_NO_BRIEF = "none"
_CHANGED = "The brief has changed since it was marked."


class Result(NamedTuple):
    learner: Learner
    marks: Marks
    hand_in: HandIn | None
    sheet: ScoreSheet
    due: datetime | None
    assignment: AssignmentName
    terms: Terms

    @classmethod
    def of(
        cls,
        learner: Learner,
        edits: list[Edit],
        assignment: AssignmentName,
        terms: Terms,
        due: datetime | None,
    ) -> "Result":
        marks = Marks(assignment.id, learner_key(learner.name), "", edits)
        counted = learner.counted(assignment.id, marks.state(PICKED).value)
        marks = marks._replace(hand_in=counted.reference if counted else "")
        earned = dict(counted.marking.earned) if counted and counted.marking else {}
        if earned and counted and not learner.is_own(counted):
            earned["matched_runs"] = Earned(0, "The file is under another learner ID.")
        return cls(
            learner,
            marks,
            counted,
            score_sheet(terms, earned, marks.versions),
            due,
            assignment,
            terms,
        )

    @property
    def marking(self) -> Marking | None:
        return self.hand_in.marking if self.hand_in else None

    @property
    def has_report(self) -> bool:
        return self.marking is not None or self.marks.typed

    @property
    def not_counted(self) -> list[HandIn]:
        return [each for each in self.learner.hand_ins if each is not self.hand_in]

    @property
    def status(self) -> Status:
        if self.hand_in is None:
            return "not handed in"
        if self.marking is None:
            return "unreadable"
        return "needs a look" if self.findings else "marked"

    @property
    def findings(self) -> list[str]:
        """The evidence for which the result needs a look, or why its file cannot be read."""
        conflicts = ["Marks or comments were typed in two places, and differ."] * self.in_conflict
        if self.hand_in is None:
            return conflicts
        if self.marking is None:
            unmatched = ["It is not known whose file this is."] * (not self.learner.has_id)
            return [self.hand_in.cause, *unmatched, *self.learner.findings, *conflicts]
        stated = self.marking.made_for
        # With the instructor's file, the marking says so itself.
        elsewhere = stated.id != self.assignment.id and self.marking.assignment.status != "no"
        own = self.learner.hand_ins
        later = [] if self.is_picked else own[own.index(self.hand_in) :]
        return [
            *[other_assignment(stated.label, self.assignment.label)] * elsewhere,
            *self.marking.findings,
            *self.learner.findings,
            *(f"{each.file.name} may be later. {each.cause}" for each in later if each.damaged),
            *[_CHANGED] * self.brief_changed,
            *conflicts,
        ]

    @property
    def notes(self) -> list[str]:
        """What is worth knowing, but needs no look."""
        readable = [each.marking for each in self.learner.hand_ins if each.marking]
        which = "the latest"
        if self.is_picked:
            which = "the one that you picked"
        elif len({each.made_for.id == self.assignment.id for each in readable}) > 1:
            which = "the latest for this assignment"
        several = [f"{plural(len(readable), 'hand-in')}: {which} counts."] * (len(readable) > 1)
        return several + (self.marking.notes if self.marking else [])

    @property
    def is_picked(self) -> bool:
        return referred_to(self.marks.state(PICKED).value, self.learner.hand_ins) is not None

    @property
    def in_conflict(self) -> bool:
        differing = {name for name, own in self.marks.versions.items() if len(own) > 1}
        return bool(differing - {MARKED_BRIEF, OWNER})  # each of these has a finding of its own

    @property
    def brief(self) -> str:
        """The digest of the brief that counts."""
        return self.marking.fingerprint.brief if self.marking else _NO_BRIEF

    @property
    def marked_brief(self) -> str:
        """The digest of another brief if any mark was given for one, and otherwise `brief`."""
        others = set(self.marks.state(MARKED_BRIEF).values) - {"", self.brief}
        return min(others, default=self.brief)

    @property
    def brief_changed(self) -> bool:
        return self.marking is not None and self.marked_brief != self.brief

    @property
    def account_is_known(self) -> bool:
        """Whether a mark or a report may go to the account that uploaded the counted file."""
        return self.is_picked or not self.learner.account_in_doubt


class Band(Record, frozen=True):
    points: str
    learners: int


class MissedCase(Record, frozen=True):
    title: str
    missed: int
    answered: int


class Overview(Record, frozen=True):
    spread: list[Band]
    caption: str
    missed: list[MissedCase]


def summary(results: list[Result], assignment: Assignment | None) -> list[str]:
    counts = Counter(result.status for result in results)
    learners = sum(result.learner.has_id for result in results)
    nameless = len(results) - learners
    whom = plural(learners, "learner") + f" and {plural(nameless, 'other file')}" * (nameless > 0)
    absent = f", {counts['not handed in']:,} not handed in" * bool(
        assignment and assignment.learners
    )
    lines = [
        f"{whom}: {counts['marked']:,} with no finding, {counts['needs a look']:,} to look at, "
        f"{counts['unreadable']:,} unreadable{absent}."
    ]
    if not assignment:
        lines.append(
            "Each assignment was checked only against the submission’s own copy. Add your "
            "assignment file to check seeds and budgets, and to see who has not handed in."
        )
    elif not assignment.learners:
        lines.append("Add your own copy of the assignment to see who has not handed in.")
    if nameless and counts["not handed in"]:
        lines.append("An unmatched file may be from a learner shown as not handed in.")
    return lines


def overview(results: list[Result]) -> Overview | None:
    sheets = [result.sheet for result in results if result.sheet.points is not None]
    if not sheets:
        return None
    possible, points = sheets[0].possible, [sheet.points or 0 for sheet in sheets]
    bands = Counter(min(int(each * _BANDS / possible), _BANDS - 1) for each in points)
    ends = [write_points(possible * band / _BANDS) for band in range(_BANDS + 1)]
    caption = f"Median {write_points(median(points))} of {possible}."
    if unfinished := sum(not sheet.complete for sheet in sheets):
        caption += f" Not fully marked: {unfinished:,} of {len(sheets):,}."
    attempts = [pair for r in results if r.marking for pair in r.marking.first_attempts.items()]
    answered = Counter(title for title, _ in attempts)
    missed = Counter(title for title, right in attempts if not right)
    return Overview(
        [Band(f"{ends[band]}–{ends[band + 1]}", bands[band]) for band in range(_BANDS)],
        caption,
        [MissedCase(case, n, answered[case]) for case, n in missed.most_common(_MOST_MISSED)],
    )
