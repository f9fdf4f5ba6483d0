"""A real Chromium, the built site on loopback, and pages that must behave themselves."""

import contextlib

import pytest
from playwright.sync_api import expect

from pybench.hosting import export
from pybench.hosting.site import SITE
from tests.browser.guard import PATIENCE_MS, Guard, guarded_profile
from tests.browser.shared_python import SharedPython
from tooling.browsers import FOR_SHORT_VISITS, chromium
from tooling.serving import serving

expect.set_options(timeout=PATIENCE_MS / 2)


@pytest.fixture(scope="session")
def browser():
    with chromium(*FOR_SHORT_VISITS) as browser:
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


@pytest.fixture(scope="session")
def session_guard():
    return Guard()


@pytest.fixture
def guard(session_guard):
    """What the test's pages did wrong. A test that provokes a fault takes it off `problems`."""
    yield session_guard
    problems, session_guard.problems = session_guard.problems, []
    assert problems == []


@pytest.fixture
def new_page(browser, guard):
    """Opens a page that boots its own Python, in a new profile. Keywords go to `new_context`."""
    with contextlib.ExitStack() as profiles:
        yield lambda **options: profiles.enter_context(
            guarded_profile(browser, guard, **options)
        ).new_page()


@pytest.fixture(scope="session")
def shared_python(browser, session_guard, site_url):
    with guarded_profile(browser, session_guard, service_workers="block") as context:
        yield SharedPython(context, site_url, "first Python")


@pytest.fixture(scope="session")
def second_python(shared_python, site_url):
    return SharedPython(shared_python.context, site_url, "second Python")


@pytest.fixture
def page(shared_python, guard):
    """A blank page with nothing stored, which finds Python already booted at `site_url`.

    Its profile outlives the test: use `new_page` to change a profile, or to test Python's start.
    """
    with shared_python.tab() as page:
        yield page
    shared_python.clear_storage()


@pytest.fixture
def second_tab(page, second_python):
    """Another blank tab in the profile of `page`, with a booted Python of its own."""
    with second_python.tab() as tab:
        yield tab


@pytest.fixture
def cold_page(new_page):
    """A blank page that boots its own Python, in a profile of its own."""
    return new_page()
