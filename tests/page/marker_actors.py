"""Two markers for the typing machine, each with two tabs. They mark what its learners hand in."""

from pybench.formats.course_files import write_assignment
from tests.page.learner_actors import LEARNERS, weeks
from tests.page.markers import Marker, MarkingStorage, content
from tests.page.typing_machine import Actor

FIELDS = ("cost", "studio", "comment")


class MarkingTeam:
    def __init__(self, machine, course):
        self.course = course
        self.files = []
        """Each saved file of marks, with its week and what it knows."""
        for _ in range(2):
            storage, known = MarkingStorage(), set()
            machine.actors += [MarkerActor(machine, self, storage, known) for _ in range(2)]


class MarkerActor(Actor):
    def __init__(self, machine, team, storage, known):
        super().__init__(machine)
        self.team, self.tab, self._known = team, Marker(storage), known
        self.take_own_copy()

    @property
    def known(self):
        return self._known

    def shown(self):
        self.tab.catch_up()
        return {
            ("marks of", learner, self.week, name): state
            for learner in LEARNERS
            for name, state in self.tab.fields(learner.lower()).items()
            if name in FIELDS
        }

    def text_for(self, about):
        return super().text_for(about) if about[-1] == "comment" else str(self.random.randrange(11))

    def save_edit(self, about, typing):
        self.tab.send_typing(typing)

    def actions(self):
        files = [self.take_own_copy, self.take_hand_in, self.take_hand_in, self.save, self.open]
        return [*super().actions(), *files, self.open, self.reload]

    def take_own_copy(self):
        self.week = self.random.randrange(2)
        self.tab.add("own.json", write_assignment(weeks()[self.week]))
        self.forget_screen()

    def take_hand_in(self):
        """It may be a later one, or for the other week. Each computer names it differently."""
        if handed_in := [each for each in self.team.course.files if each[2] is not None]:
            file, _, week, *_ = self.random.choice(handed_in)
            self.tab.add(f"{next(self.machine.numbers)}.json", content(file))
            assert self.tab.opened == weeks()[week].id
            self.week = week
            self.tab.add("own.json", write_assignment(weeks()[week]))

    def reload(self):
        self.tab = self.tab.reloaded()
        self.forget_screen()

    def save(self):
        self.tab.catch_up()
        own = {typed for typed in self.known if typed.about[2] == self.week}
        self.team.files.append((self.tab.save("typed"), self.week, own))

    def open(self):
        if files := [each for each in self.team.files if each[1] == self.week]:
            data, _, known = self.random.choice(files[-3:])
            self.tab.open_marks(data)
            self.known.update(known)
