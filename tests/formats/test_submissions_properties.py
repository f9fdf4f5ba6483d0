"""Whatever is handed in gives a marking or the bench's own error."""

import contextlib
import json

from hypothesis import given, settings
from hypothesis import strategies as st

from pybench import BenchError
from pybench.classroom.marking.checks import mark_submission, open_submission
from pybench.classroom.marking.marks_table import submission_row
from pybench.classroom.marking.report import write_report
from pybench.classroom.project.learner_ids import check_class
from pybench.formats.course_files import read_assignment, write_assignment
from pybench.importers.class_lists import read_class_list
from tests.classroom.learners import assignment, submission

quick = settings(max_examples=120, derandomize=True, deadline=None, database=None)
ODD = st.sampled_from(
    [None, True, -1, 0, 2**70, 1e308, float("nan"), "", "x", [], {}, "9999-12-31T23:59:59-23:00"]
)


def places(value):
    """Every (container, key) in parsed JSON."""
    for key in value.keys() if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list) and key != "parameters":
            yield from places(value[key])


def damaged(data, draw):
    fields = json.loads(data)
    everywhere = list(places(fields))
    container, key = everywhere[draw(st.integers(0, len(everywhere) - 1))]
    if draw(st.booleans()):
        del container[key]
    else:
        container[key] = draw(ODD)
    return json.dumps(fields).encode()


@quick
@given(st.data())
def test_a_damaged_submission(data):
    try:
        marking = mark_submission(file := damaged(submission(), data.draw), assignment())
    except BenchError:
        return
    assert submission_row(marking).verdict_new_only != "eligible"
    assert write_report(marking, open_submission(file).project).endswith(b"</html>\n")


@quick
@given(st.data())
def test_a_damaged_assignment(data):
    with contextlib.suppress(BenchError):
        opened = read_assignment(damaged(write_assignment(assignment()), data.draw))
        assert read_assignment(write_assignment(opened)) == opened


@quick
@given(st.binary() | st.text('ab1 ,;\t\n\r"-.\0é').map(str.encode), st.sampled_from(["", "2", "a"]))
def test_any_class_list(data, column):
    try:
        learners = read_class_list(data, column).learners
    except BenchError:
        return
    check_class(learners)
    assert all(learner == learner.strip() for learner in learners)
