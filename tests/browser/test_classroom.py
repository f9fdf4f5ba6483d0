"""The bench from one laptop, over plain HTTP and a network that may fail."""

import pytest
from playwright.sync_api import expect

from tests.browser.main_path import READY, PlaywrightDriver, walk_main_path
from tooling.browsers import LAN_HOST


@pytest.fixture
def page(cold_page):
    return cold_page


def test_the_main_path_works_without_a_secure_context(page, site_url):
    page.goto(site_url.replace("127.0.0.1", LAN_HOST))
    assert page.evaluate("[isSecureContext, 'locks' in navigator]") == [False, False]
    walk_main_path(PlaywrightDriver(page))


def test_a_failed_download_says_why_and_a_retry_starts_the_bench(page, site_url):
    page.route("**/assets/stdlib-*", lambda route: route.abort(), times=1)
    page.goto(site_url)
    expect(page.get_by_text("Could not download")).to_be_visible()
    page.get_by_role("button", name="Try again").click()
    PlaywrightDriver(page).see(READY)
