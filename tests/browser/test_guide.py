"""The guided path and the reference."""

from playwright.sync_api import expect

from tests.browser.bench import Bench


def test_the_whole_guided_path(page, site_url):
    bench = Bench(page, site_url, mode=None)
    finding = page.get_by_test_id("finding")

    def step(prediction, *presses, strategy=None, right=True):
        bench.choose(prediction)
        expect(finding).to_have_count(0)
        if strategy:
            bench.choose(strategy)
        bench.press(*presses)
        expect(finding).to_contain_text("As you predicted" if right else "Not what you predicted")
        expect(page.get_by_text("it goes another way")).to_have_count(0)
        bench.press("Next")

    step("On the old device only", "Train baseline")
    step("Little or nothing changes", "Adapt", right=False)
    bench.type("Old error rose by", "0,4")
    bench.type("New error fell by", "0,6")
    bench.press("Check")
    expect(finding).to_contain_text("Not quite")
    bench.type("Old error rose by", "0,04")
    bench.press("Check")
    expect(finding).to_contain_text("Right.")
    bench.press("Next")
    step("Fails: the new task gained too little", strategy="No adaptation")
    step("Eligible", "Adapt", strategy="Replay")

    before = bench.candidate.inner_text()
    bench.choose("Technical")
    expect(page.get_by_label("Capacity")).to_be_visible()
    bench.choose("Guided")
    bench.reload()
    assert bench.candidate.inner_text() == before

    step("When I release it", "Freeze selection", "Release", "Roll back")
    step("It may well fail: scores are only claims", "Open the sample")
    step("Eligible", "Open the sample")
    step("Not necessarily", "Open the sample", "Test on fresh cases")
    expect(page.get_by_role("region", name="What the record proves")).to_contain_text("Never means")
    bench.press("Back to my own experiment")
    expect(bench.candidate).to_have_text(before, use_inner_text=True)


def test_the_calculator_has_both_worked_examples_and_records_nothing(page, site_url):
    bench = Bench(page, site_url, mode=None)
    bench.expand("How does the gate decide?")
    calculator = page.get_by_test_id("calculator")
    expect(calculator).to_contain_text("0.0150 ≤ 0.02")
    bench.press("Worked example 2")
    expect(calculator).to_contain_text("0.0400 > 0.02")
    bench.type("Baseline old MSE", "0,12")
    expect(calculator).to_contain_text("0.0200 ≤ 0.02")
    bench.type("Baseline old MSE", "many")
    expect(calculator).to_contain_text("must be a number")
    expect(bench.button("Release")).to_be_disabled()
    expect(page.get_by_test_id("unexported")).to_have_count(0)
