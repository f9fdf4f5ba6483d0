"""Two learners, with two tabs on each of two computers, one of which has the wrong date."""

import random
from itertools import count

import pytest

from pybench.classroom.project.project_entries import DecisionDraft, Enrolment
from pybench.formats.course_files import write_assignment
from pybench.formats.workspace_files import read_workspace_file
from pybench.studio.records import StudioDraft
from tests.classroom.learners import assignment
from tests.page.computers import Computer, Tab, as_file, content

LEARNERS = ("ana", "Zoë")
STEPS = 70
RELOAD_EVERY = 5


class Classroom:
    """Each text is signed and numbered, so that its author and its loss can be told."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.lab = as_file(write_assignment(assignment()))
        self.files, self.tabs, self.numbers = [], [], count()
        for hours_off in (0, self.random.choice([-30, 30])):
            first = Tab(Computer(hours_off))
            first.enrol(self.lab, self.random.choice(LEARNERS))
            self.tabs += [first, Tab(first.computer, first.stored)]

    def step(self, number):
        tab = self.random.choice(self.tabs)
        stored, held = tab.stored, tab.ids
        actions = [self.write, self.code, self.train, self.decide, self.save, self.open, self.open]
        self.random.choice([*actions, self.sit_down, self.reload, self.merge])(tab)
        assert tab.stored is not stored or held <= tab.ids
        self.check(tab)
        if number % RELOAD_EVERY == 0:
            assert Tab(tab.computer, tab.stored).send("ShowProject") == tab.send("ShowProject")

    def check(self, tab):
        """A workspace speaks for its owner alone."""
        tab.send("TakeRows")  # any request takes in the other tab's work
        store = tab.session.workspace.store
        owner = tab.stored.owner
        assert {enrolment.seat.learner for enrolment in store.of(Enrolment)} == {owner}
        texts = [draft.decision.brief.cost for draft in store.of(DecisionDraft)]
        texts += [draft.code for draft in store.of(StudioDraft)]
        assert all(text.startswith(owner) for text in texts if text)

    def signed(self, tab):
        return f"{tab.stored.owner} {next(self.numbers)}" + "!" * self.random.randrange(9)

    def write(self, tab):
        tab.decide(brief={"cost": (text := self.signed(tab))})
        assert brief(tab) == text

    def code(self, tab):
        tab.send("SaveDraft", draft=None, code=(text := self.signed(tab)))
        assert tab.send("ReadDraft", draft=None)["text"] == text

    def train(self, tab):
        """It may be left under way, for the other tab to act beside it."""
        if tab.session.training:
            tab.step("Train", 3)
        elif not tab.reply("Train", resume=False)["error"]:
            tab.step("Train", 2)

    def decide(self, tab):
        tab.decide(ships="no-adaptation")
        for key in ("no-adaptation", "recorded"):
            tab.reply("CompleteRequirement", key=key)
        assert recorded(tab)

    def save(self, tab):
        file = self.random.choice([tab.export, tab.submit])()
        read = read_workspace_file(content(file))
        assert file["name"].startswith(tab.stored.owner)
        assert {entry.id for entry in read.entries} == Tab(tab.computer, tab.stored).ids
        self.files.append((file, tab.stored.owner, tab.ids, brief(tab), recorded(tab)))

    def open(self, tab):
        if not self.files:
            return self.save(tab)
        file, owner, ids, text, decided = self.random.choice(self.files)
        tab.cancel("Train")
        left, rows, mine = tab.stored, list(tab.stored.rows), brief(tab)
        answer = tab.open(file)
        if answer["outcome"] == "conflict":
            answer = tab.merge(own=True) if self.random.random() < 0.7 else tab.keep_apart()
            assert len(brief(tab)) >= len(text)
        assert (answer["findings"], tab.stored.owner) == ([], owner)
        assert ids <= tab.ids
        assert brief(tab) or not text
        assert recorded(tab) or not decided
        if tab.stored is left:
            assert brief(tab) in (mine, text)
        else:
            assert left.rows == rows
        return self.write(tab)

    def sit_down(self, tab):
        tab.enrol(self.lab, learner := self.random.choice(LEARNERS))
        assert tab.stored.owner == learner

    def reload(self, tab):
        tab.enter(tab.stored)

    def merge(self, tab):
        other, mine = self.random.choice(tab.computer.workspaces), brief(tab)
        own = other.owner == tab.stored.owner
        tab.merge(other, own=own)
        assert own or brief(tab) == mine


def brief(tab):
    return tab.send("ShowProject")["decision"]["brief"]["cost"]


def recorded(tab):
    return next(r["met"] for r in tab.send("ShowProject")["requirements"] if r["key"] == "recorded")


@pytest.mark.parametrize("seed", range(6))
def test_work_stays_its_owners_and_none_is_lost(seed):
    classroom = Classroom(seed)
    for number in range(1, STEPS + 1):
        classroom.step(number)
