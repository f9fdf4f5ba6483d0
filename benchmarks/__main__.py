"""Run the benchmarks and print one Markdown table. The status is 1 if a target is missed."""

import argparse
import os
import platform
import sys
from importlib import import_module

from benchmarks.rig import Row
from tooling.browsers import chromium

MODULES = (
    "startup",
    "size",
    "training",
    "interaction",
    "marking",
    "advice",
    "tables",
    "evidence",
    "opening",
    "models",
)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python dev.py benchmark", description=__doc__)
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(MODULES)} (default: all)")
    names = parser.parse_args().names or MODULES
    if unknown := set(names) - set(MODULES):
        parser.error(f"there is no benchmark named {', '.join(sorted(unknown))}")

    rows: list[Row] = []
    with chromium() as browser:
        for name in names:
            print(f"Measuring {name}", file=sys.stderr)
            rows += import_module(f"benchmarks.{name}").measure(browser)
        machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
        print(f"Chromium {browser.version}, Python {platform.python_version()}, {machine}\n")
    print("| what | measured | target | met |\n|---|---|---|---|")
    for row in rows:
        met = {True: "yes", False: "**no**", None: ""}[row.met]
        print(f"| {row.what} | {row.measured} | {row.target} | {met} |")
    return int(any(row.met is False for row in rows))


if __name__ == "__main__":
    sys.exit(main())
