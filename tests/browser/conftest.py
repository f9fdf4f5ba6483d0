"""A real Chromium, the built site on loopback, and pages that must behave themselves."""

import contextlib

import pytest
from playwright.sync_api import expect

from pybench.hosting import export
from pybench.hosting.site import SITE
from tests.browser.guard import Guard
from tooling.browsers import chromium
from tooling.serving import serving

PATIENCE_MS = 60_000
expect.set_options(timeout=PATIENCE_MS / 2)


@pytest.fixture(scope="session")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def site_url():
    """The address of the built page, served as `pybench serve` serves it."""
    with serving(SITE) as url:
        yield url


@pytest.fixture(scope="session")
def single_file(tmp_path_factory):
    """The path of the exported single file. Open it with `page.goto(single_file.as_uri())`."""
    path = tmp_path_factory.mktemp("usb stick") / "bench é.html"
    export(path)
    return path


@pytest.fixture
def guard():
    """What the test's pages did wrong. A test that provokes a fault takes it off `problems`."""
    guard = Guard()
    yield guard
    assert guard.problems == []


@pytest.fixture
def new_page(browser, guard):
    """Opens a guarded page in a fresh profile. Keywords go to Playwright's `new_context`."""
    with contextlib.ExitStack() as contexts:

        def open_page(**options):
            options = {"viewport": {"width": 1366, "height": 768}} | options
            context = contexts.enter_context(browser.new_context(**options))
            context.set_default_timeout(PATIENCE_MS)
            guard.watch(context)
            return context.new_page()

        yield open_page


@pytest.fixture
def page(new_page):
    """A blank page. An outside request, a policy violation or an uncaught error fails the test."""
    return new_page()
