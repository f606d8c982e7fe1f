"""Tables of offsets: half-breadths, with a row for each station and a column for each waterline."""

import csv
import io
import re
from pathlib import Path

import numpy as np

from ..errors import ShipGenError
from ..geometry.arrays import Array
from ..geometry.hull import Hull
from ..geometry.mesh import Mesh
from .points import axis_columns, parse_points
from .text import dialect, named_units, number, read_lines, split

OFFSETS_FORMAT = 1
MAX_OFFSETS = 1_000_000
_CORNER = f"x \\ z (m) - ShipGen offsets {OFFSETS_FORMAT}"
_FINE = (240, 80)  # intervals along and up, to which a table is faired


def offsets_table(hull: Hull) -> str:
    """CSV text, finer at the ends and the keel. A blank is outside the hull."""
    if hull.body.slices().partitions:
        raise ShipGenError("a table of offsets cannot hold a hull with a tunnel or twin hulls")
    vertices = hull.body.mesh(30_000).vertices
    (aft, _, bottom), (fore, _, top) = (
        vertices.min(axis=0),
        vertices.max(axis=0),
    )
    ends = np.array([1e-5, 0.00625, 0.0125, 0.0375, 0.0625, 0.0875])
    x = aft + (fore - aft) * np.sort([*ends, *(1 - ends), *np.linspace(0, 1, 41)[1:-1]])
    steps = np.union1d(
        np.arange(np.ceil(20 * bottom / hull.depth - 1e-6), 20 * top / hull.depth + 1e-6),
        [0.125, 0.25, 0.5, 1.5],
    )
    z = hull.depth * steps / 20
    z = np.sort(
        [*z[np.abs(z - (hull.draft or np.inf)) > 1e-4 * hull.depth], *filter(None, [hull.draft])]
    )
    slices = hull.body.slices(*z[z > 0])
    y = slices.at_stations(x)[
        np.abs(slices.z - (z + 1e-9 * (z == 0) - 1e-12)[:, None]).argmin(axis=1)
    ]
    digits, text = max(int(6 - np.log10(fore - aft)), 0), io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow([_CORNER, *np.round(z, digits) + 0.0])
    for station, row in zip(np.round(x, digits) + 0.0, np.round(y.T, digits), strict=True):
        writer.writerow([station, *(value or "" for value in row.tolist())])
    return text.getvalue()


def _label(cell: str, comma: bool) -> float | None:
    """The number in a heading such as 0.5, "WL 0.5" or "z=0.5 m"."""
    found = re.fullmatch(
        r"[a-z ]*[=:_ ]?([-+]?[\d.,]+(?:e[-+]?\d+)?) ?(?:[(\[]?[a-z]+[)\]]?)?", cell.strip().lower()
    )
    return number(found[1], comma and "," in cell) if found else None


def _grid(lines: list[str]) -> tuple[Array, Array, Array, str]:
    """The rows' and columns' labels, the cells with NaN for blanks, and the headings."""
    separator, comma = dialect(lines[:60])
    rows = list(split((line.strip(" ") for line in lines), separator))
    labelled = [sum(_label(cell, comma) is not None for cell in row[1:]) for row in rows]
    first = next((n for n, count in enumerate(labelled) if count >= max(len(rows[n]) - 2, 3)), None)
    if first is None:
        raise ShipGenError("it has no row of waterline heights")
    header = rows[first]
    start = next(n for n in range(1, len(header)) if _label(header[n], comma) is not None)
    if start > 1 and not re.match(r"x|pos|dist", header[start - 1].strip().lower()):
        raise ShipGenError(f"the heading {header[start - 1][:40]!r} is not a waterline's height")
    if number(header[0], comma):
        raise ShipGenError("its first row is not a header of waterline heights")
    columns, table = [_label(cell, comma) for cell in header[start:]], []
    for row in rows[first + 1 :]:
        cells = [cell.strip() for cell in row[start:]]
        if (station := _label(row[start - 1], comma) if len(row) >= start else None) is None:
            if any(number(cell, comma) is not None for cell in cells):
                raise ShipGenError(f"the row that starts with {row[0][:40]!r} has no position")
            continue
        values = [
            np.nan if cell in ("", "-", "–", "—") else number(cell, comma and "," in cell)
            for cell in cells
        ]
        if None in (*values, *columns) or len(values) > len(columns) or np.isinf(values).any():  # type: ignore[arg-type]
            raise ShipGenError(
                f"the row at {station:g} holds a cell that is not a number, or too many"
            )
        table.append([station, *values, *[np.nan] * (len(columns) - len(values))])
    if not 3 <= len(table) <= MAX_OFFSETS / len(columns):
        raise ShipGenError(f"it needs from three stations to {MAX_OFFSETS:,} offsets")
    grid = np.array(table, dtype=float)
    headings = " ".join(cell for row in rows[: first + 1] for cell in row)
    return grid[:, 0], np.array(columns, dtype=float), grid[:, 1:], headings


def _sections(points: Array) -> tuple[Array, Array, Array]:
    """A grid from offsets that are listed as points, station by station."""
    x, station = np.unique(points[:, 0], return_inverse=True)
    if not np.isfinite(points).all() or len(x) > len(points) / 3:
        raise ShipGenError(
            "its points do not lie on stations; `shipgen fit` makes a hull from a cloud"
        )
    z = np.unique(points[:, 2])
    z = z[np.unique(np.linspace(0, len(z) - 1, 400).astype(int))]
    y = np.full((len(x), len(z)), np.nan)
    for row in range(len(x)):
        own = points[station == row]
        heights, level = np.unique(own[:, 2], return_inverse=True)
        widest = np.zeros(len(heights))
        np.maximum.at(widest, level, np.abs(own[:, 1]))
        y[row] = np.interp(z, heights, widest, np.nan, np.nan)
    return x, z, y


def _faired(at: Array, values: Array, intervals: int) -> tuple[Array, Array]:
    """More rows, on monotone cubics through those given."""
    from scipy.interpolate import PchipInterpolator

    index = np.linspace(0, len(at) - 1, max(intervals // len(at), 1) * (len(at) - 1) + 1)
    fine = np.interp(index, np.arange(len(at)), at)
    return fine, np.maximum(PchipInterpolator(at, values)(fine), 0)


def read_offsets(path: Path) -> tuple[Mesh, str | None]:
    """A closed mesh through a table's offsets, and the unit that its headings name."""
    lines = read_lines(path)
    if any(
        axis_columns(re.split(r"[;,\t|]| +(?=[xyz]\b)", line, flags=re.I)) for line in lines[:20]
    ):
        points, units = parse_points(lines)
        x, z, y = _sections(points)
    else:
        x, z, y, headings = _grid(lines)
        units = named_units(headings)
        if np.ptp(z) > np.ptp(x):
            x, z, y = z, x, y.T
    if len(set(x)) < max(len(x), 3) or len(set(z)) < max(len(z), 2):
        raise ShipGenError("it needs three stations and two waterlines, and none of them twice")
    if (y < 0).any() or not (y > 0).any():
        raise ShipGenError("its half-breadths must be positive")
    if np.ptp(x) < 3 * np.nanmax(y):
        raise ShipGenError(
            "it is hardly longer than broad; give each station's distance, not its number"
        )
    y = y[x.argsort()][:, z.argsort()]
    for row in y:  # a blank between two offsets was only left out
        known = np.flatnonzero(np.isfinite(row))
        if len(known) and (np.diff(known) == 2).any() and "ShipGen" not in lines[0]:
            row[known[0] : known[-1]] = np.interp(
                np.sort(z)[known[0] : known[-1]], np.sort(z)[known], row[known]
            )
    x, y = _faired(np.sort(x), np.nan_to_num(y), _FINE[0])
    z, y = _faired(np.sort(z), y.T, _FINE[1])
    port = np.stack(
        np.broadcast_arrays(np.pad(x, 1, "edge"), np.pad(y, 1), np.pad(z, 1, "edge")[:, None]),
        axis=-1,
    )
    grid = np.arange(port[..., 0].size).reshape(port.shape[:2])
    quads = np.stack([grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]], axis=-1).reshape(
        -1, 4
    )
    port = port.reshape(-1, 3)
    quads = quads[port[quads, 1].max(axis=1) > 1e-9 * np.ptp(x)]
    return Mesh(
        np.vstack([port, port * [1, -1, 1]]), np.vstack([quads, quads[:, ::-1] + len(port)])
    ), units
