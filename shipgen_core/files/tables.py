"""Hull parameter files: Ship-D's CSV and `.npy`, as published or as a spreadsheet saves them."""

import csv
import io
from array import array
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from tokenize import TokenError

import numpy as np
from numpy.typing import ArrayLike

from ..atomic import new_file
from ..errors import ShipGenError, TooLarge, naming
from ..forms.shipd.parameters import NAMES, SHIPD_LENGTH, as_table, faults
from ..geometry.arrays import Array
from ..options import name_key
from .text import check_size, number, open_table, split

MAX_ROWS = 2_000_000
_PREVIEW = 50  # lines that settle the separator, the header and the decimal mark
_KEYS = [name_key(name) for name in NAMES]


class NotParameters(ShipGenError):
    """Nothing marks the file as a table of hull parameters, so it may be some other table."""


@dataclass(frozen=True)
class HullTable:
    """(n, 45) `hulls`, a row for each in the file. Those in `errors` could not be read."""

    hulls: Array
    errors: dict[int, str]


def _separator(lines: list[str]) -> str:
    """A comma may be a decimal mark, so it comes after the other separators."""
    widths = {mark: max(line.count(mark) for line in lines) for mark in ";\t|, "}
    return next(
        (mark for mark in widths if widths[mark] >= 40), max(widths, key=widths.__getitem__)
    )


def _has_number(cells: list[str]) -> bool:
    return any(number(cell, "," in cell) is not None for cell in cells)


def _is_data(cells: list[str]) -> bool:
    """Mostly numbers, and not the column numbers that pandas writes for a header."""
    numbers = [number(cell, "," in cell) for cell in cells if cell.strip()]
    return 2 * numbers.count(None) < len(numbers) > 1 and numbers != list(range(len(numbers)))


def _named_columns(cells: list[str]) -> list[int | None] | None:
    """If this row is a header, where each parameter stands in it. Only LOA may be absent."""
    keys = [name_key(cell) for cell in cells]
    if len(set(keys) & set(_KEYS)) < 10:
        return None
    for name, key in zip(NAMES, _KEYS, strict=True):
        if keys.count(key) > 1:
            raise ShipGenError(f"the header has more than one column {name}")
    # Beside columns that we do not know, one of them may be the length under another name.
    required = NAMES[1:] if set(keys) <= {"", *_KEYS} else NAMES
    if missing := [name for name in required if name_key(name) not in keys]:
        raise ShipGenError(f"the header has no column {', '.join(missing)}")
    return [keys.index(key) if key in keys else None for key in _KEYS]


@dataclass(frozen=True)
class _Layout:
    columns: list[int | None]  # of each parameter
    widths: range  # cells that a row may have
    decimal_comma: bool

    def parse(self, cells: list[str]) -> list[float]:
        if len(cells) not in self.widths:
            raise ShipGenError(f"it has {len(cells)} columns instead of {self.widths[-1]}")
        values = [
            SHIPD_LENGTH if column is None else number(cells[column], self.decimal_comma)
            for column in self.columns
        ]
        if None in values:
            index = values.index(None)
            cell = cells[self.columns[index] or 0].strip()
            raise ShipGenError(f"column {NAMES[index]} holds {cell[:40]!r}, which is not a number")
        return values  # type: ignore[return-value]


def _layout(preview: list[list[str]]) -> tuple[_Layout, int]:
    """How the rows are laid out, and which is the first row of data."""
    header = next(((n, c) for n, row in enumerate(preview) if (c := _named_columns(row))), None)
    data = [row for row in preview if _is_data(row)]
    if not data:
        raise NotParameters("it holds no rows of hull parameters")
    width = Counter(map(len, data)).most_common(1)[0][0]
    text = "".join(chain.from_iterable(data))
    decimal_comma = text.count(",") > text.count(".")
    if header:
        line, columns = header
        # A row that is shorter than its header and its neighbours has lost a cell somewhere.
        least = max(min(width, len(preview[line])), *(c + 1 for c in columns if c is not None))
        return _Layout(columns, range(least, len(preview[line]) + 1), decimal_comma), line + 1
    whole = Counter(len(row) for row in data if len(row) in (44, 45))
    if not whole:
        raise NotParameters(
            f"its rows have {width} columns; hull parameters are 45, or 44 without LOA"
        )
    width = 45 if whole[45] >= whole[44] else 44
    if width == 44 and all((number(row[0], decimal_comma) or 0) > 1 for row in data):
        raise NotParameters("its rows start with a length but have 44 columns instead of 45")
    positions: list[int | None] = [*[None] * (45 - width), *range(width)]
    return _Layout(positions, range(width, width + 1), decimal_comma), preview.index(data[0])


def _read_text(path: Path) -> HullTable:
    lines = filter(None, (line.strip(" \n") for line in open_table(path)))
    head = list(islice(lines, _PREVIEW)) or [""]
    rows = split(chain(head, lines), _separator(head))
    preview = list(islice(rows, _PREVIEW))
    layout, first = _layout(preview)
    values, errors = array("d"), {}
    data = filter(_has_number, chain(preview[first:], rows))  # not units, nor a footnote
    for row, cells in enumerate(islice(data, MAX_ROWS + 1)):
        try:
            values.extend(layout.parse(cells))
        except ShipGenError as error:
            values.extend([np.nan] * len(NAMES))
            errors[row] = str(error)
    return HullTable(np.frombuffer(values).reshape(-1, len(NAMES)), errors)


def read_npy(path: Path) -> Array:
    check_size(path.stat().st_size)
    try:
        stored = np.lib.format.open_memmap(path, mode="r")
    except (ValueError, SyntaxError, TokenError) as error:
        raise ShipGenError(f"it is not a whole .npy array of numbers ({error})") from error
    if stored.dtype.kind not in "fiu" or not stored.size:
        raise ShipGenError(f"it holds {stored.size} values of type {stored.dtype}, not numbers")
    return np.array(stored, dtype=float)


def read_table(path: Path | str) -> HullTable:
    """Every row of a parameter file. A bad row is recorded, and does not lose the others."""
    path = Path(path)
    with naming(path):
        binary = path.suffix.lower() == ".npy"
        table = HullTable(as_table(read_npy(path)), {}) if binary else _read_text(path)
        if len(table.hulls) > MAX_ROWS:
            raise TooLarge(f"it has more than the limit of {MAX_ROWS:,} rows")
    return HullTable(table.hulls, dict(sorted((faults(table.hulls) | table.errors).items())))


def read_hulls(path: Path | str) -> Array:
    """(n, 45) from a parameter file, refusing it if any row is bad."""
    table = read_table(path)
    for row, error in table.errors.items():
        raise ShipGenError(f"{path}, row {row}: {error}")
    return table.hulls


def write_hulls(
    path: Path | str,
    hulls: ArrayLike,
    columns: Mapping[str, ArrayLike] | None = None,
    overwrite: bool = False,
) -> None:
    """A CSV file of the 45 parameters at full precision, then any named numeric columns."""
    extra = dict(columns or {})
    table = np.column_stack([as_table(hulls), *(np.asarray(c, float) for c in extra.values())])
    # A leading apostrophe keeps a spreadsheet from running a name as a formula.
    names = [f"'{name}" if name.lstrip()[:1] in "=+-@" else name for name in extra]
    with new_file(Path(path), overwrite) as stream:
        text = io.TextIOWrapper(stream, encoding="utf-8", newline="")
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow([*NAMES, *names])
        writer.writerows(["" if v != v else v for v in row.tolist()] for row in table)
        text.detach()
