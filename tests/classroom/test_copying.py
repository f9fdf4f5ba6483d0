"""Records and briefs that two learners' files share."""

import re

from msgspec.structs import replace

from pybench import Workspace, grade
from pybench.classroom.marking.copying import fingerprint, overlaps
from pybench.classroom.project.project import Project, enrol
from pybench.formats.course_files import write_submission
from pybench.formats.workspace_files import open_workspace, write_workspace
from tests.classroom import learners
from tests.classroom.classes import by_learner, graded, own_work
from tests.classroom.learners import Brief, assignment, finished


def test_shared_records_and_briefs_are_shown_to_the_instructor_and_in_no_report():
    workspace = finished("ana")
    anas = write_submission(Project(workspace))
    enrol(workspace, assignment(), "Ben Okafor")
    files = {"a": anas, "b": write_submission(Project(workspace))}
    grades = graded(files | {"c": learners.submission("Zoë"), "d": own_work("李雷")})
    rows = by_learner(grades)
    assert [row.status for row in rows.values()] == ["needs a look"] * 3 + ["marked"]
    assert re.search("record IDs[^.]*“Ben Okafor”", rows["ana"].notes)
    assert re.search("record IDs[^.]*“ana”", rows["Ben Okafor"].notes)
    assert re.fullmatch(r"[^.]*same words[^.]*“ana”\.", rows["Zoë"].notes)
    for learner, report in zip(rows, grades.feedback(), strict=True):
        text = report.data.decode()
        assert [name for name in ("“ana”", "Ben Okafor", "Zoë", "李雷") if name in text] in (
            [],
            [learner],
        )


def test_a_brief_that_is_mostly_a_classmates_is_found_and_a_common_sentence_is_not():
    sentences = [f"This is sentence number {n} of a brief that is long enough." for n in range(20)]

    def written(*numbers):
        workspace = learners.enrolled()
        learners.decide(workspace, None, brief=Brief(" ".join(sentences[n] for n in numbers)))
        return [fingerprint(Project(workspace), [])]

    found = overlaps({"a": written(*range(5)), "b": written(*range(1, 6)), "c": written(0, 8, 9)})
    (finding,) = found["b"]
    assert re.search("4 sentences.*“a”.*80%", finding)
    assert found["c"] == []


def test_what_the_instructor_gave_to_everyone_is_no_overlap():
    question = "Who is hurt if you are wrong about this? Say how you would find out that they were."
    terms = replace(assignment().terms, instructions="Begin each section with your conclusion.")
    terms = replace(terms, questions=(question,), rubric=replace(terms.rubric, questions=(10,)))
    given, start, files = replace(assignment(), terms=terms), Workspace(), {}
    start.train_baseline().freeze()
    for learner in ("ana", "Zoë"):
        workspace = Workspace()
        open_workspace(write_workspace(start), workspace)
        enrol(workspace, given, learner)
        brief = Brief(
            terms.instructions, "What happens to the old task under each strategy, and why?"
        )
        learners.decide(workspace, None, brief=brief, answers=(f"{question} Ask {learner}.",))
        files[learner] = write_submission(Project(workspace))
    assert [row.notes for row in grade(files, given).rows if row.file] == ["", ""]
