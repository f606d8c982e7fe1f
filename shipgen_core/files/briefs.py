"""Briefs as TOML files, and the presets. Their names and units are those of the command line."""

import re
import tomllib
from dataclasses import fields
from difflib import get_close_matches
from numbers import Real
from pathlib import Path
from typing import Any

from ..analysis.water import KNOT
from ..design import brief as briefs
from ..errors import ShipGenError, naming
from ..forms.shipd.parameters import NAMES
from ..geometry.arrays import Array
from ..options import name_key, options_of
from .tables import read_hulls
from .text import number, read_lines

BRIEF_FORMAT = 1
SPEED_HELP = "in knots, or as 10.3m/s"
_SPEED_UNITS = {"": KNOT, "kn": KNOT, "kt": KNOT, "knots": KNOT, "m/s": 1.0, "km/h": 1 / 3.6}
_FIELDS = {name_key(field.name): field.name for field in fields(briefs.Brief)} | {
    "draught": "draft"
}
_PARAMETERS = {name_key(name): name for name in NAMES}
_LARGEST = 100_000  # bytes


def parse_speed(text: str) -> float:
    """m/s, from a bare number of knots or a number with its unit."""
    match = re.fullmatch(r"([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?) *(\S*)", text.strip().lower())
    if not match or match[2] not in _SPEED_UNITS:
        raise ShipGenError(f"{text!r} is not a speed; give it {SPEED_HELP}")
    return float(match[1]) * _SPEED_UNITS[match[2]]


def parameter_name(name: str) -> str:
    return _PARAMETERS.get(name_key(name), name)


def hull_in(place: str, folder: Path = Path()) -> Array:
    """The hull that "FILE" or "FILE:ROW" names."""
    found = re.fullmatch(r"(.+?)(?::(\d+))?", place, re.S)
    hulls, row = read_hulls(folder / (found[1] if found else "")), int(found and found[2] or 0)
    if row >= len(hulls):
        raise ShipGenError(f"{place}: the file has rows 0 to {len(hulls) - 1}")
    return hulls[row]


def preset(name: str) -> dict[str, Any]:
    """A preset's brief, as keywords for `generate`."""
    tables = briefs.presets()
    for known, table in tables.items():
        if name_key(known) == name_key(name):
            return _keywords(table, Path())
    raise ShipGenError(f"there is no preset {name!r}; choose from {', '.join(tables)}")


def resized(brief: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """A preset with changes. Sizes that are not changed keep their proportions."""
    sizes = ("length", "beam", "draft", "depth")
    ratios = {
        name: changes[name] / brief[name]
        for name in sizes
        if isinstance(changes.get(name), Real) and brief.get(name)
    }
    scale = ratios.get("length", 1.0)
    factors = dict.fromkeys(sizes, scale) | {"depth": ratios.get("draft", scale)} | ratios
    swell = factors["length"] * factors["beam"] * factors["draft"]
    factors |= {
        "volume": swell,
        "displacement": swell,
        "kg": factors["depth"],
        "lwl": scale,
        "bwl": factors["beam"],
    }
    return amended({k: v * factors[k] if k in factors else v for k, v in brief.items()}, changes)


def amended(brief: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    if {"volume", "displacement", "block"} & set(changes):
        brief = {
            name: value for name, value in brief.items() if name not in ("volume", "displacement")
        }
    return brief | changes


def _value(name: str, value: Any, folder: Path) -> Any:
    if name == "speed":
        return (
            [parse_speed(str(one)) for one in value]
            if isinstance(value, list)
            else parse_speed(str(value))
        )
    if name == "like":
        return hull_in(str(value), folder)
    if name == "fix":
        if not isinstance(value, dict):
            raise ShipGenError("fix must be a table of parameters and their values")
        return {parameter_name(parameter): held for parameter, held in value.items()}
    option = options_of(briefs.Brief).get(name)
    if option and isinstance(value, str):
        quoted = number(value, False) if option.range else None
        return option.words.get(value.lower(), value if quoted is None else quoted)
    return value


def _keywords(table: dict[str, Any], folder: Path) -> dict[str, Any]:
    base: dict[str, Any] = {}
    own: dict[str, Any] = {}
    for key, value in table.items():
        if name_key(key) == "brief" and isinstance(value, dict):
            own |= _keywords(value, folder)
        elif name_key(key) == "preset":
            base = preset(str(value))
        elif name_key(key) == "format":
            if str(value) != str(BRIEF_FORMAT):
                raise ShipGenError(f"it has format {value}, and this ShipGen reads {BRIEF_FORMAT}")
        elif re.search(r"[(\[]", key) or (name := _FIELDS.get(name_key(key))) is None:
            hint = "".join(
                f"; did you mean {near}?"
                for near in get_close_matches(key.lower(), _FIELDS.values(), 1)
            )
            raise ShipGenError(f"{key} is not part of a brief{hint}")
        elif name in own:
            raise ShipGenError(f"it gives {name} twice")
        else:
            own[name] = _value(name, value, folder)
    return resized(base, own)


def read_brief(path: Path | str) -> dict[str, Any]:
    """A brief file, as keywords for `generate`."""
    path = Path(path)
    with naming(path):
        if path.stat().st_size > _LARGEST:
            raise ShipGenError(f"it is larger than the limit of {_LARGEST // 1000} kB for a brief")
        try:
            keywords = _keywords(tomllib.loads("\n".join(read_lines(path))), path.parent)
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise ShipGenError(
                f"it is not TOML, with lines such as length = 12.5: {error}"
            ) from error
        briefs.Brief(**keywords)
    return keywords
