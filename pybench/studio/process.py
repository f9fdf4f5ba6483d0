"""Run a job in a subprocess. That contains a hang or a crash; it does not confine the code."""

import _thread
import os
import signal
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

import msgspec

from pybench.studio.messages import MAX_TRANSCRIPT, Job, conclude, declare, out_of_time
from pybench.studio.records import StudioResult
from pybench.studio.runner import carry_out

MAX_MEMORY = 2 * 2**30
_GRACE_SECONDS = 5  # for Python to start, and for the interrupt to name the line


def run_job(job: Job) -> tuple[StudioResult, str]:
    """The job's result, and what its code printed."""
    declared = declare(job)
    paths = [str(Path(__file__).parents[2]), *filter(None, [os.environ.get("PYTHONPATH")])]
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        tempfile.TemporaryFile() as transcript,
    ):
        try:
            status = subprocess.run(
                [sys.executable, "-m", __name__],
                input=msgspec.json.encode(job),
                stdout=transcript,
                stderr=subprocess.DEVNULL,
                cwd=folder,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(paths), "OMP_NUM_THREADS": "1"},
                timeout=job.seconds + _GRACE_SECONDS,
                check=False,
            ).returncode
            cut_short = f"Python crashed or was told to exit (status {status})."
        except subprocess.TimeoutExpired:
            cut_short = out_of_time(job.seconds)
        transcript.seek(0)
        lines = transcript.read(MAX_TRANSCRIPT).decode(errors="replace")
    return conclude(declared, lines, cut_short)


def _serve() -> None:
    """The subprocess. Messages take a private copy of standard output, which no print spoils."""
    job = sys.stdin.buffer.read()
    channel = os.dup(1)
    os.dup2(2, 1)
    if sys.platform == "linux":
        import resource

        _, ceiling = resource.getrlimit(resource.RLIMIT_DATA)
        if ceiling == resource.RLIM_INFINITY or ceiling > MAX_MEMORY:
            resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, ceiling))
    seconds = msgspec.json.decode(job, type=Job).seconds
    # A program started in the background inherits an ignored SIGINT, which the timer needs.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(seconds, _thread.interrupt_main).start()
    try:
        for _ in carry_out(job.decode(), lambda line: os.write(channel, f"{line}\n".encode())):
            pass
    finally:
        os._exit(0)  # without waiting for the timer, or for any thread that the code started


if __name__ == "__main__":
    _serve()
