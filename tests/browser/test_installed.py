"""pybench installed outside the checkout, in each way that the docs give, serves a working page."""

import os
import re
import shutil
import subprocess
import sys
import venv
from zipfile import ZipFile

import pytest

from tests.browser.main_path import PlaywrightDriver, release_a_candidate
from tooling.tools import ROOT, run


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
def dist(clone, tmp_path_factory):
    dist = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--outdir", dist, cwd=clone)
    return dist


@pytest.fixture
def page(cold_page):
    return cold_page


def install(requirement, folder, environment):
    venv.create(folder, symlinks=os.name != "nt")
    pip = [sys.executable, "-m", "pip", "--python", folder, "install", "--quiet", "--no-compile"]
    subprocess.run([*pip, requirement], env=environment, check=True)
    return shutil.which("pybench", path=folder / ("Scripts" if os.name == "nt" else "bin"))


@pytest.mark.parametrize("source", ["wheel", "sdist", "git"])
def test_an_installed_pybench_serves_the_working_page(source, clone, dist, tmp_path, page):
    without_node = os.environ | {"PATH": str(tmp_path)}
    requirement, environment = {
        "wheel": (next(dist.glob("*.whl")), without_node),
        "sdist": (next(dist.glob("*.tar.gz")), without_node),
        "git": (f"git+{clone.as_uri()}", os.environ),
    }[source]
    command = [
        install(requirement, tmp_path / "venv", environment),
        "serve",
        "--port=0",
        "--no-browser",
    ]
    with subprocess.Popen(
        command, cwd=tmp_path, env=without_node, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            page.goto(re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0])
            release_a_candidate(PlaywrightDriver(page))
        finally:
            server.terminate()


def test_the_wheel_holds_the_notices_and_nothing_from_outside_the_package(dist):
    with ZipFile(next(dist.glob("*.whl"))) as wheel:
        names = wheel.namelist()
    assert "pybench/site/NOTICES.txt" in names
    assert any(name.endswith(".dist-info/licenses/LICENSE") for name in names)
    assert all(name.startswith(("pybench/", "pybench-")) for name in names)
