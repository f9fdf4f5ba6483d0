"""The entry point of the page's sandboxed worker, which serves one job and is then thrown away."""

from collections.abc import Iterator

from pybench.studio.runner import carry_out

_steps: Iterator[None] = iter(())
_lines: list[str] = []


def handle(job_json: str) -> str:
    """Start a job, or go on with it if given "". Return one step's messages, or "" at the end."""
    global _steps
    if job_json:
        _steps = carry_out(job_json, _lines.append)
    next(_steps, None)
    text = "".join(f"{line}\n" for line in _lines)
    _lines.clear()
    return text
