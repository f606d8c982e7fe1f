"""The folder that a command writes to."""

import argparse
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..files.folders import ResultFolder, result_folder, unused_folder
from .terminal import warn


def report_renamed(folder: ResultFolder) -> None:
    for old, new in folder.renamed.items():
        warn(f"{old} was not as ShipGen wrote it, so it is kept as {new}")


@contextmanager
def output_folder(
    arguments: argparse.Namespace, default: str, names: re.Pattern[str]
) -> Iterator[ResultFolder]:
    """By `--out` and `--overwrite`."""
    if arguments.out or arguments.overwrite:
        taking = result_folder(arguments.out or Path(default), names, arguments.overwrite)
    else:
        taking = unused_folder(default, names)
    with taking as folder:
        yield folder
        report_renamed(folder)
