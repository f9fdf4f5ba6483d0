"""The bench from one laptop, over plain HTTP."""

from playwright.sync_api import expect

from tests.browser.bench import Bench
from tests.browser.main_path import PlaywrightDriver, walk_main_path
from tooling.browsers import LAN_HOST


def test_the_main_path_and_downloads_without_a_secure_context(cold_page, site_url, tmp_path):
    page = cold_page
    page.goto(site_url.replace("127.0.0.1", LAN_HOST))
    assert page.evaluate("[isSecureContext, 'locks' in navigator]") == [False, False]
    walk_main_path(PlaywrightDriver(page))

    bench, hint = Bench(page, mode=None, pace=None), page.get_by_test_id("hint")
    bench.go("Project")
    with page.expect_download():
        page.get_by_role("link", name="Download the bench as one file").click()
    expect(hint).to_contain_text("bench.html")
    bench.open_stage("Hand in")
    bench.type("Your name or ID", "L-01")
    report = bench.download("Save a printable report", tmp_path)
    expect(hint).to_contain_text(report.name)
    expect(hint).to_contain_text("press Keep")
    # Chrome lets JSON through, so a hand-in needs no override.
    assert bench.download("Save the submission", tmp_path).suffix == ".json"
    expect(hint).to_have_count(0)
