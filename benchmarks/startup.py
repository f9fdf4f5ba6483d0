"""How soon the page can be read, and how soon Python can answer.

The yardstick is Pyodide as published, in a module worker, loading NumPy's published wheel with
`unpackArchive`, which is faster than `loadPackage`, and reaching `import numpy`. The wheel
downloads while Python starts. The same server sends both over loopback, with files
compressed beforehand. Every visit has a new profile, so an empty cache. The three pages take
turns; one round is thrown away, and each figure is the median of the next seven. Times are read
in the page from the start of navigation. "Readable" is the browser's first contentful paint.
"""

import shutil
import tempfile
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser

from benchmarks.rig import Row, first_visit, ready_ms
from pybench.hosting.site import SINGLE_FILE, SITE
from tooling.runtime import replace
from tooling.serving import serving
from tooling.tools import PYODIDE, wheels

ROUNDS = 7
FIRST_PAINT = """new Promise((resolve) => new PerformanceObserver((list) => {
  for (const entry of list.getEntriesByName("first-contentful-paint")) resolve(entry.startTime);
}).observe({ type: "paint", buffered: true }))"""


def measure(browser: Browser) -> list[Row]:
    rounds = []
    with tempfile.TemporaryDirectory() as scratch:
        _write_stock_site(Path(scratch))
        with serving(Path(scratch)) as stock_url, serving(SITE) as url:
            for _ in range(1 + ROUNDS):
                with first_visit(browser, stock_url) as page:
                    times = [ready_ms(page)]
                with first_visit(browser, url) as page:
                    times += [ready_ms(page), page.evaluate(FIRST_PAINT)]
                with first_visit(browser, (SITE / SINGLE_FILE).as_uri()) as page:
                    rounds.append([*times, ready_ms(page)])
    stock, ready, readable, single = (median(column) for column in zip(*rounds[1:], strict=True))
    return [
        Row(
            "navigation to `data-ready`, against stock Pyodide and NumPy",
            f"{ready / stock:.2f}× ({ready:,.0f} ms against {stock:,.0f} ms)",
            "≤ 0.45×",
            ready / stock <= 0.45,
        ),
        Row(
            "first readable view, against `data-ready`",
            f"{readable / ready:.2f}× ({readable:,.0f} ms)",
            "≤ 0.2×",
            readable / ready <= 0.2,
        ),
        Row("the single file, from disk to `data-ready`", f"{single:,.0f} ms"),
    ]


def _write_stock_site(folder: Path) -> None:
    shutil.copytree(Path(__file__).with_name("stock"), folder, dirs_exist_ok=True)
    for name in ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json"):
        shutil.copy(PYODIDE / name, folder)
    shutil.copy(PYODIDE / "python_stdlib.zip", folder)
    numpy = next(wheel for wheel in wheels("runtime") if wheel.name.startswith("numpy"))
    shutil.copy(numpy, folder)
    worker = folder / "worker.mjs"
    worker.write_text(replace(worker.read_text(), "NUMPY_WHEEL", numpy.name))
