"""The studio's editor and sandbox in Firefox and WebKit, from the single file."""

import pytest
from selenium.webdriver.common.by import By

from pybench.hosting import export
from tests.engines.test_main_path import SeleniumDriver, firefox, webkit
from tests.studio.solutions import LOOPS, in_mse

pytestmark = pytest.mark.filterwarnings("ignore:setting remote_server_addr:DeprecationWarning")


@pytest.mark.parametrize("engine", [firefox, webkit])
def test_an_endless_loop_is_stopped_and_a_right_solution_passes(engine, tmp_path):
    export(tmp_path / "bench.html")
    with engine() as browser:
        browser.set_window_size(1366, 900)
        browser.get((tmp_path / "bench.html").as_uri())
        driver = SeleniumDriver(browser)

        def read(words):
            driver.wait.until(lambda _: words in browser.find_element(By.TAG_NAME, "main").text)

        driver.see("html[data-ready=true]")
        driver.press("button", "Studio")
        for name, code, words in (
            ("endless.py", in_mse("while True: pass"), "Go to line 13"),
            ("right.py", f"{LOOPS}import js\nprint('origin', js.origin)\n", "19 of 19 checks"),
        ):
            (tmp_path / name).write_text(code, encoding="utf-8")
            driver.choose_file("Open a .py file", tmp_path / name)
            read(f"The editor now holds {name}")
            driver.press("button", "Run checks")
            read(words)
        read("origin null")
        editor = "return document.querySelector('.editor').shadowRoot.querySelector('.cm-scroller')"
        assert browser.execute_script(editor).value_of_css_property("display") == "flex"
