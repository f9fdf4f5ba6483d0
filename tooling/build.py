"""Build the page into pybench/site, with the interpreter that runs `python -m tooling.build`."""

import json
import shutil
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from tooling.site import assemble
from tooling.tools import ROOT, SITE, WEB, BuildError, install_node_packages, run


def build(target: Path = SITE) -> None:
    install_node_packages()
    write_protocol()
    with tempfile.TemporaryDirectory() as bundles:
        run("node", WEB / "scripts" / "bundle.mjs", bundles)
        files = assemble(Path(bundles))
    if target.exists():
        shutil.rmtree(target)
    for name, data in files.items():
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        (target / name).write_bytes(data)


def write_protocol() -> None:
    """Derive the UI's message types from Python's, so that the two cannot drift apart."""
    if not (ROOT / "pybench" / "page" / "schema.py").exists():
        return
    schema = json.dumps(import_module("pybench.page.schema").protocol_schema())
    types = run("node", WEB / "scripts" / "protocol.mjs", feed=schema)
    (WEB / "src" / "protocol.ts").write_text(types, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    try:
        build()
    except BuildError as error:
        sys.exit(str(error))
    print(f"Built {SITE}")
