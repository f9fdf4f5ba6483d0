"""The commands that hand out the page: `serve` and `export`."""

import argparse
from pathlib import Path

from pybench.hosting import export, serve
from pybench.hosting.addresses import LOOPBACK
from pybench.hosting.server import DEFAULT_PORT
from pybench.hosting.site import names_single_file


def register(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    summary = "serve the page, to this computer or to a room"
    parser = commands.add_parser("serve", help=summary, description=summary)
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
    parser.set_defaults(handler=_serve)

    summary = "write the bench as a static site, or as one file that needs no server"
    parser = commands.add_parser("export", help=summary, description=summary)
    parser.add_argument("target", type=Path, help="a folder, or a file name that ends in .html")
    parser.set_defaults(handler=_export)


def _serve(args: argparse.Namespace) -> int:
    serve(args.host, args.port, open_browser=not args.no_browser)
    return 0


def _export(args: argparse.Namespace) -> int:
    export(args.target)
    if names_single_file(args.target):
        print(f"Wrote {args.target}. Double-click it: it needs no server and no network.")
    else:
        print(f"Wrote the site to {args.target}. Put the whole folder on any static web host.")
    return 0
