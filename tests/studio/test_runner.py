import pytest

from pybench.studio.manifest import StudioPlan
from pybench.studio.messages import MAX_OUTPUT_KEPT, Ended, Job, conclude, declare
from tests.studio.solutions import (
    LOOPS,
    edited,
    failures,
    in_mse,
    run,
    run_with_output,
    transcript,
)

SHORT = StudioPlan(seeds=2, updates=10)


@pytest.mark.parametrize(
    ("line", "got"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("__import__('statistics').mean([])", "StatisticsError"),
        ("input()", "EOFError"),
        ("raise SystemExit", "SystemExit"),
        ("mse(predictions, targets)", "RecursionError"),
        ("raise ValueError('\\ud800' * 10**5)", "ValueError"),
    ],
)
def test_an_error_names_the_learners_own_line(line, got):
    result = run(in_mse(line))
    (failure,) = failures(result)
    assert (failure.line, result.problem) == (13, "")
    assert failure.got.startswith(got)
    assert line in failure.cause


@pytest.mark.parametrize(
    ("code", "line", "words"),
    [
        (in_mse("x = = 1"), 13, "SyntaxError"),
        (in_mse("x = 1", "  y = 2"), 14, "IndentationError"),
        ("\nimport torchless\n", 2, "NumPy and the standard library"),
    ],
)
def test_code_that_cannot_be_loaded_names_its_line(code, line, words):
    result = run(code)
    assert (result.line, result.passed) == (line, 0)
    assert words in result.problem


@pytest.mark.parametrize("head", ["def release(baseline, candidate, suite)", "def gate(a, b)"])
def test_a_missing_or_changed_function_is_told_its_signature(head):
    (failure,) = failures(run(edited("def gate(baseline, candidate, suite)", head)))
    assert failure.expected == "def gate(baseline, candidate, suite)"


def test_printing_to_debug_is_shown_and_does_no_harm():
    result, output = run_with_output(in_mse("print('é', predictions)"))
    assert result.passed == 19
    assert output.startswith("é [")
    assert output[MAX_OUTPUT_KEPT:] == "\n… only the first 10,000 characters are kept."


def test_code_may_reconfigure_the_console():
    lines = "import sys\nfor each in sys.stdin, sys.stdout: each.reconfigure(encoding='utf-8')\n"
    assert run(edited("import math\n", f"import math\n{lines}")).passed == 19


def test_a_flood_is_stopped_and_keeps_the_checks_that_had_passed():
    flood = ("while True:", "    try: print('x' * 999)", "    except Exception: pass")
    result = run(in_mse(*flood))
    assert (result.passed, result.line) == (2, 14)
    assert "characters of output" in result.problem


def test_messages_cannot_add_a_row_and_a_broken_one_ends_the_reading():
    job = Job.of(LOOPS, SHORT)
    lines = transcript(job)
    unplanned = lines[-2].replace('"seed": 2', '"seed": 77')
    assert unplanned != lines[-2]
    result, _ = conclude(
        declare(job), "\n".join([unplanned, *lines[:-3], "{", *lines]), Ended("crashed")
    )
    assert [row.key for row in result.manifest.rows] == SHORT.planned
    assert [row.status for row in result.manifest.rows] == ["finished"] * 4 + ["not run"] * 2
    assert result.problem == "crashed"
