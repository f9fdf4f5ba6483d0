"""In every state, the loop fits a laptop's screen, with few words and few controls."""

import re

from playwright.sync_api import expect

from tests.browser.accessibility import LAPTOP, REDRAWN, expect_accessible, use_screen
from tests.browser.bench import Bench
from tests.copper import COPPER_CSV

MOST_WORDS, MOST_CONTROLS = 300, 28
LOOP = ("Train baseline", "Adapt", "Freeze selection", "Release", "Roll back")
# All that is drawn on the page: an axis's numbers are words, and each radio button is a control.
MEASURE = """() => {
  const isDrawn = (element) => element.checkVisibility() && !element.closest(".visually-hidden");
  const texts = [...document.querySelectorAll("select")]
    .filter(isDrawn).map((select) => select.selectedOptions[0].text);
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const { parentElement, data } = walker.currentNode;
    if (isDrawn(parentElement) && !parentElement.closest("select")) texts.push(data);
  }
  const controls = document.querySelectorAll("a[href], button, input, select, textarea, summary");
  return {
    text: texts.join(" "),
    controls: [...controls].filter((each) => each.checkVisibility()).length,
    height: document.documentElement.scrollHeight,
  };
}"""


def expect_one_screen(bench, state, emphasised=None):
    page = bench.page
    strong = page.locator(".button:is(.primary, .danger):not([aria-disabled])")
    expect(strong).to_have_text([emphasised] if emphasised else [])
    page.mouse.move(0, 0)
    page.evaluate(REDRAWN)
    found = page.evaluate(MEASURE)
    words = [word for word in found["text"].split() if re.search(r"\w", word)]
    assert len(words) <= MOST_WORDS, state
    assert found["controls"] <= MOST_CONTROLS, state
    assert found["height"] <= LAPTOP[1], state
    picture = page.get_by_role("figure", name="Targets and predictions")
    for part in (bench.active, bench.candidate, picture, *map(bench.button, LOOP)):
        expect(part).to_be_in_viewport(ratio=0.99)


def active_curve(page):
    return page.locator(".active-curve path")


def walk_the_loop(bench, strategy):
    """It ends with an eligible run on the bench, and the baseline active again."""
    page = bench.page
    expect_one_screen(bench, "empty", "Train baseline")
    bench.press("Train baseline")
    bench.choose(strategy)
    expect(bench.candidate).to_contain_text(strategy)
    expect_one_screen(bench, "baseline", "Adapt")
    baseline = active_curve(page).get_attribute("d")
    bench.press("Adapt")
    bench.expect_eligible(True)
    expect_one_screen(bench, "adapted", "Freeze selection")
    bench.press("Freeze selection")
    expect_one_screen(bench, "frozen", "Release")
    kept = active_curve(page).get_attribute("d")
    bench.press("Release")
    bench.expect_active("candidate")
    expect(active_curve(page)).not_to_have_attribute("d", re.compile(f"{kept}|{baseline}"))
    expect_one_screen(bench, "released")
    slider = page.get_by_label("Look at step")
    place = slider.bounding_box()
    slider.press("Home")
    expect(bench.verdict).to_contain_text("at step 0")
    expect_one_screen(bench, "an earlier step")
    assert abs(slider.bounding_box()["y"] - place["y"]) < 2
    page.keyboard.press("End")
    bench.press("Roll back")
    expect(active_curve(page)).to_have_attribute("d", kept)
    expect_one_screen(bench, "rolled back")


def open_bench(page, url):
    page.emulate_media(reduced_motion="reduce")  # which makes training instant
    use_screen(page, LAPTOP)
    bench = Bench(page, url, pace=None, sections=False)
    assert page.evaluate("[...document.fonts].map((font) => font.status)") == ["loaded"]
    return bench


def test_the_lesson(page, site_url):
    bench = open_bench(page, site_url)
    walk_the_loop(bench, "Replay")
    bench.press("Release")
    bench.adapt("New only")
    bench.press("Freeze selection")
    expect(page.get_by_test_id("selection")).to_contain_text("selects the baseline")
    expect_one_screen(bench, "a failed freeze")
    page.get_by_label("Look at step").press("Home")
    expect(bench.verdict).to_contain_text("at step 0")
    expect_one_screen(bench, "an earlier step of a failed run")
    page.keyboard.press("End")
    bench.give("Import candidate", "forged-scores.json")
    expect(bench.candidate).to_contain_text("forged")
    expect_one_screen(bench, "an import")
    expect_accessible(page, "one screen")

    bench.adapt("Replay")
    bench.press("Freeze selection")
    expect(page.get_by_test_id("selection")).to_contain_text("selects the candidate")
    bench.press("Task and settings")
    page.get_by_label("Pace").select_option("Slow")
    bench.press("Task and settings", "Adapt")
    expect(bench.button("Pause")).to_be_visible()
    expect(bench.candidate).not_to_contain_text("· 200 ")
    expect_one_screen(bench, "training")
    bench.press("Pause")
    expect_one_screen(bench, "paused", "Continue")


def test_a_task_with_a_contract(page, site_url):
    bench = open_bench(page, site_url)
    bench.drop({"copper.csv": COPPER_CSV.read_bytes()})
    bench.press("Use this task")
    bench.type("Training steps to adapt", 200)
    page.get_by_label("warm: may rise by").fill("50")
    bench.press("Declare this contract")
    walk_the_loop(bench, "Replay")


def test_a_returning_visitors_banner_leaves_the_projector_on_the_screen(page, site_url):
    bench = open_bench(page, site_url)
    bench.press("Train baseline")
    bench.expect_active("baseline")
    bench.go("Projector")
    page.evaluate("sessionStorage.clear()")
    bench.reload()
    expect(page.get_by_test_id("found-work")).to_be_visible()
    expect(bench.button("Leave (Esc)")).to_be_in_viewport(ratio=1)
    assert page.evaluate(MEASURE)["height"] <= LAPTOP[1]


def test_on_a_phone_the_guides_curve_stays_in_view_when_training_ends(page, site_url):
    page.set_viewport_size({"width": 390, "height": 844})
    bench = Bench(page, site_url, mode=None, pace=None)
    bench.press("Train baseline", "Next", "It gets much worse", "Adapt")
    picture = page.get_by_role("img", name="Answer against input")
    expect(bench.candidate).to_contain_text("200 training steps")
    expect(page.get_by_test_id("finding")).to_be_attached()
    page.evaluate(REDRAWN)
    expect(picture).to_be_in_viewport(ratio=0.9)
