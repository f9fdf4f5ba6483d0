"""The bench's actions: train, freeze, release, roll back, import and export."""

from typing import Literal

from pybench.analysis.stopping import model_at
from pybench.decision.chain import Chain
from pybench.decision.explanation import Explanation
from pybench.decision.models import Imported, Model, prepare_baseline
from pybench.decision.receipts import Receipt
from pybench.errors import BenchError, require
from pybench.formats.checkpoint_files import write_checkpoint
from pybench.formats.file_names import file_name
from pybench.importers.checkpoints import read_checkpoint
from pybench.importers.value_orders import (
    OrderQuestion,
    ValueOrder,
    in_stated_order,
    order_question,
)
from pybench.maths.network import same_parameters
from pybench.maths.tasks import Scenario
from pybench.page.active_model import why_not_current
from pybench.page.cards import (
    BASELINE_IS_FIXED,
    Exact,
    OwnBaseline,
    exact_numbers,
    own_baseline,
    stated_baseline,
)
from pybench.page.jobs import PageJob
from pybench.page.pictures import Pictures, pictures
from pybench.page.routing import request
from pybench.page.session import Download, Session, UploadedFile
from pybench.page.trace import place_on_trace
from pybench.record import Record


@request
def fit_baseline(session: Session) -> PageJob[float, None]:
    """Do the work of `train_baseline` ahead of it, yielding the share done. Records nothing."""
    scenario, seed = session.controls.scenario.first_link, session.controls.seed
    for done in prepare_baseline(scenario, seed):
        yield done / scenario.baseline_updates


@request
def train_baseline(session: Session) -> None:
    if session.current:
        raise BenchError(BASELINE_IS_FIXED)
    c = session.controls
    rule = session.rule_for(c.scenario)
    session.select(session.workspace.train_baseline(c.scenario, c.seed, c.settings, rule))


@request
def train(session: Session, resume: bool) -> PageJob[None, None]:
    """Make the chosen number of updates, or the rest of a paused or interrupted plan.

    Each step makes as many updates as the page asks for. Cancelling pauses the plan.
    """
    experiment = session.experiment
    experiment.begin_training(session.remaining if resume else session.controls.updates)
    try:
        while experiment.progress:
            updates = yield None
            if experiment.progress:  # another tab may have acted on this experiment since
                experiment.advance(updates)
    finally:
        if experiment.progress:  # a stored plan can be continued, even with no update made
            experiment.store.add(experiment.progress)
        experiment.stop_training()


@request
def step(session: Session) -> None:
    session.step()


class Moment(Record, frozen=True):
    """The candidate as it was after an earlier update."""

    update: int
    verdict: Explanation
    place: list[float]
    """On the gate's plane of the run's trace."""
    pictures: Pictures
    exact: Exact


@request
def scrub(session: Session, update: int, leaves_end: bool) -> Moment:
    """Show an earlier update. Each move away from the run's last update counts as one look."""
    experiment = session.experiment
    model = model_at(experiment, update)
    found = experiment.assess(model.parameters)
    if leaves_end:
        experiment.store.look_at(experiment.history.suite)
    return Moment(
        update,
        found.explain(),
        place_on_trace(experiment, update),
        pictures(experiment, update, Chain(session.workspace, experiment).active),
        exact_numbers(found, model),
    )


@request
def take_update(session: Session, update: int) -> None:
    session.paused_experiment().take_update(update)


@request
def restart(session: Session) -> None:
    session.paused_experiment().restart()


@request
def recall(session: Session, experiment: str, run_id: str) -> None:
    session.select(session.workspace.experiment(experiment))
    session.experiment.recall(run_id)


@request
def freeze(session: Session) -> None:
    session.paused_experiment().freeze()


@request
def keep_baseline(session: Session, reason: str) -> None:
    experiment = session.paused_experiment()
    require(why_not_current(experiment, Chain(session.workspace, experiment)))
    experiment.keep_baseline(reason)


@request
def release(session: Session, receipt: str) -> None:
    """Release the receipt that the learner was shown, whatever another tab has frozen since."""
    session.paused_experiment().release(session.workspace.store.get(Receipt, receipt))


@request
def roll_back(session: Session, release: str | None = None) -> None:
    """Withdraw the release that users have, unless it is no longer the `release` that was shown."""
    chain = Chain(session.workspace, session.paused_experiment())
    link = chain.serving
    if release and chain.standing and release != chain.standing[-1].id:
        raise BenchError("Another tab has changed the active model. Nothing was rolled back.")
    chain.roll_back()
    session.select(link)


@request
def import_candidate(
    session: Session, file: UploadedFile, order: ValueOrder | None = None
) -> OrderQuestion | None:
    """Import the file's model, unless its verdict depends on an order that it does not state.

    On an empty bench, this first opens the baseline that the file names.
    """
    model = in_stated_order(read_checkpoint(file.data, file.name, session.tables), order)
    if session.current is None:
        own = stated_baseline(model, session.controls.scenario)
        if own is None or own.scenario is None:
            raise BenchError(
                "It names no baseline that can be opened here. Train a baseline first."
            )
        _open_baseline(session, own, own.scenario)
    experiment = session.paused_experiment()
    if question := order_question(model, experiment.assess):
        experiment.store.look_at(experiment.history.suite)
        return question
    experiment.import_candidate(model)
    return None


@request
def import_baseline(session: Session, file: UploadedFile) -> None:
    """Open an experiment on the file's baseline: on the task that it names, or the one shown."""
    model, c = read_checkpoint(file.data, file.name, session.tables), session.controls
    scenario = (model.imported and model.imported.scenario) or c.scenario
    rule = session.rule_for(scenario)
    session.select(session.workspace.import_baseline(model, scenario, c.seed, c.settings, rule))


@request
def use_own_baseline(session: Session) -> None:
    """Judge the imported candidate in an experiment on the baseline that it says it came from."""
    model = session.experiment.candidate
    own = own_baseline(model, session.experiment)
    if own is None or own.scenario is None:
        raise BenchError("The candidate names no other baseline that can be opened here.")
    _open_baseline(session, own, own.scenario)
    session.experiment.import_candidate(model)


def _open_baseline(session: Session, own: OwnBaseline, scenario: Scenario) -> None:
    """Select the latest experiment on this baseline, or a new one."""
    workspace, settings = session.workspace, session.controls.settings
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


@request
def export_model(
    session: Session,
    role: Literal["candidate", "baseline", "active"],
    form: Literal["json", "npy", "safetensors"],
    update: int | None = None,
) -> Download:
    """With `update`, the candidate is exported as it was after that update."""
    experiment = session.experiment
    if role == "active":
        experiment = Chain(session.workspace, experiment).serving
    model = getattr(experiment, role)
    if role == "candidate" and update is not None:
        model = model_at(experiment, update)
    data = write_checkpoint(model, experiment.scenario, form)
    return Download(file_name(f"{model.label} {model.digest[:8]}", f".{form}"), data)
