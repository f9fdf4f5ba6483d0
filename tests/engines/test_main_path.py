"""The main path in the engines that Playwright cannot drive as Linux distributions ship them."""

import os
import shutil

import pytest
from selenium import webdriver
from selenium.common.exceptions import (
    ElementClickInterceptedException,
    StaleElementReferenceException,
)
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from pybench.hosting import export
from pybench.hosting.site import SITE
from tests.browser.main_path import walk_main_path
from tooling.serving import serving

# Selenium's WebKit driver calls Selenium in a way that Selenium has deprecated.
pytestmark = pytest.mark.filterwarnings("ignore:setting remote_server_addr:DeprecationWarning")

ELEMENTS = {
    "button": "button, [role=button]",
    "radio": "input[type=radio], [role=radio]",
    "file": "input[type=file]",
}


class SeleniumDriver:
    """Does for `walk_main_path` what `PlaywrightDriver` does."""

    def __init__(self, browser):
        self.browser = browser
        passing = [ElementClickInterceptedException, StaleElementReferenceException]
        self.wait = WebDriverWait(browser, 60, poll_frequency=0.1, ignored_exceptions=passing)

    def _use(self, kind, name, action):
        def attempt(browser):
            for element in browser.find_elements(By.CSS_SELECTOR, ELEMENTS[kind]):
                usable = element.is_enabled() and element.get_attribute("aria-disabled") != "true"
                said = element.accessible_name.strip()
                # Firefox adds its own "Browse…" to the name of a file input.
                if usable and (name in said if kind == "file" else name == said):
                    # WebKit's driver does not scroll to what it is asked to click.
                    browser.execute_script(
                        "arguments[0].scrollIntoView({block: 'center'})", element
                    )
                    action(element)
                    return True
            return False

        self.wait.until(attempt, f"No usable {kind} is named {name!r}")

    def press(self, role, name):
        self._use(role, name, lambda element: element.click())

    def choose_file(self, name, path):
        self._use("file", name, lambda element: element.send_keys(str(path)))

    def see(self, selector):
        self.wait.until(lambda browser: browser.find_elements(By.CSS_SELECTOR, selector), selector)

    def reload(self):
        self.browser.refresh()


def program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    assert found, f"{names[0]} must be on PATH; see docs/development.md"
    return found


def firefox():
    options = webdriver.FirefoxOptions()
    options.add_argument("-headless")
    if browser := shutil.which("firefox-esr"):
        options.binary_location = browser
    # The driver relaxes the rules for local files; a learner's Firefox does not.
    options.set_preference("security.fileuri.strict_origin_policy", True)
    options.set_preference("network.dns.disabled", True)
    options.set_preference("network.proxy.type", 0)
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver")))


def webkit():
    assert os.environ.get("DISPLAY"), "WebKit needs a screen; run the command under xvfb-run"
    options = webdriver.WebKitGTKOptions()
    return webdriver.WebKitGTK(options, webdriver.WebKitGTKService(program("WebKitWebDriver")))


@pytest.fixture(params=[firefox, webkit])
def browser(request):
    with request.param() as browser:
        browser.set_window_size(1366, 900)
        yield browser


def test_served(browser):
    with serving(SITE) as url:
        browser.get(url)
        walk_main_path(SeleniumDriver(browser))


def test_from_disk(browser, tmp_path):
    export(tmp_path / "bench.html")
    browser.get((tmp_path / "bench.html").as_uri())
    walk_main_path(SeleniumDriver(browser))
