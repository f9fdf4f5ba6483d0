"""The engines that Playwright cannot drive as Linux distributions ship them."""

import contextlib
import os
import shutil
import warnings

import pytest
from selenium import webdriver

from pybench.hosting import export
from pybench.hosting.site import SITE
from tests.engines.driver import SeleniumDriver
from tooling.serving import serving


def program(name):
    found = shutil.which(name)
    assert found, f"{name} must be on PATH; see docs/contributing/development.md"
    return found


def firefox(downloads):
    options = webdriver.FirefoxOptions()
    options.add_argument("-headless")
    if browser := os.environ.get("PYBENCH_FIREFOX") or shutil.which("firefox-esr"):
        options.binary_location = browser
    # The driver relaxes the rules for local files; a learner's Firefox does not.
    options.set_preference("security.fileuri.strict_origin_policy", True)
    options.set_preference("network.dns.disabled", True)
    options.set_preference("network.proxy.type", 0)
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(downloads))
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver")))


def webkit(_downloads):
    assert os.environ.get("DISPLAY"), "WebKit needs a screen; run the command under xvfb-run"
    service = webdriver.WebKitGTKService(program("WebKitWebDriver"))
    # Selenium's WebKit driver calls Selenium in a way that Selenium has deprecated.
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        return webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service)


@pytest.fixture(params=["served", "from disk"])
def url(request, tmp_path):
    if request.param == "served":
        with serving(SITE) as url:
            yield url
    else:
        export(tmp_path / "bench.html")
        yield (tmp_path / "bench.html").as_uri()


@contextlib.contextmanager
def opened(engine, url, downloads):
    with engine(downloads) as browser:
        browser.set_window_size(1366, 900)
        driver = SeleniumDriver(browser, url, downloads)
        driver.open()
        yield driver


@pytest.fixture(params=[firefox, webkit])
def driver(request, url, tmp_path_factory):
    """The bench, ready in a new profile."""
    with opened(request.param, url, tmp_path_factory.mktemp("downloads")) as driver:
        yield driver


@pytest.fixture(params=[firefox])
def saving_driver(request, url, tmp_path_factory):
    """The same where a test can collect a download, which WebKit's driver does not allow."""
    with opened(request.param, url, tmp_path_factory.mktemp("downloads")) as driver:
        yield driver
