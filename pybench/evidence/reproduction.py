"""Retrain a model from its recipe. That can show "reproduced", and never "authenticated"."""

from typing import Literal

from pybench.decision.models import Model, train
from pybench.maths.network import NAMES, same_parameters
from pybench.record import Record


class Reproduction(Record, frozen=True):
    status: Literal["reproduced", "differs", "no recipe"]
    largest_difference: float | None
    summary: str


def reproduce(model: Model) -> Reproduction:
    """Run `model`'s recipe here, and compare the parameters within 1e-9."""
    if model.recipe is None:
        return Reproduction("no recipe", None, "No recipe: there is nothing to retrain.")
    if not model.recipe.scenario.has_data:
        summary = f"No recipe that can be run: the data of {model.recipe.scenario} is not here."
        return Reproduction("no recipe", None, summary)
    outcome = train(model.recipe)
    retrained = outcome.model.parameters
    gaps = [abs(a - b) for a, b in zip(model.parameters, retrained, strict=True)]
    gap = max(gaps)
    if outcome.diverged_at:
        summary = f"Differs: the recipe diverges at update {outcome.diverged_at}."
        return Reproduction("differs", gap, summary)
    if not same_parameters(model.parameters, retrained):
        summary = (
            f"Differs: the recipe gives other parameters, {NAMES[gaps.index(gap)]} by {gap:.3g}."
        )
        return Reproduction("differs", gap, summary)
    start = " from the array that it states" if model.recipe.start else ""
    return Reproduction(
        "reproduced",
        gap,
        f"Reproduced: the recipe gives these parameters{start}. "
        "That does not show who ran it, when, or that no other runs were tried.",
    )
