"""A model: 13 checked parameters, and where they are said to come from."""

from collections.abc import Iterable, Iterator

import numpy as np
from msgspec.structs import replace

from pybench.errors import BenchError, check_length
from pybench.maths.batches import Start
from pybench.maths.network import Parameters, check_parameters, digest
from pybench.maths.recipes import CONTROL, Recipe
from pybench.maths.tasks import Scenario
from pybench.maths.training import adapt, fit_baseline, initial_parameters
from pybench.record import Record
from pybench.wording import plural

MAX_LABEL = 255
MAX_NOTES = 5_000
_EXAMPLES_AT_ONCE = 200_000  # fitted between two chances to report progress or cancel
_BASELINES_KEPT = 256
_baselines: dict[tuple[Scenario, int], Parameters] = {}
"""Only numbers are cached: two equal scenarios may differ in their labels."""


class Imported(Record, frozen=True, omit_defaults=True):
    """What a file said of itself. These are claims: they are shown, and never used."""

    file: str
    scenario: Scenario | None = None
    claimed_old_mse: float | None = None
    claimed_new_mse: float | None = None
    notes: tuple[str, ...] = ()
    """What the reader had to assume, such as the activation."""

    def __post_init__(self) -> None:
        check_length("The file name", self.file, MAX_LABEL)
        check_length("The text of the notes", "".join(self.notes), MAX_NOTES)


class Model(Record, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Trained here by `recipe`, or `imported`, in which case a recipe is one more claim."""

    label: str
    parameters: Parameters
    digest: str
    recipe: Recipe | None = None
    imported: Imported | None = None

    def __post_init__(self) -> None:
        check_parameters(self.parameters)
        check_length("The label", self.label, MAX_LABEL)
        if self.recipe is None and self.imported is None:
            raise BenchError("The model has neither a recipe nor import provenance.")

    def __repr__(self) -> str:
        recipe = self.own_recipe
        origin = f"seed {recipe.seed}, {plural(recipe.updates, 'update')}" if recipe else "imported"
        return f"<Model {self.label!r} {self.digest[:8]}: {origin}>"

    @classmethod
    def of(
        cls,
        values: Iterable[object],
        label: str = "model",
        *,
        recipe: Recipe | None = None,
        imported: Imported | None = None,
    ) -> "Model":
        """Check `values` and take their digest. With no recipe, the model counts as imported."""
        parameters = check_parameters(values)
        return cls(
            label=label,
            parameters=parameters,
            digest=digest(parameters),
            recipe=recipe,
            imported=imported or (None if recipe else Imported("")),
        )

    @property
    def own_recipe(self) -> Recipe | None:
        """The recipe by which the bench trained this model; None for an import."""
        return None if self.imported else self.recipe

    @property
    def origin(self) -> str:
        """Where a candidate comes from, in words."""
        if self.imported:
            return f"imported from {self.imported.file or 'pasted text'}"
        trained = self.recipe and self.recipe.updates
        return "adapted from the baseline" if trained else "a copy of the baseline"

    @property
    def training(self) -> str:
        """How many updates it had, in words."""
        if self.recipe is None:
            return "training steps unknown"
        return plural(self.recipe.updates, "training step") + (" claimed" if self.imported else "")

    def as_import(self) -> "Model":
        """This model as one that came from elsewhere, so that its recipe is only a claim."""
        imported = self.imported or Imported("")
        return Model.of(self.parameters, self.label, recipe=self.recipe, imported=imported)


class Outcome(Record, frozen=True):
    """Where training ended. `diverged_at` is the update that would have left the bounds."""

    model: Model
    diverged_at: int | None = None

    @property
    def summary(self) -> str:
        """How far a run got, or where an import comes from."""
        state = self.model.origin if self.model.imported else self.model.training
        return f"{state}, diverged at step {self.diverged_at}" if self.diverged_at else state


def train_baseline(scenario: Scenario, seed: int) -> Model:
    """The seed's baseline: as many full-batch updates on the old task as the scenario says."""
    recipe = Recipe(CONTROL.strategy, scenario=scenario, seed=seed, updates=0)
    for _ in prepare_baseline(scenario, seed):
        pass
    return Model.of(_baselines[scenario, seed], "Baseline", recipe=recipe)


def prepare_baseline(scenario: Scenario, seed: int) -> Iterator[int]:
    """The work of `train_baseline`, which then costs nothing. Yields the updates made so far."""
    if (scenario, seed) in _baselines:
        return
    old, parameters = scenario.training_examples("old"), initial_parameters([seed])
    updates, at_once = scenario.baseline_updates, min(_EXAMPLES_AT_ONCE // len(old.x), 500)
    for done in range(0, updates, at_once):
        if done:
            yield done
        parameters = fit_baseline(parameters, old, min(at_once, updates - done))
    if len(_baselines) >= _BASELINES_KEPT:
        del _baselines[next(iter(_baselines))]
    _baselines[scenario, seed] = tuple(parameters[0].tolist())


def baseline_of(recipe: Recipe) -> Parameters:
    """The parameters that a recipe's run starts from."""
    return recipe.start or train_baseline(recipe.scenario, recipe.seed).parameters


def train(recipe: Recipe) -> Outcome:
    """Run a recipe from its start."""
    baseline = baseline_of(recipe)
    return train_on(recipe, baseline, baseline, 0)


def train_on(recipe: Recipe, baseline: Parameters, parameters: Parameters, done: int) -> Outcome:
    """Finish a recipe whose run left `baseline`, and holds `parameters` after `done` updates."""
    start, updates = (
        Start(recipe.scenario, [recipe.seed], baseline),
        range(done + 1, recipe.updates + 1),
    )
    (trained,) = adapt(start, [recipe], updates, np.array([parameters], np.float64))
    made = int(trained.updates[0])
    model = Model.of(
        trained.parameters[0].tolist(), recipe.method.title, recipe=replace(recipe, updates=made)
    )
    return Outcome(model, made + 1 if trained.diverged[0] else None)
