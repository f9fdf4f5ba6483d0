"""Marking through the page's protocol."""

import base64
import re
from pathlib import Path

import pytest
from msgspec.structs import replace

from pybench.formats.course_files import write_assignment
from tests.classroom.classes import own_work, unzipped, zipped
from tests.classroom.learners import assignment
from tests.page.client import Client

FULL = {"evidence": "10", "retention": "10", "cost": "5", "limits": "7,5"}
FIRST = {"ana_41_910_w.json": own_work("ana"), "zoë_43_930_w.json": own_work("Zoë")}


def upload(name, data):
    return {"name": name, "data": base64.b64encode(data).decode()}


def content(download):
    return base64.b64decode(download["data"])


class Marker(Client):
    def __init__(self, stored=()):
        super().__init__()
        self.send("BeginMarking")
        self.send("HoldMarks", rows=[*stored, "unreadable"])

    def add(self, name, data):
        role = self.send("AddClassFile", file=upload(name, data), role=None, alone=True)
        self.finish("MarkWaiting")
        return role

    def row(self, key):
        return next(row for row in self.send("ShowClass")["rows"] if row["key"] == key)

    def type(self, key, points, comment=""):
        return self.send("TypeMarks", key=key, points=points, comment=comment)

    def zip(self, what):
        self.finish("WriteZip", what=what)
        return unzipped(b"".join(map(base64.b64decode, self.progress)))


@pytest.fixture
def marker():
    marker = Marker()
    marker.add("submissions.zip", zipped(FIRST))
    return marker


def test_from_a_zip_to_the_downloads_with_the_workspace_left_alone(marker):
    assert marker.add("lab.json", write_assignment(assignment())) == "assignment"
    assert marker.add("export.csv", b"ID,Lab (7)\nana,\n") == "gradebook"
    shown = marker.send("ShowLearner", key="ana")
    assert shown["record"]["brief"][0]["text"].startswith("ana made three runs")
    assert shown["record"]["checkpoints"][0] == ["Strategy", "No adaptation", "New only", "Replay"]
    assert marker.type("ana", FULL, "Clear.")["marks"]["total"] == "75.5 of 100"

    shown = marker.send("ShowClass")
    assert [row["points"] for row in shown["rows"]] == ["75.5", "", "43", ""]
    assert shown["rows"][0]["by_part"] == ["15", "10", "18", "0", "32.5"]
    overview = shown["overview"]
    assert [band["points"] for band in overview["spread"] if band["learners"]] == ["40–50", "70–80"]
    assert overview["missed"] == [{"title": "Gate arithmetic", "missed": 2, "answered": 2}]

    filled = marker.send("DownloadGradebook", column="Lab (7)", name="export.csv")
    assert (filled["name"], content(filled)) == ("export-filled.csv", b"ID,Lab (7)\nana,75.5\n")
    report = content(marker.send("DownloadReport", key="ana"))
    assert b"Clear." in report
    assert marker.zip("feedback")["ana_41_910_feedback.html"] == report
    files = marker.zip("marks")
    assert files["marks-reports/ana.html"] == report
    assert files["marks.csv"] == content(marker.send("DownloadMarks", what="table"))
    assert (marker.rows, marker.view["revision"]) == ({}, 0)


def test_marks_survive_a_reload_and_a_regrade_with_a_late_file(marker):
    stored = [marker.type(key, FULL)["row"]["text"] for key in ("ana", "zoë")]
    again = Marker(stored)
    again.add("submissions.zip", zipped(FIRST))
    late = {"ana_LATE_41_990_w.json": own_work("ana", "no-adaptation")}
    again.add("submissions (1).zip", zipped(FIRST | late))
    assert (again.row("zoë")["points"], again.row("zoë")["notes"]) == ("75.5", "")
    row = again.row("ana")
    assert (row["points"], row["late"], row["decision"]) == ("75.5", True, "keep the baseline")
    assert "brief has changed" in row["notes"]

    first, last = again.send("ShowLearner", key="ana")["hand_ins"]
    again.send("PickHandIn", key="ana", hand_in=first["id"])
    assert (again.row("ana")["status"], again.row("ana")["decision"]) == (
        "marked",
        "release replay",
    )
    assert again.send("PickHandIn", key="ana", hand_in=last["id"])["marks"]["brief_changed"]
    assert again.send("ConfirmMarks", key="ana")["marks"]["findings"] == []


def test_marks_move_to_another_computer_and_join_those_typed_there(marker):
    other = Marker()
    other.add("submissions.zip", zipped(FIRST))
    other.type("ana", {"evidence": "1", "studio": "15"}, "Typed there.")
    marker.type("ana", FULL)
    saved = content(marker.send("DownloadMarks", what="typed"))
    assert other.add("marks.json", saved) == "marks"
    taken = other.send("OpenMarks", file=upload("marks.json", saved))
    assert re.search("replaced.*: ana", taken["notes"][1])
    marks = other.send("ShowLearner", key="ana")["marks"]
    assert (marks["total"], marks["comment"]) == ("90.5 of 100", "Typed there.")


def test_a_version_1_file_of_marks_opens(marker):
    data = (Path(__file__).parents[1] / "fixtures/formats/marking-v1.json").read_bytes()
    marker.send("OpenMarks", file=upload("marks.json", data))
    assert marker.row("ana")["points"] == "75.5"


def test_a_damaged_zip_is_refused_alone_and_gets_a_row_among_others(marker):
    file = upload("Zoë.zip", zipped(FIRST)[:99])
    assert "damaged" in marker.refusal("AddClassFile", file=file, role=None, alone=True)
    marker.send("AddClassFile", file=file, role=None, alone=False)
    marker.finish("MarkWaiting")
    assert "Zoë.zip may be later" in marker.row("zoë")["notes"]


def test_opened_marks_name_a_learner_whichever_side_gives_way(marker):
    marker.type("ana", FULL)
    table, typed = (content(marker.send("DownloadMarks", what=each)) for each in ("table", "typed"))
    marker.type("ana", FULL | {"cost": "9"})
    _, note = marker.send("OpenMarks", file=upload("marks.json", typed))["notes"]
    assert re.search("here overrule.*: ana", note)
    _, note = marker.send("OpenMarks", file=upload("marks.csv", table))["notes"]
    assert re.search("replaced.*: ana", note)


@pytest.mark.parametrize(("name", "alone"), [("b.json", True), ("b.json", False), ("b/b", False)])
def test_the_next_assignment_waits_until_the_class_is_put_away(marker, name, alone):
    given = replace(assignment(), terms=replace(assignment().terms, title="Week 2"))
    file = upload(name, write_assignment(given))
    assert "Start again" in marker.refusal("AddClassFile", file=file, role=None, alone=alone)


def test_a_newer_export_among_other_files_is_the_gradebook_and_a_stray_table_is_not(marker):
    marker.add("export.csv", b"ID,Lab (7)\nana,\n")
    for data, role in (b"ID,Lab (7),Exam (8)\nana,,9\n", "gradebook"), (b"x,y\n1,2\n", "hand-ins"):
        file = upload("newer.csv", data)
        assert marker.send("AddClassFile", file=file, role=None, alone=False) == role
    assert "Exam (8)" in marker.send("ShowClass")["gradebook_columns"]
