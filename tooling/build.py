"""Build the page into pybench/site, with the interpreter that runs `python -m tooling.build`."""

import json
import shutil
import sys
import tempfile
from pathlib import Path

from pybench.page.schema import protocol_schema
from tooling.site import assemble
from tooling.tools import SITE, WEB, BuildError, install_node_packages, run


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
    schema = json.dumps(protocol_schema())
    types = run("node", WEB / "scripts" / "protocol.mjs", feed=schema)
    (WEB / "src" / "protocol.ts").write_text(types, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    try:
        build()
    except BuildError as error:
        sys.exit(str(error))
    print(f"Built {SITE}")
