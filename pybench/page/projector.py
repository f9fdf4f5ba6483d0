"""The next action of the projector's forward button, worked out from the experiment's history."""

from typing import Literal

from pybench.decision.chain import Chain
from pybench.decision.entries import Frozen, RolledBack
from pybench.maths.strategies import CORE_STRATEGIES, STRATEGIES
from pybench.page.routing import request
from pybench.page.session import Session
from pybench.record import Record


class Act(Record, frozen=True):
    kind: Literal["train", "adapt", "freeze", "release", "roll back", "choose"]
    title: str
    strategy: str = ""


@request
def next_act(session: Session) -> Act:
    """Train and adapt; ship and undo whatever is eligible; then go on to the next strategy."""
    if (experiment := session.current) is None:
        return Act("train", "Train baseline")
    history, candidate = experiment.history, experiment.candidate
    last = history.events[-1] if history.events else None
    untrained = not (candidate.own_recipe and candidate.own_recipe.updates)
    if (untrained or session.remaining) and not experiment.why_not_adapt():
        return Act("adapt", "Adapt")
    if isinstance(last, Frozen) and not experiment.why_not_release():
        return Act("release", "Release")
    in_service = not experiment.why_set_aside()
    serving = Chain(session.workspace, experiment).serving is experiment
    if serving and history.released and experiment.active.digest == candidate.digest:
        return Act("roll back", "Roll back")
    eligible = experiment.assess(candidate.parameters).verdict.eligible
    settled = isinstance(last, Frozen | RolledBack) or experiment.why_not_freeze()
    if in_service and eligible and not settled:
        return Act("freeze", "Freeze selection")
    names, chosen = list(CORE_STRATEGIES), history.settings.strategy
    name = names[(names.index(chosen) + 1) % len(names)] if chosen in names else names[0]
    return Act("choose", f"Choose {STRATEGIES[name].title}", name)
