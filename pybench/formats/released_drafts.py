"""What was typed before workspace version 3, and how it becomes edits.

Each draft gives one edit for each of its fields. Of several drafts the bench showed the latest, so
one further edit replaces the others. Every computer derives the same edits from the same drafts,
and the drafts of two copies meet as any edits do.
"""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Annotated, Any

import msgspec

from pybench.classroom.project.decision_fields import DECISION, SHIPS
from pybench.classroom.project.learner_ids import learner_key
from pybench.classroom.project.owners import GUIDE
from pybench.classroom.project.project_entries import Enrolment
from pybench.classroom.project.rubric import question_key
from pybench.edits import MAX_VALUE, Edit, FieldKey, Revision, migrated
from pybench.record import Entry, Id, Record
from pybench.studio.records import CODE_FIELD, code_digest

_Text = Annotated[str, msgspec.Meta(max_length=MAX_VALUE)]
_STARTERS = {
    "0dfec09af5eac49a2bcb0b9e57857184bdd105f24f4a3b6de503efc547dd986a",
    "2ed7105cbab2b6e9fc9301f7e08a54c205606473187d8f8aecabd480c4a42a66",
}
"""The digests of the released starters. Running one saved it as a draft, though nobody typed it."""


class _WholeDecision(Record, frozen=True):
    ships: _Text | None = None
    figures: dict[str, _Text] = msgspec.field(default_factory=dict)
    brief: dict[str, _Text] = msgspec.field(default_factory=dict)
    answers: tuple[_Text, ...] = ()


class DecisionDraft(Entry, frozen=True, tag="decision-draft"):
    project: Id
    decision: _WholeDecision
    revision: Revision = 1


class StudioDraft(Entry, frozen=True, tag="studio-draft"):
    code: _Text
    revision: Revision = 1


class GuideAnswers(Entry, frozen=True, tag="guide-answers"):
    """These stood among the page's preferences. The page hands them over as a row."""

    preferences: dict[str, Any]


ReleasedEntry = DecisionDraft | StudioDraft | GuideAnswers
_Draft = DecisionDraft | StudioDraft


def with_edits(entries: list[Entry], held: Iterable[Enrolment] = ()) -> list[Entry]:
    """`entries`, with edits in the place of drafts. `held` are the enrolments before them."""
    projects: defaultdict[str, set[str]] = defaultdict(set)
    for enrolment in (*held, *(entry for entry in entries if isinstance(entry, Enrolment))):
        projects[_released_key(enrolment)].add(enrolment.project)
    upgraded: list[Entry] = []
    drafts: defaultdict[FieldKey, dict[str, _Draft]] = defaultdict(dict)
    for entry in entries:
        if isinstance(entry, DecisionDraft):
            for project in sorted(projects.get(entry.project, [entry.project])):
                drafts[DECISION, project][entry.id] = entry
        elif isinstance(entry, StudioDraft):
            drafts[CODE_FIELD][entry.id] = entry
        elif isinstance(entry, GuideAnswers):
            upgraded += guide_edits(entry.preferences)
        else:
            upgraded.append(entry)
    for start, rivals in drafts.items():
        upgraded += _edits(start, sorted(rivals.values(), key=lambda each: (each.time, each.id)))
    return upgraded


def guide_edits(preferences: dict[str, Any]) -> Iterator[Edit]:
    for name, which in (("predictions", "prediction"), ("secondAnswers", "second")):
        answers = preferences.get(name)
        for step, answer in answers.items() if isinstance(answers, dict) else ():
            if isinstance(answer, str) and len(answer) <= MAX_VALUE:
                yield migrated((GUIDE, step, which), answer, answer)


def _released_key(enrolment: Enrolment) -> str:
    """Two assignments with one title could share this key, and then showed the same drafts."""
    terms, seat = enrolment.terms, enrolment.seat
    key = f"{learner_key(terms.title)}\n{learner_key(seat.learner)}\n{seat.seed}"
    return hashlib.sha256(key.encode()).hexdigest()[:16]


def _edits(start: FieldKey, drafts: list[_Draft]) -> Iterator[Edit]:
    """`drafts` end with the latest. A blank may never have been touched, so it offers no value."""
    earlier: defaultdict[FieldKey, dict[str, int]] = defaultdict(dict)
    for draft in drafts:
        for field, value in _values(start, draft).items():
            edit = migrated(
                field, value or None, draft.id, revision=draft.revision, time=draft.time
            )
            yield edit
            if value and draft is not drafts[-1]:
                earlier[field][edit.id] = edit.revision
    for field, saw in earlier.items():
        yield migrated(field, None, msgspec.json.encode(saw).decode(), saw=saw)


def _values(start: FieldKey, draft: _Draft) -> dict[FieldKey, str | None]:
    if isinstance(draft, StudioDraft):
        return {start: None if code_digest(draft.code) in _STARTERS else draft.code}
    decision = draft.decision
    answers = {question_key(n): text for n, text in enumerate(decision.answers, 1)}
    named = {SHIPS: decision.ships, **decision.figures, **decision.brief, **answers}
    return {(*start, name): value for name, value in named.items()}
