"""A learner's decision and brief, as the desk and the report both show them."""

from pybench.classroom.project.brief import BriefSection, sections_of
from pybench.classroom.project.project import Project
from pybench.classroom.project.requirements import choice_title


def brief_sections(project: Project) -> list[BriefSection]:
    return sections_of(project.terms, project.decision)


def choice_of(project: Project) -> str:
    ships = project.decision.ships
    return choice_title(ships).lower() if ships else "none"
