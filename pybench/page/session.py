"""What one open page holds between its requests."""

from typing import TYPE_CHECKING, Any, NamedTuple

from msgspec.structs import replace

from pybench.decision.declaring import in_force, on_offer
from pybench.decision.entries import Adapted, Progress
from pybench.decision.experiment import Experiment
from pybench.decision.rules import RULE, Rule, rule_named
from pybench.decision.task_rules import defaults_of, rule_of
from pybench.decision.workspace import Workspace
from pybench.errors import BenchError, check_count, require
from pybench.maths.draws import MAX_SEED
from pybench.maths.recipes import DEFAULT_SEED, DEFAULT_UPDATES, MAX_UPDATES, Settings
from pybench.maths.tasks import Scenario, Table
from pybench.page.jobs import Jobs
from pybench.record import Record

if TYPE_CHECKING:
    from pybench.analysis.chain_sweep import ChainSweep
    from pybench.analysis.plans import DeclaredSweep
    from pybench.analysis.sweep import Sweep
    from pybench.classroom.marking.class_batch import MarkingBatch
    from pybench.evidence.merge import Merged
    from pybench.formats.workspace_files import WorkspaceFile

TRAINING = "Train"
"""The name of the job that adapts the candidate."""


class Controls(Record, frozen=True):
    """The values of the controls. The page stores them, but they are not part of the record."""

    experiment: str | None = None
    scenario: Scenario = Scenario.named()
    seed: int = DEFAULT_SEED
    settings: Settings = Settings()
    updates: int = DEFAULT_UPDATES
    rule: str = RULE.name
    """The built-in rule for a chain. A task's contract comes before it."""

    def __post_init__(self) -> None:
        rule_named(self.rule)
        check_count("Seed", self.seed, 0, MAX_SEED)
        check_count("The number of training steps", self.updates, 1, MAX_UPDATES)

    def on(self, scenario: Scenario) -> "Controls":
        """These controls on another task. If that has other defaults, they apply."""
        usual = defaults_of(scenario)
        if usual == defaults_of(self.scenario):
            return replace(self, scenario=scenario)
        settings = replace(self.settings, capacity=usual.settings.capacity)
        return replace(self, scenario=scenario, settings=settings, updates=usual.updates)


class IncomingWork(NamedTuple):
    """A workspace that has been read and recomputed, before it is opened or merged."""

    file: "WorkspaceFile"
    workspace: Workspace
    merged: "Merged"
    """What came of adding the file's entries to `workspace`, which was empty."""


class Session:
    def __init__(self) -> None:
        self.batch: MarkingBatch | None = None
        """The class that is being marked, whichever workspace is open."""
        self.incoming: IncomingWork | None = None
        """Work that waits to be opened, also while the page moves to another workspace for it."""
        self.jobs = Jobs()
        self.staged = bytearray()
        """The parts of a long message that have come so far."""
        self.reset()

    def reset(self) -> None:
        self.pause()
        self.workspace = Workspace()
        self.current: Experiment | None = None
        """None until the chosen task and seed have a baseline."""
        self._controls = Controls()
        self.preferences: dict[str, Any] = {}
        """The page's own choices, which Python only carries to and from a file."""
        self.sweep: tuple[DeclaredSweep, Sweep] | None = None
        self.chain_sweep: ChainSweep | None = None

    @property
    def experiment(self) -> Experiment:
        if self.current is None:
            raise BenchError("Train a baseline first.")
        return self.current

    @property
    def training(self) -> bool:
        """Whether this page is advancing `current.progress`. If not, that run was interrupted."""
        return TRAINING in self.jobs

    @property
    def tables(self) -> list[Table]:
        """The workspace's tables, which a file or a request may name without holding them."""
        return self.workspace.store.tables

    def paused_experiment(self) -> Experiment:
        """The experiment, with this page's training paused."""
        self.pause()
        return self.experiment

    @property
    def controls(self) -> Controls:
        if self.current is None:
            if data := self._controls.scenario.data:
                self.workspace.store.corrections.apply_to(data)
            scenario = in_force(self.workspace.store, self._controls.scenario.first_link)
            rule = self._controls.rule if scenario.links > 1 else RULE.name  # else they agree
            return replace(self._controls, experiment=None, scenario=scenario, rule=rule)
        history = self.current.history
        return Controls(
            self.current.id,
            history.setup.scenario,
            history.setup.seed,
            history.settings,
            self._controls.updates,
            RULE.name if history.setup.rule.contract else history.setup.rule.name,
        )

    @property
    def rule(self) -> Rule:
        """The experiment's, or on an empty bench the one that a baseline would get."""
        controls = self.controls
        return (
            self.current.rule if self.current else self._rule_on(controls.scenario, controls.rule)
        )

    def why_no_results(self, scenario: Scenario) -> str | None:
        return "Declare the contract first." if on_offer(self.workspace.store, scenario) else None

    def rule_for(self, scenario: Scenario) -> Rule:
        """The rule of an experiment that is opened on `scenario` now."""
        require(self.why_no_results(scenario))
        return self._rule_on(scenario, self.controls.rule)

    def _rule_on(self, scenario: Scenario, chosen: str) -> Rule:
        if (rule := rule_of(in_force(self.workspace.store, scenario))).contract:
            return rule
        return rule_named(chosen) if scenario.link == 1 and scenario.links > 1 else RULE

    def select(self, experiment: Experiment | None) -> None:
        """Show `experiment`, or with None an empty bench on the same task."""
        self.pause()
        self._controls = self.controls.on(experiment.scenario) if experiment else self.controls
        self.current = experiment

    def start_from(self, controls: Controls) -> None:
        """Show the experiment that `controls` names, if it is here, or else an empty bench."""
        found = (each for each in self.workspace.experiments if each.id == controls.experiment)
        self.select(next(found, None))
        self._controls = controls

    def set_controls(self, controls: Controls) -> None:
        """A change of task, seed or rule selects the latest experiment that has those, or none."""
        before = self.controls
        if _start_of(controls.scenario, controls.seed, controls.rule) != _start_of(
            before.scenario, before.seed, before.rule
        ):
            self.select(self._latest_like(controls))
        elif self.current and controls.settings != before.settings:
            self.pause()
            self.current.use(controls.settings)
        self._controls = controls

    def set_updates(self, updates: int) -> None:
        self._controls = replace(self._controls, updates=updates)

    def pause(self) -> None:
        """Stop this page's training, if any, and keep what it has done."""
        self.jobs.cancel(TRAINING)

    def keep_progress(self) -> None:
        """Store the plan that is under way, also before its first update."""
        if self.current and self.current.progress:
            self.workspace.store.add(self.current.progress)

    def step(self) -> None:
        """Make one update, which counts towards a paused plan."""
        experiment = self.paused_experiment()
        experiment.begin_training(self.remaining or 1)
        experiment.advance(1)
        experiment.stop_training()

    @property
    def remaining(self) -> int:
        """How many updates of a paused or interrupted plan are left."""
        if self.current is None:
            return 0
        progress = self.current.progress or self._paused(self.current)
        return progress.target - progress.updates if progress else 0

    def _paused(self, experiment: Experiment) -> Progress | None:
        """The stored plan that the latest event stopped before its end, if there is one."""
        last = next(reversed(experiment.history.events), None)
        if not isinstance(last, Adapted):
            return None
        plans = reversed(self.workspace.store.of(Progress))
        plan = next((each for each in plans if each.after == last.previous), None)
        return plan if plan and plan.outcome == last.outcome else None

    def _latest_like(self, controls: Controls) -> Experiment | None:
        task = controls.scenario.first_link
        rule = self._rule_on(task, controls.rule)
        for each in reversed(self.workspace.experiments):
            agree = each.rule == rule or (
                task.links == 1 and not (each.rule.contract or rule.contract)
            )
            same = agree and (each.scenario.first_link, each.history.setup.seed) == (
                task,
                controls.seed,
            )
            same = same and _labels_of(each.scenario) == _labels_of(task)
            if same and not (each.first_link.baseline.imported or each.why_set_aside()):
                return each
        return None


def _labels_of(scenario: Scenario) -> str:
    return scenario.table.labels_digest if scenario.table else ""


def _start_of(scenario: Scenario, seed: int, rule: str) -> tuple[Scenario, int, str | None]:
    """The task, seed and rule that all links of a chain share. The rule matters only in a chain."""
    return scenario.first_link, seed, rule if scenario.links > 1 else None


class UploadedFile(Record, frozen=True):
    name: str
    data: bytes


class Download(Record, frozen=True):
    name: str
    data: bytes
