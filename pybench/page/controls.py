"""The controls, set one at a time or all at once from a link."""

import re
from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode

from msgspec import UNSET
from msgspec.structs import replace

from pybench.codec import Decoder
from pybench.decision.declaring import usual_task
from pybench.decision.rules import RULE
from pybench.decision.store import Store
from pybench.errors import BenchError
from pybench.maths.strategies.options import OPTIONS, Option
from pybench.maths.tasks import Scenario, Table
from pybench.page.routing import request
from pybench.page.session import Controls, Session
from pybench.typed_numbers import read_decimal, read_whole


class _Control(NamedTuple):
    value: Callable[[Controls], object]
    """What a link says of it, or None or UNSET to leave it out."""
    changed: Callable[[Controls, str, Store], Controls]
    """The controls with this one set to a text. The store is the workspace's."""


def _option(option: Option) -> _Control:
    def changed(controls: Controls, text: str, _: Store) -> Controls:
        change = {option.field: option.read(text)}
        return replace(controls, settings=replace(controls.settings, **change))

    return _Control(lambda c: getattr(c.settings, option.field), changed)


def task_called(text: str, tables: list[Table]) -> Scenario:
    """A built-in task by its name, or one of the workspace's tables by its identity."""
    if not re.fullmatch("[0-9a-f]{64}", text):
        return Scenario.named(text)
    if (table := Decoder(tables).table(text)) is None:
        raise BenchError(
            "The link is for a task from data, which a link cannot carry. "
            "Open its task file, then follow the link again."
        )
    return Scenario.of(table)


# In the order in which a link applies them: a scenario brings its own task frequency, and a
# strategy its own strength.
_CONTROLS = {
    "scenario": _Control(
        lambda c: c.scenario.data.identity if c.scenario.data else c.scenario.name,
        lambda c, text, store: c.on(usual_task(store, task_called(text, store.tables))),
    ),
    "task-frequency": _Control(
        lambda c: c.scenario.task_frequency,
        lambda c, text, _: replace(
            c, scenario=replace(c.scenario, task_frequency=read_decimal("Task frequency", text))
        ),
    ),
    "baseline-updates": _Control(
        lambda c: c.scenario.baseline_updates if c.scenario.data else None,
        lambda c, text, _: c.on(
            replace(
                c.scenario,
                baseline_updates=read_whole("The baseline's step count", text),
            )
        ),
    ),
    "seed": _Control(
        lambda c: c.seed, lambda c, text, _: replace(c, seed=read_whole("Seed", text))
    ),
    "rule": _Control(
        lambda c: None if c.rule == RULE.name else c.rule, lambda c, text, _: replace(c, rule=text)
    ),
    "strategy": _Control(
        lambda c: c.settings.strategy,
        lambda c, text, _: replace(c, settings=c.settings.under(text)),
    ),
    **{option.flag: _option(option) for option in OPTIONS},
    "updates": _Control(
        lambda c: c.updates,
        lambda c, text, _: replace(c, updates=read_whole("The number of training steps", text)),
    ),
}


@request
def set_control(session: Session, name: str, text: str) -> None:
    if name not in _CONTROLS:
        raise BenchError(f"The bench has no control {name[:40]!r}.")
    session.set_controls(_CONTROLS[name].changed(session.controls, text, session.workspace.store))


@request
def make_link(session: Session) -> str:
    """The part of an address, after its #, that carries the controls."""
    values = {name: control.value(session.controls) for name, control in _CONTROLS.items()}
    return urlencode({name: v for name, v in values.items() if v not in (None, UNSET)})


@request
def follow_link(session: Session, query: str) -> bool:
    """Start from a link's settings, on an empty bench. A link with any bad part changes nothing.

    Answers whether it sets more than the seed, which is all that the guide leaves open.
    """
    given = dict(parse_qsl(query, keep_blank_values=True))
    if unknown := given.keys() - _CONTROLS.keys():
        raise BenchError(f"The link has a setting {min(unknown)[:40]!r} that the bench lacks.")
    controls = Controls()
    for name, control in _CONTROLS.items():
        if name in given:
            controls = control.changed(controls, given[name], session.workspace.store)
    session.start_from(controls)
    return controls != Controls(seed=controls.seed)


@request
def select_experiment(session: Session, experiment: str | None) -> None:
    session.select(session.workspace.experiment(experiment) if experiment else None)
