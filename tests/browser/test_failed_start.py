"""Whatever keeps the bench from starting, the first view names a cause and a way on."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import expect_accessible
from tests.browser.main_path import READY, PlaywrightDriver

SCRIPT = "index-*.js"
FAULTS_OF_THE_HOST = {
    "scripts as text": (SCRIPT, {"content_type": "text/plain"}, "sends scripts as text/plain"),
    "no script": (SCRIPT, {"status": 404}, "the host answered 404"),
    "damaged script": (SCRIPT, {"body": "(", "content_type": "text/javascript"}, "SyntaxError"),
    "a type it refuses": ("interpreter-*", {"status": 404}, ".wasm and .bin"),
    "a page for a part": ("stdlib-*", {"body": "<h1>Sign in</h1>"}, "copy is damaged"),
}
FAULTS_OF_THE_BROWSER = {
    "delete self.DecompressionStream": re.compile("too old.*112.*115"),
    "delete self.WebAssembly": "WebAssembly switched off",
}


def expect_failure(page, cause):
    expect(page.get_by_role("status")).to_contain_text("could not start")
    expect(page.get_by_role("status")).to_contain_text(cause)
    expect(page.get_by_role("button", name="Try again")).to_be_visible()
    expect(page.get_by_role("link", name="Download the bench as one file")).to_be_visible()


@pytest.mark.parametrize("fault", FAULTS_OF_THE_HOST)
def test_a_fault_of_the_host(cold_page, guard, site_url, fault):
    asset, answer, cause = FAULTS_OF_THE_HOST[fault]
    cold_page.route(f"**/assets/{asset}", lambda route: route.fulfill(**answer))
    cold_page.goto(site_url)
    expect_failure(cold_page, cause)
    if fault == "damaged script":
        assert guard.problems.pop().startswith("uncaught")


@pytest.mark.parametrize("fault", FAULTS_OF_THE_BROWSER)
def test_a_fault_of_the_browser(cold_page, site_url, fault):
    cold_page.add_init_script(fault)
    cold_page.goto(site_url)
    expect_failure(cold_page, FAULTS_OF_THE_BROWSER[fault])


def test_a_preview_that_runs_no_script(new_page, site_url):
    page = new_page(java_script_enabled=False)
    page.goto(site_url)
    expect(page.get_by_text("scripts are not running")).to_be_visible()
    expect(page.get_by_text("Loading Python")).to_be_hidden()


def test_a_script_that_never_arrives(cold_page, site_url):
    cold_page.clock.install()
    cold_page.route("**/assets/*.js", lambda route: None)
    cold_page.goto(site_url, wait_until="commit")
    expect(cold_page.get_by_text("Loading Python")).to_be_visible()
    cold_page.clock.fast_forward(cold_page.evaluate("timeLimits.stalledStartMs"))
    expect_failure(cold_page, "stopped making progress")
    cold_page.unroute_all(behavior="ignoreErrors")


def test_a_failed_download_says_why_and_a_retry_starts_the_bench(cold_page, site_url):
    page = cold_page
    page.route("**/assets/stdlib-*", lambda route: route.abort(), times=1)
    page.goto(site_url)
    expect_failure(page, "Check the connection")
    expect(page.get_by_text("scripts are not running")).to_be_hidden()
    expect_accessible(page, "a failed start")
    page.get_by_role("button", name="Try again").click()
    PlaywrightDriver(page).see(READY)
