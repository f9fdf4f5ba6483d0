"""The sample class: it shows what marking finds, and stays apart from real classes."""

import pytest

from pybench.classroom.marking.sample_class import SAMPLE_CLASS_ID, sample_files
from tests.classroom.learners import assignment, submission
from tests.page.markers import Marker


@pytest.fixture(scope="module")
def files():
    return dict(sample_files())


@pytest.fixture
def marker(files):
    marker = Marker()
    marker.drop(files)
    return marker


def test_the_sample_class_has_good_weak_edited_and_missing_work(marker):
    rows = marker.send("ShowClass")["rows"]
    assert {row["learner"]: row["status"] for row in rows} == {
        "Sample learner 1": "marked",
        "Sample learner 2": "marked",
        "Sample learner 3": "marked",
        "Sample learner 4": "needs a look",
        "Sample learner 5": "not handed in",
    }
    points = {row["learner"][-1]: float(row["points"] or 0) for row in rows}
    assert points["1"] > points["3"] > points["2"]


def test_real_files_never_join_the_sample_class(marker):
    assert marker.opened == SAMPLE_CLASS_ID
    (group,) = marker.sort({"ana.json": submission()})["answer"]
    assert group["assignment"]["id"] == assignment().id
    for nameless in ({"a.txt": b"?", "b.txt": b"?"}, {"grades.csv": b"ID,Mark\nana,\n"}):
        assert "sample class" in marker.sort(nameless)["error"]
