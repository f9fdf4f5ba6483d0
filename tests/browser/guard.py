"""Notes every outside request, policy violation and uncaught error in a browser profile."""

import contextlib
from urllib.parse import urlsplit

from tooling.browsers import LAN_HOST

PATIENCE_MS = 60_000


class Guard:
    def __init__(self):
        self.problems = []

    def watch(self, context):
        context.on("request", self._check_request)
        context.on("console", self._check_message)
        context.on("weberror", lambda error: self.problems.append(f"uncaught: {error.error}"))

    def _check_request(self, request):
        url = urlsplit(request.url)
        if url.scheme in {"blob", "data", "file"} or url.hostname in {"127.0.0.1", LAN_HOST}:
            return
        self.problems.append(f"outside request: {request.url}")

    def _check_message(self, message):
        if "Content Security Policy" in message.text:
            self.problems.append(f"policy violation: {message.text}")


@contextlib.contextmanager
def guarded_profile(browser, guard, **options):
    options = {"viewport": {"width": 1366, "height": 768}} | options
    with browser.new_context(**options) as context:
        context.set_default_timeout(PATIENCE_MS)
        guard.watch(context)
        yield context
