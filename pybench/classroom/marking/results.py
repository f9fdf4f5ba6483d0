"""One learner's result: the hand-in that counts, its points, and what needs a look."""

from datetime import datetime
from typing import NamedTuple

from msgspec.structs import replace

from pybench.classroom.marking.hand_ins import HandIn, Work
from pybench.classroom.marking.learners import Learner
from pybench.classroom.marking.marks import Marks, digest_cell
from pybench.classroom.marking.points import Earned, ScoreSheet, score_sheet, write_points
from pybench.classroom.marking.table import MarkRow, Status
from pybench.classroom.project.assignment import Terms
from pybench.errors import BenchError
from pybench.wording import plural

_MOST_LISTED = 10
_CHANGED = "The brief has changed since it was marked."


class Result(NamedTuple):
    learner: Learner
    marks: Marks
    hand_in: HandIn | None
    sheet: ScoreSheet
    due: datetime | None

    @classmethod
    def of(cls, learner: Learner, marks: Marks, terms: Terms, due: datetime | None) -> "Result":
        counted = learner.counted(marks.counts)
        earned = dict(counted.work.earned) if counted and counted.work else {}
        if earned and counted and not learner.is_own(counted):
            earned["matched_runs"] = Earned(0, "The file is under another learner ID.")
        return cls(learner, marks, counted, score_sheet(terms, earned, marks.points), due)

    @property
    def work(self) -> Work | None:
        return self.hand_in.work if self.hand_in else None

    @property
    def status(self) -> Status:
        if self.hand_in is None:
            return "not handed in"
        if self.work is None:
            return "unreadable"
        return "needs a look" if self.findings else "marked"

    @property
    def findings(self) -> list[str]:
        """The evidence for which the result needs a look, or why its file cannot be read."""
        if self.hand_in is None:
            return []
        if self.work is None:
            return [self.hand_in.cause, *self.learner.findings]
        own = self.learner.hand_ins
        later = [] if self.is_picked else own[own.index(self.hand_in) :]
        return [
            *self.work.findings,
            *self.learner.findings,
            *(f"{each.file.name} may be later. {each.cause}" for each in later if each.damaged),
            *[_CHANGED] * self.brief_changed,
        ]

    @property
    def notes(self) -> list[str]:
        """What is worth knowing, but needs no look."""
        readable = sum(each.work is not None for each in self.learner.hand_ins)
        which = "the one that you picked" if self.is_picked else "the latest"
        several = [f"{plural(readable, 'hand-in')}: {which} counts."] * (readable > 1)
        return several + (self.work.notes if self.work else [])

    @property
    def is_picked(self) -> bool:
        return self.hand_in is not None and self.hand_in.id == self.marks.counts

    @property
    def brief_changed(self) -> bool:
        return self.work is not None and self.marks.brief not in ("", self.work.fingerprint.brief)

    @property
    def account_is_known(self) -> bool:
        """Whether a mark or a report may go to the account that uploaded the counted file."""
        return self.is_picked or not self.learner.account_in_doubt

    def row(self, report: str = "") -> MarkRow:
        counted, sheet = self.hand_in, self.sheet
        others = [each for each in self.learner.hand_ins if each is not counted]
        listed = [each.describe(self.due) for each in others[-_MOST_LISTED:]]
        listed += [f"and {len(others) - len(listed):,} more"] * (len(others) > len(listed))
        brief = self.marks.brief or (self.work.fingerprint.brief if self.work else "")
        return replace(
            self.work.row if self.work else MarkRow(),
            learner=self.learner.name,
            file=counted.file.name if counted else "",
            status=self.status,
            notes=" ".join(self.findings + self.notes),
            report=report,
            brief_mark=write_points(sheet.brief.mark),
            points=write_points(sheet.points),
            points_possible=sheet.possible,
            points_lost=" ".join(sheet.losses),
            comment=self.marks.comment,
            handed_in=counted.when if counted else "",
            late=counted.lateness(self.due) if counted else "",
            other_files="; ".join(listed),
            title=self.marks.title,
            marked_brief=digest_cell(brief),
            picked=digest_cell(self.marks.counts * self.is_picked),
        )


def read_due(typed: str) -> datetime | None:
    """A deadline in this computer's time zone. A date alone means the end of that day."""
    if not (text := typed.strip()):
        return None
    try:
        due = datetime.fromisoformat(text if ":" in text else f"{text} 23:59:59")
        return due.astimezone().replace(tzinfo=None) if due.tzinfo else due
    except (ValueError, OverflowError):
        raise BenchError(f"The deadline is {text[:40]!r}. Type it as 2027-03-01 17:00.") from None
