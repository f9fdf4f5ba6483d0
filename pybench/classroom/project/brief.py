"""The written decision: the brief's sections, and the stated figures checked against the record."""

from decimal import Decimal
from typing import Literal

from pybench.classroom.project.project import Project
from pybench.classroom.project.project_entries import Unit, read_number
from pybench.classroom.project.rubric import question_key
from pybench.decision.gate import difference
from pybench.errors import BenchError
from pybench.maths.strategies import strategy_named
from pybench.record import Record
from pybench.wording import write_number

_PROMPTS = {
    "evidence": "Which measurements support the choice, and what class of evidence are they?",
    "retention": "What happens to the old task under each strategy, and why?",
    "cost": "What does the choice cost in examples fitted and stored, and is that worth it?",
    "limits": "What does this record not show? What would you check before a real release?",
}

FigureStatus = Literal["empty", "unreadable", "unchecked", "agrees", "differs"]

FIGURES: dict[str, tuple[str, Unit]] = {
    "regression": ("Old regression", "error"),
    "improvement": ("New improvement", "error"),
    "new_mse": ("New MSE", "error"),
    "retained_examples": ("Retained examples fitted", "count"),
    "stored_examples": ("Old examples stored", "count"),
}
_SHOWN = Decimal("0.0001")  # the most that a difference of two errors shown to 4 places is off
_COARSEST = Decimal("0.05")


class BriefSection(Record, frozen=True):
    key: str
    """The key of its part of the rubric."""
    title: str
    prompt: str
    text: str
    answer: int | None = None
    """For an instructor's question, its place among the decision's answers."""


def brief_sections(project: Project) -> list[BriefSection]:
    """The four usual sections and the instructor's questions.

    A usual section that earns no points is left out, unless something was written in it.
    """
    terms, decision = project.terms, project.decision
    sections = [
        BriefSection(key, key.capitalize(), prompt, text)
        for key, prompt in _PROMPTS.items()
        if (text := getattr(decision.brief, key).strip()) or terms.rubric.weights[key]
    ]
    answers = dict(enumerate(decision.answers))
    return sections + [
        BriefSection(question_key(n + 1), f"Question {n + 1}", asked, answers.get(n, "").strip(), n)
        for n, asked in enumerate(terms.questions)
    ]


class Figure(Record, frozen=True):
    name: str
    label: str
    typed: str
    status: FigureStatus
    recomputed: str
    note: str


def choice_title(strategy: str) -> str:
    method = strategy_named(strategy)
    title = method.title if method.title.isupper() else method.title.lower()
    return f"Release {title}" if method.trains else "Keep the baseline"


def choice_text(ships: str | None) -> str:
    """A decision as the table of marks and the report name it."""
    return choice_title(ships).lower() if ships else "none"


def check_figures(project: Project) -> list[Figure]:
    recomputed = _recomputed(project)
    return [
        _check(name, getattr(project.decision.figures, name), recomputed.get(name))
        for name in FIGURES
    ]


def close_enough(stated: Decimal, true: Decimal) -> bool:
    """Within 0.0001, or correctly rounded to the places typed while staying within 5%."""
    half_a_place = Decimal(5).scaleb(int(stated.as_tuple().exponent) - 1)
    return abs(stated - true) <= max(_SHOWN, min(half_a_place, abs(true) * _COARSEST))


def _recomputed(project: Project) -> dict[str, tuple[Decimal, str]]:
    """Each figure's exact value, and its text as the bench prints it."""
    ships = project.decision.ships
    if ships not in project.rows or (work := project.rows[ships].work) is None:
        return {}
    experiment = project.checkpoints[ships].experiment
    before, after = experiment.assess(project.checkpoints[ships].run.model.parameters).deciding
    verdict = project.rows[ships].verdict
    return {
        "regression": (difference(after.old_mse, before.old_mse), verdict.retention.value),
        "improvement": (difference(before.new_mse, after.new_mse), verdict.improvement.value),
        "new_mse": (difference(after.new_mse, 0), write_number(after.new_mse)),
        "retained_examples": (Decimal(work.retained_examples), str(work.retained_examples)),
        "stored_examples": (Decimal(work.stored_examples), str(work.stored_examples)),
    }


def _check(name: str, typed: str, recomputed: tuple[Decimal, str] | None) -> Figure:
    label, unit = FIGURES[name]
    true, shown = recomputed or (None, "")

    def figure(status: FigureStatus, note: str) -> Figure:
        return Figure(name, label, typed, status, shown, note)

    if not typed.strip():
        return figure("empty", "Not stated.")
    try:
        stated = read_number(typed, unit, "This")
    except BenchError as error:
        return figure("unreadable", str(error))
    if true is None:
        return figure("unchecked", "Not checked: no saved model is chosen.")
    if stated == true or (unit == "error" and close_enough(stated, true)):
        return figure("agrees", "Agrees with the record.")
    return figure("differs", f"The record gives {shown}.")
