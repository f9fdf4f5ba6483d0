"""The main path, and the storage that keeps it."""

from tests.browser.main_path import (
    BASELINE_ACTIVE,
    CANDIDATE_ACTIVE,
    release_a_candidate,
    walk_main_path,
)


def test_the_main_path(driver):
    walk_main_path(driver)


def test_two_tabs_share_the_work_and_it_outlives_both(driver):
    browser = driver.browser
    release_a_candidate(driver)
    first = browser.current_window_handle
    driver.open_in_new_tab()
    driver.see(CANDIDATE_ACTIVE)
    driver.press("button", "Roll back")
    driver.see(BASELINE_ACTIVE)
    browser.close()

    browser.switch_to.window(first)
    driver.see(BASELINE_ACTIVE)
    driver.press("link", "Project")
    driver.press("button", "2. Decide")
    driver.type("Cost", "Eight examples are stored.")
    driver.read("Saved as you type")
    browser.get("about:blank")

    driver.open_in_new_tab()
    driver.see(BASELINE_ACTIVE)
    driver.press("button", "Files and history")
    driver.read("Rolled back")
    driver.press("link", "Project")
    assert "Eight examples are stored." in driver.wait.until(
        lambda _: browser.execute_script(
            "return [...document.querySelectorAll('textarea')].map((area) => area.value)"
        )
    )
