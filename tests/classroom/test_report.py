"""The printable report."""

import json
from html.parser import HTMLParser

from msgspec.structs import replace

from pybench import Scenario, Settings, Workspace, grade
from pybench.classroom.marking.checks import open_submission
from pybench.classroom.project.assignment import Seat, Terms
from pybench.classroom.project.project import Project
from pybench.evidence.narration import narrate
from pybench.formats.course_files import write_submission
from tests.classroom import learners
from tests.classroom.classes import csv_rows
from tests.classroom.learners import Brief, altered, assignment, finished, submission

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
    page, (row,) = Page(next(grades.reports()).data), csv_rows(grades)
    assert not {"script", "img", "link", "a"} & set(page.tags)
    assert not {"src", "href"} & page.attributes
    assert page.text.count(MARKUP) == 11
    assert "\u202e" not in page.text
    assert row["learner"] == row["file"] == row["comment"] == "'" + MARKUP


def test_the_report_shows_plots_receipts_the_brief_and_its_limits():
    page = report_on(submission(), assignment())
    assert page.tags.count("figure") == 4
    for receipt in (c.receipt for c in open_submission(submission()).project.checkpoints.values()):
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


def test_the_report_lists_a_release_and_a_rollback_as_the_history_tells_them():
    workspace = finished()
    (experiment,) = workspace.experiments
    experiment.roll_back()
    text = report_on(write_submission(Project(workspace))).text
    assert "evaluations (2)" in text
    for event in experiment.history.events[-2:]:
        assert narrate(experiment, event).detail in text
