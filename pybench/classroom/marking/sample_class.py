"""A made-up class, so that an instructor can try marking. Its files are marked like any others."""

import json
from collections.abc import Iterator
from typing import NamedTuple

from pybench.classroom.project.assignment import Assignment, Terms
from pybench.classroom.project.brief import check_figures
from pybench.classroom.project.project import Project, enrol
from pybench.classroom.project.requirement_actions import complete
from pybench.classroom.project.rubric import Rubric
from pybench.classroom.project.seeds import assign_seeds
from pybench.classroom.project.transfer import KINDS, answer, generate
from pybench.decision.workspace import Workspace
from pybench.formats.course_files import write_assignment, write_submission

SAMPLE_CLASS_ID = "sample-class"


class SampleWork(NamedTuple):
    """What one made-up learner does."""

    typed: dict[str, str]
    """The fields of the decision. A figure that is left out is stated correctly."""
    wrong_cases: int = 0
    edits_file: bool = False


_FULL_BRIEF = {
    "evidence": "I ran three strategies from one baseline, with the same settings. Only replay "
    "passed. I chose it on the validation set, so this is development evidence.",
    "retention": "New only forgets the old device, because it never sees an old example. With "
    "replay the rise in old error stays under the limit of 0.02.",
    "cost": "Replay stores 8 old examples and gives them half of each batch. The control costs "
    "nothing, but it does not learn the new device, so replay is worth it.",
    "limits": "This is one seed and no test set. I would try more seeds and new cases first.",
}
_SHORT_BRIEF = {
    "evidence": "Replay had the best scores.",
    "retention": "It passed.",
    "cost": "8 examples.",
    "limits": "More testing is always good.",
}
_CAUTIOUS_BRIEF = {
    "evidence": "Two of my three runs failed the gate. All results are from the validation set.",
    "retention": "Without old examples the old error rises far past the limit. Replay avoids that.",
    "cost": "I do not know that we may store old examples. The baseline needs none.",
    "limits": "The new device stays badly served. With permission to store data, I would release.",
}
_WORK = (
    SampleWork({"ships": "replay"} | _FULL_BRIEF),
    SampleWork({"ships": "replay", "stored_examples": "16"} | _SHORT_BRIEF, wrong_cases=4),
    SampleWork({"ships": "no-adaptation"} | _CAUTIOUS_BRIEF, wrong_cases=1),
    SampleWork({"ships": "replay", "evidence": "It works."}, wrong_cases=2, edits_file=True),
)


def sample_files() -> Iterator[tuple[str, bytes]]:
    """The assignment and each submission, with its file name. The last learner hands in nothing."""
    learners = [f"Sample learner {number}" for number in range(1, len(_WORK) + 2)]
    terms = Terms("Sample class, made up", rubric=Rubric(studio=0), id=SAMPLE_CLASS_ID)
    assignment = assign_seeds(terms, learners)
    yield "sample-assignment.json", write_assignment(assignment)
    for number, (learner, work) in enumerate(zip(learners, _WORK, strict=False), 1):
        submission = write_submission(_project(assignment, learner, work))
        yield (
            f"sample-{number}.json",
            _with_false_claim(submission) if work.edits_file else submission,
        )


def _project(assignment: Assignment, learner: str, work: SampleWork) -> Project:
    workspace = Workspace()
    enrol(workspace, assignment, learner)
    for strategy in assignment.terms.strategies:
        complete(Project(workspace), strategy)
    _type(workspace, work.typed)
    figures = check_figures(Project(workspace))
    _type(workspace, {f.name: f.recomputed for f in figures if f.name not in work.typed})
    complete(Project(workspace), "recorded")
    seed = Project(workspace).transfer_seed
    for at, kind in enumerate(KINDS):
        case = generate(seed, kind)
        wrong = next((each.key for each in case.question.options if each.key != case.answer), "1")
        answer(workspace.store, seed, kind, 0, wrong if at < work.wrong_cases else case.answer)
    return Project(workspace)


def _type(workspace: Workspace, fields: dict[str, str]) -> None:
    decision = Project(workspace).decision
    for name, text in fields.items():
        workspace.store.add(decision[name].edit(text))


def _with_false_claim(submission: bytes) -> bytes:
    """The file as a text editor could change it, so that marking has something to find."""
    fields = json.loads(submission)
    fields["claims"]["checkpoints"]["new-only"]["eligible"] = True
    return json.dumps(fields).encode()
