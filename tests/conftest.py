"""Settings for the whole suite. This file is also read inside Pyodide."""

import gc
import os
import sys

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # also where a test imports onnxruntime itself

# Property tests and tests that need native packages or processes cannot run in WebAssembly.
if sys.platform == "emscripten":
    collect_ignore_glob = ["*_properties.py", "*_native.py"]
else:
    from hypothesis import settings

    settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
    settings.load_profile("repeatable")


def pytest_addoption(parser):
    parser.addoption(
        "--first-case-in",
        action="append",
        default=[],
        metavar="FOLDER",
        help="in tests/FOLDER, run only the first case of each parametrized test",
    )


def pytest_collection_modifyitems(config, items):
    shortened, kept = config.getoption("first_case_in"), {}
    for item in items:
        is_shortened = item.path.parent.name in shortened
        kept.setdefault(item.nodeid.partition("[")[0] if is_shortened else item.nodeid, item)
    items[:] = kept.values()
    # Start with the long files, so that the short ones keep both cores busy to the end.
    items.sort(key=lambda item: item.path.parent.name not in ("tooling", "browser"))


def pytest_collection_finish():
    """Spare the garbage collector from walking every collected test, again and again."""
    gc.freeze()
