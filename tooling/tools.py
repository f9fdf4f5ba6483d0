"""The project's folders, and the outside programs that the build runs."""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from zipfile import ZipFile

ROOT = Path(__file__).resolve().parent.parent
WEB = ROOT / "web"
PINS = ROOT / "tooling" / "pins"
PYODIDE = WEB / "node_modules" / "pyodide"
SITE = ROOT / "pybench" / "site"

WASM_PLATFORM = ("--platform", "pyemscripten_2026_0_wasm32", "--python-version", "3.14")


class BuildError(Exception):
    """A step failed for a reason that one line can tell."""


def run(*command: str | Path, cwd: Path = ROOT, feed: str | None = None) -> str:
    """Run a program. With `feed` as its input, return its output instead of showing it."""
    program = _find(command[0])
    if program is None:
        raise BuildError(f"{command[0]} was not found. The build needs Python and Node with npm.")
    output = None if feed is None else subprocess.PIPE
    arguments = [str(word) for word in (program, *command[1:])]
    result = subprocess.run(arguments, cwd=cwd, input=feed, stdout=output, encoding="utf-8")
    if result.returncode != 0:
        raise BuildError(f"This failed with status {result.returncode}: {' '.join(arguments)}")
    return result.stdout or ""


def _find(program: str | Path) -> str | None:
    # On Windows npm is npm.cmd. Beside it lies a shell script, npm, which Python 3.12.0 prefers.
    is_batch_file = program == "npm" and sys.platform == "win32"
    return shutil.which("npm.cmd" if is_batch_file else str(program))


def install_node_packages() -> None:
    """Run `npm ci`, unless this very Node has already installed what the lock file lists.

    npm picks Vite's native parts by Node's version and platform, and skips the others silently.
    """
    node = run("node", "--print", "[process.version, process.platform, process.arch]+''", feed="")
    check_node(node.partition(",")[0])
    wanted = node.encode() + (WEB / "package-lock.json").read_bytes()
    stamp = WEB / "node_modules" / ".installed-lock"
    if not (stamp.exists() and stamp.read_bytes() == wanted):
        run("npm", "ci", "--no-audit", "--no-fund", cwd=WEB)
        stamp.write_bytes(wanted)


def check_node(version: str) -> None:
    """Refuse a Node outside Vite's range, ^20.19 || >=22.12."""
    release = tuple(map(int, version.lstrip("v").split(".")[:2]))
    if not ((20, 19) <= release < (21, 0) or release >= (22, 12)):
        raise BuildError(
            f"The build needs Node 22.12 or newer, or Node 20 from 20.19 on. It found {version}."
        )


def run_in_pyodide(
    *command: str, mounts: Mapping[str, Path], path: Sequence[str] = (), stdlib: Path | None = None
) -> None:
    """Run `python -m COMMAND` in Pyodide under Node, with each mounted folder at /NAME."""
    options = [f"--mount={name}={folder}" for name, folder in mounts.items()]
    options += [f"--path={folder}" for folder in path]
    options += [f"--stdlib={stdlib}"] if stdlib else []
    run("node", WEB / "scripts" / "python.mjs", *options, "--", *command)


def cache_folder() -> Path:
    """Where downloads and compiled parts are kept, for all checkouts of this user."""
    if chosen := os.environ.get("PYBENCH_CACHE"):
        return Path(chosen).resolve()
    base = os.environ.get("LOCALAPPDATA") or os.environ.get("XDG_CACHE_HOME")
    return (Path(base) if base else Path.home() / ".cache") / "pybench"


def cached(name: str, inputs: Sequence[Path], make: Callable[[Path], None]) -> Path:
    """The folder that `make` fills, made once for each content of `inputs`.

    It appears under its name only when complete, so a build that is interrupted or runs beside
    another leaves nothing half made.
    """
    key = hashlib.sha256(b"".join(path.read_bytes() for path in inputs)).hexdigest()[:16]
    folder = cache_folder() / f"{name}-{key}"
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            draft = Path(scratch) / name
            draft.mkdir()
            make(draft)
            try:
                draft.rename(folder)
            except OSError:
                if not folder.exists():
                    raise
    return folder


def wheels(group: str) -> list[Path]:
    """The wheels for Pyodide that `pins/GROUP.txt` lists, checked against their hashes."""
    pins = PINS / f"{group}.txt"

    def download(folder: Path) -> None:
        pip = (sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check")
        only_pinned = ("--require-hashes", "--no-deps", "--only-binary=:all:")
        run(*pip, "download", *only_pinned, *WASM_PLATFORM, "-r", pins, "--dest", folder)

    return sorted(cached(f"{group}-wheels", [pins], download).glob("*.whl"))


def unpack_wheels(archives: Sequence[Path], folder: Path) -> None:
    for archive in archives:
        with ZipFile(archive) as wheel:
            wheel.extractall(folder)
