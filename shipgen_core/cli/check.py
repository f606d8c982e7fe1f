"""Say whether each hull in a file is feasible, sound and fair."""

import argparse
from collections.abc import Iterator
from typing import Any

import numpy as np

from ..files.tables import HullTable, read_table
from ..forms.shipd.checks import GRADES, check
from .arguments import add_file, add_json
from .terminal import print_rows


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_file(parser)
    add_json(parser)


def _records(table: HullTable) -> Iterator[dict[str, Any]]:
    verdicts = iter(check(np.delete(table.hulls, list(table.errors), axis=0)))
    for row in range(len(table.hulls)):
        if row in table.errors:
            yield dict.fromkeys(GRADES, False) | {"violations": [], "error": table.errors[row]}
        else:
            yield vars(next(verdicts))


def _describe(record: dict[str, Any]) -> str:
    grades = ", ".join(grade if record[grade] else f"not {grade}" for grade in GRADES)
    lines = [
        f"  {v.message}" if v.index is None else f"  constraint {v.index}: {v.message}"
        for v in record["violations"]
    ]
    return "\n".join([f"row {record['row']}: {grades}", *lines])


def run(arguments: argparse.Namespace) -> int:
    records = _records(read_table(arguments.file))
    return print_rows(arguments.file, records, arguments.json, _describe)
