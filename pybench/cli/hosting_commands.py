"""The commands that hand out the page: `serve` and `export`."""

import argparse
from pathlib import Path

from pybench.cli import flags
from pybench.cli.console import check_writable, say
from pybench.cli.overwriting import PAGE
from pybench.hosting import export, serve
from pybench.hosting.server import DEFAULT_PORT, LOOPBACK
from pybench.hosting.site import names_single_file


def add_serve(commands: flags.Commands) -> None:
    summary = "serve the page, to this computer or to a room"
    parser = flags.add_command(commands, "serve", _serve, summary)
    parser.add_argument(
        "--host",
        default=LOOPBACK,
        help="this computer's network address, or 0.0.0.0, to let others in (default: %(default)s)",
    )
    parser.add_argument(
        "--port",
        type=int,
        default=DEFAULT_PORT,
        help="if it is busy the next free one is used; 0 means any (default: %(default)s)",
    )
    parser.add_argument("--no-browser", action="store_true", help="do not open the page")


def add_export(commands: flags.Commands) -> None:
    summary = "write the bench as a static site, or as one file that needs no server"
    parser = flags.add_command(commands, "export", _export, summary)
    parser.add_argument("target", type=Path, help="a folder, or a file name that ends in .html")


def _serve(arguments: argparse.Namespace) -> int:
    serve(arguments.host, arguments.port, open_browser=not arguments.no_browser)
    return 0


def _export(arguments: argparse.Namespace) -> int:
    if names_single_file(arguments.target) and arguments.target.is_file():
        check_writable(arguments.target, PAGE)
    export(arguments.target)
    if names_single_file(arguments.target):
        say(f"Wrote {arguments.target}. Double-click it: it needs no server and no network.")
    else:
        say(f"Wrote the site to {arguments.target}. Put the whole folder on any static web host.")
    return 0
