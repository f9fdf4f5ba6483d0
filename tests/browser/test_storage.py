"""Nothing is lost: not to a closed tab, a second tab or a failing store.

These cases need the page, Python and a real browser together. `web/tests` has the store's own.
"""

import json
import re

from playwright.sync_api import expect

from tests.browser.bench import Bench
from tests.browser.time_limits import python_killed
from tooling.browsers import FOR_SHORT_VISITS, launch_options

ASKS_BEFORE_LEAVING = '!dispatchEvent(new Event("beforeunload", { cancelable: true }))'


def finish_interrupted_run(bench):
    """Go on to the end, and check that the interruption left no trace in the parameters."""
    expect(bench.page.get_by_test_id("interrupted")).to_contain_text(re.compile(r"after \d\d+ "))
    bench.page.get_by_label("Pace").select_option("Instant")
    bench.page.get_by_role("button", name="Go on for").click()
    expect(bench.candidate).to_contain_text("2,000 training steps")
    expect(bench.history).to_contain_text("Interrupted")
    resumed = bench.candidate.locator("code").inner_text()
    bench.press("Restart from baseline")
    expect(bench.candidate).to_contain_text("not started")
    bench.adapt(updates=2000)
    expect(bench.candidate).to_contain_text(resumed)


def kinds(path):
    return [entry["kind"] for entry in json.loads(path.read_text(encoding="utf-8"))["entries"]]


def test_a_page_left_in_mid_training(page, site_url):
    Bench(page, site_url).start_slow_training()
    page.goto("about:blank")
    finish_interrupted_run(Bench(page, site_url, pace=None))


def test_a_killed_worker_loses_neither_the_run_nor_a_brief_typed_meanwhile(cold_page, site_url):
    page = cold_page
    bench = Bench(page, site_url)
    bench.start_slow_training()
    bench.go("Project")
    bench.open_stage("Decide")
    expect(page.get_by_label("Cost")).to_be_visible()
    with python_killed(page):
        bench.type("Cost", "Eight examples are stored.")
        expect(bench.button("Restart Python")).to_be_visible()
    expect(page.get_by_label("Cost")).to_have_value("Eight examples are stored.")
    expect(page.get_by_text("Saved as you type")).to_have_count(0)
    assert page.evaluate(ASKS_BEFORE_LEAVING)

    bench.press("Restart Python")
    expect(page.get_by_text("Saved as you type")).to_be_visible()
    assert not page.evaluate(ASKS_BEFORE_LEAVING)
    assert "Eight examples are stored." in str(bench.stored_rows())
    bench.go("Bench")
    finish_interrupted_run(bench)


def test_a_browser_restart(browser, guard, site_url, tmp_path):
    def visit():
        context = browser.browser_type.launch_persistent_context(
            tmp_path / "profile", **launch_options(browser.browser_type, *FOR_SHORT_VISITS)
        )
        guard.watch(context)
        return context

    with visit() as context:
        bench = Bench(context.new_page(), site_url)
        bench.release_replay()
        released = bench.active.inner_text()
    with visit() as context:
        assert Bench(context.new_page(), site_url).active.inner_text() == released


def test_two_tabs_keep_each_others_runs_receipts_and_looks(page, second_tab, site_url, tmp_path):
    one = Bench(page, site_url)
    one.press("Train baseline")
    one.expect_active("baseline")
    two = Bench(second_tab, site_url)
    one.adapt("Replay")
    one.press("Freeze selection")
    expect(two.page.get_by_test_id("selection")).to_contain_text("Replay")
    two.adapt("New only")
    two.press("Freeze selection")
    expect(two.history).to_contain_text("2 runs, 2 receipts")
    one.reload()
    saved = kinds(one.export_workspace(tmp_path))
    assert [saved.count(kind) for kind in ("experiment", "run", "receipt", "look")] == [1, 2, 2, 5]


def test_two_tabs_that_act_at_once_become_two_experiments(page, second_tab, site_url):
    one = Bench(page, site_url)
    one.start_slow_training()
    two = Bench(second_tab, site_url, pace=None)
    two.press("Freeze selection")
    expect(two.page.get_by_test_id("selection")).to_be_visible()
    one.press("Pause")
    expect(one.button("Continue")).to_be_enabled()
    one.reload()
    expect(page.get_by_test_id("diverged")).to_be_visible()
    expect(page.get_by_label("Experiment")).to_contain_text("diverged copy")
    expect(two.page.get_by_test_id("selection")).to_be_visible()


def test_denied_storage_is_reported_and_the_bench_works(page, site_url, tmp_path):
    page.add_init_script(
        """for (const name of ["indexedDB", "sessionStorage"]) Object.defineProperty(window, name,
        { get() { throw new DOMException("", "SecurityError"); } });"""
    )
    bench = Bench(page, site_url)
    expect(page.get_by_test_id("storage-error")).to_contain_text("denied")
    bench.release_replay()
    bench.go("Evidence")
    bench.press("Declare a fresh test set", "Evaluate")
    expect(page.get_by_test_id("evaluation")).to_have_attribute("data-first-look", "false")
    bench.go("Project")
    bench.open_stage("Decide")
    expect(page.get_by_role("region", name="Your decision")).to_contain_text("Not saved")
    bench.open_workspace_menu()
    bench.press("Start another workspace")
    expect(bench.problem).to_contain_text("not saved")
    assert "released" in kinds(bench.download("Export workspace", tmp_path))


def test_an_unreadable_row_is_reported_and_the_rest_opens(page, site_url):
    bench = Bench(page, site_url)
    bench.press("Train baseline")
    bench.expect_active("baseline")
    bench.store_row('{"kind": "run", "id')
    bench.reload()
    expect(page.get_by_test_id("unreadable")).to_contain_text("could not be read: 1")
    bench.expect_active("baseline")
