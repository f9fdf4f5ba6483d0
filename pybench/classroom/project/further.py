"""The work that an assignment may require besides the project: a sweep, a first look, the studio.

Each is met by doing it, whatever its results.
"""

from collections.abc import Callable
from typing import NamedTuple

from pybench.analysis.plans import DeclaredSweep
from pybench.classroom.project.assignment import Extra
from pybench.classroom.project.project import Project
from pybench.evidence.ledger import first_look_warning
from pybench.maths.strategies import strategy_named
from pybench.studio.status import studio_shortfall
from pybench.wording import listing

SWEEP_SEEDS = 50


class Outcome(NamedTuple):
    met: bool
    detail: str


def sweep(project: Project) -> Outcome:
    terms = project.terms
    wanted = terms.required_strategies[1:]
    for declared in project.workspace.store.of(DeclaredSweep):
        plan = declared.plan
        covers = plan.scenario == terms.scenario and set(wanted) <= set(plan.strategies)
        if covers and declared.seeds_done == plan.seeds >= SWEEP_SEEDS:
            return Outcome(True, f"{plan.description}.")
    titles = listing([strategy_named(name).title for name in wanted])
    of = f", with {titles}" if titles else ""
    return Outcome(False, f"No sweep of {SWEEP_SEEDS} seeds or more has finished on this task{of}.")


def first_look(project: Project) -> Outcome:
    store, looked = project.workspace.store, False
    for history in (experiment.history for experiment in project.family):
        for key, results in history.evaluations.items():
            looked = looked or bool(results)
            if any(
                r.evidence == "first-look" and not first_look_warning(store, r) for r in results
            ):
                return Outcome(True, f"“{history.declarations[key].name}” had a first look.")
    if looked:
        return Outcome(False, "No evaluation so far counts as a first look.")
    return Outcome(False, "No frozen model has been measured on unseen cases.")


def studio(project: Project) -> Outcome:
    _, reasons = studio_shortfall(project.workspace.store)
    return Outcome(not reasons, " ".join(reasons) or "The checks pass, and a plan has run.")


CHECKS: dict[Extra, tuple[Callable[[Project], Outcome], str]] = {
    "sweep": (sweep, "Compare"),
    "first_look": (first_look, "Evidence"),
    "studio": (studio, "Studio"),
}
"""Each one's check, and the page on which it is done."""
