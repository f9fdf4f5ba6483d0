from playwright.sync_api import expect

from pybench import read_receipt, verify
from tests.browser.bench import Bench


def release(bench):
    bench.adapt()
    bench.press("Freeze selection", "Release")
    bench.expect_active("candidate")


def next_device(bench):
    bench.button("Next device").dblclick()
    bench.expect_active("baseline")


def test_the_ratchet_is_found_refused_and_stepped_back(page, site_url, tmp_path):
    bench = Bench(page, site_url + "#scenario=drifting-devices-v1")
    timeline = page.get_by_role("list", name="Timeline")
    in_service = timeline.locator("[data-status='in service']")
    bench.press("Train baseline")
    release(bench)
    for _ in range(3):
        next_device(bench)
        release(bench)
    expect(page.get_by_test_id("chain-warning")).to_contain_text("11.3 times the limit")
    expect(in_service).to_contain_text("Release 4")
    for number in (3, 2):
        bench.press("Roll back")
        expect(in_service).to_contain_text(f"Release {number}")
    bench.reload()
    expect(timeline.locator("[data-status=withdrawn]")).to_have_count(2)

    page.get_by_label("Release rule").select_option("adaptation-release-v2")
    bench.press("Train baseline")
    release(bench)
    next_device(bench)
    bench.adapt()
    bench.expect_eligible(False)
    bench.press("Freeze selection")
    expect(timeline).to_contain_text("not eligible")
    bench.press("End support…")
    page.get_by_label("Reason").fill("<b>Recalled</b>")
    bench.button("End support").evaluate("button => { button.click(); button.click(); }")
    expect(timeline).to_contain_text("device 1: <b>Recalled</b>")
    expect(bench.problem).to_have_count(0)
    release(bench)
    bench.expand("How far does it get on other seeds?")
    bench.type("Number of chains", 5)
    bench.press("Run the chains")
    expect(page.get_by_test_id("chain-sweep")).to_contain_text("5 of 5 seeds")
    bench.press("Open receipt")
    expect(page.get_by_role("dialog")).to_contain_text("ended at link 2: <b>Recalled</b>")
    assert verify(read_receipt(bench.download("Download receipt", tmp_path).read_bytes())) == []
