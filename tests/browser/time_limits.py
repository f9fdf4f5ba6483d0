"""The page's time limits, shortened so that no test sits through one."""

import contextlib


@contextlib.contextmanager
def shortened(page, **limits):
    """Set any of the limits in `web/src/runtime/limits.ts`, for the length of the block."""
    assign = "(limits) => { Object.assign(timeLimits, limits); }"
    before = page.evaluate("timeLimits")
    assert limits.keys() <= before.keys()
    page.evaluate(assign, limits)
    yield
    page.evaluate(assign, before)


@contextlib.contextmanager
def python_killed(page):
    """End a cold page's worker from outside. Within the block, the page notices at once."""
    (worker,) = page.workers
    with worker.expect_event("close"):
        worker.evaluate("setTimeout(() => close())")
    with shortened(page, silenceMs=0):
        yield
