"""Drafts of the decision."""

from msgspec.structs import replace

from pybench import Workspace, merge
from pybench.classroom.project.drafts import open_drafts, save_draft
from pybench.classroom.project.project_entries import Brief, Decision, DecisionDraft


def saying(text):
    return Decision(brief=Brief(text))


def texts(workspace):
    return [draft.decision.brief.evidence for draft in open_drafts(workspace.store, "p")]


def test_two_tabs_that_edit_one_draft_both_keep_their_text():
    one, other = Workspace(), Workspace()
    start = save_draft(one.store, "p", saying("start"), None, own=False)
    merge(other, one.store)
    save_draft(one.store, "p", saying("first tab"), start.id, own=True)
    save_draft(other.store, "p", saying("second tab"), start.id, own=False)
    assert texts(other) == ["second tab"]
    assert merge(other, one.store).findings == merge(one, other.store).findings == []
    assert texts(one) == texts(other)
    assert sorted(texts(one)) == ["first tab", "second tab"]


def test_an_older_copy_takes_back_no_revision():
    workspace = Workspace()
    old = save_draft(workspace.store, "p", saying("old"), None, own=False)
    save_draft(workspace.store, "p", saying("new"), old.id, own=True)
    assert merge(workspace, [old]).findings == []
    assert texts(workspace) == ["new"]


def test_what_was_typed_last_counts_whatever_another_clock_said():
    workspace = Workspace()
    ahead = DecisionDraft("p", saying("from a fast clock"))
    workspace.store.add(replace(ahead, time=ahead.time.replace(year=2999)))
    save_draft(workspace.store, "p", saying("typed here"), None, own=False)
    assert texts(workspace) == ["typed here", "from a fast clock"]
