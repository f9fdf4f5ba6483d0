"""Where the `pybench` command starts, also as `python -m pybench`."""

import os
import signal
import sys


def main() -> int:
    # While NumPy loads, a KeyboardInterrupt can come out as an ImportError, or be lost. There is
    # nothing to tidy yet, so Ctrl-C simply ends the process, with the status that it has later.
    earlier = signal.signal(signal.SIGINT, lambda *_: os._exit(128 + signal.SIGINT))
    from pybench import cli

    signal.signal(signal.SIGINT, earlier)
    return cli.main()


if __name__ == "__main__":
    sys.exit(main())
