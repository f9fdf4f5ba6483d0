"""A model's name, origin and claims, as the page shows them."""

from typing import Literal, NamedTuple

from msgspec.structs import replace

from pybench.decision.assessment import Assessment
from pybench.decision.experiment import Experiment
from pybench.decision.gate import Scores
from pybench.decision.lineage import Lineage
from pybench.decision.models import Model, baseline_of
from pybench.decision.rules import RULE
from pybench.decision.task_rules import PROPOSED_BASELINE_UPDATES
from pybench.maths.network import Parameters, agrees, digest, same_parameters
from pybench.maths.strategies.strategy import Work
from pybench.maths.tasks import BASELINE_UPDATES, Scenario
from pybench.record import Record
from pybench.wording import plural

Role = Literal["candidate", "baseline"]

BASELINE_IS_FIXED = "This baseline is fixed. Another seed or task opens a new experiment."


class Claim(Record, frozen=True):
    """A value that a file states, beside the value that was computed here."""

    subject: str
    claimed: str
    here: str
    confirmed: bool


class ImportNotes(Record, frozen=True):
    role: Role
    claims: list[Claim]
    notes: list[str]


class Card(Record, frozen=True):
    name: str
    origin: str
    updates: str
    digest: str


class Exact(Record, frozen=True):
    """The unrounded numbers behind a verdict."""

    errors: dict[str, float]
    work: Work | None
    digest: str


def exact_numbers(found: Assessment, candidate: Model) -> Exact:
    errors, gauge = {}, found.gauge
    for role, scores in (("Baseline", found.baseline), ("Candidate", found.candidate)):
        for each in found.groups:
            name = (
                "Promised"
                if found.promises and role == "Baseline" and each is not found.groups[-1]
                else role
            )
            errors[gauge.label(f"{name} {gauge.name}, {each.group}")] = getattr(each, role.lower())
        if not found.groups:
            errors |= {f"{role} old MSE": scores.old_mse, f"{role} new MSE": scores.new_mse}
    recipe = candidate.own_recipe
    return Exact(errors, recipe.work(recipe.updates) if recipe else None, candidate.digest)


class OwnBaseline(NamedTuple):
    """The baseline that an imported candidate says it was adapted from."""

    parameters: Parameters
    scenario: Scenario | None
    """None if an experiment on it cannot be opened here."""
    seed: int
    from_seed: bool
    file: str

    def __str__(self) -> str:
        start = f"seed {self.seed}'s" if self.from_seed else digest(self.parameters)[:8]
        return f"The file says that it was adapted from another baseline ({start}), not this one."


def own_baseline(candidate: Model, experiment: Experiment) -> OwnBaseline | None:
    """None unless `candidate` is an import whose recipe starts from another baseline."""
    own = stated_baseline(candidate, experiment.scenario)
    return None if own and same_parameters(own.parameters, experiment.baseline.parameters) else own


def stated_baseline(candidate: Model, shown: Scenario) -> OwnBaseline | None:
    """None unless `candidate` is an import with a recipe, on a task whose data is here."""
    if candidate.imported is None or (recipe := candidate.recipe) is None:
        return None
    if recipe.scenario.key == shown.key:  # the table may have come after the file
        stated = recipe.scenario.baseline_updates if shown.data else BASELINE_UPDATES
        recipe = replace(recipe, scenario=replace(shown, baseline_updates=stated))
    if not recipe.scenario.has_data:
        return None  # `import_notes` says that it is for another task
    start = baseline_of(recipe)
    scenario = recipe.scenario if recipe.scenario.link == 1 else None
    return OwnBaseline(start, scenario, recipe.seed, not recipe.start, candidate.imported.file)


def baseline_card(model: Model, scenario: Scenario, lineage: Lineage | None) -> Card:
    if model.imported:
        served = zip(scenario.task.names, lineage.served if lineage else (), strict=False)
        released = [f"Release for {device}" for device, each in served if each.receipt]
        return card(model, released[-1] if released else "Imported baseline")
    if model.recipe and model.recipe.updates:
        name = f"Release for {model.recipe.scenario.device_name('new')}"
        updates = plural(model.recipe.updates, "training step")
        return Card(name, model.label, updates, model.digest)
    return Card(
        "Baseline",
        f"trained from seed {model.recipe.seed if model.recipe else '?'}",
        f"{plural(scenario.baseline_updates, 'training step')}",
        model.digest,
    )


def card(model: Model, name: str) -> Card:
    return Card(name, model.origin, model.training, model.digest)


def run_card(experiment: Experiment, model: Model, run_id: str | None) -> Card:
    run = experiment.history.runs.get(run_id or "")
    return card(model, run.name if run else f"{model.label}, not started")


def import_notes(role: Role, model: Model, scores: Scores, task: Scenario) -> ImportNotes | None:
    """An import's claims. A claimed score is confirmed only as closely as a stored metric is."""
    if (said := model.imported) is None:
        return None
    found = [
        Claim(subject, f"{claimed:.10g}", f"{true:.10g}", agrees(claimed, true))
        for subject, claimed, true in (
            ("Old MSE", said.claimed_old_mse, scores.old_mse),
            ("New MSE", said.claimed_new_mse, scores.new_mse),
        )
        if claimed is not None
    ]
    notes = list(said.notes)
    if said.scenario and said.scenario.key != task.key:
        notes.append(f"The file is for {said.scenario}, but is measured here on {task}.")
    return ImportNotes(role, found, notes)


def experiment_name(experiment: Experiment, number: int) -> str:
    setup, imported = experiment.history.setup, experiment.first_link.baseline.imported
    start = "imported baseline" if imported else f"seed {setup.seed}"
    if setup.scenario.baseline_updates not in (BASELINE_UPDATES, PROPOSED_BASELINE_UPDATES):
        start += f", {plural(setup.scenario.baseline_updates, 'baseline training step')}"
    if setup.rule.contract:
        start += f", contract version {setup.rule.contract.version}"
    elif setup.rule != RULE and setup.scenario.links > 1:
        start += f", {setup.rule.name}"
    copy = " (diverged copy)" if experiment.id != setup.id else ""
    withdrawn = " (withdrawn)" if experiment.why_set_aside() else ""
    first = next(iter(experiment.history.runs.values()), None) if imported else None
    file = first and first.model.imported and first.model.imported.file
    about = f"{file}: " if file else ""  # imported baselines have no seed to tell them apart
    return f"{number}. {about}{setup.scenario.title}, {start}{copy}{withdrawn}"
