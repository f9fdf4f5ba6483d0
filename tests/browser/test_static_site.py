"""The exported site on a plain static host, which sets no headers for it."""

import contextlib
import gzip
import shutil
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

import tooling.site
from pybench.hosting import export
from pybench.hosting.site import SITE
from tests.browser.main_path import (
    BASELINE_ACTIVE,
    READY,
    PlaywrightDriver,
    release_a_candidate,
)
from tooling.build import build
from tooling.serving import running

FOLDER = "courses/ml 101"
OFFLINE_READY = "Ready to start offline"
UPDATE_WAITING = "A newer version is stored"
ABOUT = "JSON.parse(document.getElementById('pybench-site').textContent)"
UPDATE = """async () => {
  const { installing } = await (await navigator.serviceWorker.ready).update();
  return new Promise((done) => { installing.onstatechange = () => done(installing.state); });
}"""


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


class Host(contextlib.ExitStack):
    """A web host for one folder. `close` takes it off the network."""

    def __init__(self, root):
        super().__init__()
        server = ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=root))
        self.url = f"{self.enter_context(running(server))}{FOLDER}/"
        self.folder = root / FOLDER

    def deploy(self, site):
        """Replace the site outright, as a host that keeps no old files does."""
        shutil.rmtree(self.folder)
        shutil.copytree(site, self.folder, copy_function=shutil.copy)


@pytest.fixture
def host(tmp_path):
    with Host(tmp_path) as host:
        export(host.folder)
        yield host


@pytest.fixture(scope="module")
def next_build(tmp_path_factory):
    """A real second build, whose Python package differs by some padding."""
    site = tmp_path_factory.mktemp("next")
    package = gzip.decompress(next(SITE.glob("assets/pybench-*")).read_bytes()) + bytes(512)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tooling.site, "compiled_package", lambda: package)
        build(site)
    return site


@pytest.fixture
def page(cold_page):
    return cold_page


def visit(page, url):
    page.goto(url)
    PlaywrightDriver(page).see(READY)
    expect(page.get_by_text(OFFLINE_READY)).to_be_visible()
    return page.evaluate(ABOUT)


def go_offline(page, host):
    """With the host gone and the browser's own cache emptied, only the stored build is left."""
    host.close()
    page.context.new_cdp_session(page).send("Network.clearBrowserCache")


def train_baseline(page):
    page.get_by_role("button", name="Train baseline", exact=True).click()
    PlaywrightDriver(page).see(BASELINE_ACTIVE)


def test_after_one_visit_the_site_can_be_installed_and_works_offline(page, host):
    visit(page, host.url)
    browser = page.context.new_cdp_session(page)
    assert browser.send("Page.getAppManifest")["errors"] == []
    obstacles = browser.send("Page.getInstallabilityErrors")["installabilityErrors"]
    assert {obstacle["errorId"] for obstacle in obstacles} <= {"in-incognito"}

    go_offline(page, host)
    restarted = page.context.new_page()
    page.close()
    visit(restarted, f"{host.url}index.html?from=bookmark")
    release_a_candidate(PlaywrightDriver(restarted))


def test_a_new_build_is_used_only_when_it_is_whole_and_after_a_reload(page, host, next_build):
    old = visit(page, host.url)
    train_baseline(page)

    host.deploy(next_build)
    package = next(host.folder.glob("assets/pybench-*"))
    package.write_bytes(package.read_bytes()[:100])
    assert page.evaluate(UPDATE) == "redundant"
    assert visit(page, host.url) == old
    page.evaluate("window.sameDocument = true")

    host.deploy(next_build)
    page.evaluate("navigator.serviceWorker.ready.then((stored) => stored.update()).then(() => {})")
    expect(page.get_by_text(UPDATE_WAITING)).to_be_visible()
    assert page.evaluate("window.sameDocument")
    old_package = old["files"]["pybench"]["path"]
    assert not (host.folder / old_package).exists()
    go_offline(page, host)
    assert page.evaluate("(path) => fetch(path).then((response) => response.ok)", old_package)

    requested = []
    page.on("request", lambda request: requested.append(request.url))
    new = visit(page, host.url)
    PlaywrightDriver(page).see(BASELINE_ACTIVE)
    assert new["build"] != old["build"]
    assets = {url.rpartition("/")[2] for url in requested if "/assets/" in url}
    assert assets <= {path.name for path in (next_build / "assets").iterdir()}
    assert [name.split()[-1] for name in page.evaluate("caches.keys()")] == [new["build"]]


def test_two_copies_on_one_host_keep_separate_work_and_both_start_offline(page, host):
    export(host.folder / "evening")
    visit(page, host.url)
    train_baseline(page)
    visit(page, f"{host.url}evening/")
    go_offline(page, host)

    visit(page, f"{host.url}evening/")
    expect(page.get_by_role("button", name="Train baseline", exact=True)).to_be_enabled()
    expect(page.locator(BASELINE_ACTIVE)).to_have_count(0)
    visit(page, host.url)
    PlaywrightDriver(page).see(BASELINE_ACTIVE)
