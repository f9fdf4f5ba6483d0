"""The studio's editor, and the guards of its sandbox."""

from tests.listener import listening
from tests.studio.solutions import LOOPS, PROBE, in_mse


def run_checks(driver, path, code):
    path.write_text(code, encoding="utf-8")
    driver.choose_file("Open a .py file", path)
    driver.read(f"The editor now holds {path.name}")
    driver.press("button", "Run checks")


def test_code_is_stopped_in_time_and_reaches_neither_network_nor_storage(driver, tmp_path):
    browser = driver.browser
    # The probe only looks for `caches`, which WebKit offers even to a frame with no origin.
    caches = "refused" if browser.name == "firefox" else "allowed"
    driver.press("button", "More")
    driver.press("link", "Studio")
    with listening() as (listener, asked):
        probe = PROBE.format(site=driver.url, listener=listener)
        run_checks(driver, tmp_path / "probe.py", probe + LOOPS)
        driver.read("19 of 19 checks passed")
        assert driver.see("[data-testid=printed]").get_property("textContent").splitlines() == [
            "origin null",
            "bench loaded False",
            "page refused",
            "listener refused",
            "storage refused",
            f"caches {caches}",
        ]

        browser.execute_script("timeLimits.studioSecondMs = 300")
        run_checks(driver, tmp_path / "endless.py", in_mse("while True: pass"))
        driver.read("Go to line 13")
        editor = "return document.querySelector('.editor').shadowRoot.querySelector('.cm-scroller')"
        assert browser.execute_script(editor).value_of_css_property("display") == "flex"

        browser.get(f"http://{listener}/control")
        assert asked == ["/control"]
