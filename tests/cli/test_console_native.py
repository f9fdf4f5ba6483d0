"""No command damages a file."""

import csv
import errno
import io
import json
import os
import sys
import threading
from itertools import cycle

import pytest

from pybench.cli import main
from pybench.cli.console import write_file
from tests.classroom.classes import zipped
from tests.released.pinned import FORMATS

SUBMISSION = (FORMATS / "submission-v1.json").read_bytes()
MARKS = (FORMATS / "marks-v1.csv").read_bytes()
COMMANDS = {
    "assign": "assign --learners ana --out replay.json",
    "sweep": "sweep --seeds 1 --updates 1 --out replay.json",
    "suite": "suite --cells 1 --out replay.json",
    "run": "run --updates 1 --out .",
}
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs links, modes or pipes")


def marked(column, delimiter=",", encoding="utf-8-sig", above=""):
    """The table of marks as a spreadsheet saves it, with an 8 in the last row."""
    header, *rows = csv.reader(io.StringIO(MARKS.decode("utf-8-sig")))
    rows = [[*row, ""] for row in (header, *rows)]
    rows[0][-1] = "my mark"
    rows[-1][rows[0].index(column)] = "8"
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return (above + text.getvalue()).encode(encoding, "replace")


KEPT = {
    "submission": SUBMISSION,
    "submission, sorted": json.dumps(json.loads(SUBMISSION), indent=1, sort_keys=True).encode(),
    "submission, cut short": SUBMISSION[:900],
    "workspace": (FORMATS / "workspace-v2.json").read_bytes(),
    "own copy": (FORMATS / "assignment-v2.json").read_bytes(),
    "own copy, with nothing withheld": (FORMATS / "assignment-v1.json").read_bytes(),
    "marks, saved from the page": (FORMATS / "marking-v1.json").read_bytes(),
    "suite": (FORMATS / "suite-v1.json").read_bytes(),
    "suite, as a table": b"device,x,y\r\nold,0,0\r\n",
    "contract": b'name = "Mine"\n\n[[keep]]\nmargin = 0.1\n',
    "checkpoint": b'{"format": "pybench-checkpoint", "version": 2, "parameters": [1]}',
    "earlier: notes": b"notes",
    "earlier: a class list": b"ID,Name\r\n1,Ana\r\n",
    "earlier: other weights": b'{\n  "w": [1]}',
    "earlier: a class's zip": zipped({"index.html": b"<p>", "ana.json": SUBMISSION}),
    "earlier: binary": b"\xff\0",
    "marks": marked("brief_mark"),
    "marks, semicolons": marked("brief_mark", ";", "cp1252", "Lab 3, group A\r\n"),
    "marks, Unicode text": marked("brief_mark", "\t", "utf-16"),
    "marks in a new column": marked("my mark"),
}


@pytest.fixture
def out(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path / "replay.json"


@pytest.mark.parametrize(("held", "command"), list(zip(KEPT, cycle(COMMANDS))))
def test_what_cannot_be_made_again_is_never_replaced(out, capsys, command, held):
    out.write_bytes(KEPT[held])
    assert main(COMMANDS[command].split()) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert held.split()[0].strip(",:") in line
    assert (out.read_bytes(), list(out.parent.iterdir())) == (KEPT[held], [out])


@pytest.mark.parametrize(
    "command", [COMMANDS["sweep"], COMMANDS["run"], "suite --seed 1 --out replay.csv"]
)
def test_a_command_replaces_its_own_earlier_output(out, command):
    assert [main(command.split()) for _ in range(2)] == [0, 0]


def test_export_replaces_no_other_page(out):
    (page := out.with_name("notes.html")).write_bytes(b"<p>Mine")
    assert (main(["export", str(page)]), page.read_bytes()) == (2, b"<p>Mine")


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize(
    ("failure", "status"), [(OSError(errno.ENOSPC, "No space"), 2), (KeyboardInterrupt(), 130)]
)
def test_a_failed_write_leaves_the_earlier_file(out, monkeypatch, command, failure, status):
    def fail(_):
        raise failure

    out.touch()
    monkeypatch.setattr(os, "fsync", fail)
    assert main(COMMANDS[command].split()) == status
    assert (out.read_bytes(), list(out.parent.iterdir())) == (b"", [out])


def test_marks_that_were_carried_over_may_be_replaced(out):
    out.write_bytes(KEPT["marks"])
    write_file(out, MARKS, carried_over=True)
    assert out.read_bytes() == MARKS


@posix_only
def test_a_link_stays_a_link_and_a_private_file_private(out):
    out.touch(0o600)
    link = out.with_name("l" * 255)
    link.symlink_to(out)
    write_file(link, b"new")
    assert link.is_symlink()
    assert (out.read_bytes(), out.stat().st_mode & 0o777) == (b"new", 0o600)


@posix_only
def test_a_pipe_gets_the_bytes(out):
    os.mkfifo(out)
    writer = threading.Thread(target=write_file, args=(out, b"rows"))
    writer.start()
    assert (out.read_bytes(), out.is_fifo()) == (b"rows", True)
    writer.join()
