"""`python -m pybench` is the `pybench` command."""

import sys

from pybench.cli import main

if __name__ == "__main__":
    sys.exit(main())
