"""Released files open whole, lose nothing when written again, and get the marks that they got."""

import json
import shutil

import pytest

import pybench
from pybench.cli import main
from pybench.formats.course_files import (
    read_assignment,
    read_manifest,
    write_assignment,
    write_manifest,
)
from tests.released.pinned import FORMATS, RELEASED, assert_holds_the_same, table
from tests.released.programs import COMMANDS, every_action

TASK = pybench.Scenario.named()
CLASS = RELEASED / "class"


def opened(data):
    workspace = pybench.Workspace()
    assert pybench.open_workspace(data, workspace).findings == []
    return workspace


@pytest.mark.parametrize(
    ("path", "read", "write"),
    [
        (FORMATS / "receipt-v1.json", pybench.read_receipt, pybench.write_receipt),
        (FORMATS / "assignment-v1.json", read_assignment, write_assignment),
        (FORMATS / "studio-manifest-v1.json", read_manifest, write_manifest),
        (FORMATS / "suite-v1.json", lambda d: pybench.read_suite(d, TASK), pybench.write_suite),
        (FORMATS / "workspace-v1.json", opened, pybench.write_workspace),
        (RELEASED / "every-action.json", opened, pybench.write_workspace),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_a_file_is_written_again_whole(path, read, write):
    assert_holds_the_same(write(read(path.read_bytes())), path.read_bytes())


@pytest.mark.parametrize("path", [FORMATS / "submission-v1.json", CLASS / "complete.json"])
def test_each_entry_of_a_submission_is_written_again_whole(path):
    entries = json.dumps({"entries": json.loads(path.read_bytes())["entries"]}).encode()
    assert_holds_the_same(pybench.write_workspace(opened(path.read_bytes())), entries)


def test_a_checkpoint_is_written_again_in_each_form():
    stored = (FORMATS / "checkpoint-v1.json").read_bytes()
    model = pybench.read_checkpoint(stored)
    assert_holds_the_same(
        pybench.write_checkpoint(model, TASK), stored
    )  # its scores are recomputed
    npy, tensors = ((FORMATS / f"checkpoint-v1.{s}").read_bytes() for s in ("npy", "safetensors"))
    assert pybench.write_checkpoint(model, TASK, "npy") == npy
    written = pybench.write_checkpoint(model, TASK, "safetensors")
    assert written[-104:] == tensors[-104:]
    ours, theirs = (json.loads(file[8:-104]) for file in (written, tensors))
    assert ours.pop("__metadata__").keys() == theirs.pop("__metadata__").keys()
    assert ours == theirs
    assert pybench.read_checkpoint(tensors).recipe == model.recipe


def test_the_commands_write_what_they_wrote(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for command in COMMANDS:
        assert main(command.split()) == 0
    for path in (RELEASED / "written").glob("*.json"):
        name = path.name.replace("assignment", "assignment.own")  # the copy that names learners
        assert_holds_the_same((tmp_path / name).read_bytes(), path.read_bytes())
    tables = {"sweep.csv": FORMATS / "sweep-v1.csv", "suite.csv": RELEASED / "written/suite.csv"}
    for name, path in tables.items():
        written, released = table((tmp_path / name).read_bytes()), table(path.read_bytes())
        for ours, theirs in zip(written, released, strict=True):
            assert list(ours)[: len(theirs)] == list(theirs)
            for column in theirs.keys() - {"version"}:
                same = ours[column] == theirs[column]
                assert same or float(ours[column]) == pytest.approx(float(theirs[column]), abs=1e-9)


def test_the_same_actions_write_the_same_workspace():
    released = (RELEASED / "every-action.json").read_bytes()
    assert_holds_the_same(pybench.write_workspace(every_action()), released)


def test_stored_submissions_get_the_same_marks(tmp_path):
    """The table may gain columns, and its notes may be reworded."""
    folder, out = shutil.copytree(CLASS, tmp_path / "class"), tmp_path / "marks.csv"
    assert main(["grade", str(folder), "--out", str(out)]) == 0
    released, today = table((FORMATS / "marks-v1.csv").read_bytes()), table(out.read_bytes())
    assert [column for column in today[0] if column in released[0]] == list(released[0])
    for ours, theirs in zip(today, released, strict=True):
        assert bool(ours["notes"]) or not theirs["notes"]
        del theirs["notes"], theirs["version"]
        assert {column: ours[column] for column in theirs} == theirs


@pytest.mark.parametrize(
    ("name", "status"), [("complete", 0), ("partial", 0), ("edited-score", 1), ("truncated", 2)]
)
def test_stored_submissions_verify_as_they_did(name, status):
    assert main(["verify", str(CLASS / f"{name}.json")]) == status
