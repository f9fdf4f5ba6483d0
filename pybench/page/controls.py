"""The controls, set one at a time or all at once from a link."""

from collections.abc import Callable
from typing import Any, Literal
from urllib.parse import parse_qsl, urlencode

from msgspec.structs import replace

from pybench.errors import BenchError
from pybench.maths.tasks import Scenario
from pybench.page.session import Controls, Request, Session
from pybench.typed_numbers import read_decimal, read_whole

ControlName = Literal[
    "scenario", "task-frequency", "seed", "strategy", "capacity", "replay-frequency", "updates"
]


def _setting(controls: Controls, **change: Any) -> Controls:
    return replace(controls, settings=replace(controls.settings, **change))


# In the order in which a link applies them: a scenario brings its own task frequency.
_SETTERS: dict[ControlName, Callable[[Controls, str], Controls]] = {
    "scenario": lambda c, text: replace(c, scenario=Scenario.named(text)),
    "task-frequency": lambda c, text: replace(
        c, scenario=Scenario(c.scenario.name, read_decimal("Task frequency", text))
    ),
    "seed": lambda c, text: replace(c, seed=read_whole("Seed", text)),
    "strategy": lambda c, text: replace(c, settings=c.settings.under(text)),
    "capacity": lambda c, text: _setting(c, capacity=read_whole("Capacity", text)),
    "replay-frequency": lambda c, text: _setting(
        c, replay_frequency=read_whole("Replay frequency", text)
    ),
    "updates": lambda c, text: replace(c, updates=read_whole("Update count", text)),
}


class SetControl(Request, frozen=True):
    name: ControlName
    text: str

    def run(self, session: Session) -> None:
        session.set_controls(_SETTERS[self.name](session.controls, self.text))


class MakeLink(Request, frozen=True):
    """The part of an address, after its #, that carries the controls."""

    def run(self, session: Session) -> str:
        c = session.controls
        values: dict[ControlName, object] = {
            "scenario": c.scenario.name,
            "task-frequency": c.scenario.task_frequency,
            "seed": c.seed,
            "strategy": c.settings.strategy,
            "capacity": c.settings.capacity,
            "replay-frequency": c.settings.replay_frequency,
            "updates": c.updates,
        }
        return urlencode(list(values.items()))


class FollowLink(Request, frozen=True):
    """Start from a link's settings, on an empty bench. A link with any bad part changes nothing."""

    query: str

    def run(self, session: Session) -> None:
        given = dict(parse_qsl(self.query, keep_blank_values=True))
        if unknown := given.keys() - _SETTERS.keys():
            raise BenchError(f"The link has a setting {min(unknown)[:40]!r} that the bench lacks.")
        controls = Controls()
        for name, setter in _SETTERS.items():
            if name in given:
                controls = setter(controls, given[name])
        session.start_from(controls)


class SelectExperiment(Request, frozen=True):
    experiment: str | None

    def run(self, session: Session) -> None:
        session.select(session.workspace.experiment(self.experiment) if self.experiment else None)
