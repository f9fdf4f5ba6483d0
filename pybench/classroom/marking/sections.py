"""A learner's decision and brief, as the desk and the report both show them."""

from msgspec.structs import asdict

from pybench.classroom.project.project import Project
from pybench.classroom.project.requirements import BRIEF_PROMPTS, CHOICES
from pybench.record import Record


class BriefSection(Record, frozen=True):
    key: str
    """Also that of its part of the rubric."""
    title: str
    prompt: str
    text: str


def brief_sections(project: Project) -> list[BriefSection]:
    return [
        BriefSection(key, key.capitalize(), BRIEF_PROMPTS[key], text.strip())
        for key, text in asdict(project.decision.brief).items()
    ]


def choice_of(project: Project) -> str:
    ships = project.decision.ships
    return CHOICES[ships].lower() if ships else "none"
