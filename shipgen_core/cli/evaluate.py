"""Measure the hulls in a file of any kind: hydrostatics, resistance and stability."""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from ..analysis.condition import Condition
from ..analysis.evaluation import Evaluation, evaluate, evaluate_each
from ..analysis.objectives import objectives
from ..atomic import new_file, require_free
from ..errors import ShipGenError, naming
from ..files.briefs import SPEED_HELP
from ..files.results import DRAWN
from ..files.tables import HullTable
from ..forms.hulls import as_hull
from ..forms.shipd.body import shipd_hull
from ..forms.shipd.checks import unsound
from ..reconstruct.reading import Reading
from ..report import summary
from ..report.page import page, section
from .arguments import (
    add_file,
    add_json,
    add_options,
    add_overwrite,
    given_options,
    read_file,
    speed,
)
from .terminal import print_rows, table

_CHUNK = 64


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add_file(parser, shapes=True)
    help = f"one or more, {SPEED_HELP} (default: Fn 0.10 to 0.45)"
    add("--speed", type=speed, action="extend", nargs="+", help=help)
    add_options(parser, Condition)
    add_options(parser, Reading)
    add("--quick", action="store_true", help="leave out the hydrostatic table and the GZ curve")
    add("--report", type=Path, metavar="PAGE", help="also write an HTML report, with drawings")
    add_overwrite(parser)
    add_json(parser)


def _records(file: HullTable, condition: Condition) -> Iterator[dict[str, Any]]:
    errors = dict(file.errors)
    for start in range(0, len(file.hulls), _CHUNK):
        chunk = range(len(file.hulls))[start : start + _CHUNK]
        rows = [row for row in chunk if row not in errors]
        errors |= {rows[place]: fault for place, fault in unsound(file.hulls[rows]).items()}
        rows = [row for row in rows if row not in errors]
        hulls = list(map(shipd_hull, file.hulls[rows]))
        results = dict(zip(rows, evaluate_each(hulls, condition), strict=True))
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


def _evaluation(record: dict[str, Any]) -> Evaluation:
    return Evaluation(**{k: v for k, v in record.items() if k not in ("row", "objectives")})


def _describe(record: dict[str, Any]) -> str:
    e = _evaluation(record)
    groups = [
        *summary.particulars(e),
        {k: summary.figure(v) for k, v in record.get("objectives", {}).items()},
    ]
    lines = [
        ", ".join(f"{name} {text}" for name, text in group.items()) for group in groups if group
    ]
    lines += ["", table(summary.resistance_table(e.resistance))]
    if e.stability:
        tables = (
            summary.hydrostatic_table(e.table),
            summary.gz_table(e.stability),
            summary.criteria_table(e.stability),
        )
        lines += [f"\n{table(rows)}" for rows in tables] + ["", summary.floating(e.stability)]
    lines += [f"Note: {warning}" for warning in e.warnings]
    return (
        "\n".join([str(e.source or f"row {record['row']}"), *lines])
        .replace("\n", "\n  ")
        .replace("  \n", "\n")
    )


def run(arguments: argparse.Namespace) -> int:
    given = given_options(arguments, Condition)
    given["curves"] = not arguments.quick
    if arguments.speed is not None:
        given["speeds"] = arguments.speed
    condition = Condition(**given)
    if arguments.report:
        require_free(arguments.report, arguments.overwrite)
    source = read_file(arguments, arguments.file)
    sections: list[str] = []
    if isinstance(source, HullTable):
        records = _records(source, condition)
    else:
        with naming(arguments.file):
            records = iter([vars(evaluate(source, **given)[0])])

    def drawing() -> bool:
        return arguments.report is not None and len(sections) < DRAWN

    def drawn() -> Iterator[dict[str, Any]]:
        for row, record in enumerate(records):
            if drawing() and "error" not in record:
                hull = as_hull(source.hulls[row] if isinstance(source, HullTable) else source)
                sections.append(section(row, hull, _evaluation(record)))
            yield record

    status = print_rows(arguments.file, drawn(), arguments.json, _describe, drawing)
    if sections:
        with new_file(arguments.report, arguments.overwrite) as stream:
            stream.write(page(arguments.file.name, sections).encode(errors="replace"))
    return status
