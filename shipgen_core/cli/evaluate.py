"""Measure each hull in a file: hydrostatics, resistance and the objectives."""

import argparse
from collections.abc import Iterator
from typing import Any

import numpy as np

from ..errors import ShipGenError
from ..files.tables import HullTable, read_table
from ..hull.parameters import faults
from ..measure.evaluation import Condition, evaluate_each
from ..measure.objectives import objectives
from ..measure.resistance import KNOT
from ..options import Option
from ..report.summary import figure
from .arguments import SPEED_HELP, add_file, add_json, add_options, given_options, speed
from .terminal import print_rows, table

_SCALE = Option("multiply the hull's size by this; the draft is after scaling", range=(1e-4, 1e4))
_CHUNK = 64
_FIGURES = (
    {"length": "m", "beam": "m", "depth": "m", "draft": "m", "lwl": "m", "bwl": "m"},
    {"volume": "m³", "displacement": "t", "wetted_area": "m²", "waterplane_area": "m²"},
    {"lcb": "m", "lcf": "m", "kb": "m", "km": "m", "kg": "m", "gm": "m"},
    {"block_coefficient": "", "ixx": "m⁴", "iyy": "m⁴"},
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_file(parser)
    parser.add_argument(
        "--speed",
        type=speed,
        action="extend",
        nargs="+",
        help=f"one or more, {SPEED_HELP} (default: Fn 0.10 to 0.45)",
    )
    add_options(parser, Condition)
    parser.add_argument("--scale", type=float, default=1.0, help=_SCALE.help)
    add_json(parser)


def _records(file: HullTable, scale: float, condition: Condition) -> Iterator[dict[str, Any]]:
    file.hulls[:, 0] *= scale
    errors = faults(file.hulls) | file.errors
    for start in range(0, len(file.hulls), _CHUNK):
        chunk = range(len(file.hulls))[start : start + _CHUNK]
        rows = [row for row in chunk if row not in errors]
        results = dict(zip(rows, evaluate_each(file.hulls[rows], condition), strict=True))
        errors |= {row: str(r) for row, r in results.items() if isinstance(r, ShipGenError)}
        scores = objectives(file.hulls[[row for row in rows if row not in errors]])
        values = iter(np.column_stack(list(scores.values())).tolist())
        for row in chunk:
            if row in errors:
                yield {"error": errors[row]}
            else:
                yield vars(results[row]) | {
                    "objectives": dict(zip(scores, next(values), strict=True))
                }


def _describe(record: dict[str, Any]) -> str:
    lines = [
        ", ".join(f"{name} {figure(record[name])} {unit}".strip() for name, unit in group.items())
        for group in _FIGURES
    ]
    box = record["box"]
    lines.append(f"MaxBox {' x '.join(map(figure, (box.length, box.breadth, box.height)))} m")
    lines.append(", ".join(f"{name} {figure(v)}" for name, v in record["objectives"].items()))
    curve = [["knots", "Fn", "wave N", "friction N", "transom N", "total N", "power kW"]]
    for r in record["resistance"]:
        values = r.speed / KNOT, r.froude, r.wave, r.friction, r.transom, r.total, r.power / 1000
        curve.append([figure(value) for value in values])
    lines += [*table(curve).splitlines(), *(f"Note: {warning}" for warning in record["warnings"])]
    return "\n  ".join([f"row {record['row']}", *lines])


def run(arguments: argparse.Namespace) -> int:
    _SCALE.check("scale", arguments.scale)
    condition = Condition(**given_options(arguments, Condition), speeds=arguments.speed)
    records = _records(read_table(arguments.file), arguments.scale, condition)
    return print_rows(arguments.file, records, arguments.json, _describe)
