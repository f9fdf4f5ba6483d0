"""Which experiment a step of the guide is about, whichever one is on the bench."""

from pybench.decision.chain import Chain
from pybench.decision.declaring import offer, rules_on
from pybench.decision.entries import Setup
from pybench.decision.experiment import Experiment
from pybench.decision.explanation import Explanation
from pybench.decision.models import Model
from pybench.decision.rules import RULE, Rule
from pybench.decision.task_rules import defaults_of
from pybench.edits import Edit, EditedFields, FieldState
from pybench.importers.checkpoints import read_checkpoint
from pybench.maths.network import Parameters
from pybench.maths.tasks import DEFAULT_SCENARIO, Scenario
from pybench.page.cards import Card, ImportNotes, import_notes, run_card
from pybench.page.observations import Goal, Observation, observe, unfinished
from pybench.page.pictures import Pictures, pictures
from pybench.page.practice_task import PRACTICE, practice_task
from pybench.page.routing import request
from pybench.page.session import Controls, Session, UploadedFile
from pybench.record import Record


class Sample(Record, frozen=True):
    """A sample is known by its numbers, since a learner's own file may have the same name."""

    baseline: list[float]
    candidate: list[float]

    def is_in(self, experiment: Experiment) -> bool:
        return _is_sample(experiment, tuple(self.baseline), tuple(self.candidate))


class Subject(Record, frozen=True):
    """What a step works on: a sample, or else a baseline that the learner trained for a task."""

    goal: Goal
    scenario: str = DEFAULT_SCENARIO
    rule: str = RULE.name
    sample: Sample | None = None

    def is_on_bench(self, session: Session) -> bool:
        if session.current:
            return self._fits(session.current) and not self._must_go_back(session.current)
        return not self.sample and self._is_task(session.controls.scenario, session.controls.rule)

    def find(self, session: Session) -> Experiment | None:
        """The experiment on the bench if it fits, else the one in which most was done."""
        workspace = session.workspace
        if self.is_on_bench(session):
            return session.current and self._link(Chain(workspace, session.current))
        fitting = [self._link(Chain(workspace, e)) for e in workspace.experiments if self._fits(e)]
        return max(fitting, key=self._progress, default=None)

    def _link(self, chain: Chain) -> Experiment:
        return chain.first if self._must_go_back(chain.current) else chain.current

    def _must_go_back(self, link: Experiment) -> bool:
        """Whether the chain has left its first link, which the step is about."""
        return link.previous is not None and self.goal.is_about_first_link

    def _progress(self, experiment: Experiment) -> tuple[bool, int]:
        return observe(experiment, self.goal) is not None, len(experiment.history.events)

    def _fits(self, experiment: Experiment) -> bool:
        if self.sample:
            return self.sample.is_in(experiment)
        first = experiment.first_link
        fits = not first.baseline.imported and self._is_task(first.scenario, first.rule.name)
        return fits and (self.scenario != PRACTICE or first.rule == self._version(first))

    def _version(self, experiment: Experiment) -> Rule:
        """A run is about the first contract that had a result. The rest is about the latest."""
        store, task = experiment.store, experiment.scenario
        used = (each.rule for each in store.of(Setup) if each.scenario == task)
        return next(used) if self.goal.topic == "run" else rules_on(store, task)[-1]

    def _is_task(self, scenario: Scenario, rule: str) -> bool:
        if self.scenario == PRACTICE:
            return scenario.data == practice_task().data
        same_rule = rule == self.rule or scenario.links == 1  # on two devices the rules agree
        return scenario == Scenario.named(self.scenario) and same_rule


class StepRun(Record, frozen=True):
    """The fields of `Bench` that show the candidate, for the run that a step is about."""

    candidate: Card
    verdict: Explanation
    candidate_import: ImportNotes | None
    pictures: Pictures

    @classmethod
    def of(cls, experiment: Experiment, run: str | None, active: Model) -> "StepRun":
        shown = experiment.viewing(run)
        model = shown.candidate
        found = shown.assess(model.parameters)
        return cls(
            run_card(shown, model, run),
            found.explain().after_divergence(shown.working.diverged_at),
            import_notes("candidate", model, found.candidate, shown.scenario),
            pictures(shown, active=active),
        )


class StepState(Record, frozen=True):
    step: str
    on_bench: bool
    """Whether the bench shows this step's experiment, or is ready to begin it."""
    exists: bool
    seen: Observation | None
    unfinished: str | None
    experiment: str | None = None
    own_run: StepRun | None = None
    """What to draw in `experiment`, if its candidate is not the run that was seen."""


@request
def show_guide_answers(session: Session) -> list[FieldState]:
    return EditedFields(session.workspace.store.of(Edit)).under("guide")


@request
def observe_step(session: Session, subject: Subject, step: str) -> StepState:
    """`step` is sent back, so that the page never shows one step's finding under another."""
    current = session.current
    experiment, on_bench = subject.find(session), subject.is_on_bench(session)
    seen = observe(experiment, subject.goal) if experiment else None
    own_run = None
    if on_bench and current and seen:
        about_a_run = seen.run is not None or subject.goal.topic == "baseline"
        if about_a_run and seen.run != current.history.working:
            own_run = StepRun.of(current, seen.run, Chain(session.workspace, current).active)
    return StepState(
        step,
        on_bench,
        experiment is not None,
        seen,
        unfinished(current, subject.goal) if on_bench and current and not seen else None,
        current.id if current else None,
        own_run,
    )


@request
def enter_step(session: Session, subject: Subject) -> None:
    """Put the step's experiment on the bench, or an empty bench on its task. Records no result."""
    if experiment := subject.find(session):
        session.select(experiment)
    elif not (subject.sample or subject.is_on_bench(session)):
        if subject.scenario == PRACTICE:
            offer(session.workspace.store, practice_task(), proposed=True)
        scenario = (
            practice_task() if subject.scenario == PRACTICE else Scenario.named(subject.scenario)
        )
        session.start_from(Controls(rule=subject.rule).on(scenario))
    session.set_updates(defaults_of(session.controls.scenario).updates)


@request
def open_sample(session: Session, baseline: UploadedFile, candidate: UploadedFile) -> None:
    """Open a sample as an experiment beside the learner's, or return to it if it is here."""
    start, adapted = (
        read_checkpoint(file.data, file.name, session.tables) for file in (baseline, candidate)
    )
    for experiment in session.workspace.experiments:
        if _is_sample(experiment, start.parameters, adapted.parameters):
            session.select(experiment)
            if experiment.history.working != experiment.runs[0].id:
                experiment.recall(experiment.runs[0].id)
            return
    session.select(session.workspace.import_baseline(start))
    session.experiment.import_candidate(adapted)


def _is_sample(experiment: Experiment, baseline: Parameters, candidate: Parameters) -> bool:
    if not experiment.baseline.imported or experiment.scenario != Scenario.named():
        return False
    models = [experiment.baseline, *(run.model for run in experiment.runs[:1])]
    return [model.parameters for model in models] == [baseline, candidate]
