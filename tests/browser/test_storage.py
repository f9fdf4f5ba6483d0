"""Nothing is lost: not to a closed tab, a second tab or a failing store."""

import json
import re

from playwright.sync_api import expect

from tests.browser.bench import Bench
from tests.browser.time_limits import python_killed
from tooling.browsers import launch_options

ON_STORE = """async (work) => {
  const { name } = (await indexedDB.databases()).find((each) => !each.name.endsWith(":marking"));
  const db = await new Promise((done) => {
    indexedDB.open(name).onsuccess = (event) => done(event.target.result);
  });
  const store = db.transaction("rows", "readwrite").objectStore("rows");
  const request = work.add ? store.add(work.add) : store.getAll();
  await new Promise((done) => { store.transaction.oncomplete = done; });
  db.close();
  return request.result;
}"""
# A slow disk: a transaction that stays open, so that the page's own wait behind it.
HOLD_UP_WRITES = """async () => {
  const [{ name }] = await indexedDB.databases();
  await new Promise((held) => {
    indexedDB.open(name).onsuccess = ({ target }) => {
      const store = target.result.transaction("rows", "readwrite").objectStore("rows");
      const spin = () => { store.count().onsuccess = spin; };
      held(spin());
    };
  });
}"""
ASKS_BEFORE_LEAVING = '!dispatchEvent(new Event("beforeunload", { cancelable: true }))'


def start_slow_training(bench):
    bench.press("Train baseline")
    bench.type("Update count", 2000)
    bench.page.get_by_label("Pace").select_option("Slow")
    bench.press("Adapt")
    expect(bench.candidate).to_contain_text(re.compile(r"· \d\d+ updates"))


def finish_interrupted_run(bench):
    """Go on to the end, and check that the interruption left no trace in the parameters."""
    expect(bench.page.get_by_test_id("interrupted")).to_contain_text(re.compile(r"after \d\d+ "))
    bench.page.get_by_label("Pace").select_option("Instant")
    bench.page.get_by_role("button", name="Go on for").click()
    expect(bench.candidate).to_contain_text("2,000 updates")
    expect(bench.history).to_contain_text("Interrupted")
    resumed = bench.candidate.locator("code").inner_text()
    bench.press("Restart from baseline")
    expect(bench.candidate).to_contain_text("not started")
    bench.adapt(updates=2000)
    expect(bench.candidate).to_contain_text(resumed)


def kinds(path):
    return [entry["kind"] for entry in json.loads(path.read_text(encoding="utf-8"))["entries"]]


def test_a_page_left_in_mid_training(page, site_url):
    start_slow_training(Bench(page, site_url))
    page.goto("about:blank")
    finish_interrupted_run(Bench(page, site_url, pace=None))


def test_a_killed_worker_loses_neither_the_run_nor_a_brief_typed_meanwhile(cold_page, site_url):
    page = cold_page
    bench = Bench(page, site_url)
    start_slow_training(bench)
    bench.go("Project")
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
    assert "Eight examples are stored." in str(page.evaluate(ON_STORE, {}))
    bench.go("Bench")
    finish_interrupted_run(bench)


def test_choices_outlive_a_reload_that_overtakes_their_write(page, site_url):
    bench = Bench(page, site_url)
    bench.press("Train baseline")
    bench.expect_active("baseline")
    page.evaluate(HOLD_UP_WRITES)
    page.get_by_label("Pace").select_option("Slow")
    bench.choose("Guided")
    bench.press("Next")
    bench.reload()
    expect(page.get_by_role("radio", name="Guided")).to_be_checked()
    expect(page.get_by_label("Steps of the guide")).to_have_attribute("value", "2")
    bench.choose("Technical")
    expect(page.get_by_label("Pace")).to_have_value("Slow")


def test_a_browser_restart(browser, guard, site_url, tmp_path):
    def visit():
        context = browser.browser_type.launch_persistent_context(
            tmp_path / "profile", **launch_options(browser.browser_type)
        )
        guard.watch(context)
        return context

    with visit() as context:
        bench = Bench(context.new_page(), site_url)
        bench.release_replay()
        released = bench.active.inner_text()
    with visit() as context:
        assert Bench(context.new_page(), site_url).active.inner_text() == released


def test_two_tabs_keep_each_others_runs_receipts_and_looks(page, site_url, tmp_path):
    one = Bench(page, site_url)
    one.press("Train baseline")
    one.expect_active("baseline")
    two = Bench(page.context.new_page(), site_url)
    one.adapt("Replay")
    one.press("Freeze selection")
    expect(two.page.get_by_test_id("selection")).to_contain_text("Replay")
    two.adapt("New only")
    two.press("Freeze selection")
    expect(two.history).to_contain_text("2 runs, 2 receipts")
    one.reload()
    saved = kinds(one.export_workspace(tmp_path))
    assert [saved.count(kind) for kind in ("experiment", "run", "receipt", "look")] == [1, 2, 2, 5]


def test_two_tabs_that_act_at_once_become_two_experiments(page, site_url):
    one = Bench(page, site_url)
    start_slow_training(one)
    two = Bench(page.context.new_page(), site_url, pace=None)
    two.press("Freeze selection")
    expect(two.page.get_by_test_id("selection")).to_be_visible()
    one.press("Pause")
    expect(one.button("Continue")).to_be_enabled()
    one.reload()
    expect(page.get_by_test_id("diverged")).to_be_visible()
    expect(page.get_by_label("Experiment")).to_contain_text("diverged copy")
    expect(two.page.get_by_test_id("selection")).to_be_visible()


def test_a_full_store_is_reported_and_catches_up_later(page, site_url, tmp_path):
    bench = Bench(page, site_url)
    page.evaluate(
        """() => { window.add = IDBObjectStore.prototype.add; IDBObjectStore.prototype.add =
        () => { throw new DOMException("", "QuotaExceededError"); }; }"""
    )
    bench.release_replay()
    expect(page.get_by_test_id("storage-error")).to_contain_text("storage is full")
    assert "released" in kinds(bench.download("Export workspace", tmp_path))
    page.evaluate("() => { IDBObjectStore.prototype.add = window.add; }")
    bench.press("Step")
    expect(bench.candidate).to_contain_text("201 updates")
    expect(page.get_by_test_id("storage-error")).to_have_count(0)
    bench.reload()
    bench.expect_active("candidate")
    expect(bench.candidate).to_contain_text("201 updates")


def test_denied_storage_is_reported_and_the_bench_works(page, site_url, tmp_path):
    page.add_init_script(
        """for (const name of ["indexedDB", "sessionStorage"]) Object.defineProperty(window, name,
        { get() { throw new DOMException("", "SecurityError"); } });"""
    )
    bench = Bench(page, site_url)
    expect(page.get_by_test_id("storage-error")).to_contain_text("denied")
    bench.release_replay()
    bench.go("Evidence")
    bench.press("Declare a fresh suite", "Evaluate")
    expect(page.get_by_test_id("evaluation")).to_have_attribute("data-first-look", "false")
    bench.go("Project")
    expect(page.get_by_role("region", name="2. Your decision")).to_contain_text("Not saved")
    bench.open_workspace_menu()
    bench.press("Start another workspace")
    expect(bench.problem).to_contain_text("Export it before you leave it")
    assert "released" in kinds(bench.download("Export workspace", tmp_path))


def test_an_unreadable_row_is_reported_and_never_replaced(page, site_url):
    bench = Bench(page, site_url)
    bench.release_replay()
    page.evaluate(ON_STORE, {"add": {"workspace": "first", "text": '{"kind": "run", "id'}})
    before = page.evaluate(ON_STORE, {})
    bench.reload()
    expect(page.get_by_test_id("unreadable")).to_contain_text("could not be read: 1")
    bench.press("Roll back")
    bench.expect_active("baseline")
    assert page.evaluate(ON_STORE, {})[: len(before)] == before


def test_a_store_from_a_newer_bench_is_left_alone(page, site_url):
    bench = Bench(page, site_url)
    bench.release_replay()
    page.evaluate(
        """async () => { const [{ name }] = await indexedDB.databases(); await new Promise((done) =>
        { indexedDB.open(name, 99).onsuccess = (e) => done(e.target.result.close()); }); }"""
    )
    expect(page.get_by_test_id("storage-error")).to_be_visible()
    before = page.evaluate(ON_STORE, {})
    other = Bench(page.context.new_page(), site_url)
    expect(other.page.get_by_test_id("storage-error")).to_contain_text("cannot be read")
    other.release_replay()
    assert page.evaluate(ON_STORE, {}) == before
