"""Byte-compile every archive in a folder with pyodide-build. This runs inside Pyodide.

Byte code belongs to one Python version. Running the compiler on the page's own interpreter means
that the build works whichever Python started it.
"""

import sys
from importlib import import_module

if __name__ == "__main__":
    command = import_module("pyodide_build.cli.py_compile").main
    command([sys.argv[1], "--silent", "--compression-level=0"], standalone_mode=False)
