"""Command-line options, built from the dataclasses that define them."""

import argparse
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..measure.resistance import KNOT
from ..options import Option, options_of

_SPEED_UNITS = {"": KNOT, "kn": KNOT, "kt": KNOT, "knots": KNOT, "m/s": 1.0, "km/h": 1 / 3.6}
SPEED_HELP = "in knots, or as 10.3m/s"


def speed(text: str) -> float:
    """m/s, from a bare number of knots or a number with its unit."""
    match = re.fullmatch(r"([-+.\d]+(?:e[-+]?\d+)?) *(\S*)", text.strip().lower())
    if not match or match[2] not in _SPEED_UNITS:
        raise argparse.ArgumentTypeError(f"{text!r} is not a speed; give it {SPEED_HELP}")
    return float(match[1]) * _SPEED_UNITS[match[2]]


def _reader(option: Option) -> Callable[[str], Any]:
    words = {str(choice).lower(): choice for choice in option.choices}

    def number(text: str) -> Any:
        if text.lower() in words or not option.range:
            return words.get(text.lower(), text)
        return speed(text) if option.unit == "m/s" else int(text) if option.whole else float(text)

    number.__name__ = "whole number" if option.whole else "number"  # argparse's word for it
    return number


def add_options(parser: argparse.ArgumentParser, settings: type) -> None:
    for name, option in options_of(settings).items():
        default = getattr(settings, name)
        unit = SPEED_HELP if option.unit == "m/s" else option.unit and f"in {option.unit}"
        notes = [option.help, unit, "" if default is None else f"default: {default}"]
        parser.add_argument(
            f"--{name}",
            type=_reader(option),
            default=default,
            help="; ".join(filter(None, notes)),
            metavar=None if option.range else "|".join(option.choices),
        )


def given_options(arguments: argparse.Namespace, settings: type) -> dict[str, Any]:
    return {name: getattr(arguments, name) for name in options_of(settings)}


def add_file(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="hull parameters, as CSV or .npy")


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one list, an object per hull")


def add_overwrite(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--overwrite", action="store_true", help="replace earlier output")
