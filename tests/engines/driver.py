"""The page as a learner drives it, through Selenium."""

from selenium.common.exceptions import (
    ElementClickInterceptedException,
    StaleElementReferenceException,
)
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

from tests.browser.main_path import READY

ELEMENTS = {
    "button": "button, [role=button]",
    "link": "a[href]",
    "radio": "input[type=radio], [role=radio]",
    "file": "input[type=file]",
    "field": "input:not([type=file], [type=radio]), textarea",
}


class SeleniumDriver:
    """Does for `walk_main_path` what `PlaywrightDriver` does, and a little more."""

    def __init__(self, browser, url, downloads):
        self.browser = browser
        self.url = url
        self.downloads = downloads
        passing = [ElementClickInterceptedException, StaleElementReferenceException]
        self.wait = WebDriverWait(browser, 60, poll_frequency=0.1, ignored_exceptions=passing)

    def _use(self, kind, name, action):
        def attempt(browser):
            scope = (browser.find_elements(By.CSS_SELECTOR, "dialog[open]") or [browser])[-1]
            for element in scope.find_elements(By.CSS_SELECTOR, ELEMENTS[kind]):
                said = element.accessible_name.strip()
                # Browsers add words of their own, such as "Browse…", to the name of a file input.
                if not (name in said if kind == "file" else name == said):
                    continue
                if element.is_enabled() and element.get_attribute("aria-disabled") != "true":
                    # WebKit's driver does not scroll to what it is asked to click.
                    browser.execute_script(
                        "arguments[0].scrollIntoView({block: 'center'})", element
                    )
                    action(element)
                    return True
            return False

        self.wait.until(attempt, f"No usable {kind} is named {name!r}")

    def open(self):
        self.browser.get(self.url)
        self.see(READY)

    def open_in_new_tab(self):
        self.browser.switch_to.new_window("tab")
        self.open()

    def press(self, role, name):
        self._use(role, name, lambda element: element.click())

    def choose_file(self, name, path):
        self._use("file", name, lambda element: element.send_keys(str(path)))

    def type(self, name, text):
        def replace_text(field):
            field.send_keys(Keys.CONTROL, "a")
            field.send_keys(text, Keys.TAB)

        self._use("field", name, replace_text)

    def see(self, selector):
        """The first element that matches, once there is one."""
        return self.wait.until(lambda page: page.find_element(By.CSS_SELECTOR, selector), selector)

    def read(self, words):
        self.wait.until(lambda _: words in self.see("body").text, f"The page never says {words!r}")

    def download(self, button):
        before = set(self.downloads.iterdir())
        self.press("button", button)

        def arrived(_):
            new = set(self.downloads.iterdir()) - before
            is_whole = all(path.suffix != ".part" and path.stat().st_size for path in new)
            return is_whole and next(iter(new), None)

        return self.wait.until(arrived, f"{button!r} saves no file")

    def reload(self):
        self.browser.refresh()
