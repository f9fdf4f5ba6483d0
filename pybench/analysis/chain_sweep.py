"""How far a chain gets, over many seeds. Each seed's result is that of `run_chain`."""

from collections import Counter

import numpy as np
from msgspec.structs import replace

from pybench.analysis.plans import MAX_SEEDS
from pybench.decision.assessment import Gate
from pybench.decision.gauge import Gauge
from pybench.decision.rules import Rule
from pybench.decision.suites import monitoring_suite
from pybench.decision.task_rules import defaults_of, rule_of
from pybench.errors import check_count
from pybench.maths.batches import Start
from pybench.maths.draws import MAX_SEED
from pybench.maths.recipes import MAX_UPDATES, Settings
from pybench.maths.tasks import Scenario
from pybench.maths.training import adapt, start_from_seeds
from pybench.record import Record

_EXAMPLES_AT_ONCE = 400_000  # fitted between two chances to report progress or cancel


class ChainEnd(Record, frozen=True):
    seed: int
    releases: int
    diverged: bool
    first_device_drift: float
    """The first device's error under the last release, less its error under the baseline."""


class ChainSweep:
    """Seeds `first_seed` and up, some at a time. To cancel it, stop calling `step`."""

    def __init__(
        self,
        scenario: Scenario,
        settings: Settings,
        seeds: int,
        rule: Rule | None = None,
        first_seed: int = 1,
        updates: int | None = None,
    ) -> None:
        rule = rule_of(scenario, rule)
        updates = defaults_of(scenario).updates if updates is None else updates
        self.gauge = Gauge.of(scenario, rule)
        check_count("The number of seeds", seeds, 1, MAX_SEEDS)
        check_count("The first seed", first_seed, 0, MAX_SEED - seeds + 1)
        check_count("The number of training steps", updates, 1, MAX_UPDATES)
        self.scenario, self.settings, self.rule = scenario.first_link, settings, rule
        self.seeds, self.updates = range(first_seed, first_seed + seeds), updates
        self.ends: list[ChainEnd] = []

    def __repr__(self) -> str:
        return (
            f"<ChainSweep of {len(self.seeds):,} seeds; chains by releases made: {self.reached()}>"
        )

    def run(self) -> "ChainSweep":
        while self.step():
            pass
        return self

    def step(self) -> int:
        """Run the next seeds' chains to their ends. Return how many."""
        rows = len(self.scenario.training_examples("old").x)
        per_seed = (
            self.scenario.baseline_updates * rows
            + self.scenario.links * self.settings.work(self.updates).new_examples
        )
        seeds = self.seeds[len(self.ends) :][: max(1, _EXAMPLES_AT_ONCE // per_seed)]
        if seeds:
            self.ends += self._run(seeds)
        return len(seeds)

    def reached(self) -> list[int]:
        """How many chains ended after 0, 1, 2… releases."""
        counts = Counter(end.releases for end in self.ends)
        return [counts[releases] for releases in range(self.scenario.links + 1)]

    def median_drift(self, releases: int) -> float | None:
        drifts = [end.first_device_drift for end in self.ends if end.releases == releases]
        return float(np.median(drifts)) if drifts else None

    def _run(self, seeds: range) -> list[ChainEnd]:
        baselines = start_from_seeds(self.scenario, seeds).baseline
        served, going = [baselines], np.arange(len(seeds), dtype=np.intp)
        releases, diverged = np.zeros(len(seeds), np.int64), np.zeros(len(seeds), np.bool_)
        for link in range(1, self.scenario.links + 1):
            scenario, earlier = replace(self.scenario, link=link), [each[going] for each in served]
            start = Start(scenario, np.array(seeds, np.uint64)[going], earlier[-1])
            (trained,) = adapt(start, [self.settings], range(1, self.updates + 1))
            gate = Gate(monitoring_suite(scenario), self.rule, earlier[-1], earlier)
            eligible = np.array([each.eligible for each in gate.judge(trained.parameters)])
            released = eligible & ~trained.diverged
            diverged[going], going = trained.diverged, going[released]
            releases[going] += 1
            served.append(served[-1].copy())
            served[-1][going] = trained.parameters[released]
            if not going.size:
                break
        first = self.scenario.task.monitoring(0)
        drifts = self.gauge.error(served[-1], first) - self.gauge.error(baselines, first)
        return list(map(ChainEnd, seeds, releases.tolist(), diverged.tolist(), drifts.tolist()))
