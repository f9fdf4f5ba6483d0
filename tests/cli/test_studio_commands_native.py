import json
import re
import sys
from pathlib import Path

import pytest

from pybench.cli import main
from pybench.formats.course_files import read_manifest
from pybench.studio.messages import Job
from pybench.studio.process import run_job
from pybench.studio.records import code_digest
from tests.reference import REFERENCE
from tests.studio.solutions import LOOPS, edited, in_mse, with_step

SMALL = ("--seeds", "2", "--updates", "10")
TIME_UP = "solution.py:14: .*time limit of 0.3"


@pytest.fixture
def studio(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(*words, code=None):
        if code is not None:
            Path("solution.py").write_text(code, encoding="utf-8")
        status = main(["studio", *words])
        captured = capsys.readouterr()
        return status, captured.out + captured.err

    return run


def test_the_starter_is_written_once_and_reads_as_not_written(studio):
    assert studio("start")[0] == 0
    status, text = studio("check")
    assert (status, text.count("not written yet")) == (1, 4)
    assert "Error" not in text
    status, text = studio("start", code="# mine")
    assert (status, Path("solution.py").read_text()) == (2, "# mine")


def test_a_solution_from_notepad_runs_and_repeats(studio):
    Path("my lösung.py").write_bytes(LOOPS.replace("\n", "\r\n").encode("utf-8-sig"))
    Path("random.py").write_text("raise SystemExit('a neighbour must not shadow the library')")
    status, text = studio("run", "my lösung.py", *SMALL, "--capacities", "1", "8")
    assert status == 0, text
    first = Path("manifest-1.json").read_bytes()
    assert read_manifest(first).code_digest == code_digest(LOOPS)
    assert len(read_manifest(first).rows) == 8
    status, text = studio("run", "my lösung.py", "--repeat", "manifest-1.json")
    assert (status, Path("manifest-2.json").read_bytes()) == (0, first)
    assert re.search("Reproduced: .* 8 rows", text)

    fields = json.loads(first)
    del fields["rows"][1]
    Path("cut.json").write_text(json.dumps(fields))
    assert studio("compare", "manifest-1.json", "manifest-2.json")[0] == 0
    assert studio("verify", "manifest-1.json")[0] == 0
    for words in (("compare", "manifest-1.json", "cut.json"), ("verify", "cut.json")):
        status, text = studio(*words)
        assert status == 1
        assert re.search("seed 1, new-only: .*no row", text)


def test_a_draw_that_follows_the_order_of_a_set_is_found_by_the_second_run(studio, monkeypatch):
    code = edited("{update}", "{update}/{set('abcdefgh')}")
    monkeypatch.setenv("PYTHONHASHSEED", "1")
    assert studio("run", *SMALL, code=code)[0] == 0
    monkeypatch.setenv("PYTHONHASHSEED", "2")
    status, text = studio("run", "--repeat", "manifest-1.json")
    assert (status, "Not reproduced" in text) == (1, True)


def test_the_learners_step_runs_beside_a_built_in_strategy(studio):
    status, text = studio("run", *SMALL, "--strategies", "ewc", "--own-step", code=with_step())
    assert status == 0, text
    assert "22 of 22 checks passed" in text
    assert "batches of new-only: " in text
    assert read_manifest(Path("manifest-1.json").read_bytes()).plan.own_step == "new-only"


def test_a_failure_is_explained_and_printed_text_stays_text(studio):
    status, text = studio("check", code=in_mse("print('\\x1b[2J')", "1 / 0"))
    assert status == 1
    for words in ("at: solution.py:14", "case: predictions = [", "came back: ZeroDivisionError"):
        assert words in text
    assert "| \\x1b[2J" in text


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (["import os", "while True: os.write(1, b'x' * 9999)"], TIME_UP),
        (["import itertools", "sum(itertools.count())"], TIME_UP),
        (["import os", "os._exit(3)"], "crashed.*status 3"),
    ],
)
def test_runaway_code_is_stopped_and_every_planned_run_keeps_its_row(studio, lines, words):
    status, text = studio("run", *SMALL, "--time-limit", "0.3", code=in_mse(*lines))
    assert status == 1
    assert re.search(words, text)
    assert "2 of 19 checks passed" in text
    assert len(text) < 20_000
    rows = read_manifest(Path("manifest-1.json").read_bytes()).rows
    assert [row.status for row in rows] == ["not run"] * 6


def test_slow_code_is_offered_more_time_and_is_not_called_a_loop(studio):
    code = edited("    rng = ", "    __import__('time').sleep(0.01)\n    rng = ")
    status, text = studio("check", "--time-limit", "2", code=code)
    assert (status, "--time-limit 8" in text, "loop" in text) == (1, True, False)


def test_a_subprocess_that_does_not_end_itself_is_ended():
    code = "import faulthandler, time\nfaulthandler.cancel_dump_traceback_later()\ntime.sleep(600)"
    result, _ = run_job(Job.of(code, seconds=0.1), start_seconds=0.5)
    assert "time limit of 0.1 s" in result.problem


@pytest.mark.skipif(sys.platform != "linux", reason="memory is bounded on Linux only")
def test_memory_is_bounded(studio):
    assert "MemoryError" in studio("check", code=in_mse("bytes(3 * 2**30)"))[1]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["check", "absent.py"], "Cannot read absent.py"),
        (["check", "--time-limit", "nan"], "time limit"),
        (["run", "--seeds", "0"], "from 1 to 100."),
        (["run", "--seeds", "101"], "at most 300 runs"),
        (["run", "--own-step", "ewc"], "new-only or replay"),
        (["run", "--scenario", "moon"], "Unknown scenario"),
        (["run", "--out", "solution.py"], "exists already"),
        (["run", "--repeat", "solution.py"], "not a studio manifest"),
        (["verify", str(REFERENCE / "baseline.json")], "Give it to pybench gate."),
        (["verify", "."], "it is a folder"),
    ],
)
def test_bad_input_gets_one_line_and_changes_nothing(studio, words, cause):
    status, text = studio(*words, code=LOOPS)
    assert (status, text.count("\n")) == (2, 1)
    assert cause in text
    assert [path.read_text() for path in Path().iterdir()] == [LOOPS]
