"""Lists of points: XYZ or CSV text, and `.npy`."""

import re
from pathlib import Path

import numpy as np

from ..errors import ShipGenError
from ..geometry.arrays import Array
from ..options import name_key
from .tables import read_npy
from .text import dialect, named_units, number, read_lines, split

POINT_FORMATS = ("xyz", "csv", "tsv", "txt", "pts", "asc", "npy")
_PREVIEW = 60
_DIGIT = re.compile(r"\d|nan|inf", re.I)


def axis_columns(cells: list[str]) -> list[int] | None:
    """Where x, y and z stand, if this row is their header."""
    keys = [re.sub("(mm|cm|m|ft|in)$", "", name_key(cell)) for cell in cells]
    return [keys.index(axis) for axis in "xyz"] if {"x", "y", "z"} <= set(keys) else None


def parse_points(lines: list[str]) -> tuple[Array, str | None]:
    """(n, 3) points, and the unit that the headings name. Further columns are ignored."""
    separator, comma = dialect(lines[:_PREVIEW])
    columns = None
    for first, line in enumerate(lines[:_PREVIEW]):  # noqa: B007
        cells = next(split([line.strip(" #/")], separator), [])
        numbers = sum(number(cell, comma) is not None for cell in cells)
        if axis_columns(cells):
            columns = axis_columns(cells)
        elif numbers >= (1 if columns else max(len(cells) - 1, 2)) and cells[-3:] != list("012"):
            break
    else:
        raise ShipGenError("it holds no rows of three numbers in UTF-8 text")
    rows = [line for line in lines[first:] if _DIGIT.search(line) and line[:2] not in ("# ", "//")]
    while rows and re.search("[a-df-z]{4}", rows[-1], re.I):  # footnotes
        rows.pop()
    if comma:
        mark = r"(\d),(\d)" if separator != "," else r'("[-+]?\d+),(\d)'
        rows = re.sub(mark, r"\1.\2", "\n".join(rows)).split("\n")
    counted = [number(row.split(separator)[0], False) for row in rows[:20]]
    numbered = len(cells) > 3 and counted in ([*range(len(counted))], [*range(1, len(counted) + 1)])
    try:
        points = np.loadtxt(
            rows,
            delimiter=separator.strip(" ") or None,
            usecols=columns or range(numbered, numbered + 3),
            quotechar='"',
            comments=None,
            ndmin=2,
        )
    except ValueError as error:
        raise ShipGenError(f"a point is cut short or is not three numbers ({error})") from error
    return points, named_units(" ".join(lines[:first]))


def read_points(path: Path) -> tuple[Array, str | None]:
    if path.suffix.lower() == ".npy":
        points = read_npy(path)
        return (points.T if points.ndim == 2 and len(points) == 3 else points[..., :3]), None
    return parse_points(read_lines(path))
