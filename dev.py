"""Build, run, test and benchmark the bench from a fresh clone.

It needs Python 3.11 or newer, and Node 22.12 or newer (or 20.19).

python dev.py run [OPTIONS]      build the page and open it; options go to `pybench serve`
python dev.py quick [OPTIONS]    lint and run the tests that need no page; options go to pytest
python dev.py test [OPTIONS]     build, lint, check types and run the tests; options go to pytest
python dev.py test-in ENGINE     run tests/engines in firefox or webkit
python dev.py build              write the wheel and the sdist to dist/
python dev.py benchmark [NAMES]  measure, and print the figures as a table
"""

import os
import subprocess
import sys
import venv
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

if sys.version_info < (3, 11):  # noqa: UP036 - this file is what an older Python meets first
    sys.exit("pybench needs Python 3.11 or newer.")

from tooling.tools import PINS, ROOT, WEB, BuildError, install_node_packages, run

VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
PACKAGES = WEB / "node_modules"


def module(*command: str | Path) -> None:
    run(PYTHON, "-m", *command)


def at_once(*steps: Callable[[], None]) -> None:
    """Run the steps in parallel. When all have ended, raise the first failure."""
    with ThreadPoolExecutor() as threads:
        for started in [threads.submit(step) for step in steps]:
            started.result()


def install(group: str, *more: str) -> None:
    """Install a group of pinned packages into .venv, unless they are there already."""
    pins = PINS / f"{group}.txt"
    wanted = pins.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)
    stamp = VENV / f"installed-{group}"
    if PYTHON.exists() and stamp.exists() and stamp.read_bytes() == wanted:
        return
    print(f"Installing the {group} packages into .venv", flush=True)
    if not (PYTHON.exists() and any(VENV.glob("installed-*"))):
        create_environment()
    pip = ("pip", "install", "--quiet", "--disable-pip-version-check", "--prefer-binary")
    module(*pip, "-r", pins, *more)
    stamp.write_bytes(wanted)


def create_environment() -> None:
    try:
        venv.create(VENV, clear=True, with_pip=True, symlinks=os.name != "nt")
    except subprocess.CalledProcessError:
        raise BuildError(
            "This Python could not put pip into .venv. On Debian or Ubuntu, install python3-venv."
        ) from None


def serve(options: list[str]) -> None:
    module("tooling.build")
    module("pybench", "serve", *options)


def lint() -> None:
    module("ruff", "check")
    module("ruff", "format", "--check")
    run(PYTHON.with_stem("lint-imports"), "--no-cache", "--no-logo")
    run("node", PACKAGES / "@biomejs/biome/bin/biome", "check", "--error-on-warnings")


def test_typescript() -> None:
    run("node", PACKAGES / "vitest/vitest.mjs", "run", "--reporter=dot", cwd=WEB)


def pytest(*options: str) -> None:
    module("pytest", "--numprocesses=2", "--dist=loadfile", "--no-loadscope-reorder", *options)


def quick(options: list[str]) -> None:
    install("test")
    install_node_packages()
    at_once(lint, test_typescript)
    pytest("--ignore=tests/browser", "-m", "not full", *options)


def test(options: list[str]) -> None:
    def check_sources() -> None:
        lint()
        module("mypy")
        test_typescript()

    def prepare_page() -> None:
        module("tooling.build")
        for project in (WEB, WEB / "src/runtime/offline"):
            run("node", PACKAGES / "typescript/bin/tsc", "--project", project)
        module("tooling.browsers")

    install("test")
    install_node_packages()
    at_once(check_sources, prepare_page)
    pytest(*options)


def test_in(engines: list[str]) -> None:
    if engines not in (["firefox"], ["webkit"]):
        raise BuildError("Name one engine: firefox or webkit.")
    install("test")
    module("tooling.build")
    pytest("tests/engines", "-k", engines[0])


def build(options: list[str]) -> None:
    module("build", *options)


def benchmark(names: list[str]) -> None:
    install("test")
    module("tooling.build")
    module("tooling.browsers")
    module("benchmarks", *names)


COMMANDS = {
    "run": serve,
    "quick": quick,
    "test": test,
    "test-in": test_in,
    "build": build,
    "benchmark": benchmark,
}


def main(arguments: list[str]) -> int:
    if not arguments or arguments[0] not in COMMANDS:
        print(__doc__)
        return 0 if arguments in (["-h"], ["--help"]) else 2
    # Before Python 3.15, text on Windows is otherwise read and printed in a legacy code page.
    os.environ.setdefault("PYTHONUTF8", "1")
    try:
        install("build", "--editable", str(ROOT))
        COMMANDS[arguments[0]](arguments[1:])
    except BuildError as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
