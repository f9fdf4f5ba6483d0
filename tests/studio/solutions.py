"""Right solutions, the usual mistakes as edits of one, and a way to run them in this process."""

from pathlib import Path

import msgspec

from pybench.studio.messages import Job, conclude, declare
from pybench.studio.runner import carry_out

FOLDER = Path(__file__).parents[1] / "fixtures" / "studio"
RIGHT = {path.stem: path.read_text(encoding="utf-8") for path in sorted(FOLDER.glob("*.py"))}
LOOPS = RIGHT["loops"]

SEEDED = 'random.Random(f"{seed}/{update}")'
VERDICT = "return regression <= 0.02 and improvement >= 0.01"
FINITE = "    if not all(math.isfinite(e) for e in errors):\n        return False\n"


def edited(*pairs):
    """The plain solution with each old text replaced by the new text that follows it."""
    code = LOOPS
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert code.count(old) == 1, old
        code = code.replace(old, new)
    return code


def in_mse(*lines):
    """The plain solution with `lines` at the start of `mse`, from line 13 on."""
    head = "def mse(predictions, targets):\n"
    return edited(head, head + "".join(f"    {line}\n" for line in lines))


def transcript(job):
    lines = []
    for _ in carry_out(msgspec.json.encode(job).decode(), lines.append):
        pass
    return lines


def run_with_output(code, plan=None):
    job = Job.of(code, plan)
    return conclude(declare(job), "\n".join(transcript(job)), "cut short")


def run(code, plan=None):
    return run_with_output(code, plan)[0]


def failures(result):
    return [check for check in result.checks if check.status == "failed"]
