"""The guided path, a further chapter, the projector and the reference."""

import re

from playwright.sync_api import expect

from tests.browser.accessibility import expect_accessible
from tests.browser.bench import Bench

CONTROLS = "a, button, input, select, summary, textarea, [role=button]"
WORDS = """(main) => {
  const walker = document.createTreeWalker(main, NodeFilter.SHOW_TEXT), texts = [];
  while (walker.nextNode()) texts.push(walker.currentNode.data);
  return texts.join(" ");
}"""
SMALLEST_TEXT = """(main) => Math.min(...[...main.querySelectorAll(".projector *")]
  .filter((each) => each.checkVisibility() && [...each.childNodes].some((n) => n.data?.trim()))
  .map((each) => parseFloat(getComputedStyle(each).fontSize)))"""


class Learner(Bench):
    def __init__(self, page, url):
        page.emulate_media(reduced_motion="reduce")
        super().__init__(page, url, mode=None, pace=None)
        self.finding = page.get_by_test_id("finding")
        self.hint = page.get_by_test_id("step-hint")

    def use(self, name):
        """Use a control, which must be in view without scrolling."""
        control = self.button(name).or_(self.page.get_by_role("radio", name=name, exact=True))
        expect(control).to_be_enabled()  # or the click is retried, and each retry scrolls
        expect(control).to_be_in_viewport(ratio=1)
        assert self.page.evaluate("scrollY") == 0, name
        control.click()

    def step(self, prediction, *controls):
        self.use(prediction)
        for name in controls:
            expect(self.finding).to_have_count(0)
            self.use(name)
        expect(self.finding).to_contain_text("As you predicted")
        expect(self.finding).to_be_in_viewport(ratio=1)


def test_the_whole_story(page, site_url):
    bench, main = Learner(page, site_url), page.get_by_role("main")
    expect(main).to_contain_text("old device: sin(x)")  # the picture's words count too
    assert len(re.findall(r"\S*\w\S*", main.evaluate(WORDS))) <= 150
    assert main.locator(CONTROLS).count() <= 10
    bench.step("On the old device only", "Train baseline")
    expect(bench.candidate.or_(bench.verdict)).to_have_count(0)
    bench.use("Next")

    bench.use("Adapt")
    expect(bench.candidate).to_contain_text("200 training steps")
    bench.button("Little or nothing changes").press("ArrowRight")
    expect(bench.button("Little or nothing changes")).to_be_focused()
    page.keyboard.press("Enter")
    expect(bench.hint).to_contain_text("Not what you predicted")
    expect(page.get_by_role("group", name="on the old device?")).to_be_visible()
    expect(bench.finding).to_have_count(0)
    expect(page.locator("main :focus")).to_have_count(1)
    expect_accessible(page, "a hint")
    bench.use("It gets much worse")
    expect(bench.finding).to_contain_text("0.0039 → 0.9273")
    bench.use("Which unit moved most?")
    expect(main).to_contain_text("unit 1's share")
    bench.use("Next")

    expect(page.get_by_role("figure")).to_contain_text("validation set")
    bench.type("Old error rose by", "0,4")
    bench.type("New error fell by", "0,6")
    bench.use("Check")
    expect(bench.hint).to_contain_text("The rise is")
    expect(main).not_to_contain_text("0.04")
    bench.type("Old error rose by", "a bit")
    bench.use("Check")
    expect(bench.hint).to_contain_text("rose by” is 'a bit'")
    expect_accessible(page, "the arithmetic")
    bench.type("Old error rose by", "0,04")
    bench.use("Check")
    expect(bench.finding).to_contain_text("Right.")
    bench.use("Next")

    expect(main).not_to_contain_text("must be a number")
    bench.step("Fails: the new task gained too little", "No adaptation")
    emphasised = main.locator(".button.primary")
    expect(emphasised).to_have_text(["Freeze selection"])
    bench.use("Freeze selection")
    expect(main).to_contain_text("selected the baseline")
    expect(emphasised).to_have_text(["Next"])
    bench.use("Next")
    expect(main).not_to_contain_text("rings")
    bench.step("Eligible", "Replay", "Adapt")
    expect(main).to_contain_text("rings")
    bench.use("Next")
    bench.step("When I release it", "Freeze selection", "Release")
    expect_accessible(page, "shipping")
    bench.use("Next")
    bench.step("Fails: scores are only claims", "Open the sample")
    bench.use("Next")
    bench.step("Eligible", "Open the sample")
    bench.use("Next")
    shipping = "Open the sample", "Freeze selection", "Release"
    bench.step("No: it fails there", *shipping, "Declare the test set", "Look at the result")
    expect(page.locator("[data-eligible=true]")).to_have_count(0)
    expect_accessible(page, "the spike")
    bench.use("Next")
    users = page.get_by_role("img", name="miss on each user's input")
    expect(users).to_have_accessible_name(re.compile(r"\. [1-9]\d* of"))
    bench.step("Yes: from the receipt", "Roll back")
    expect(users).to_have_accessible_name(re.compile(r"\. 0 of"))
    expect(page.get_by_role("figure", name="Between two")).to_be_visible()
    bench.use("Next")
    bench.step("No: the cases were seen before", "Declare the renamed file", "Look at the result")
    expect(page.get_by_test_id("test-set").last).to_contain_text("Seen before")
    bench.use("Next")

    bench.reload()
    lines = page.get_by_test_id("recap").get_by_role("listitem").filter(has_text="You said")
    expect(lines).to_have_count(10)
    expect(lines.nth(1)).to_contain_text(re.compile("Little or nothing.*much worse.*0.9273"))
    expect(bench.button("Use your own data")).to_be_in_viewport()
    expect_accessible(page, "the recap")
    page.go_back()
    expect(bench.finding).to_contain_text("seen before")
    page.go_forward()
    bench.press("Try doing nothing")
    expect(page.get_by_test_id("own-run")).to_contain_text("Replay")
    bench.expect_eligible(False)
    bench.press("Show my candidate")
    bench.expect_eligible(True)
    expect(bench.finding).to_have_count(0)
    bench.press("Show this step's run")
    bench.expect_eligible(False)
    bench.use("Show every control")
    expect(page.get_by_label("Experiment").get_by_role("option")).to_have_count(5)


def test_a_chapter_by_its_address(page, site_url):
    bench = Learner(page, f"{site_url}#/bench/ratchet")
    bench.step("Eligible", "Train baseline", "Adapt")
    bench.use("Next")
    bench.use("Far past the limit")
    for device in range(2, 6):
        bench.use("Adapt and release")
        expect(page.get_by_role("main")).to_contain_text(
            f"Released for device {device}" if device < 5 else "As you predicted"
        )
    expect(page.get_by_role("figure", name="Drift against each promise")).to_be_visible()
    expect_accessible(page, "the ratchet")
    bench.reload()
    expect(bench.finding).to_contain_text("Far past the limit")


def test_a_term_is_defined_on_hover_focus_and_tap_and_a_step_opens_its_reference(page, site_url):
    bench = Learner(page, site_url)
    term, definition = (
        page.get_by_role("term").filter(has_text="baseline"),
        page.get_by_role("tooltip"),
    )
    for show in (term.hover, term.focus, lambda: term.dispatch_event("pointerup")):
        show()
        expect(definition).to_contain_text("stays fixed")
        expect(definition).to_be_in_viewport(ratio=1)
        page.keyboard.press("Escape")
        expect(definition).to_have_count(0)
    bench.press("How does it learn?")
    expect(page.get_by_role("dialog").get_by_role("figure")).to_contain_text("hidden units")
    expect_accessible(page, "a part of the reference")


def test_a_clicker_drives_the_projector(page, site_url):
    page.set_viewport_size({"width": 1920, "height": 1080})
    bench = Learner(page, site_url)
    bench.go("Projector")
    for act in ("Train baseline", "Adapt", "Choose Replay", "Adapt", "Freeze selection", "Release"):
        expect(bench.button(f"{act} →")).to_be_visible()
        page.keyboard.press("PageDown")
    bench.expect_active("candidate")
    page.keyboard.press("PageUp")
    expect(bench.verdict).to_contain_text("at step 100")
    assert page.get_by_role("main").evaluate(SMALLEST_TEXT) >= 28
    assert page.evaluate("document.documentElement.scrollHeight <= innerHeight")
    expect_accessible(page, "the projector")
    page.keyboard.press("2")
    expect(bench.candidate).to_contain_text("New only")
    page.keyboard.press("Escape")
    expect(page.get_by_role("navigation")).to_be_visible()


def test_the_calculator_has_both_worked_examples_and_records_nothing(page, site_url):
    bench = Bench(page, site_url, pace=None)
    bench.go("Reference")
    bench.expand("Calculator")
    calculator = page.get_by_test_id("calculator")
    expect(calculator).to_contain_text("0.0150 ≤ 0.02")
    bench.press("Worked example 2")
    expect(calculator).to_contain_text("0.0400 > 0.02")
    bench.type("Baseline old MSE", "0,12")
    expect(calculator).to_contain_text("0.0200 ≤ 0.02")
    bench.type("Baseline old MSE", "many")
    expect(calculator).to_contain_text("must be a number")
    expect(page.get_by_role("figure")).to_have_count(8)
    expect_accessible(page, "the reference")
    bench.go("Bench")
    expect(bench.button("Release")).to_be_disabled()
    expect(page.get_by_test_id("unexported")).to_have_count(0)
