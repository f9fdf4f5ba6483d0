import csv
import io
from html.parser import HTMLParser
from pathlib import Path

from msgspec.structs import replace

from pybench import Workspace
from pybench.classroom.marking.batch import MarkingBatch, mark_submission
from pybench.classroom.marking.gradebook import row_of
from pybench.classroom.project.assignment import Seat, Terms
from pybench.classroom.project.entries import Brief
from pybench.classroom.project.project import Project
from pybench.files.assignments import read_assignment
from pybench.files.submissions import write_submission
from pybench.files.workspaces import open_workspace, write_workspace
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


def table(batch):
    return list(csv.DictReader(io.StringIO(batch.csv().decode("utf-8-sig"))))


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
    batch = MarkingBatch(assignment())
    causes = {
        "cut.json": (submission()[:5000], "truncated"),
        "empty.json": (b"", "empty"),
        "essay.pdf": (b"%PDF-1.7", "not a JSON file"),
        "newer.json": (altered(submission(), lambda f: f.update(version=3)), "version 3"),
        "workspace.json": (write_workspace(Workspace()), "names no learner"),
    }
    assert [batch.add(name, data) for name, (data, _) in causes.items()] == [None] * 5
    assert batch.add("z.json", submission()).name == "ana.html"
    good, *bad = table(batch)
    assert (good["status"], good["brief_mark"], good["format"]) == ("marked", "", "pybench-marks")
    assert [row["file"] for row in bad] == list(causes)
    assert all(r["status"] == "unreadable" and causes[r["file"]][1] in r["notes"] for r in bad)


def test_reports_never_overwrite_each_other():
    batch = MarkingBatch()
    named = [altered(submission(), lambda f, n=n: f.update(learner=n)) for n in ("a/b", "../A b")]
    assert [batch.add("x", data).name for data in named] == ["a-b.html", "A-b-2.html"]


def test_a_learners_text_stays_text_in_the_report_and_the_table():
    given = replace(assignment(), terms=Terms(MARKUP), seats=(Seat(MARKUP, 2),))
    workspace = finished(MARKUP, "no-adaptation", given, Brief(*[MARKUP + "\u202e"] * 4))
    workspace.experiments[0].keep_baseline(MARKUP)
    batch = MarkingBatch()
    page = Page(batch.add(MARKUP, write_submission(Project(workspace))).data)
    assert not {"script", "img", "link", "a"} & set(page.tags)
    assert not {"src", "href"} & page.attributes
    assert page.text.count(MARKUP) == 10
    assert "\u202e" not in page.text
    assert table(batch)[0]["learner"] == table(batch)[0]["file"] == "'" + MARKUP


def test_the_report_shows_plots_receipts_the_brief_and_its_limits():
    page = Page(MarkingBatch(assignment()).add("ana.json", submission()).data)
    assert page.tags.count("figure") == 4
    for receipt in (c.receipt for c in mark_submission(submission()).project.checkpoints.values()):
        assert receipt.candidate.digest in page.text
        assert str(receipt.explain().retention) in page.text
    for phrase in (learners.BRIEF.limits, "text presence only", "no secure exam", "is complete"):
        assert phrase in page.text
    assert "Findings" not in page.text


def test_the_report_on_an_altered_file_leads_with_its_findings():
    page = Page(
        MarkingBatch(assignment()).add("a", altered(submission(), learners.edit_score)).data
    )
    finding = page.text.index("candidate.old_mse is stated as 0.001")
    assert finding < page.text.index("Decision:")


def test_a_project_that_was_never_begun_still_gets_a_report():
    page = Page(MarkingBatch().add("a", write_submission(Project(Workspace()), "ana")).data)
    assert "holds no run" in page.text
