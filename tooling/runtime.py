"""The Python that the page runs: Pyodide, NumPy, msgspec and pybench, pruned and byte-compiled.

Most of stock Pyodide's start-up goes into compiling the standard library and NumPy from source,
on every visit. Doing that here, once, is what makes the page start quickly.
"""

import gzip
import io
import json
import shutil
import tarfile
import tempfile
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from zipfile import ZipFile, ZipInfo

from pybench.page.routing import ROUTE_TABLE, route_table_source
from tooling.tools import (
    PINS,
    PYODIDE,
    ROOT,
    BuildError,
    cached,
    run_in_pyodide,
    unpack_wheels,
    wheels,
)

STDLIB = "python_stdlib.zip"

# What no page can use: test suites, and what only a C or Fortran compiler or a type checker reads.
UNUSED = (
    *("*/tests/*", "numpy/conftest.py", "numpy/testing/*", "*_tests.cpython-*"),
    *("numpy/f2py/*", "numpy/_pyinstaller/*", "*/_examples/*", "*/include/*"),
    *("*.a", "*.pxd", "*.pyi", "*.dist-info/RECORD", "*.dist-info/licenses/*"),
    "*.dist-info/sboms/*",
)
ONLY_DOCSTRINGS = ("numpy/_core/_add_newdocs.py", "numpy/_core/_add_newdocs_scalars.py")
# The page has no network, processes, terminal or event loop.
UNUSED_STDLIB = (
    *("asyncio/*", "concurrent/*", "multiprocessing/*", "_pyrepl/*"),
    *("email/*", "http/*", "wsgiref/*", "xml/dom/*", "xml/sax/*", "xmlrpc/*", "urllib/r*"),
    *("ftplib.*", "imaplib.*", "mailbox.*", "poplib.*", "smtplib.*", "socketserver.*", "ssl.*"),
    *("doctest.*", "modulefinder.*", "optparse.*", "pdb.*", "plistlib.*", "pydoc.*", "wave.*"),
)
# The page installs no packages. This is all that Pyodide's start asks of its installer, which
# would import pathlib, zipfile, tempfile and shutil. Its JavaScript calls each path's __str__.
NO_PACKAGE_LOADER = b"""
from collections import UserString
SITE_PACKAGES, DSO_DIR = UserString("/packages"), UserString("/usr/lib")
def init_loaded_packages(): pass
"""
# NumPy's files that import a module which only rarely used functions need.
RARELY_USED = {
    "numpy/linalg/_linalg.py": "numpy.linalg._umath_linalg",
    "numpy/_core/_internal.py": "ctypes",
    "numpy/_core/_methods.py": "pickle",
    "numpy/lib/_format_impl.py": "pickle",
    "numpy/lib/_npyio_impl.py": "pickle",
    "numpy/lib/_utils_impl.py": "platform",
}
LAZY_MODULE = b"""
from importlib import import_module
class LazyModule:
    def __init__(self, name): self._name = name
    def __getattr__(self, attribute): return getattr(import_module(self._name), attribute)
"""
NATIVE_ONLY = ("cli", "hosting", "site", "__main__.py")


def compiled_runtime() -> Path:
    """A folder with the whole compiled standard library, and the shipped parts gzipped."""
    scripts = [Path(__file__), Path(__file__).with_name("byte_compile.py")]
    inputs = [PINS / "runtime.txt", PINS / "compiler.txt", PYODIDE / "package.json", *scripts]
    return cached("runtime", inputs, _compile_runtime)


def _compile_runtime(folder: Path) -> None:
    print("Byte-compiling Python's standard library and NumPy (once; about half a minute)")
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        archives = work / "archives"
        archives.mkdir()
        (archives / STDLIB).write_bytes(_zip(_quick_to_start(_read_zip(PYODIDE / STDLIB))))
        for wheel in wheels("runtime"):
            files = _without(UNUSED, _read_zip(wheel))
            if wheel.name.startswith("numpy"):
                files = _quick_to_import(files)
            (archives / wheel.name).write_bytes(_zip(files))
        unpack_wheels(wheels("compiler"), work / "compiler")
        run_in_pyodide(
            *("tooling.byte_compile", "/scratch/archives"),
            mounts={"scratch": work, "project": ROOT},
            path=["/scratch/compiler", "/project"],
        )
        stdlib = _read_zip(archives / STDLIB)
        packages: dict[str, bytes] = {}
        for wheel in sorted(archives.glob("*.whl")):
            packages |= _read_zip(wheel)
    # Pyodide imports asyncio as it starts, but uses it only to await JavaScript.
    shipped = _without(UNUSED_STDLIB, stdlib) | {"asyncio.py": b'"""Not in the page."""\n'}
    (folder / STDLIB).write_bytes(_zip(stdlib))
    (folder / "stdlib.gz").write_bytes(compress(_zip(shipped)))
    (folder / "packages.gz").write_bytes(compress(_tar(packages)))
    (folder / "interpreter.gz").write_bytes(compress((PYODIDE / "pyodide.asm.wasm").read_bytes()))


def packages_on_first_use() -> dict[str, bytes]:
    """A tar archive of each package that the page does not start with, by its module's name."""
    return {
        wheel.name.partition("-")[0]: _tar(_without(UNUSED, _read_zip(wheel)))
        for wheel in wheels("on-first-use")
    }


def shipped_sources() -> dict[str, bytes]:
    """The source of the part of the standard library that the page holds."""
    return _without(UNUSED_STDLIB, _read_zip(PYODIDE / STDLIB))


def _quick_to_start(stdlib: dict[str, bytes]) -> dict[str, bytes]:
    """Spare every start the work that the page never benefits from."""
    # Calls are synchronous, so no event loop is needed, nor the import of asyncio for it.
    start = stdlib["pyodide/__init__.py"].decode()
    start = replace(start, "from .webloop import _initialize_event_loop\n", "")
    start = replace(start, "_initialize_event_loop()\ndel _initialize_event_loop\n", "")
    # Imports make little garbage but set off many collections. `boot.ts` turns collection back on.
    return stdlib | {
        "pyodide/__init__.py": start.encode(),
        "pyodide/_package_loader.py": NO_PACKAGE_LOADER,
        "_lazy.py": LAZY_MODULE,
        "traceback.py": _import_on_use(stdlib["traceback.py"], "_colorize"),
        "sitecustomize.py": b"import gc\ngc.disable()\n",
    }


def _quick_to_import(numpy: dict[str, bytes]) -> dict[str, bytes]:
    lazy = {name: _import_on_use(numpy[name], module) for name, module in RARELY_USED.items()}
    return numpy | lazy | dict.fromkeys(ONLY_DOCSTRINGS, b"")


def _import_on_use(source: bytes, module: str) -> bytes:
    """`source`, changed so that it imports `module` only when it first uses it."""
    package, _, name = module.rpartition(".")
    statement = f"from {package} import {name}" if package else f"import {name}"
    lazy = f"from _lazy import LazyModule; {name} = LazyModule({module!r})"
    return replace(source.decode(), f"{statement}\n", f"{lazy}\n").encode()


def compiled_package() -> bytes:
    """pybench as the page needs it, byte code and data files, in a tar archive."""
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        package = work / "pybench"
        shutil.copytree(ROOT / "pybench", package, ignore=_native_only)
        (work / f"{ROUTE_TABLE.replace('.', '/')}.py").write_text(route_table_source())
        run_in_pyodide(
            *("compileall", "-q", "-b", "-s", "/scratch", "/scratch/pybench"),
            mounts={"scratch": work},
            stdlib=compiled_runtime() / STDLIB,
        )
        files = [path for path in package.rglob("*") if path.is_file() and path.suffix != ".py"]
        return _tar({path.relative_to(work).as_posix(): path.read_bytes() for path in files})


def _native_only(folder: str, _names: list[str]) -> Sequence[str]:
    return ("__pycache__", *(NATIVE_ONLY if Path(folder) == ROOT / "pybench" else ()))


def worker_source(own_script: str) -> str:
    """Pyodide's loader and module as one classic script, followed by our worker.

    `web/src/runtime/boot.ts` says why it must be a classic script, and uses what is defined here.
    """
    loader = (PYODIDE / "pyodide.js").read_text(encoding="utf-8")
    module = (PYODIDE / "pyodide.asm.mjs").read_text(encoding="utf-8")
    loader = replace(loader, "//# sourceMappingURL=pyodide.js.map", "")
    module = replace(module, "import.meta.url", '"https://pyodide.invalid/"', times=3)
    module = replace(module, "export default _createPyodideModule;", "")
    module = _quick_to_link(module)
    lock = {
        "info": json.loads((PYODIDE / "pyodide-lock.json").read_bytes())["info"],
        "packages": {},
    }
    return "\n".join(
        [
            '"use strict";',
            # Pyodide refuses to start wherever importScripts works.
            'self.importScripts = () => { throw new Error("This worker loads no scripts."); };',
            f"const pyodideLockFile = {json.dumps(lock)};",
            loader,
            module,
            own_script,
        ]
    )


def _quick_to_link(module: str) -> str:
    """After loading a library, look only at the symbols that were added as unresolved.

    Emscripten would read every symbol that it knows, for each library.
    """
    unresolved = 'rtn=GOT[symName]=new WebAssembly.Global({value:"i32",mutable:true},-1)'
    module = replace(module, "var GOT={};", "var GOT={},unresolved=[];")
    module = replace(module, unresolved, f"{unresolved};unresolved.push([symName,rtn])")
    loop = "var reportUndefinedSymbols=()=>{for(var[symName,entry]of "
    return replace(module, f"{loop}Object.entries(GOT))", f"{loop}unresolved.splice(0))")


def replace(text: str, old: str, new: str, *, times: int = 1) -> str:
    """Replace text that another project wrote, and fail if that project has changed it."""
    if (found := text.count(old)) != times:
        raise BuildError(f"Expected {old!r} {times} time(s) but found it {found} time(s).")
    return text.replace(old, new)


def compress(data: bytes) -> bytes:
    return gzip.compress(data, mtime=0)


def _without(patterns: Sequence[str], files: Mapping[str, bytes]) -> dict[str, bytes]:
    return {
        name: data
        for name, data in files.items()
        if not any(fnmatchcase(name, pattern) for pattern in ("*/", *patterns))
    }


def _read_zip(path: Path) -> dict[str, bytes]:
    with ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def _zip(files: Mapping[str, bytes]) -> bytes:
    """An uncompressed zip with no dates: one gzip around it is smaller, and inflated natively."""
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, data in sorted(files.items()):
            archive.writestr(ZipInfo(name), data)
    return buffer.getvalue()


def _tar(files: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w", format=tarfile.USTAR_FORMAT) as archive:
        for name, data in sorted(files.items()):
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return buffer.getvalue()
