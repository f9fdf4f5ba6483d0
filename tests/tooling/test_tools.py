"""Finding and running the outside programs, and keeping what they fetch."""

import json
import re
import sys
from pathlib import Path

import pytest

from tooling import tools
from tooling.tools import PINS, WEB, BuildError, cached, check_node, install_node_packages, run


@pytest.mark.full
def test_a_wheel_with_another_hash_is_refused(tmp_path, monkeypatch, capfd):
    pin = re.search(r"msgspec==\S+", (PINS / "runtime.txt").read_text())[0]
    (tmp_path / "altered.txt").write_text(f"{pin} --hash=sha256:{'0' * 64}\n")
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", tools.wheels("runtime")[0].parent.as_uri())
    monkeypatch.setenv("PYBENCH_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(tools, "PINS", tmp_path)
    with pytest.raises(BuildError):
        tools.wheels("altered")
    assert "DO NOT MATCH THE HASHES" in capfd.readouterr().err
    assert list((tmp_path / "cache").iterdir()) == []


def test_a_cached_folder_is_made_again_only_when_its_inputs_change(tmp_path, monkeypatch):
    monkeypatch.setenv("PYBENCH_CACHE", str(tmp_path / "cache"))
    pins, made = tmp_path / "pins.txt", []
    for content in ["one", "one", "two"]:
        pins.write_text(content)
        cached("part", [pins], made.append)
    assert len(made) == 2


def test_a_failed_step_is_named_also_when_its_program_is_a_path():
    with pytest.raises(BuildError, match="failed with status 3"):
        run(Path(sys.executable), "-c", "raise SystemExit(3)")


@pytest.mark.parametrize(("platform", "found"), [("win32", "npm.cmd"), ("darwin", "npm")])
def test_npm_is_asked_for_by_the_name_of_its_program(platform, found, monkeypatch):
    asked = []
    monkeypatch.setattr(tools.shutil, "which", asked.append)
    monkeypatch.setattr(sys, "platform", platform)
    with pytest.raises(BuildError, match="npm was not found"):
        run("npm", "ci")
    assert asked == [found]


def test_the_accepted_node_versions_are_vites():
    packages = json.loads((WEB / "package-lock.json").read_bytes())["packages"]
    for name in ("", "node_modules/vite"):
        assert packages[name]["engines"]["node"] == "^20.19.0 || >=22.12.0"
    for version in ("v20.19.0", "v20.20.2", "v22.12.0", "v23.0.0", "v26.1.0"):
        check_node(version)
    for version in ("v18.20.8", "v20.18.3", "v21.7.3", "v22.11.0"):
        with pytest.raises(BuildError, match=f"22.12 .* found {version}"):
            check_node(version)


def test_packages_are_installed_again_for_another_node_or_lock_file(tmp_path, monkeypatch):
    (tmp_path / "node_modules").mkdir()
    lock, installs = tmp_path / "package-lock.json", []
    lock.write_text("{}")

    def pretend(program, *_arguments, **_options):
        return installs.append(node) if program == "npm" else node

    monkeypatch.setattr(tools, "WEB", tmp_path)
    monkeypatch.setattr(tools, "run", pretend)
    for node in ("v20.19.0,linux,x64", "v20.19.0,linux,x64", "v22.12.0,linux,x64"):  # noqa: B007
        install_node_packages()
    assert installs == ["v20.19.0,linux,x64", "v22.12.0,linux,x64"]
    lock.write_text('{"packages": {}}')
    install_node_packages()
    assert len(installs) == 3
