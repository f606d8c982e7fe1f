"""Command-line options, built from the dataclasses that define them."""

import argparse
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar

from ..errors import ShipGenError
from ..files.briefs import parse_speed
from ..files.surfaces import READ_FORMATS, UnitChoice, read_any
from ..files.tables import HullTable
from ..forms.shipd.parameters import faults
from ..geometry.hull import Hull
from ..options import Option, options_of
from ..reconstruct.reading import UNITS, Reading

Settings = TypeVar("Settings")


def speed(text: str) -> float:
    try:
        return parse_speed(text)
    except ShipGenError as error:
        raise argparse.ArgumentTypeError(str(error)) from error


def _reader(option: Option) -> Callable[[str], Any]:
    def number(text: str) -> Any:
        if text.lower() in option.words or not option.range:
            return option.words.get(text.lower(), text)
        return int(text) if option.whole else float(text)

    number.__name__ = "whole number" if option.whole else "number"  # argparse's word for it
    return number


def add_options(
    parser: argparse.ArgumentParser, settings: type, only: tuple[str, ...] = ()
) -> None:
    for name in only or options_of(settings):
        option = options_of(settings)[name]
        default = getattr(settings, name)
        notes = [
            option.help,
            option.unit and f"in {option.unit}",
            "" if default is None else f"default: {default}",
        ]
        words = ["yes", "no"] if True in option.choices else filter(None, option.choices)
        parser.add_argument(
            f"--{name.replace('_', '-')}",
            type=_reader(option),
            default=argparse.SUPPRESS,
            help="; ".join(filter(None, notes)),
            metavar=None if option.range else "|".join(words) or None,
        )


def given_options(arguments: argparse.Namespace, settings: type) -> dict[str, Any]:
    return {name: value for name, value in vars(arguments).items() if name in options_of(settings)}


def settings_of(arguments: argparse.Namespace, settings: type[Settings], **others: Any) -> Settings:
    return settings(**others | given_options(arguments, settings))


def add_file(parser: argparse.ArgumentParser, shapes: bool = False) -> None:
    others = f", or a mesh, a CAD file or a table of offsets: .{', .'.join(READ_FORMATS)}"
    help = f"hull parameters, as CSV, .xlsx or .npy{others * shapes}"
    parser.add_argument("file", type=Path, help=help)


def read_file(
    arguments: argparse.Namespace,
    file: Path,
    kind: str = "hull",
    unstated: UnitChoice | None = None,
) -> HullTable | Hull:
    """Parameters or a shape, by the options of `Reading`."""
    reading = settings_of(arguments, Reading)
    source = read_any(file, reading.of(kind), unstated)
    if isinstance(source, Hull):
        return source
    if reading.up or reading.bow:
        raise ShipGenError("--up and --bow are for meshes; parameters have their own axes")
    source.hulls[:, 0] *= reading.scale * UNITS[reading.units or "m"]
    return HullTable(source.hulls, faults(source.hulls) | source.errors)


def require_torch() -> None:
    if not find_spec("torch"):
        raise ShipGenError('training needs torch: in the ShipGen folder, pip install ".[train]"')


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one list, an object per hull")


def add_overwrite(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--overwrite", action="store_true", help="replace earlier output")
