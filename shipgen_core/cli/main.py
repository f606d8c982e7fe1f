"""Reads the command line, runs one command, and turns its failure into one message."""

import argparse
import errno
import io
import re
import signal
import sys
from collections.abc import Sequence
from contextlib import redirect_stderr, redirect_stdout
from importlib import import_module
from typing import NoReturn

from .. import __version__
from ..errors import ShipGenError
from .terminal import Outlet, warn

COMMANDS = [
    "generate",
    "check",
    "evaluate",
    "export",
    "fit",
    "cloud",
    "cfd",
    "improve",
    "dataset",
    "train",
]

_READER_LEFT = (errno.EPIPE, errno.EINVAL)  # the second is how Windows says so


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see --help)\n")


def _parser(first: str) -> argparse.ArgumentParser:
    parser = _Parser(prog="shipgen", description="Generate, check and measure ship hulls.")
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name in [first] if first in COMMANDS else COMMANDS:  # each takes time to import
        module = import_module(f".{name}", __package__)
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        command.set_defaults(run=module.run)
        module.add_arguments(command)
    return parser


def _run(argv: Sequence[str] | None) -> int:
    try:
        # argparse would take the -x of `--bow -x` for an option.
        line = "\0".join(sys.argv[1:] if argv is None else argv)
        line = re.sub(r"(--bow|--up)\0(-[xyzXYZ])(?![^\0])", r"\1=\2", line)
        words = line.split("\0")
        arguments = _parser(words[0]).parse_args(words if line else [])
        return int(arguments.run(arguments))
    except (ShipGenError, OSError) as error:
        warn(error)
    except MemoryError:
        warn("there is not enough memory for this")
    except KeyboardInterrupt:
        warn("interrupted")
        return 130
    return 1


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # not every console has m³
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that scratch files are removed
    out, err = Outlet(sys.stdout), Outlet(sys.stderr)
    with redirect_stdout(out), redirect_stderr(err):
        try:
            status = _run(argv)
        finally:
            out.flush()
        if out.fault and out.fault.errno not in _READER_LEFT:
            warn(f"the output could not be written: {out.fault.strerror}")
            return status or 1
    return status
