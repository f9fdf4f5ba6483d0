"""The written decision: the brief's sections, and the stated figures checked against the record."""

from decimal import Decimal
from typing import Literal

from pybench.classroom.project.decision_fields import FIGURES, SHIPS
from pybench.classroom.project.project import Project, ProjectCheckpoint
from pybench.classroom.project.project_entries import read_number
from pybench.classroom.project.rubric import question_key
from pybench.decision.gate import PLACES, difference
from pybench.decision.gauge import Gauge
from pybench.edits import FieldState
from pybench.errors import BenchError
from pybench.maths.strategies import STRATEGIES, strategy_named
from pybench.record import Record

_PROMPTS = {
    "evidence": "Which results support the choice? Are they from a validation set or a test set?",
    "retention": "What happens to the old task under each strategy, and why?",
    "cost": "How many old examples does the choice store and use, and is that worth it?",
    "limits": "What does this record not show? What would you check before a real release?",
}

FigureStatus = Literal["empty", "unreadable", "unchecked", "agrees", "differs"]

_SHOWN = Decimal("0.0001")  # the most that a difference of two errors shown to 4 places is off
_COARSEST = Decimal("0.05")


class BriefSection(Record, frozen=True):
    key: str
    """The key of its part of the rubric."""
    title: str
    prompt: str
    text: str
    """In a conflict it holds every version, so that a marker reads all that was written."""
    state: FieldState


def brief_sections(project: Project) -> list[BriefSection]:
    """The four usual sections and the instructor's questions.

    A usual section that earns no points is left out, unless something was written in it.
    """

    def section(key: str, title: str, prompt: str) -> BriefSection:
        state = project.decision[key]
        texts = [value.strip() for value in state.values]
        if state.in_conflict:
            texts = [f"Version {n}:\n{text or '(empty)'}" for n, text in enumerate(texts, 1)]
        return BriefSection(key, title, prompt, "\n\n".join(texts), state)

    terms = project.terms
    usual = [section(key, key.capitalize(), prompt) for key, prompt in _PROMPTS.items()]
    return [each for each in usual if each.text or terms.rubric.weights[each.key]] + [
        section(question_key(n), f"Question {n}", asked)
        for n, asked in enumerate(terms.questions, 1)
    ]


class Figure(Record, frozen=True):
    name: str
    label: str
    typed: str
    status: FigureStatus
    recomputed: str
    note: str
    state: FieldState


def choice_title(strategy: str) -> str:
    method = strategy_named(strategy)
    title = method.title if method.title.isupper() else method.title.lower()
    return f"Release {title}" if method.trains else "Keep the baseline"


def choice_text(ships: str | None) -> str:
    """A decision as the table of marks and the report name it."""
    return choice_title(ships).lower() if ships else "none"


def choices(project: Project) -> dict[str, str]:
    """What the learner can choose to ship, by the value that the choice has as a field.

    An assignment's budget leaves one model for each strategy. Under a constraint and in self-study
    there can be several, so there a choice names its model.
    """
    kind, chosen = project.kind_rules, project.decision[SHIPS].value
    offered = {name: choice_title(name) for name in kind.required_strategies}
    if kind.must_find_model:
        models = [each for each in project.saved if _is_eligible(each)]
    else:
        models = [] if project.enrolment else list(project.checkpoints.values())
    for each in models:
        name = each.recipe.strategy
        if each.receipt and each.recipe.method.trains and not project.breaches(each):
            offered.pop(name, None)
            is_chosen = project.shipped and project.shipped.digest == each.digest
            value = chosen if is_chosen else f"{name} {each.digest}"
            offered[value] = f"{choice_title(name)} (run {each.run.number})"
    for value in project.decision[SHIPS].values:
        if (name := value.partition(" ")[0]) in STRATEGIES:
            offered.setdefault(value, choice_title(name))
    order = list(STRATEGIES)
    return dict(sorted(offered.items(), key=lambda each: order.index(each[0].partition(" ")[0])))


def _is_eligible(checkpoint: ProjectCheckpoint) -> bool:
    return checkpoint.receipt is not None and checkpoint.receipt.eligible


def check_figures(project: Project) -> list[Figure]:
    recomputed = _recomputed(project)
    gauge = project.gauge
    return [_check(name, project.decision[name], recomputed.get(name), gauge) for name in FIGURES]


def close_enough(stated: Decimal, true: Decimal, shown: Decimal = _SHOWN) -> bool:
    """Within `shown`, or correctly rounded to the places typed while staying within 5%."""
    half_a_place = Decimal(5).scaleb(int(stated.as_tuple().exponent) - 1)
    return abs(stated - true) <= max(shown, min(half_a_place, abs(true) * _COARSEST))


def _last_place(shown: str) -> Decimal:
    """A contract's verdict has as many places as its units need. "0" is exact."""
    number = Decimal(shown.replace("−", "-"))
    return Decimal(1).scaleb(int(number.as_tuple().exponent)) if number else Decimal(0)


def _recomputed(project: Project) -> dict[str, tuple[Decimal, str]]:
    """Each figure's exact value, and its text as the bench prints it."""
    shipped = project.shipped
    if shipped is None or (work := project.rows[shipped.recipe.strategy].work) is None:
        return {}
    found = shipped.experiment.assess(shipped.run.model.parameters)
    kept, gain, gauge = found.judgement.retention, found.judgement.improvement, found.gauge
    places = gauge.places(PLACES)
    verdict = project.rows[shipped.recipe.strategy].verdict
    return {
        "regression": (difference(kept.after, kept.before, places), verdict.retention.value),
        "improvement": (difference(gain.before, gain.after, places), verdict.improvement.value),
        "new_mse": (difference(gain.after, 0, places), gauge.write(gain.after)),
        "retained_examples": (Decimal(work.retained_examples), str(work.retained_examples)),
        "stored_examples": (Decimal(work.stored_examples), str(work.stored_examples)),
    }


def _check(
    name: str, state: FieldState, recomputed: tuple[Decimal, str] | None, gauge: Gauge
) -> Figure:
    label, unit = FIGURES[name]
    if unit == "error":
        label = gauge.label(label.replace("MSE", gauge.name))
    typed = " or ".join(state.values)
    true, shown = recomputed or (None, "")

    def figure(status: FigureStatus, note: str) -> Figure:
        return Figure(name, label, typed, status, shown, note, state)

    if state.in_conflict:
        return figure("unreadable", "It has more than one version.")
    if not typed.strip():
        return figure("empty", "Not stated.")
    try:
        stated = read_number(typed, unit, "This")
    except BenchError as error:
        return figure("unreadable", str(error))
    if true is None:
        return figure("unchecked", "Not checked: no saved model is chosen.")
    step = _last_place(shown) if gauge.declared and unit == "error" else _SHOWN
    if stated == true or (unit == "error" and close_enough(stated, true, step)):
        return figure("agrees", "Agrees with the record.")
    return figure("differs", f"The record gives {shown}.")
