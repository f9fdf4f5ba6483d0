"""Byte-compile every archive in a folder with pyodide-build. This runs inside Pyodide.

Byte code belongs to one Python version. Running the compiler on the page's own interpreter means
that the build works whichever Python started it.
"""

import py_compile
import sys
from functools import partial
from importlib import import_module

if __name__ == "__main__":
    # As under -OO. Docstrings are a fifth of the byte code, and the page has no help().
    py_compile.compile = partial(py_compile.compile, optimize=2)
    command = import_module("pyodide_build.cli.py_compile").main
    command([sys.argv[1], "--silent", "--compression-level=0"], standalone_mode=False)
