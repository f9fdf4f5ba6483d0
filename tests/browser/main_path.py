"""The main path through the contract's names alone, for every way of opening the page.

`tests/engines` walks the same steps with Selenium, through a driver with the same four methods.
"""

from playwright.sync_api import expect

from tests.reference import REFERENCE

READY = "[data-ready=true]"
ELIGIBLE = "[data-testid=verdict][data-eligible=true]"
NOT_ELIGIBLE = "[data-testid=verdict][data-eligible=false]"
BASELINE_ACTIVE = "[data-testid=active-model][data-model=baseline]"
CANDIDATE_ACTIVE = "[data-testid=active-model][data-model=candidate]"


class PlaywrightDriver:
    def __init__(self, page):
        self.page = page

    def press(self, role, name):
        self.page.get_by_role(role, name=name, exact=True).click()

    def choose_file(self, name, path):
        self.page.get_by_label(name, exact=True).set_input_files(path)

    def see(self, selector):
        expect(self.page.locator(selector)).to_be_attached(timeout=90_000)

    def reload(self):
        self.page.reload()


def release_a_candidate(driver):
    driver.see(READY)
    driver.press("radio", "Technical")
    driver.press("button", "Train baseline")
    driver.see(BASELINE_ACTIVE)
    driver.press("radio", "Replay")
    driver.press("button", "Adapt")
    driver.see(ELIGIBLE)
    driver.press("button", "Freeze selection")
    driver.press("button", "Release")
    driver.see(CANDIDATE_ACTIVE)


def walk_main_path(driver):
    release_a_candidate(driver)
    driver.choose_file("Import candidate", REFERENCE / "forged-scores.json")
    driver.see(NOT_ELIGIBLE)
    driver.reload()
    driver.see(READY)
    driver.see(CANDIDATE_ACTIVE)
    driver.press("button", "Roll back")
    driver.see(BASELINE_ACTIVE)
