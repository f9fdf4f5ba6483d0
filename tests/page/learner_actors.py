"""Two learners for the typing machine, with two assignments of one title, on two computers."""

from collections import defaultdict
from functools import cache

from msgspec.structs import replace

from pybench import assign
from pybench.formats.course_files import write_assignment
from tests.page.client import untouched
from tests.page.computers import Computer, Tab, as_file
from tests.page.typing_machine import Actor

LEARNERS = ("ana", "Zoë")
NAMES = ("", "Sam", "ana", "Zoë")
"""Either learner may give a workspace any of these."""
GUIDE_ANSWER = ("guide", "forget", "prediction")


@cache
def weeks():
    """The instructor's own copies. They differ only in their ID and their instructions."""
    given = assign(LEARNERS)
    terms = [replace(given.terms, id=f"week-{n}", instructions=str(n)) for n in range(2)]
    return [replace(given, terms=each) for each in terms]


class Course:
    def __init__(self, machine):
        self.handouts = [as_file(write_assignment(each.for_learners())) for each in weeks()]
        self.known = defaultdict(set)
        """What has reached each stored workspace."""
        self.person = {}
        """Whose each stored workspace really is."""
        self.files = []
        """Each saved file, with its learner, its week and what it knows."""
        for hours_off in (0, machine.random.choice([-30, 30])):
            computer = Computer(hours_off)
            stored = computer.new_workspace()
            self.person[stored] = machine.random.choice(LEARNERS)
            machine.actors += [Learner(machine, self, Tab(computer, stored)) for _ in range(2)]


class Learner(Actor):
    def __init__(self, machine, course, tab):
        super().__init__(machine)
        self.course, self.tab = course, tab

    @property
    def person(self):
        return self.course.person[self.tab.stored]

    @property
    def known(self):
        return self.course.known[self.tab.stored]

    @property
    def week(self):
        """That of the instructions which the page shows, or None in self-study."""
        if enrolled := self.tab.send("ShowProject")["enrolled"]:
            assert enrolled["learner"] == self.person
            return int(enrolled["terms"]["instructions"])
        return None

    def shown(self):
        fields, person, week = self.tab.fields(), self.person, self.week
        return {
            (person, week, "cost"): fields["cost"],
            (person, week, "ships"): fields["ships"],
            (person, "code"): fields["code"],
            (person, "guide"): fields.get("prediction", untouched(*GUIDE_ANSWER)),
        }

    def text_for(self, about):
        choices = ["no-adaptation", "new-only", "replay"]
        return self.random.choice(choices) if about[-1] == "ships" else super().text_for(about)

    def save_edit(self, about, typing):
        self.tab.send("SaveEdit", typing=typing)

    def actions(self):
        moving = [self.enrol, self.go_back, self.start_afresh, self.rename, self.reload]
        return [
            *super().actions(),
            *moving,
            self.train,
            self.save,
            self.open,
            self.open,
            self.merge,
        ]

    def arrive(self, person, act):
        """`act` takes the tab to a workspace, which must be the person's or a new one."""
        left = self.tab.stored
        was_empty = not (left.rows or left.owner)
        answer = act(lambda each: self.course.person[each] == person)
        if was_empty and self.tab.stored is left:
            self.course.person[left] = person
            for actor in self.machine.actors:
                actor.forget_screen()  # whoever had the empty workspace in another tab has left
        assert self.course.person.setdefault(self.tab.stored, person) == person
        self.forget_screen()
        return answer

    def enrol(self):
        person, week = self.random.choice(LEARNERS), self.random.randrange(2)
        self.arrive(person, lambda mine: self.tab.enrol(self.course.handouts[week], person, mine))
        assert self.week == week

    def go_back(self):
        enrolled, week = self.tab.send("ShowProject")["enrolled"], self.week
        if enrolled and enrolled["others"]:
            self.tab.send("ReturnToAssignment", enrolment=enrolled["others"][0]["id"])
            assert self.week == 1 - week

    def start_afresh(self):
        if self.random.random() < 0.3:
            self.arrive(self.random.choice(LEARNERS), lambda _: self.tab.go(None))

    def rename(self):
        self.tab.stored.owner = self.random.choice(NAMES)

    def reload(self):
        self.tab.enter(self.tab.stored)
        self.forget_screen()

    def train(self):
        """It may be left under way, for the other tab to act beside it."""
        if self.tab.session.training:
            self.tab.step("Train", 3)
        elif not self.tab.reply("Train", resume=False)["error"]:
            self.tab.step("Train", 2)

    def save(self):
        week = self.week
        file = self.tab.export() if week is None else self.tab.submit()
        self.course.files.append((file, self.person, week, set(self.known), self.tab.ids))

    def open(self):
        if self.course.files:
            file, person, _, known, ids = self.random.choice(self.course.files)
            opened = self.arrive(person, lambda mine: self.tab.open(file, mine))
            self.known.update(known)
            assert (opened["findings"], ids - self.tab.ids) == ([], set())

    def merge(self):
        other = self.random.choice(self.tab.computer.workspaces)
        own = self.course.person[other] == self.person
        if other.rows and self.tab.stored.rows:
            self.tab.merge(other, own=own)
            self.known.update(self.course.known[other] if own else ())
