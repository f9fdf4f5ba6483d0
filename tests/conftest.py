"""Settings for the whole suite. This file is also read inside Pyodide."""

import gc
import sys

# Property tests and tests that need native packages or processes cannot run in WebAssembly.
if sys.platform == "emscripten":
    collect_ignore_glob = ["*_properties.py", "*_native.py"]
else:
    from hypothesis import settings

    settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
    settings.load_profile("repeatable")


def pytest_collection_modifyitems(items):
    """Start with the long files, so that the short ones keep both cores busy to the end."""
    items.sort(key=lambda item: item.path.parent.name not in ("tooling", "browser"))


def pytest_collection_finish():
    """Spare the garbage collector from walking every collected test, again and again."""
    gc.freeze()
