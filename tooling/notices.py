"""The notices of everything that the wheel, the site and the single file bundle."""

import json
import re
from collections.abc import Iterator
from zipfile import ZipFile

from tooling.onnx_runtime import pinned_package
from tooling.runtime import shipped_sources
from tooling.tools import PYODIDE, ROOT, WEB, BuildError, wheels

LICENCES = ROOT / "tooling" / "licences"
ONNX_NOTICE = LICENCES / "onnxruntime" / "README.txt"
DIGITS_CREDIT = ROOT / "static" / "samples" / "digits" / "CREDIT.txt"
# A module's opening comments, and the docstring and comments that may follow them.
HEAD = re.compile(r'(?:#.*\n|\n)*(?:r?"""(?s:.*?)"""\n)?(?:#.*\n|\n)*')
WHEEL_LICENCE = re.compile(r"\.dist-info/(?:licenses/|(?=LICEN))(.*[^/])$")
OTHER_HOLDER = re.compile(r"^.*Copyright(?!.*Python Software Foundation)", re.MULTILINE)


def notices() -> str:
    sections = [
        ("pybench", (ROOT / "LICENSE").read_text(encoding="utf-8")),
        *_pyodide_licences(),
        *_module_notices(),
        (pinned_package()[0].replace("@", " "), ONNX_NOTICE.read_text(encoding="utf-8")),
        ("Handwritten digits", DIGITS_CREDIT.read_text(encoding="utf-8")),
        *_wheel_licences(),
        *_script_licences(),
    ]
    rule = "=" * 78
    return "\n".join(f"{rule}\n{title}\n{rule}\n\n{text.strip()}\n" for title, text in sections)


def _pyodide_licences() -> Iterator[tuple[str, str]]:
    version = json.loads((PYODIDE / "package.json").read_bytes())["version"]
    texts = {path.stem: path.read_text(encoding="utf-8") for path in LICENCES.glob("*.txt")}
    yield f"Pyodide {version}", texts.pop("README")
    for name, text in sorted(texts.items()):
        yield f"Licence text: {name}", text


def _module_notices() -> Iterator[tuple[str, str]]:
    """Byte code keeps no comments, so the notices in the standard library are copied out."""
    for name, source in sorted(shipped_sources().items()):
        head = HEAD.match(source.decode(errors="replace"))
        if head and (holder := OTHER_HOLDER.search(head[0])):
            yield f"Python: {name}", head[0][holder.start() :].partition('"""')[0]


def _wheel_licences() -> Iterator[tuple[str, str]]:
    for wheel in (*wheels("runtime"), *wheels("on-first-use")):
        package, version = wheel.name.split("-")[:2]
        with ZipFile(wheel) as archive:
            for name in archive.namelist():
                if found := WHEEL_LICENCE.search(name):
                    yield f"{package} {version}: {found[1]}", archive.read(name).decode()
                elif name.endswith(".cyclonedx.json"):
                    yield f"{package} {version}: compiled in", _components(archive.read(name))


def _components(bill_of_materials: bytes) -> str:
    """A wheel that is written in Rust lists its libraries. Their licences' texts stand above."""
    return "\n".join(
        f"{each['name']} {each['version']} ({each['licenses'][0]['expression']})\n"
        f"    Copyright {each.get('author') or 'its contributors'}"
        for each in json.loads(bill_of_materials)["components"]
        if each.get("scope") != "excluded"
    )


def _script_licences() -> Iterator[tuple[str, str]]:
    """Every npm package that the UI depends on, used or not: some hold copies of others."""
    for path, package in json.loads((WEB / "package-lock.json").read_bytes())["packages"].items():
        name = path.rpartition("node_modules/")[2]
        if name in ("", "pyodide") or package.get("dev"):
            continue
        files = [file for file in (WEB / path).iterdir() if file.name.upper().startswith("LICEN")]
        if not files:
            raise BuildError(f"The npm package {name} has no licence file.")
        yield f"{name} {package['version']}", min(files).read_text(encoding="utf-8")
