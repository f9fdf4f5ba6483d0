"""A way into the real page's Python worker, for the benchmarks that time it or weigh it."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from playwright.sync_api import Browser, Page

from benchmarks.rig import first_visit
from pybench.hosting.site import SITE
from tooling.serving import serving

# Keeps the page's handle on Python, and has the worker keep its WebAssembly memory in reach.
_PROBE = """
let launch;
Object.defineProperty(window, "earlyLaunch", {
  get: () => launch,
  set(value) { launch = value; if (value) window.python = value.python; },
});
const inWorker = `{
  const { instantiate } = WebAssembly;
  WebAssembly.instantiate = async (bytes, imports) => {
    const made = await instantiate(bytes, imports);
    globalThis.heap ??= imports?.env?.memory ?? made.instance?.exports.memory;
    return made;
  };
}`;
window.Blob = class extends Blob {
  constructor(parts, options) {
    super(options?.type === "text/javascript" ? [inWorker, ...parts] : parts, options);
  }
};
"""
_TIMED_CALL = """async (request) => {
  const worker = await python;
  const start = performance.now();
  const reply = await worker.call(request);
  return [performance.now() - start, reply];
}"""


@contextmanager
def probed_bench(browser: Browser) -> Iterator[Page]:
    with serving(SITE) as url, first_visit(browser, url, _PROBE) as page:
        yield page


def call(page: Page, request: str, **fields: object) -> tuple[float, Any]:
    """Send one request of the page's protocol. Return its milliseconds and its answer."""
    elapsed, text = page.evaluate(_TIMED_CALL, json.dumps({"type": request, **fields}))
    reply = json.loads(text)
    if reply["error"]:
        raise RuntimeError(reply["error"])
    return elapsed, reply["answer"]


def job_ms(page: Page, job: str, amount: int = 1, **fields: object) -> float:
    """Run one of the page's jobs to its end, and return its milliseconds."""
    total, step = call(page, job, **fields)
    while step["state"] == "running":
        elapsed, step = call(page, "StepJob", job=job, amount=amount)
        total += elapsed
    return total


def heap_mb(page: Page) -> float:
    """The size of the WebAssembly heap. It never shrinks, so this is also its peak."""
    return float(page.workers[-1].evaluate("heap.buffer.byteLength")) / 1e6
