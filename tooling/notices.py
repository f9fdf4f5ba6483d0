"""The notices of everything that the wheel, the site and the single file bundle."""

import json
from collections.abc import Iterable, Iterator, Mapping
from zipfile import ZipFile

from tooling.tools import PYODIDE, ROOT, BuildError, wheels

LICENCES = ROOT / "tooling" / "licences"


def notices(scripts: Iterable[Mapping[str, str]]) -> str:
    """One plain text. `scripts` is Vite's list of the npm packages in the page's bundle."""
    sections = [
        ("pybench", (ROOT / "LICENSE").read_text(encoding="utf-8")),
        *_pyodide_licences(),
        *_wheel_licences(),
        *map(_script_licence, scripts),
    ]
    rule = "=" * 78
    return "\n".join(f"{rule}\n{title}\n{rule}\n\n{text.strip()}\n" for title, text in sections)


def _pyodide_licences() -> Iterator[tuple[str, str]]:
    version = json.loads((PYODIDE / "package.json").read_bytes())["version"]
    texts = {path.stem: path.read_text(encoding="utf-8") for path in LICENCES.glob("*.txt")}
    yield f"Pyodide {version}", texts.pop("README")
    for name, text in sorted(texts.items()):
        yield f"Licence text: {name}", text


def _wheel_licences() -> Iterator[tuple[str, str]]:
    for wheel in wheels("runtime"):
        package, version = wheel.name.split("-")[:2]
        with ZipFile(wheel) as archive:
            for name in archive.namelist():
                _, found, file = name.partition(".dist-info/licenses/")
                if found and not name.endswith("/"):
                    yield f"{package} {version}: {file}", archive.read(name).decode()


def _script_licence(package: Mapping[str, str]) -> tuple[str, str]:
    if "text" not in package:
        raise BuildError(f"The npm package {package['name']} is bundled but has no licence file.")
    return f"{package['name']} {package['version']}", package["text"]
