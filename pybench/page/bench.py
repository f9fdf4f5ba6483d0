"""The contract's actions, as the page asks for them."""

from typing import Literal

from pybench.analysis.stopping import parameters_at
from pybench.decision.explanation import Explanation
from pybench.decision.gate import rule_named
from pybench.decision.models import Imported, Model
from pybench.decision.receipts import Receipt
from pybench.errors import BenchError
from pybench.formats.checkpoint_files import write_checkpoint
from pybench.formats.file_names import file_name
from pybench.importers.checkpoints import read_checkpoint
from pybench.maths.network import same_parameters
from pybench.page.cards import BASELINE_IS_FROZEN, own_baseline
from pybench.page.pictures import Pictures, pictures
from pybench.page.session import Download, Request, Session, Upload
from pybench.record import Record


class TrainBaseline(Request, frozen=True):
    def run(self, session: Session) -> None:
        if session.current:
            raise BenchError(BASELINE_IS_FROZEN)
        c = session.controls
        rule = rule_named(c.rule)
        session.select(session.workspace.train_baseline(c.scenario, c.seed, c.settings, rule))


class BeginTraining(Request, frozen=True):
    """Plan the chosen number of updates, or what is left of a paused or interrupted plan."""

    resume: bool

    def run(self, session: Session) -> None:
        session.pause()
        updates = session.remaining if self.resume else session.controls.updates
        session.experiment.begin_training(updates)
        session.training = True


class Advance(Request, frozen=True):
    """Make up to `updates` of the plan. The answer says whether any are left."""

    updates: int

    def run(self, session: Session) -> bool:
        if session.training and session.experiment.progress:
            session.experiment.advance(self.updates)
        session.training = session.training and session.experiment.progress is not None
        return session.training


class Pause(Request, frozen=True):
    def run(self, session: Session) -> None:
        session.pause()


class Step(Request, frozen=True):
    def run(self, session: Session) -> None:
        session.step()


class Moment(Record, frozen=True):
    """The candidate as it was after an earlier update."""

    update: int
    verdict: Explanation
    regression: float
    improvement: float
    pictures: Pictures


class Scrub(Request, frozen=True):
    """Show an earlier update. Each time that the learner leaves the run's end is one look."""

    update: int
    leaves_end: bool

    def run(self, session: Session) -> Moment:
        experiment = session.experiment
        found = experiment.assess(parameters_at(experiment, self.update))
        if self.leaves_end:
            experiment.store.look_at(experiment.history.suite)
        return Moment(
            self.update,
            found.explain(),
            found.verdict.retention.value,
            found.verdict.improvement.value,
            pictures(experiment, self.update),
        )


class TakeUpdate(Request, frozen=True):
    update: int

    def run(self, session: Session) -> None:
        session.at_rest().take_update(self.update)


class Restart(Request, frozen=True):
    def run(self, session: Session) -> None:
        session.at_rest().restart()


class Recall(Request, frozen=True):
    experiment: str
    run_id: str

    def run(self, session: Session) -> None:
        experiment = session.workspace.experiment(self.experiment)
        session.select(experiment)
        experiment.recall(self.run_id)


class Freeze(Request, frozen=True):
    def run(self, session: Session) -> None:
        session.at_rest().freeze()


class KeepBaseline(Request, frozen=True):
    reason: str

    def run(self, session: Session) -> None:
        session.at_rest().keep_baseline(self.reason)


class Release(Request, frozen=True):
    """Release the receipt that the learner was shown, whatever another tab has frozen since."""

    receipt: str

    def run(self, session: Session) -> None:
        session.at_rest().release(session.workspace.store.get(Receipt, self.receipt))


class RollBack(Request, frozen=True):
    def run(self, session: Session) -> None:
        link = session.at_rest().last_to_release
        session.experiment.roll_back()
        session.select(link)


class ImportCandidate(Request, frozen=True):
    file: Upload

    def run(self, session: Session) -> None:
        model = read_checkpoint(self.file.data, self.file.name, session.tables)
        session.at_rest().import_candidate(model)


class ImportBaseline(Request, frozen=True):
    """Open an experiment on the file's baseline: on the task that it claims, else the one shown."""

    file: Upload

    def run(self, session: Session) -> None:
        model, c = read_checkpoint(self.file.data, self.file.name, session.tables), session.controls
        scenario = (model.imported and model.imported.scenario) or c.scenario
        rule = session.rule_for(scenario)
        session.select(session.workspace.import_baseline(model, scenario, c.seed, c.settings, rule))


class UseOwnBaseline(Request, frozen=True):
    """Judge the imported candidate in an experiment on the baseline that it says it came from."""

    def run(self, session: Session) -> None:
        model, workspace = session.experiment.candidate, session.workspace
        own = own_baseline(model, session.experiment)
        if own is None or own.scenario is None:
            raise BenchError("The candidate names no other baseline that can be opened here.")
        settings, scenario = session.controls.settings, own.scenario
        rule = session.rule_for(scenario)
        same = (
            each
            for each in reversed(workspace.experiments)
            if (each.scenario, each.rule) == (scenario, rule)
            and same_parameters(each.baseline.parameters, own.parameters)
        )
        experiment = next(same, None)
        if experiment is None and own.from_seed:
            experiment = workspace.train_baseline(scenario, own.seed, settings, rule)
        elif experiment is None:
            baseline = Model.of(own.parameters, "Stated baseline", imported=Imported(own.file))
            experiment = workspace.import_baseline(baseline, scenario, own.seed, settings, rule)
        session.select(experiment)
        experiment.import_candidate(model)


class ExportModel(Request, frozen=True):
    role: Literal["candidate", "baseline", "active"]
    form: Literal["json", "npy", "safetensors"]

    def run(self, session: Session) -> Download:
        experiment = session.experiment
        model = getattr(experiment, self.role)
        data = write_checkpoint(model, experiment.scenario, self.form)
        return Download(file_name(f"{model.label} {model.digest[:8]}", f".{self.form}"), data)
