"""A model: 13 checked parameters, and where they are said to come from."""

from collections.abc import Iterable
from functools import lru_cache

from msgspec.structs import replace

from pybench.errors import BenchError, check_length
from pybench.maths.network import Parameters, check_parameters, digest
from pybench.maths.recipes import STRATEGY_TITLES, Recipe
from pybench.maths.tasks import Scenario
from pybench.maths.training import advance, starting_point
from pybench.record import Record

MAX_LABEL = 255
MAX_NOTES = 5_000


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


class Model(Record, frozen=True, kw_only=True):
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

    def as_import(self) -> "Model":
        """This model as one that came from elsewhere, so that its recipe is only a claim."""
        imported = self.imported or Imported("")
        return Model.of(self.parameters, self.label, recipe=self.recipe, imported=imported)


class Outcome(Record, frozen=True):
    """Where training ended. `diverged_at` is the update that would have left the bounds."""

    model: Model
    diverged_at: int | None = None


@lru_cache(maxsize=256, typed=True)
def train_baseline(scenario: Scenario, seed: int) -> Model:
    """The seed's baseline: 100 full-batch updates on the old task."""
    recipe = Recipe("no-adaptation", scenario=scenario, seed=seed, updates=0)
    return Model.of(starting_point(recipe)[0].tolist(), "Baseline", recipe=recipe)


def train(recipe: Recipe) -> Outcome:
    """Run a recipe from its start."""
    return train_on(recipe, tuple(starting_point(recipe)[0].tolist()), 0)


def train_on(recipe: Recipe, parameters: Parameters, done: int) -> Outcome:
    """Finish a recipe whose run holds `parameters` after `done` updates."""
    trained = advance(recipe, parameters, done)
    made = int(trained.updates[0])
    model = Model.of(
        trained.parameters[0].tolist(),
        STRATEGY_TITLES[recipe.strategy],
        recipe=replace(recipe, updates=made),
    )
    return Outcome(model, made + 1 if trained.diverged[0] else None)
