"""Drafts of the decision. None is ever lost: a tab revises its own, and follows any other."""

from msgspec.structs import replace

from pybench.classroom.project.project_entries import SELF_STUDY, Decision, DecisionDraft, Enrolment
from pybench.decision.findings import Finding
from pybench.decision.store import Store
from pybench.record import time_after


def open_drafts(store: Store, project: str | None = None) -> list[DecisionDraft]:
    """The drafts that no other draft follows, newest first. A project's newest counts."""
    drafts = [draft for draft in store.of(DecisionDraft) if project in (None, draft.project)]
    followed = {draft.follows for draft in drafts}
    ends = [draft for draft in drafts if (draft.id, draft.revision) not in followed]
    return sorted(ends, key=lambda draft: (draft.time, draft.id), reverse=True)


def other_drafts(store: Store, project: str) -> list[DecisionDraft]:
    """Every open draft but the decision itself: from another tab, file or assignment."""
    drafts = open_drafts(store)
    held = next((draft.decision for draft in drafts if draft.project == project), Decision())
    return [draft for draft in drafts if draft.decision not in (held, Decision())]


def stray_drafts(store: Store) -> list[Finding]:
    """Drafts that refer to an assignment which the record does not hold."""
    known = {SELF_STUDY, *(enrolment.project for enrolment in store.of(Enrolment))}
    problem = "refers to an assignment that is missing or was altered"
    return [
        Finding(f"decision-draft {draft.id}", "project", problem)
        for draft in store.of(DecisionDraft)
        if draft.project not in known
    ]


def save_draft(
    store: Store, project: str, decision: Decision, edited: str | None, *, own: bool
) -> DecisionDraft:
    """Save `decision` as the next state of the draft with the ID `edited`.

    Only a draft that the caller itself made is its `own`, and is revised in place.
    """
    held = store.find(DecisionDraft, edited or "")
    if held is None or held.project != project:
        draft = DecisionDraft(project, decision)
    elif own:
        draft = replace(held, decision=decision, revision=held.revision + 1)
    else:
        draft = DecisionDraft(project, decision, follows=(held.id, held.revision))
    draft = replace(draft, time=time_after(open_drafts(store, project)))
    store.add(draft)
    return draft
