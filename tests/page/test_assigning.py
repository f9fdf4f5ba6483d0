import pybench
from pybench.formats.course_files import write_submission
from tests.classroom.test_withheld import handed_in, holds_a_secret, measurements, own_copy
from tests.page.client import Client
from tests.page.markers import Marker
from tests.page.test_project import content, file


def make(client, **form):
    return client.finish("MakeAssignment", form={"learners": "ana, ben", "updates": "40", **form})


def test_the_form_offers_what_fits_its_kind_and_its_questions():
    form = {"kind": "constraint", "questions": [""], "requires": ["sweep"]}
    help = Client().send("DescribeAssignmentForm", form=form | {"weights": {"studio": "0"}})
    assert list(help["budget"][1].values()) == ["capacity", "Stored examples, at most", "0"]
    assert [each["label"] for each in help["weights"][-2:]] == ["Sweep", "Brief: question 1"]
    assert help["kind_note"] == "Kind: Under a constraint."
    assert help["total"] == "105 points in all."


def test_a_weight_typed_for_what_is_no_longer_asked_is_dropped():
    made = make(Client(), weights={"sweep": "5", "question_1": "x"})
    terms = pybench.read_assignment(content(made["file"])).terms
    assert terms.rubric == pybench.Rubric()
    assert Client().send("PreviewAssignment", file=made["own_copy"])["instructors_copy"]


def test_an_own_copy_fills_the_form_and_is_corrected_on_another_computer():
    instructor, elsewhere = Client(), Client()
    instructor.send("OpenTask", file=file(pybench.write_task(measurements())))
    (table,) = instructor.send("ListTables")
    made = make(instructor, scenario=table["identity"], withhold=True, weights={"studio": "0"})
    form = elsewhere.send("OpenOwnCopy", file=made["own_copy"])["form"]
    same = elsewhere.finish("MakeAssignment", form=form, own_copy=made["own_copy"])
    assert (same["file"], same["own_copy"]) == (made["file"], made["own_copy"])
    form |= {"learners": "abe", "instructions": "Read this."}
    again = elsewhere.finish("MakeAssignment", form=form, own_copy=made["own_copy"])
    old, new = (pybench.read_assignment(content(each["own_copy"])) for each in (made, again))
    assert (new.id, new.seats[:2], new.withheld) == (old.id, old.seats, old.withheld)
    assert (new.learners[2], new.terms.instructions) == ("abe", "Read this.")


def test_from_the_instructors_data_to_marking():
    instructor, learner = Client(), Client()
    instructor.send("OpenTask", file=file(pybench.write_task(measurements())))
    (table,) = instructor.send("ListTables")
    made = make(instructor, scenario=table["identity"], withhold=True, questions=["Why?"])
    suite = pybench.read_assignment(content(made["own_copy"])).withheld
    assert learner.send("PreviewAssignment", file=made["own_copy"])["instructors_copy"]
    assert not learner.send("PreviewAssignment", file=made["file"])["instructors_copy"]

    learner.send("OpenAssignment", file=made["file"], learner="ana")
    learner = learner.reloaded()
    for _ in range(2):  # a double click
        learner.send("CompleteRequirement", key="replay")
    project = learner.send("ShowProject")
    assert len(learner.session.experiment.history.frozen) == 1
    assert "validation rows. Marking will" in project["words"]["evidence"]
    assert learner.send("ShowEvidence")["sealed"]["withheld"]
    assert learner.send("DescribeData")["summary"].endswith("60 rows.")
    assert not holds_a_secret(content(learner.send("ExportTask")), suite)
    learner.type(ships="replay", question_1="Because.")
    work = learner.send("DownloadSubmission", name="")
    assert not holds_a_secret("".join(learner.rows.values()).encode() + content(work), suite)

    instructor = Marker()
    instructor.add("work.json", content(work))
    for copy, said in (("file", "Add that"), ("own_copy", "no points"), ("file", "no points")):
        instructor.add("lab.json", content(made[copy]))
        assert said in instructor.send("ShowClass")["summary"][-1]
    shown = instructor.send("ShowLearner", key="ana")
    assert shown["record"]["brief"][-1]["text"] == "Because."
    assert shown["marks"]["rubric"][-1]["key"] == shown["record"]["brief"][-1]["key"]
    assert shown["record"]["facts"][-1].startswith("On the withheld cases")


def test_the_marker_is_told_which_decision_a_mixed_situation_calls_for():
    client, given = Marker(), own_copy("formula")
    said = {}
    for learner in ("ana", "ben"):
        project = handed_in(learner, given)
        client.add(f"{learner}.json", write_submission(project))
        facts = client.send("ShowLearner", key=learner)["record"]["facts"]
        said[project.decision.ships] = facts[-1].split("in which ")[1]
    assert said == {
        "replay": "releasing is right.",
        "no-adaptation": "keeping the baseline is right.",
    }
