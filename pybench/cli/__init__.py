"""The `pybench` command. Status 0: success or eligible; 1: not so; 2: bad input."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from pybench.cli import (
    assign,
    data_commands,
    gate_commands,
    grade,
    hosting_commands,
    model_commands,
    studio_commands,
    task_command,
    training_commands,
    verify_command,
)
from pybench.cli.console import BAD_INPUT, INTERRUPTED, PIPE_CLOSED, say
from pybench.errors import BenchError
from pybench.version import __version__

# Each function adds one command's parser. The help lists the commands in this order.
COMMANDS = (
    hosting_commands.add_serve,
    hosting_commands.add_export,
    gate_commands.add_gate,
    gate_commands.add_inspect,
    verify_command.add_verify,
    model_commands.add_contract,
    model_commands.add_release,
    model_commands.add_rollback,
    model_commands.add_status,
    training_commands.add_run,
    training_commands.add_sweep,
    training_commands.add_chain,
    data_commands.add_suite,
    task_command.add_task,
    data_commands.add_model,
    studio_commands.add_studio,
    assign.register,
    grade.register,
)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise BenchError(f"{message}. See {self.prog} --help.")


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="pybench",
        description="Train, adapt, gate and release a 13-parameter network, or gate your own "
        "ONNX models. "
        "With no command, serve the bench's page.",
        epilog="Exit status: 0 success or eligible, 1 not eligible or not confirmed, 2 bad input.",
    )
    parser.add_argument("--version", action="version", version=f"pybench {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for add_command in COMMANDS:
        add_command(commands)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    words = list(sys.argv[1:] if argv is None else argv)
    if not words or (words[0].startswith("--") and words[0] not in ("--help", "--version")):
        words.insert(0, "serve")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # escape what it cannot encode
    try:
        arguments = build_parser().parse_args(words)
        return int(arguments.handler(arguments) or 0)
    except SystemExit as done:  # after --help or --version
        return int(done.code or 0)
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:  # as under `| head`; Python would fail again when it flushes on exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    except (BenchError, OSError) as error:
        say(f"pybench: {error}", sys.stderr)
        return BAD_INPUT
