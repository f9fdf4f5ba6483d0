"""Find a Chromium for the tests and benchmarks. `python -m tooling.browsers` gets one if needed."""

import os
import platform
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from playwright.sync_api import Browser, BrowserType, sync_playwright

from tooling.tools import BuildError, run

SETTING = "PYBENCH_CHROMIUM"
NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")
# On macOS and Windows, browsers are not on PATH.
USUAL_PLACES = (
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
)
# Resolves to loopback in our browser, which treats it as it would a LAN address.
LAN_HOST = "classroom.test"
SWITCHED_OFF = (
    # Each new profile would spend a second of processor time on an address bar that nobody sees.
    *("WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup"),
    # This list takes the place of Playwright's own, of which we need these.
    *("AvoidUnnecessaryBeforeUnloadCheckSync", "DestroyProfileOnBrowserClose", "PaintHolding"),
    *("HttpsUpgrades", "HttpsFirstBalancedModeAutoEnable", "MediaRouter", "OptimizationHints"),
)
# For tests, never for benchmarks. Optimising Pyodide's WebAssembly takes more processor time than
# it saves in a short visit, and so does imitating a graphics card.
FOR_SHORT_VISITS = ("--js-flags=--liftoff-only", "--disable-gpu")
NO_BROWSER = f"No Chromium was found. Install one, or set {SETTING} to the path of Chrome or Edge."


def find_chromium(engine: BrowserType) -> str:
    """The browser that the setting names, else one that is installed, else Playwright's own."""
    chosen = os.environ.get(SETTING)
    candidates = [chosen] if chosen else [*NAMES, *USUAL_PLACES, engine.executable_path]
    for candidate in candidates:
        if found := shutil.which(candidate):
            return found
    raise BuildError(f"{SETTING} names {chosen}, which is no program." if chosen else NO_BROWSER)


def launch_options(engine: BrowserType, *flags: str) -> dict[str, Any]:
    """For a browser in which no real host name resolves, so that it stays on this computer."""
    names = f"MAP {LAN_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    return {
        "executable_path": find_chromium(engine),
        "args": [
            f"--host-resolver-rules={names}",
            "--no-proxy-server",
            f"--disable-features={','.join(SWITCHED_OFF)}",
            *flags,
        ],
    }


@contextmanager
def chromium(*flags: str) -> Iterator[Browser]:
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(**launch_options(playwright.chromium, *flags)) as browser,
    ):
        yield browser


def install_chromium() -> None:
    """Debian's own package where we may install it, and otherwise Playwright's download."""
    is_root = os.access("/var/lib/dpkg", os.W_OK)
    if is_root and platform.freedesktop_os_release()["ID"] == "debian":
        run("apt-get", "update")
        run("apt-get", "install", "--yes", "chromium")
    else:
        run(sys.executable, "-m", "playwright", "install", "--no-shell", "chromium")


def ensure_chromium() -> str:
    with sync_playwright() as playwright:
        try:
            return find_chromium(playwright.chromium)
        except BuildError:
            if SETTING in os.environ:
                raise
        install_chromium()
        return find_chromium(playwright.chromium)


if __name__ == "__main__":
    try:
        print(f"Browser: {ensure_chromium()}")
    except BuildError as error:
        sys.exit(str(error))
