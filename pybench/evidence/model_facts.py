"""What is known of a model that is exported: what it was fitted on, its errors and its verdict."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from pybench.decision.explanation import EVIDENCE_TITLES, Arithmetic
from pybench.decision.models import Model
from pybench.decision.receipts import Receipt, check_receipt
from pybench.errors import BenchError
from pybench.evidence.exposure import describe
from pybench.evidence.verify import reproduce
from pybench.maths.network import mse, same_parameters
from pybench.maths.recipes import Recipe
from pybench.maths.tasks import Interval, Scenario, Task


class ModelFacts(NamedTuple):
    """All in the user's units, and by device name."""

    fitted_on: dict[str, Interval]
    """Empty if its training is not known."""
    rmse: dict[str, float]
    """On the public cases of each device so far."""
    verdict: list[str]

    @property
    def fitted_range(self) -> Interval | None:
        ends = [end for inputs in self.fitted_on.values() for end in inputs]
        return (min(ends), max(ends)) if ends else None


def model_facts(model: Model, scenario: Scenario, receipt: Receipt | None = None) -> ModelFacts:
    """The errors are measured here. Only `receipt` gives a verdict, and it must recompute."""
    task, earlier = scenario.task, []
    if receipt:
        _check_about(receipt, model, scenario)
        earlier = [each.model for each in receipt.lineage.served] if receipt.lineage else []
        earlier = earlier or [receipt.baseline.model]
    fitted = sorted(_fitted_devices(model, scenario, earlier))
    errors = [mse(model.parameters, *task.monitoring(each)) for each in range(scenario.link + 1)]
    return ModelFacts(
        {task.names[device]: _inputs(task, device) for device in fitted},
        {
            name: float(f"{task.y_axis.typical_error(float(error)):.6g}")
            for name, error in zip(task.names, errors, strict=False)
        },
        _verdict(model, receipt),
    )


def _check_about(receipt: Receipt, model: Model, scenario: Scenario) -> None:
    if check_receipt(receipt):
        raise BenchError("The receipt does not recompute. See pybench verify.")
    if receipt.scenario.first_link.key != scenario.first_link.key:
        raise BenchError(f"The receipt is for {receipt.scenario}, not for {scenario}.")
    if model.parameters not in (receipt.baseline.parameters, receipt.candidate.parameters):
        raise BenchError("The receipt is about other models than this one.")


def _fitted_devices(model: Model, scenario: Scenario, earlier: Sequence[Model]) -> set[int]:
    """The devices that `model` was adapted to, and those of the `earlier` model it started from."""
    if (recipe := _true_recipe(model, scenario)) is None:
        return set()
    devices = {recipe.scenario.link} if recipe.updates else set()
    if recipe.start is None:
        return devices | set(recipe.scenario.supported)
    for at, start in enumerate(earlier):
        if same_parameters(start.parameters, recipe.start):
            return devices | _fitted_devices(start, scenario, earlier[:at])
    return devices


def _true_recipe(model: Model, scenario: Scenario) -> Recipe | None:
    """An import's recipe is a claim, so it counts only if it reproduces the model on this task."""
    recipe = model.recipe
    if recipe is None or recipe.scenario.first_link.key != scenario.first_link.key:
        return None
    if model.imported is None:
        return recipe
    if recipe.scenario.data and scenario.data:  # a checkpoint names its table without holding it
        recipe = replace(recipe, scenario=replace(recipe.scenario, data=scenario.data))
    return recipe if reproduce(replace(model, recipe=recipe)).status == "reproduced" else None


def _inputs(task: Task, device: int) -> Interval:
    low, high = (float(f"{end:.12g}") for end in task.x_axis.to_user(task.inputs(device)))
    return low, high


def _verdict(model: Model, receipt: Receipt | None) -> list[str]:
    if receipt is None:
        return ["No verdict: it was exported without a receipt."]
    found = receipt.explain()
    if model.parameters != receipt.candidate.parameters:
        outcome = f"whose candidate is {found.headline.lower()}"
        return [f"No verdict: this is the baseline of receipt {receipt.id}, {outcome}."]
    outcome = f"{found.headline} under {receipt.rule.title}. {found.reason}"
    cases = f"Cases: {describe(receipt.suite, receipt.rule)}. Receipt: {receipt.id}."
    conditions = found.conditions or (*(found.promises or [found.retention]), found.improvement)
    caution = [f"This is {EVIDENCE_TITLES['development']}."] * (receipt.evidence == "development")
    return [outcome, *map(_condition, conditions), cases, *caution, *receipt.notes()]


def _condition(condition: Arithmetic) -> str:
    if condition.in_units:
        return condition.sentence
    name = "Improvement" if condition.kind == "min_fall" else "Rise"
    return f"{name} in MSE{f' on {condition.device}' * bool(condition.device)}: {condition}"
