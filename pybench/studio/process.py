"""Run a job in a subprocess. That contains a hang or a crash; it does not confine the code.

The subprocess keeps its own time, with `faulthandler`. Unlike a signal, that works alike on every
platform, inside a sleep or a long C call, and after the parent has gone. A slow start costs the
learner's code none of its time.
"""

import faulthandler
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from pybench.codec import encode
from pybench.studio.messages import MAX_TRANSCRIPT, Ended, Job, conclude, declare, out_of_time
from pybench.studio.records import StudioResult
from pybench.studio.runner import carry_out
from pybench.studio.solution import FILE_NAME

MAX_MEMORY = 2 * 2**30
_TIME_UP = re.compile(r"^Timeout \(", re.MULTILINE)
_OWN_LINE = re.compile(rf'^  File "{re.escape(FILE_NAME)}", line (\d{{1,9}})', re.MULTILINE)


def run_job(job: Job, start_seconds: float = 60) -> tuple[StudioResult, str]:
    """The job's result, and what its code printed. Python may take `start_seconds` to start."""
    declared = declare(job)
    paths = [str(Path(__file__).parents[2]), *filter(None, [os.environ.get("PYTHONPATH")])]
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        tempfile.TemporaryFile() as transcript,
    ):
        try:
            status = subprocess.run(
                [sys.executable, "-m", __name__],
                input=encode(job),
                stdout=transcript,
                stderr=subprocess.DEVNULL,
                cwd=folder,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(paths), "OMP_NUM_THREADS": "1"},
                timeout=start_seconds + job.seconds,
                check=False,
            ).returncode
        except subprocess.TimeoutExpired:
            status = None
        transcript.seek(0)
        lines = transcript.read(MAX_TRANSCRIPT).decode(errors="replace")
    if status is None or _TIME_UP.search(lines):
        line = _OWN_LINE.search(lines)
        cut_short = Ended(out_of_time(job.seconds), int(line[1]) if line else None)
    else:
        cut_short = Ended(f"Python crashed or was told to exit (status {status}).")
    return conclude(declared, lines, cut_short)


def _serve() -> None:
    """The subprocess. Messages take a private copy of standard output, which no print spoils."""
    job = sys.stdin.buffer.read().decode()
    channel = os.dup(1)
    os.dup2(2, 1)
    if sys.platform == "linux":
        import resource

        _, ceiling = resource.getrlimit(resource.RLIMIT_DATA)
        if ceiling == resource.RLIM_INFINITY or ceiling > MAX_MEMORY:
            resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, ceiling))
    faulthandler.dump_traceback_later(Job.read(job).seconds, file=channel, exit=True)
    try:
        for _ in carry_out(job, lambda line: os.write(channel, f"{line}\n".encode())):
            pass
    finally:
        os._exit(0)  # without waiting for any thread that the code started


if __name__ == "__main__":
    _serve()
