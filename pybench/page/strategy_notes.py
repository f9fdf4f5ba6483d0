"""The chosen strategy as the page introduces it: its idea, its cost and its options."""

from msgspec import UNSET

from pybench.maths.recipes import Settings
from pybench.maths.strategies.options import CAPACITY, OPTIONS
from pybench.maths.strategies.strategy import Work
from pybench.maths.tasks import Scenario
from pybench.record import Record
from pybench.wording import listing, plural


class OptionField(Record, frozen=True):
    name: str
    title: str
    value: float
    whole: bool


class StrategyNote(Record, frozen=True):
    idea: str
    cost: str
    options: list[OptionField]
    """All that are set. Compared runs must agree on them, even if the strategy uses none."""


def strategy_note(settings: Settings, updates: int, scenario: Scenario) -> StrategyNote:
    method, planned = settings.method, settings.updates_of(updates)
    work = settings.work(planned, scenario)
    kinds = {
        "new": work.new_examples,
        "old": work.retained_examples,
        "made-up": work.generated_examples,
    }
    used = listing([f"{count:,} {kind}" for kind, count in kinds.items() if count])
    cost = (
        f"Uses {used} examples in {plural(planned, 'training step')}."
        if planned
        else "Costs nothing."
    )
    return StrategyNote(
        f"{method.idea.removesuffix('.')} ({method.credit})." if method.credit else method.idea,
        f"Keeps {what_it_keeps(settings, work)}. {cost}",
        [
            OptionField(option.flag, option.title, value, option.whole)
            for option in OPTIONS
            if (value := getattr(settings, option.field)) is not UNSET
        ],
    )


def what_it_keeps(settings: Settings, work: Work) -> str:
    if work.stored_examples:
        return plural(work.stored_examples, "old example")
    if work.stored_parameters:
        return f"{settings.method.keeps} ({plural(work.stored_parameters, 'number')})"
    return "nothing" if CAPACITY in settings.options else settings.method.keeps
