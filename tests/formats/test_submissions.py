import csv
import io
import json
from html.parser import HTMLParser
from pathlib import Path

from msgspec.structs import replace

from pybench import Scenario, Settings, Workspace, grade
from pybench.classroom.marking.checks import mark_submission
from pybench.classroom.marking.table import row_of
from pybench.classroom.project.assignment import Seat, Terms
from pybench.classroom.project.entries import Brief
from pybench.classroom.project.project import Project
from pybench.formats.course_files import read_assignment, write_submission
from pybench.formats.workspace_files import open_workspace, write_workspace
from tests.classroom import learners
from tests.classroom.learners import altered, assignment, finished, submission

FORMATS = Path(__file__).parents[1] / "fixtures" / "formats"
MARKUP = '=1+1</title></style><script>alert("x")</script><img src=x>'


class Page(HTMLParser):
    def __init__(self, data):
        super().__init__()
        self.tags, self.attributes, self.text = [], set(), ""
        self.feed(data.decode())

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes |= {name for name, _ in attributes}

    def handle_data(self, data):
        self.text += data


def report_on(data, given=None):
    return Page(next(grade({"a.json": data}, given).reports()).data)


def table(grades):
    return list(csv.DictReader(io.StringIO(grades.csv().decode("utf-8-sig"))))


def test_a_version_1_submission_is_marked_as_on_the_day_it_was_written():
    given = read_assignment((FORMATS / "assignment-v1.json").read_bytes())
    row = row_of("", mark_submission((FORMATS / "submission-v1.json").read_bytes(), given))
    assert (row.status, row.assignment_match, row.reproduced) == ("marked", "yes", "yes")
    assert (row.decision_checks, row.transfer_first, row.transfer_with_retries) == (
        "all met",
        9,
        10,
    )


def test_a_submission_holds_everything_and_reopens_as_a_workspace():
    workspace, reopened = finished(), Workspace()
    workspace.train_baseline(seed=9).adapt(3)
    data = write_submission(Project(workspace))
    assert open_workspace(data, reopened).findings == []
    assert list(reopened.store) == list(workspace.store)
    assert write_submission(Project(reopened)) == data
    assert open_workspace(data, reopened).added == 0


def test_a_submission_names_no_classmate():
    assert b"Okafor" not in submission("ana")


def test_an_unreadable_file_gets_its_row_and_stops_nothing():
    causes = {
        "cut.json": (submission()[:5000], "truncated"),
        "empty.json": (b"", "empty"),
        "essay.pdf": (b"%PDF-1.7", "not a JSON file"),
        "newer.json": (altered(submission(), lambda f: f.update(version=3)), "version 3"),
        "workspace.json": (write_workspace(Workspace()), "names no learner"),
    }
    files = {name: data for name, (data, _) in causes.items()}
    grades = grade(files | {"z.json": submission()})
    assert [report.name for report in grades.reports()] == ["ana.html"]
    good, *bad = table(grades)
    assert (good["status"], good["brief_mark"], good["format"]) == ("marked", "", "pybench-marks")
    assert [row["file"] for row in bad] == list(causes)
    assert all(r["status"] == "unreadable" and causes[r["file"]][1] in r["notes"] for r in bad)


def test_reports_never_overwrite_each_other():
    named = [altered(submission(), lambda f, n=n: f.update(learner=n)) for n in ("a/b", "../A b")]
    reports = grade(dict(zip("xy", named, strict=True))).reports()
    assert [report.name for report in reports] == ["A-b.html", "a-b-2.html"]


def test_a_learners_text_stays_text_in_the_report_and_the_table():
    given = replace(assignment(), terms=Terms(MARKUP), seats=(Seat(MARKUP, 2),))
    workspace = finished(MARKUP, "no-adaptation", given, Brief(*[MARKUP + "\u202e"] * 4))
    workspace.experiments[0].keep_baseline(MARKUP)
    marks = {"title": MARKUP, "learner": MARKUP, "comment": MARKUP, "time": "2027-03-01T00:00:00Z"}
    typed = json.dumps({"format": "pybench-marking", "version": 1, "marks": [marks]}).encode()
    grades = grade({MARKUP: write_submission(Project(workspace))}, marks=typed)
    page, (row,) = Page(next(grades.reports()).data), table(grades)
    assert not {"script", "img", "link", "a"} & set(page.tags)
    assert not {"src", "href"} & page.attributes
    assert page.text.count(MARKUP) == 11
    assert "\u202e" not in page.text
    assert row["learner"] == row["file"] == row["comment"] == "'" + MARKUP


def test_the_report_shows_plots_receipts_the_brief_and_its_limits():
    page = report_on(submission(), assignment())
    assert page.tags.count("figure") == 4
    for receipt in (c.receipt for c in mark_submission(submission()).project.checkpoints.values()):
        assert receipt.candidate.digest in page.text
        assert str(receipt.explain().retention) in page.text
    for phrase in (learners.BRIEF.limits, "text presence only", "no secure exam", "is complete"):
        assert phrase in page.text
    assert "Findings" not in page.text


def test_the_report_on_an_altered_file_leads_with_its_findings():
    page = report_on(altered(submission(), learners.edit_score), assignment())
    finding = page.text.index("candidate.old_mse is stated as 0.001")
    assert finding < page.text.index("Decision:")


def test_a_project_that_was_never_begun_still_gets_a_report():
    page = report_on(write_submission(Project(Workspace()), "ana"))
    assert "holds no run" in page.text


def test_the_report_prints_each_run_as_the_page_does():
    workspace, rounded_apart = Workspace(), 0
    experiment = workspace.train_baseline()
    runs = [experiment.file_run(Settings("replay"), updates) for updates in range(1, 13)]
    text = report_on(write_submission(Project(workspace, experiment), "ana")).text
    for run in runs:
        assessed = experiment.assess(run.model.parameters)
        shown = assessed.explain()
        assert f"frequency 1{shown.retention.value}{shown.improvement.value}" in text
        rounded_apart += f"{assessed.verdict.improvement.value:.4f}" != shown.improvement.value
    assert rounded_apart


def test_a_report_on_measurements_uses_their_names_and_units():
    workspace = Workspace()
    experiment = workspace.train_baseline(Scenario.named("copper-v1"))
    experiment.adapt(5)
    page = report_on(write_submission(Project(workspace, experiment), "ana"))
    task = experiment.scenario.task
    for words in (*task.names, task.x_axis.label, task.y_axis.label, "NIST"):
        assert words in page.text
    assert "ω" not in page.text
