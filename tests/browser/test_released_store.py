"""What each released page stored in a browser opens whole."""

from playwright.sync_api import expect

from tests.browser.bench import Bench
from tests.released.browser_store import restore


def test_both_workspaces_of_5ab45f5_open_whole(page, site_url):
    restore(page, site_url, "5ab45f5")
    bench = Bench(page, site_url, mode=None, pace=None)
    bench.expect_active("candidate")
    bench.go("Project")
    bench.open_stage("Decide")
    expect(page.get_by_role("textbox", name="Limits")).to_have_value("On <i>Limits.")
    expect(page.get_by_test_id("project-progress")).to_have_text("9 of 10 done")
    bench.go("Studio")
    expect(page.get_by_role("textbox", name="Your code")).to_contain_text("A right solution")

    bench.go("Bench")
    bench.open_workspace_menu()
    bench.press("Switch to Zoë", "Close")
    bench.expect_active("baseline")
    expect(page.get_by_label("Old error rose by")).to_be_visible()
    expect(page.get_by_test_id("unexported")).to_be_visible()
    bench.press("Back")
    expect(bench.candidate).to_contain_text("200 training steps")
    expect(page.get_by_test_id("step-hint")).to_contain_text("Not what you predicted")
    bench.press("Back")
    expect(page.get_by_test_id("finding")).to_contain_text("As you predicted")


def test_the_workspace_of_7237dba_opens_whole(page, site_url):
    restore(page, site_url, "7237dba")
    bench = Bench(page, site_url, mode=None, pace=None)
    bench.expect_active("candidate")
    experiments = page.get_by_label("Experiment")
    guided = experiments.get_by_role("option", name="seed 16")
    experiments.select_option(guided.get_attribute("value"))
    expect(bench.candidate).to_contain_text("New only")
    bench.choose("Guided")
    expect(page.get_by_test_id("finding")).to_contain_text("Yes.")  # to her second answer
    bench.press("Back")
    expect(page.get_by_test_id("finding")).to_contain_text("As you predicted")

    bench.go("Project")
    bench.open_stage("Decide")
    expect(page.get_by_test_id("enrolment")).to_contain_text("Zoë")
    expect(page.get_by_role("radio", name="Release replay")).to_be_checked()
    for label, text in (
        ("Old examples stored", "8"),
        ("Cost", "Eight <b>old</b> examples."),
        ("Limits", "Только одна сетка."),
    ):
        expect(page.get_by_label(label, exact=True)).to_have_value(text)
    expect(page.locator("#requirement-transfer")).to_contain_text("1 of 10")
    bench.go("Studio")
    expect(page.get_by_role("textbox", name="Your code")).to_contain_text("Zoë’s draft")
    expect(page.get_by_test_id("unreadable")).to_have_count(0)


def test_the_class_and_the_marks_of_7237dba_open_whole(page, site_url, tmp_path):
    restore(page, site_url, "7237dba")
    bench = Bench(page, f"{site_url}#/marking", mode=None, pace=None)
    expect(page.get_by_test_id("marking-summary")).to_contain_text("2 not handed in")
    expect(page.get_by_label("Deadline")).to_have_value("2027-03-05T17:00")
    assert b"00429,75.5" in bench.download("Save the filled gradebook", tmp_path).read_bytes()
    for learner, evidence, comment in (
        ("ana", "10", "<b>Clear</b>"),
        ("Ben Okafor", "4", "Half marked."),
    ):
        page.get_by_role("row", name=learner).get_by_role("button").first.click()
        expect(page.get_by_test_id("desk")).to_contain_text(f"{learner} made three runs")
        expect(page.get_by_label("Brief: evidence")).to_have_value(evidence)
        expect(page.get_by_label("Comment")).to_have_value(comment)
        bench.press("All learners")
