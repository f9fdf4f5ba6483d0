"""The sections of a brief: four that every project has, and the instructor's own questions."""

from pybench.classroom.project.assignment import Terms
from pybench.classroom.project.entries import Decision
from pybench.classroom.project.rubric import question_key
from pybench.record import Record

_PROMPTS = {
    "evidence": "Which measurements support the choice, and what class of evidence are they?",
    "retention": "What happens to the old task under each strategy, and why?",
    "cost": "What does the choice cost in examples fitted and stored, and is that worth it?",
    "limits": "What does this record not show? What would you check before a real release?",
}


class BriefSection(Record, frozen=True):
    key: str
    """Also that of its part of the rubric."""
    title: str
    prompt: str
    text: str
    answer: int | None = None
    """For an instructor's question, its place among the decision's answers."""


def sections_of(terms: Terms, decision: Decision) -> list[BriefSection]:
    """One of the four that earns no points is not asked. What was written in it still shows."""
    sections = [
        BriefSection(key, key.capitalize(), prompt, text)
        for key, prompt in _PROMPTS.items()
        if (text := getattr(decision.brief, key).strip()) or terms.rubric.weights[key]
    ]
    answers = dict(enumerate(decision.answers or ()))
    return sections + [
        BriefSection(question_key(n + 1), f"Question {n + 1}", asked, answers.get(n, "").strip(), n)
        for n, asked in enumerate(terms.questions)
    ]
