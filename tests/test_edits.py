"""Edits replace only what their authors saw, in whatever order they meet."""

from itertools import permutations

import pytest
from msgspec.structs import replace

from pybench.decision.store import Store
from pybench.edits import MAX_VALUE, Edit, EditedFields, migrated
from pybench.errors import BenchError

FIELD = ("comment", "ana")


def state(*edits):
    """The field after `edits`, which must be the same in every order."""
    found = []
    for order in permutations(edits):
        store = Store()
        for edit in order:
            store.add(edit)
        found.append(EditedFields(store.of(Edit))[FIELD])
    assert all(each == found[0] for each in found)
    return found[0]


def revised(edit, value):
    return replace(edit, value=value, revision=edit.revision + 1)


def test_an_edit_replaces_what_it_saw_whatever_the_clocks_say():
    first = Edit(FIELD, "a long first comment")
    second = replace(state(first).edit("b"), time=first.time.replace(year=2000))
    assert state(first, second).values == ["b"]


def test_edits_that_did_not_see_each_other_stand_until_someone_has_seen_both():
    one, two = Edit(FIELD, "a"), Edit(FIELD, "b")
    both = state(one, two)
    assert (sorted(both.values), both.in_conflict, both.value) == (["a", "b"], True, "")
    assert sorted(state(one, two, state(one).edit("c")).values) == ["b", "c"]
    assert state(one, two, both.edit("a")).value == "a"


def test_equal_values_are_no_conflict():
    one, two = Edit(FIELD, "a"), Edit(FIELD, "a")
    assert state(one, two).value == "a"
    assert state(one, two, state(one, two).edit("b")).values == ["b"]


def test_clearing_is_an_edit_and_an_untouched_field_is_none():
    first = Edit(FIELD, "a")
    cleared = state(first).edit("")
    assert (state().values, state(first, cleared).values) == ([], [""])
    assert sorted(state(first, cleared, state(first).edit("b")).values) == ["", "b"]


def test_typing_on_keeps_one_edit_which_stands_beside_a_reply_to_its_earlier_revision():
    first = Edit(FIELD, "a")
    later, reply = revised(first, "ab"), state(first).edit("x")
    assert state(first, later).known == {first.id: 2}
    assert sorted(state(first, later, reply).values) == ["ab", "x"]


def test_a_revision_cannot_move_to_another_field():
    first = Edit(FIELD, "a")
    assert not replace(revised(first, "b"), field=("comment", "ben")).continues(first)


def test_fields_are_found_by_the_start_of_their_key():
    fields = EditedFields([Edit(FIELD, "a"), Edit(("comment", "ben"), "b"), Edit(("mark",), "3")])
    assert [each.value for each in fields.under("comment")] == ["a", "b"]


def test_a_record_migrates_to_the_same_edit_everywhere():
    edit = migrated(FIELD, "a", "record")
    assert edit == migrated(FIELD, "a", "record")
    assert edit.id not in (migrated(FIELD, "a", "other").id, migrated(("x",), "a", "record").id)
    assert state(edit, migrated(FIELD, None, "later", saw={edit.id: 1})).values == []


def test_text_past_the_limit_is_refused():
    with pytest.raises(BenchError, match="100,000"):
        Edit(FIELD, "x" * (MAX_VALUE + 1))
