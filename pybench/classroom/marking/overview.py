"""The class as a whole: what to know before reading the table, and where the points went."""

from collections import Counter
from statistics import median

from pybench.classroom.marking.points import write_points
from pybench.classroom.marking.results import Result
from pybench.record import Record
from pybench.wording import plural

_BANDS = 10
_MOST_MISSED = 5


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


def summary(results: list[Result], *, with_assignment: bool) -> list[str]:
    counts = Counter(result.status for result in results)
    learners = sum(bool(result.learner.name) for result in results)
    nameless = len(results) - learners
    whom = plural(learners, "learner") + f" and {plural(nameless, 'other file')}" * (nameless > 0)
    absent = f", {counts['not handed in']:,} not handed in" * with_assignment
    lines = [
        f"{whom}: {counts['marked']:,} with no finding, {counts['needs a look']:,} to look at, "
        f"{counts['unreadable']:,} unreadable{absent}."
    ]
    if not with_assignment:
        lines.append(
            "Each assignment was checked only against the submission’s own copy. Add your "
            "assignment file to check seeds and budgets, and to see who has not handed in."
        )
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
    attempts = [pair for r in results if r.work for pair in r.work.first_attempts.items()]
    answered = Counter(title for title, _ in attempts)
    missed = Counter(title for title, right in attempts if not right)
    return Overview(
        [Band(f"{ends[band]}–{ends[band + 1]}", bands[band]) for band in range(_BANDS)],
        caption,
        [MissedCase(case, n, answered[case]) for case, n in missed.most_common(_MOST_MISSED)],
    )
