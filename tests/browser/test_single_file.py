"""The bench from a USB stick."""

import pytest
from playwright.sync_api import expect

from pybench.hosting import export
from tests.browser.main_path import PlaywrightDriver, walk_main_path


def test_the_main_path_works_from_disk_with_no_request(new_page, single_file):
    page = new_page(offline=True)
    requested = set()
    page.context.on("request", lambda request: requested.add(request.url))
    page.goto(single_file.as_uri())
    walk_main_path(PlaywrightDriver(page))
    assert {url for url in requested if not url.startswith(("blob:", "data:"))} == {page.url}


def test_the_served_page_offers_the_same_file(page, site_url, single_file):
    page.goto(site_url)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the bench as one file").click()
    assert download.value.path().read_bytes() == single_file.read_bytes()


@pytest.mark.parametrize("kept", [200_000, 9_000_000], ids=["in the script", "in the runtime"])
def test_a_copy_that_was_cut_short_says_so(cold_page, single_file, tmp_path, kept):
    page = cold_page
    damaged = tmp_path / "damaged.html"
    damaged.write_bytes(single_file.read_bytes()[:kept])
    page.goto(damaged.as_uri())
    expect(page.get_by_text("incomplete or damaged")).to_be_visible()


def test_the_static_sites_page_opened_from_disk_leads_to_the_single_file(
    cold_page, single_file, tmp_path
):
    page = cold_page
    export(tmp_path)
    page.goto((tmp_path / "index.html").as_uri())
    expect(page.get_by_role("heading", name="needs a web server")).to_be_visible()
    page.get_by_role("link", name="Open pybench.html").click()
    expect(page).to_have_url((tmp_path / "pybench.html").as_uri())
    assert (tmp_path / "pybench.html").read_bytes() == single_file.read_bytes()
