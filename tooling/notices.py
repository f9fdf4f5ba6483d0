"""The notices of everything that the wheel, the site and the single file bundle."""

from collections.abc import Iterable, Iterator, Mapping
from zipfile import ZipFile

from tooling.tools import ROOT, BuildError, wheels


def notices(scripts: Iterable[Mapping[str, str]]) -> str:
    """One plain text. `scripts` is Vite's list of the npm packages in the page's bundle."""
    sections = [
        ("pybench", (ROOT / "LICENSE").read_text(encoding="utf-8")),
        *_wheel_licences(),
        *map(_script_licence, scripts),
    ]
    rule = "=" * 78
    return "\n".join(f"{rule}\n{title}\n{rule}\n\n{text.strip()}\n" for title, text in sections)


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
