"""Lists of points: XYZ or CSV text, workbooks, and `.npy`."""

import re
from itertools import takewhile
from pathlib import Path

import numpy as np

from ..errors import ShipGenError, UnsettledUnits
from ..geometry.arrays import Array
from ..options import name_key
from ..reconstruct.reading import UNITS
from .lengths import stated_units
from .tables import read_npy
from .text import TEXT_FORMATS, WORKBOOK_FORMATS, dialect, number, read_lines, split

POINT_FORMATS = ("xyz", "pts", "asc", "npy", *TEXT_FORMATS, *WORKBOOK_FORMATS)
_PREVIEW = 60
_WORD = re.compile("[a-df-z]{4}", re.I)
_DIGIT = re.compile(r"\d|nan|inf", re.I)


def _cells(line: str, separator: str) -> list[str]:
    """Without the units that stand apart in a header such as "x (m) y (m) z (m)"."""
    cells = next(split([line.strip(" #/")], separator), [])
    return [cell for cell in cells if separator != " " or not cell.startswith(("(", "["))]


def has_axes(lines: list[str]) -> bool:
    """Whether a table is a list of points under the headings x, y and z."""
    separator = dialect(lines[:_PREVIEW])[0]
    return any(_axis_columns(_cells(line, separator)) for line in lines[:_PREVIEW])


def _axis_columns(cells: list[str]) -> list[int] | None:
    """Where x, y and z stand, if this row is their header."""
    keys = [re.sub("(mm|cm|m|ft|in)$", "", name_key(cell)) for cell in cells]
    return [keys.index(axis) for axis in "xyz"] if {"x", "y", "z"} <= set(keys) else None


def parse_points(lines: list[str]) -> tuple[Array, str | None]:
    """(n, 3) points, and the unit that the headings name. Further columns are ignored."""
    separator, comma = dialect(lines[:_PREVIEW])
    columns = None
    for first, line in enumerate(lines[:_PREVIEW]):  # noqa: B007
        cells = _cells(line, separator)
        numbers = sum(number(cell, comma) is not None for cell in cells)
        if _axis_columns(cells):
            columns = _axis_columns(cells)
        elif numbers >= (1 if columns else max(len(cells) - 1, 2)) and cells[-3:] != list("012"):
            break
    else:
        raise ShipGenError("it holds no rows of three numbers")
    rows = [line for line in lines[first:] if _DIGIT.search(line) and line[:2] not in ("# ", "//")]
    while rows and _WORD.search(rows[-1]):
        rows.pop()
    footnotes = takewhile(lambda line: not rows or line != rows[-1], reversed(lines))
    stated = stated_units([*lines[:first], *footnotes])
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
    units = [stated.get(axis) or stated.get("") for axis in "xyz"]
    if len(named := set(filter(None, units))) < 2:
        return points, next(iter(named), None)
    if None in units:
        raise UnsettledUnits("its headings mix units", "give each of x, y and z its unit")
    return points * [UNITS[unit] for unit in filter(None, units)], "m"


def read_points(path: Path) -> tuple[Array, str | None]:
    if path.suffix.lower() == ".npy":
        points = read_npy(path)
        return (points.T if points.ndim == 2 and len(points) == 3 else points[..., :3]), None
    return parse_points(read_lines(path))
