"""A workspace: every experiment of one person, over one store."""

from collections import defaultdict
from collections.abc import Iterable

from msgspec.structs import replace

from pybench.decision.contracts import Contract
from pybench.decision.declaring import put_in_force, rules_on
from pybench.decision.entries import AnyEvent, Progress, Setup
from pybench.decision.experiment import Experiment
from pybench.decision.history import History, split_histories
from pybench.decision.models import Model, train_baseline
from pybench.decision.rules import Rule
from pybench.decision.store import Store
from pybench.decision.task_rules import defaults_of, rule_of, under
from pybench.errors import BenchError
from pybench.maths.recipes import DEFAULT_SEED, Settings
from pybench.maths.tasks import Scenario
from pybench.record import Entry, new_id
from pybench.wording import plural


class Workspace:
    def __init__(self, owner: str = "") -> None:
        self.owner = owner
        self.id = new_id() if owner else ""
        """What every copy of this workspace shares. Empty while its origin is unknown."""
        self.store = Store()
        self.experiments: list[Experiment] = []
        """In the order in which they were stored, which does not depend on any clock."""

    def __repr__(self) -> str:
        of = f" of {self.owner}" if self.owner else ""
        return f"<Workspace{of}: {plural(len(self.experiments), 'experiment')}>"

    def train_baseline(
        self,
        scenario: Scenario | None = None,
        seed: int = DEFAULT_SEED,
        settings: Settings | None = None,
        rule: Rule | Contract | None = None,
    ) -> Experiment:
        """Open an experiment on the baseline of `seed`, by default under the task's rule."""
        scenario = scenario or Scenario.named()
        baseline = train_baseline(scenario, seed)
        return self._begin(scenario, seed, baseline, settings, rule)

    def import_baseline(
        self,
        model: Model,
        scenario: Scenario | None = None,
        seed: int = DEFAULT_SEED,
        settings: Settings | None = None,
        rule: Rule | Contract | None = None,
    ) -> Experiment:
        """Open an experiment on a baseline from elsewhere. Every receipt will say so."""
        # Support ends only with a reason on the record, and an import brings no record.
        scenario = replace(scenario or Scenario.named(), ended=())
        return self._begin(scenario, seed, model.as_import(), settings, rule)

    def change_contract(self, task: Scenario, contract: Contract, reason: str) -> Scenario:
        """Put a new version in force, and return the task under it. No experiment changes."""
        if task.data is None:
            raise BenchError(f"{task} keeps its rule. Only a task from your own data has another.")
        return under(task, put_in_force(self.store, task, rule_of(task, contract), reason))

    def experiment(self, experiment_id: str) -> Experiment:
        for experiment in self.experiments:
            if experiment.id == experiment_id:
                return experiment
        raise BenchError(f"This workspace has no experiment {experiment_id[:80]!r}.")

    def add_entries(self, entries: Iterable[Entry], *, saved: bool = False) -> int:
        """Take the set union with `entries`, and return how many were new.

        An `Experiment` in the caller's hands stays on its own history, also when that history
        turns out to have diverged from another. For entries from a file, use `merge`, which
        recomputes them first.
        """
        added = sum(self.store.add(entry, saved=saved) for entry in entries)
        if added:
            self._derive_experiments()
        return added

    def open(self, setup: Setup) -> Experiment:
        experiment = Experiment(self.store, setup.id, History(self.store, setup))
        self.store.add(setup)
        self.store.look_at(experiment.history.suite)
        self.experiments.append(experiment)
        if setup.follows:
            self._join_links()
        if not setup.settings.method.trains:
            experiment.restart()
        return experiment

    def holders(self) -> dict[tuple[int, str], Experiment]:
        """By link number and step, the first experiment whose history has that step."""
        return {
            (each.scenario.link, step.id): each
            for each in reversed(self.experiments)
            for step in (each.history.setup, *each.history.events)
        }

    def _begin(
        self,
        scenario: Scenario,
        seed: int,
        baseline: Model,
        settings: Settings | None,
        chosen: Rule | Contract | None,
    ) -> Experiment:
        rule, known = rule_of(scenario, chosen), rules_on(self.store, scenario)
        carried = scenario.data and scenario.data.rule
        if chosen is None and known and (carried is None or rule in known):
            rule = known[-1] if known[-1].contract else rule  # it may have changed since
        settings = settings or defaults_of(under(scenario, rule)).settings
        setup = Setup(scenario, seed, baseline, settings, rule)  # refuses before anything is stored
        return self.open(replace(setup, rule=put_in_force(self.store, scenario, setup.rule)))

    def _derive_experiments(self) -> None:
        events: defaultdict[str, list[AnyEvent]] = defaultdict(list)
        for entry in self.store:
            if isinstance(entry, AnyEvent):
                events[entry.experiment].append(entry)
        by_updates = sorted(self.store.of(Progress), key=lambda progress: progress.updates)
        unfinished = {progress.after: progress for progress in by_updates}
        held = {experiment.history.head: experiment for experiment in self.experiments}
        self.experiments = []
        for setup in self.store.of(Setup):
            for key, chain in split_histories(setup, events[setup.id]).items():
                history = History(self.store, setup, chain)
                steps = [setup.id, *(event.id for event in chain)]
                head = next((step for step in reversed(steps) if step in held), "")
                experiment = held.pop(head, None) or Experiment(self.store, key, history)
                experiment.id, experiment.history = key, history
                experiment.progress = unfinished.get(history.head) if history.working else None
                self.experiments.append(experiment)
        self._join_links()

    def _join_links(self) -> None:
        """Give each later link of a chain the experiment that holds the step it follows."""
        later = [each for each in self.experiments if each.history.setup.follows]
        holders = self.holders() if later else {}
        for link in later:
            link.previous = holders.get((link.scenario.link - 1, link.history.setup.follows or ""))
