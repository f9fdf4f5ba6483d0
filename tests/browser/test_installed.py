"""pybench installed outside the checkout, in each way that the docs give, serves a working page."""

import contextlib
import os
import re
import shutil
import subprocess
import sys
import urllib.request
import venv
from zipfile import ZipFile

import pytest

from pybench.hosting.site import INDEX, site_files
from tests.browser.main_path import PlaywrightDriver, release_a_candidate
from tooling.tools import ROOT, run

PIP = (sys.executable, "-m", "pip", "--quiet")


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """The working tree as a repository of its own, with nothing built in it."""
    clone = tmp_path_factory.mktemp("clone")
    git = ("git", "--git-dir", clone / ".git", "-c", "user.name=test", "-c", "user.email=test@test")
    run("git", "init", "--quiet", clone)
    run(*git, "--work-tree", ROOT, "add", "--all")
    run(*git, "--work-tree", ROOT, "commit", "--quiet", "--no-gpg-sign", "--message=Copy")
    run("git", "reset", "--quiet", "--hard", cwd=clone)
    return clone


@pytest.fixture(scope="module")
def without_node(tmp_path_factory):
    return os.environ | {"PATH": str(tmp_path_factory.mktemp("empty")), "PYTHONPATH": ""}


@pytest.fixture(scope="module")
def from_git(clone, tmp_path_factory):
    """A new environment with pybench and its requirements, built from the repository by pip."""
    folder = tmp_path_factory.mktemp("venv")
    venv.create(folder, symlinks=os.name != "nt")
    run(*PIP, "--python", folder, "install", "--no-compile", f"git+{clone.as_uri()}")
    return folder


@pytest.fixture(scope="module")
def wheel(clone, without_node, tmp_path_factory):
    """The wheel that pip makes of the sdist, on a computer without Node."""
    dist = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--sdist", "--no-isolation", "--outdir", dist, cwd=clone)
    (sdist,) = dist.iterdir()
    make_wheel = [*PIP, "wheel", "--no-deps", "--no-build-isolation", "--no-cache-dir", sdist]
    subprocess.run(make_wheel, cwd=dist, env=without_node, check=True)
    return next(dist.glob("*.whl"))


@contextlib.contextmanager
def served_by(folder, environment):
    pybench = shutil.which("pybench", path=folder / ("Scripts" if os.name == "nt" else "bin"))
    command = [pybench, "serve", "--port=0", "--no-browser"]
    with subprocess.Popen(
        command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0]
        finally:
            server.terminate()


def test_pybench_installed_from_git_serves_the_working_page(from_git, without_node, cold_page):
    with served_by(from_git, without_node) as url:
        cold_page.goto(url)
        release_a_candidate(PlaywrightDriver(cold_page))


def test_the_sdist_and_its_wheel_install_the_very_same_files(wheel, from_git, without_node):
    package = next(from_git.rglob("site-packages")) / "pybench"

    def installed():
        files = site_files(package / "site") | {path: path for path in package.rglob("*.py")}
        return {name: path.read_bytes() for name, path in files.items()}

    expected = installed()
    shutil.rmtree(package)
    reinstall = ["install", "--no-compile", "--no-deps", "--force-reinstall", wheel]
    subprocess.run([*PIP, "--python", from_git, *reinstall], env=without_node, check=True)
    after = installed()
    assert [name for name in expected | after if after.get(name) != expected.get(name)] == []
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with served_by(from_git, without_node) as url, direct.open(url) as page:
        assert page.read() == expected[INDEX]


def test_the_wheel_holds_the_notices_and_nothing_from_outside_the_package(wheel):
    with ZipFile(wheel) as archive:
        names = archive.namelist()
    assert "pybench/site/NOTICES.txt" in names
    assert any(name.endswith(".dist-info/licenses/LICENSE") for name in names)
    assert all(name.startswith(("pybench/", "pybench-")) for name in names)
