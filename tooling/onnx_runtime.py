"""onnxruntime-web, as the worker that runs saved models needs it."""

import hashlib
import re
import tarfile
from pathlib import Path

from tooling.runtime import compress, replace
from tooling.tools import PINS, BuildError, cached, run

PIN = PINS / "onnxruntime-web.txt"
_SCRIPT, _BINARY = "ort.wasm.bundle.min.mjs", "ort-wasm-simd-threaded.wasm"


def pinned_package() -> tuple[str, str]:
    """The package's name with its version, and the SHA-256 of its archive."""
    package, _, digest = (
        PIN.read_text(encoding="utf-8").splitlines()[-1].partition(" --hash=sha256:")
    )
    return package, digest


def onnx_binary() -> bytes:
    """The runtime's WebAssembly, with gzip."""
    return (_files() / _BINARY).read_bytes()


def onnx_worker_source(own_script: str) -> str:
    """The runtime as the constant `ort` of a classic script, followed by our worker.

    Chromium starts no module worker from a blob when the page is a file on disk.
    """
    module = (_files() / _SCRIPT).read_text(encoding="utf-8")
    module = replace(module, "import.meta.url", '"https://onnxruntime.invalid/"', times=11)
    module = replace(module, f"//# sourceMappingURL={_SCRIPT}.map", "")
    exports = re.search(r"export\{[^}]*\b(\w+) as default\b[^}]*\};", module)
    if exports is None:
        raise BuildError(f"{_SCRIPT} has no default export.")
    module = replace(module, exports[0], f"return {exports[1]};")
    return f'"use strict";\nconst ort = (() => {{\n{module}\n}})();\n{own_script}'


def _files() -> Path:
    return cached("onnxruntime-web", [PIN], _download)


def _download(folder: Path) -> None:
    package, digest = pinned_package()
    run("npm", "pack", "--silent", package, cwd=folder, feed="")
    (archive,) = folder.glob("*.tgz")
    if hashlib.sha256(archive.read_bytes()).hexdigest() != digest:
        raise BuildError(f"{package} does not have the hash that {PIN.name} gives.")
    with tarfile.open(archive) as tar:
        for name in (_SCRIPT, _BINARY):
            member = tar.extractfile(f"package/dist/{name}")
            assert member is not None
            data = member.read()
            (folder / name).write_bytes(compress(data) if name == _BINARY else data)
    archive.unlink()
