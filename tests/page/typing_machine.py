"""A seeded machine in which people type into copies of their work, and the copies meet.

Its invariant: whatever anyone typed is on show, or was replaced by someone who saw it, or is
offered as a conflict; and it is under the right person and assignment. `Typed` and `standing`
say what must be on show without using any of the product's code.

An actor is a tab with someone in front of it. To add a kind of actor, subclass `Actor`.
"""

import random
from dataclasses import dataclass
from itertools import count


@dataclass(frozen=True, eq=False)
class Typed:
    about: tuple
    """The person, the assignment and the field, as the typist understood them."""
    value: str
    replaces: frozenset
    """What the typist had in front of them, and typed over."""


def standing(known, about):
    """What a copy must show, if it has met the `Typed` in `known`."""
    typed = {each for each in known if each.about == about}
    return typed - {earlier for each in typed for earlier in each.replaces}


@dataclass
class OnScreen:
    """One version of a field: what the product said of it, and what it really is."""

    value: str
    edits: dict
    typed: frozenset


class Actor:
    """Its screen is refreshed only by `look`, so it often types over what is no longer there."""

    def __init__(self, machine):
        self.machine, self.random = machine, machine.random
        self.forget_screen()

    @property
    def known(self):
        """The set of every `Typed` that has reached the copy that is open. Add to it on a merge."""
        raise NotImplementedError

    def shown(self):
        """The state of each field that the product shows now, by what it is about."""
        raise NotImplementedError

    def save_edit(self, about, typing):
        raise NotImplementedError

    def text_for(self, about):
        return f"{about} {next(self.machine.numbers)}" + "!" * self.random.randrange(9)

    def actions(self):
        return [self.type, self.type, self.type, self.type, self.keep_one, self.look]

    def forget_screen(self):
        """As after a reload, or a move to another copy."""
        self.screen, self.own = {}, {}

    def check(self):
        shown = self.shown()
        for about, state in shown.items():
            values = sorted(version["value"] for version in state["versions"])
            assert values == sorted({each.value for each in standing(self.known, about)}), about
            self.machine.conflicts += len(values) > 1
        return shown

    def look(self):
        self.screen = {}
        for about, state in self.check().items():
            typed, own = standing(self.known, about), self.own.get(about, {}).get("id")
            versions = [
                OnScreen(**each, typed=frozenset(t for t in typed if t.value == each["value"]))
                for each in state["versions"]
            ]
            versions.sort(key=lambda version: own not in version.edits)
            self.screen[about] = state["field"], versions

    def type(self):
        """Change or clear the version in a field's control, as web/src/storage/edits.ts does."""
        if not self.screen:
            self.look()
        if self.screen:
            about = self.random.choice(list(self.screen))
            self._edit(about, "" if self.random.random() < 0.15 else self.text_for(about), 1)

    def keep_one(self):
        for about, (_, versions) in self.screen.items():
            if len(versions) > 1:
                return self._edit(about, self.random.choice(versions).value, len(versions))
        return None

    def _edit(self, about, value, how_many):
        (field, versions), own = self.screen[about], self.own.get(about)
        seen = versions[:how_many]
        saw = {id: revision for version in seen for id, revision in version.edits.items()}
        if own and list(saw) == [own["id"]]:
            typing = own | {"value": value, "revision": own["revision"] + 1}
        else:
            id = f"{self.random.getrandbits(64):x}"
            typing = {"id": id, "revision": 1, "field": field, "value": value, "saw": saw}
        self.own[about] = typing
        self.save_edit(about, typing)
        typed = Typed(about, value, frozenset(each for version in seen for each in version.typed))
        self.known.add(typed)
        edits = {typing["id"]: typing["revision"]}
        versions[:how_many] = [OnScreen(value, edits, frozenset([typed]))]


class Machine:
    def __init__(self, seed):
        self.random, self.numbers = random.Random(seed), count()
        self.actors = []
        self.conflicts = 0
        """How often one was on show. A run without any has proved little."""

    def run(self, steps):
        for _ in range(steps):
            actor = self.random.choice(self.actors)
            self.random.choice(actor.actions())()
            actor.check()
        for actor in self.actors:
            actor.check()
