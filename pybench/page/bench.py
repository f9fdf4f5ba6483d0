"""The contract's actions, as the page asks for them."""

from typing import Literal

from pybench.decision.receipts import Receipt
from pybench.errors import BenchError
from pybench.files.checkpoints import read_checkpoint, write_checkpoint
from pybench.files.names import file_name
from pybench.page.session import Download, Request, Session, Upload

BASELINE_IS_FROZEN = (
    "This baseline is frozen for good. Another seed or task opens a new experiment."
)


class TrainBaseline(Request, frozen=True):
    def run(self, session: Session) -> None:
        if session.current:
            raise BenchError(BASELINE_IS_FROZEN)
        c = session.controls
        session.select(session.workspace.train_baseline(c.scenario, c.seed, c.settings))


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
        session.at_rest().roll_back()


class ImportCandidate(Request, frozen=True):
    file: Upload

    def run(self, session: Session) -> None:
        model = read_checkpoint(self.file.data, self.file.name)
        session.at_rest().import_candidate(model)


class ImportBaseline(Request, frozen=True):
    """Open an experiment on the file's baseline: on the task that it claims, else the one shown."""

    file: Upload

    def run(self, session: Session) -> None:
        model, c = read_checkpoint(self.file.data, self.file.name), session.controls
        scenario = (model.imported and model.imported.scenario) or c.scenario
        session.select(session.workspace.import_baseline(model, scenario, c.seed, c.settings))


class ExportModel(Request, frozen=True):
    role: Literal["candidate", "baseline", "active"]
    form: Literal["json", "npy", "safetensors"]

    def run(self, session: Session) -> Download:
        experiment = session.experiment
        model = getattr(experiment, self.role)
        data = write_checkpoint(model, experiment.scenario, self.form)
        return Download(file_name(f"{model.label} {model.digest[:8]}", f".{self.form}"), data)
