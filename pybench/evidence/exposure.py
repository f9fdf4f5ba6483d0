"""Exposure: which of a suite's cases this record has shown before.

Cases are recognised by their content, never by a suite's name or file. A local ledger cannot know
what was seen elsewhere, so the most that it says is "no exposure recorded here".
"""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

import numpy as np

from pybench.decision.assessment import measured_devices, retained_devices
from pybench.decision.entries import Declared, KnownSuite
from pybench.decision.rules import RULE, Rule
from pybench.decision.store import Store
from pybench.decision.suites import Suite
from pybench.errors import BenchError
from pybench.evidence.overlap import EXACT, CaseIndex, Coordinates
from pybench.maths.tasks import Examples, Scenario, Task
from pybench.record import Record
from pybench.wording import listing, plural

FIRST_LOOK_OVERLAP = 0.05


def public_cases(task: Task) -> str:
    """What a task's monitoring suite is called."""
    return "the validation rows" if task.measured else "the validation set"


def describe(suite: Suite, rule: Rule = RULE) -> str:
    """A suite's kind, how many of its cases `rule` measures, and none of their values."""
    scenario, public = suite.scenario, public_cases(suite.scenario.task).removeprefix("the ")
    kinds = {"fresh-v1": "Fresh draw", "sealed-v1": "Sealed rows", "imported-v1": "Imported"}
    kind = kinds.get(suite.version, public.capitalize())
    devices = measured_devices(scenario, rule)
    try:
        counts = {scenario.task.names[d]: len(suite.examples_of(d).x) for d in devices}
    except BenchError:
        return f"{kind}, which this copy of the task does not hold"
    if scenario.task.measured or scenario.links > 1:
        return f"{kind}, {listing([f'{count:,} of {name}' for name, count in counts.items()])}"
    old, new = counts.values()
    return f"{kind}, {old:,} old and {plural(new, 'new case')}"


class Overlap(Record, frozen=True):
    """`cases` of the suite lie within `tolerance` of those of `source`."""

    source: str
    cases: int
    tolerance: float | None
    """None for rounded measurements, of which each has its own."""
    looks: int

    def __str__(self) -> str:
        within = f" (within {self.tolerance:g})" if self.tolerance else ""
        how = "" if self.tolerance == EXACT else f" after rounding{within}"
        shown = f", looked at {plural(self.looks, 'time')}" if self.looks else ""
        return f"{self.cases:,} match {self.source}{how}{shown}"


class Exposure(Record, frozen=True):
    cases: int
    """Distinct cases: repeating one cannot dilute the overlap."""
    seen: int
    overlaps: list[Overlap]

    @property
    def first_look(self) -> bool:
        return self.seen < FIRST_LOOK_OVERLAP * self.cases

    def __str__(self) -> str:
        share = f"{self.seen:,} of {self.cases:,} cases ({self.seen / max(1, self.cases):.1%})"
        sources = "; ".join(str(overlap) for overlap in self.overlaps[:3])
        if not self.first_look:
            return f"Seen before: {share}. {sources}."
        overlap = f" Overlap: {share}, under {FIRST_LOOK_OVERLAP:.0%}." if self.seen else ""
        return f"No exposure recorded here.{overlap}"


@dataclass(eq=False)
class CaseSet:
    """One task's suites that have the same cases. The ledger has a line for each such set."""

    scenario: Scenario
    coordinates: Coordinates
    public_name: str = ""
    """Set for cases that count as seen with no look."""
    suites: list[Suite] = field(default_factory=list)
    description: str = ""
    """The description of the first of `suites`."""


def _identity(scenario: Scenario) -> str | None:
    return scenario.data.identity if scenario.data else None


class KnownCases:
    """Every set of cases that a store knows. Get one with `known_cases`."""

    def __init__(self, wide_rules: dict[str, Rule]) -> None:
        self.wide_rules = wide_rules
        """For each suite that was declared under a rule that keeps every device, that rule."""
        self.store_size = 0
        self.sets: list[CaseSet] = []
        self._by_content: dict[tuple[Scenario, bytes], CaseSet] = {}
        self._by_suite: dict[str, CaseSet] = {}
        self._scenarios: set[Scenario] = set()
        self._index: CaseIndex | None = None
        self._only_imported: set[Scenario] = set()

    def catch_up(self, store: Store) -> None:
        self.store_size = len(store)
        for known in store.of(KnownSuite):
            if known.id not in self._by_suite:
                self._add_task(known.suite.scenario)
                cases = self._set_for(known.suite.scenario, self._coordinates(known.suite))
                cases.suites.append(known.suite)
                rule = self.wide_rules.get(known.id, RULE)
                cases.description = cases.description or describe(known.suite, rule)
                self._by_suite[known.id] = cases
        for table in store.tables:  # the bench draws a table's rows before anything is trained
            if table.identity not in map(_identity, self._scenarios):
                self._add_task(scenario := Scenario.of(table))
                self._only_imported.add(scenario)

    def set_of(self, identity: str) -> CaseSet:
        return self._by_suite[identity]

    def exposure(
        self, suite: Suite, looks_at: Callable[[str], int], rule: Rule = RULE, *, now: bool = False
    ) -> Exposure:
        """`looks_at` gives the number of results shown on a suite, by its identity.

        A table that was only imported counts `now`, but not against a look that is on the record.
        """
        self._add_task(suite.scenario)
        used = set(map(_identity, self._scenarios - self._only_imported))
        aside = {each for each in self._only_imported if not now or _identity(each) in used}
        self._index = self._index or CaseIndex([each.coordinates for each in self.sets])
        own = self._by_suite.get(suite.identity)
        placed = own and (suite.identity in self.wide_rules or not rule.keeps_every_device)
        coordinates = own.coordinates if own and placed else self._coordinates(suite, rule)
        seen, overlaps = np.zeros(len(coordinates.x), np.bool_), []
        for position, match in sorted(self._index.matches(coordinates).items()):
            source = self.sets[position]
            looks = sum(looks_at(each.identity) for each in source.suites)
            if looks or (source.public_name and source.scenario not in aside):
                seen[match.cases] = True
                name = source.public_name or f"suite {source.suites[0].identity[:8]}"
                if source.scenario != suite.scenario:
                    name += f" of {source.scenario.title}"
                overlaps.append(Overlap(name, len(match.cases), match.tolerance, looks))
        overlaps.sort(key=lambda overlap: -overlap.cases)
        return Exposure(len(seen), int(seen.sum()), overlaps)

    def _coordinates(self, suite: Suite, rule: Rule = RULE) -> Coordinates:
        scenario, rule = suite.scenario, self.wide_rules.get(suite.identity, rule)
        public = suite.version == "monitoring-v1"
        earlier = scenario.supported if public else retained_devices(scenario, rule)
        return _place(scenario, earlier, suite.examples_of, imported=bool(suite.cases))

    def _add_task(self, scenario: Scenario) -> None:
        self._only_imported.discard(scenario)
        if scenario not in self._scenarios:
            self._scenarios.add(scenario)
            task = scenario.task
            training = "the training rows" if task.measured else "the training coordinates"
            for name, part in ((training, task.training), (public_cases(task), task.monitoring)):
                self._set_for(
                    scenario, _place(scenario, scenario.supported, part)
                ).public_name = name

    def _set_for(self, scenario: Scenario, coordinates: Coordinates) -> CaseSet:
        key = (scenario, coordinates.x.tobytes())
        if key not in self._by_content:
            self._by_content[key] = CaseSet(scenario, coordinates)
            self.sets.append(self._by_content[key])
            self._index = None
        return self._by_content[key]


_KNOWN: WeakKeyDictionary[Store, KnownCases] = WeakKeyDictionary()


def known_cases(store: Store) -> KnownCases:
    """A store only grows, so its cases are indexed once and then added to."""
    known = _KNOWN.get(store)
    if known is None or known.store_size != len(store):
        wide = {
            each.suite: each.rule for each in store.of(Declared) if each.rule.keeps_every_device
        }
        if known is None or known.wide_rules != wide:
            known = _KNOWN[store] = KnownCases(wide)
        known.catch_up(store)
    return known


def exposure(
    suite: Suite, store: Store, looks: Mapping[str, int] | None = None, rule: Rule = RULE
) -> Exposure:
    """Set `suite` against training, the public grid and every suite with recorded `looks`.

    `looks` counts results by suite identity, and is by default the store's whole ledger. `rule`
    says which devices count in a suite that has not been declared yet.
    """
    counts = store.looks if looks is None else looks
    return known_cases(store).exposure(
        suite, lambda identity: counts.get(identity, 0), rule, now=True
    )


def _place(
    scenario: Scenario,
    earlier: list[int],
    examples_of: Callable[[int], Examples],
    *,
    imported: bool = False,
) -> Coordinates:
    """The cases of the `earlier` devices and of the new one."""
    examples = {}
    for device in (*earlier, scenario.link):
        with suppress(BenchError):  # a receipt's copy of a table may lack sealed rows
            examples[device] = examples_of(device)
    if scenario.table is None:
        return Coordinates.of_inputs({device: x for device, (x, _) in examples.items()})
    from pybench.evidence.table_cases import TableCases  # the page starts without it

    return TableCases(scenario.table, list(examples.values()), imported=imported)
