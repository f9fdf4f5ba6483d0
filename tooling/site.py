"""Assemble the static site and the single file from the bundled scripts and the runtime."""

import base64
import gzip
import hashlib
import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from pybench.hosting.site import NOTICES, SINGLE_FILE
from tooling.notices import notices
from tooling.onnx_runtime import onnx_binary, onnx_worker_source
from tooling.runtime import (
    compiled_package,
    compiled_runtime,
    compress,
    packages_on_first_use,
    replace,
    worker_source,
)
from tooling.tools import ROOT, WEB, BuildError

STATIC = ROOT / "static"
STUDIO_FRAME = WEB / "src" / "studio" / "frame.js"
SINGLE_FILE_LIMIT = 20_000_000


@dataclass(frozen=True)
class Part:
    """A file that the page reads for itself, as `web/src/runtime/assets.ts` does."""

    name: str
    suffix: str
    gzipped: bytes

    @property
    def stays_gzipped(self) -> bool:
        """Hosts compress scripts and WebAssembly but not archives, so those come compressed."""
        return self.suffix == ".bin"


def assemble(bundles: Path) -> dict[str, bytes]:
    """Every file of the site by its path, from the folder that `bundle.mjs` filled."""
    hosted = _read_folder(bundles / "hosted")
    licences = notices().encode()
    scripts = {name: data.decode() for name, data in _read_folder(bundles / "scripts").items()}
    runtime = compiled_runtime()
    parts = [
        Part("worker", ".js", compress(worker_source(scripts["worker.js"]).encode())),
        Part("interpreter", ".wasm", (runtime / "interpreter.gz").read_bytes()),
        Part("stdlib", ".bin", (runtime / "stdlib.gz").read_bytes()),
        Part("packages", ".bin", (runtime / "packages.gz").read_bytes()),
        Part("pybench", ".bin", compress(compiled_package())),
        # The page starts without the rest, and reads each when it is first needed.
        Part("notices", ".bin", compress(licences)),
        *(Part(name, ".bin", compress(tar)) for name, tar in packages_on_first_use().items()),
        Part("onnx-worker", ".js", compress(onnx_worker_source(scripts["onnx.js"]).encode())),
        Part("onnxruntime", ".bin", onnx_binary()),
        Part("digits", ".bin", compress(_digits())),
    ]
    site = _static_site(hosted, scripts, parts)
    single = _single_file(_read_folder(bundles / "single"), scripts["launcher.js"], parts)
    if len(single) > SINGLE_FILE_LIMIT:
        raise BuildError(f"The single file has {len(single):,} bytes, over {SINGLE_FILE_LIMIT:,}.")
    return site | {SINGLE_FILE: single, NOTICES: licences}


def _digits() -> bytes:
    """The samples of the chapter on a real model: each file in base64, by its name."""
    samples = _read_folder(STATIC / "samples" / "digits")
    return json.dumps({name: _base64(data) for name, data in samples.items()}).encode()


def _static_site(
    bundle: Mapping[str, bytes], scripts: Mapping[str, str], parts: Iterable[Part]
) -> dict[str, bytes]:
    files = dict(bundle)
    files |= {f"icons/{name}": data for name, data in _read_folder(STATIC / "icons").items()}
    files["manifest.webmanifest"] = (STATIC / "manifest.webmanifest").read_bytes()
    listing = {}
    for part in parts:
        plain = gzip.decompress(part.gzipped)
        path = f"assets/{part.name}-{_fingerprint([plain])}{part.suffix}"
        files[path] = part.gzipped if part.stays_gzipped else plain
        listing[part.name] = {"path": path, "size": len(plain), "gzip": part.stays_gzipped}
    build = _fingerprint([*files.values(), *(script.encode() for script in scripts.values())])

    html = files.pop("index.html").decode()
    links = (
        '<link rel="icon" href="icons/icon.svg">'
        '<link rel="apple-touch-icon" href="icons/icon-192.png">'
        '<link rel="manifest" href="manifest.webmanifest">'
    )
    html = replace(html, "</head>", links + "</head>")
    offer = f'<a href="{SINGLE_FILE}" download="bench.html">Download the bench as one file</a>'
    html = replace(html, "<!--single file-->", offer)
    about = {"build": build, "singleFile": SINGLE_FILE, "files": listing}
    release = {"build": build, "files": {path: _integrity(data) for path, data in files.items()}}
    offline = f"const release = {json.dumps(release)};\n{scripts['offline.js']}"
    return files | {
        "index.html": _finish_page(
            html, about, scripts["launcher.js"], own_files="'self'"
        ).encode(),
        "service-worker.js": offline.encode(),
    }


def _single_file(bundle: Mapping[str, bytes], launcher: str, parts: list[Part]) -> bytes:
    html = bundle["index.html"].decode()
    icon = _base64((STATIC / "icons" / "icon.svg").read_bytes())
    html = replace(
        html, "</head>", f'<link rel="icon" href="data:image/svg+xml;base64,{icon}"></head>'
    )
    # Script and runtime come last, so that the first view is drawn before they have been read.
    placeholder = "<!--runtime-->"
    (script,) = (data.decode() for path, data in bundle.items() if path.endswith(".js"))
    (style,) = (data.decode() for path, data in bundle.items() if path.endswith(".css"))
    html = re.sub(r'<(script|link) [^>]*="\./assets/[^>]*>(</script>)?', "", html)
    html = replace(html, "</head>", f"<style>{style}</style></head>")
    script = f'<script type="module">{_inline_script(script)}</script>'
    html = replace(html, "</body>", f"{script}{placeholder}</body>")
    listing = {
        part.name: {"path": f"part-{part.name}", "size": _plain_size(part), "gzip": True}
        for part in parts
    }
    about = {"build": _fingerprint([html.encode()]), "singleFile": None, "files": listing}
    blocks = "\n".join(
        f'<script type="text/plain" id="part-{part.name}">{_base85(part.gzipped)}</script>'
        for part in parts
    )
    return replace(_finish_page(html, about, launcher, own_files=""), placeholder, blocks).encode()


def _finish_page(html: str, about: Mapping[str, object], launcher: str, own_files: str) -> str:
    """Put the policy, the build's description and the launcher ahead of all that could load."""
    charset = re.search(r"<meta charset=[^>]*>", html)
    if charset is None:
        raise BuildError("web/index.html must begin its head with <meta charset>.")
    start, rest = html[: charset.end()], html[charset.end() :]
    rest = (
        f'<script type="application/json" id="pybench-site">{json.dumps(about)}</script>\n'
        f"<script>{_inline_script(launcher)}</script>{rest}"
    )
    policy = _policy(rest, own_files)
    return f'{start}\n<meta http-equiv="Content-Security-Policy" content="{policy}">\n{rest}'


def _policy(html: str, own_files: str) -> str:
    """Allow the page its own files and exactly its inline code. A meta tag holds on any host."""
    inline = re.findall(r'<(script|style)(?: type="module")?>(.*?)</\1>', html, flags=re.DOTALL)
    if STUDIO_FRAME.exists():
        # A srcdoc frame inherits this policy, so the studio's one script is named here too.
        inline.append(("script", STUDIO_FRAME.read_text(encoding="utf-8")))

    def hashes(tag: str) -> str:
        return " ".join(f"'{_integrity(text.encode())}'" for kind, text in inline if kind == tag)

    sources = {
        "default-src": "",
        "script-src": f"{own_files} 'wasm-unsafe-eval' {hashes('script')}",
        "style-src": f"{own_files} {hashes('style')}",
        "worker-src": f"{own_files} blob:",
        "img-src": f"{own_files} data: blob:",
        "font-src": f"{own_files} data:",
        "connect-src": own_files,
        "manifest-src": own_files,
        "base-uri": "",
        "form-action": "",
    }
    none = "'none'"
    return "; ".join(f"{kind} {allowed.strip() or none}" for kind, allowed in sources.items())


def _inline_script(code: str) -> str:
    """Escape the two sequences that would end or derail a script element."""
    return re.sub(r"<(?=/script|!--)", r"\\x3C", code, flags=re.IGNORECASE)


def _read_folder(folder: Path) -> dict[str, bytes]:
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def _plain_size(part: Part) -> int:
    """A gzip stream ends with the length of what it holds."""
    return int.from_bytes(part.gzipped[-4:], "little")


def _fingerprint(contents: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(contents)).hexdigest()[:12]


def _integrity(data: bytes) -> str:
    return f"sha256-{_base64(hashlib.sha256(data).digest())}"


def _base85(data: bytes) -> str:
    """What `web/src/runtime/base85.ts` reads."""
    return base64.b85encode(data).decode().replace("<", ".")


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()
