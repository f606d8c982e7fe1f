"""Tables of offsets: half-breadths on waterlines, heights on buttocks, and named lines."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ..errors import ShipGenError
from ..geometry.arrays import Array
from ..geometry.hull import Hull
from ..geometry.mesh import Mesh
from ..notes import Note
from ..reconstruct.lofting import loft_points, loft_waterlines
from ..reconstruct.reading import UNITS, Reading
from .layout import (
    BREADTHS,
    BUTTOCK,
    CENTRELINE,
    DECK_EDGE,
    HEIGHTS,
    WATERLINE,
    Block,
    Row,
    read_layout,
)
from .meshfile import MeshFile
from .named_lines import Lines, bridged, completed, loft_lines
from .points import has_axes, parse_points
from .positions import Scale, bow_of, levels, scale_of, stations
from .text import read_lines

OFFSETS_FORMAT = 1
_MARK = "ShipGen offsets"
_BASE = r"^base|^b\.?l\b|^f\.?o\.?b\b|siding|tangent"
_UNUSED = r"diag|camber|crown|deck.*(?:cent(?:re|er)|\bc\.?l\b)"
_FILLER = (
    rf"half\W*|(?:{HEIGHTS}|{BREADTHS})\w*|[(\[].*|\b(?:at|side|edge|of|line|base\w*|in \w+)\b"
)


_UNBROKEN = 0.97  # of the breadths: the least that must reach the centre plane


def offsets_table(hull: Hull, units: str = "m") -> str:
    """CSV text, finer at the ends and the keel. A blank is outside the hull."""
    whole = hull.body.slices().below(hull.depth)
    if not (whole.dz @ whole.core().y).sum() > _UNBROKEN * (whole.dz @ whole.y).sum():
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
    x, y, z = (values / UNITS[units] for values in (x, y, z))
    digits = max(int(6 - np.log10((fore - aft) / UNITS[units])), 0)
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow([f"x \\ z ({units}) - {_MARK} {OFFSETS_FORMAT}", *np.round(z, digits) + 0.0])
    for station, row in zip(np.round(x, digits) + 0.0, np.round(y.T, digits), strict=True):
        writer.writerow([station, *(value or "" for value in row.tolist())])
    return text.getvalue()


def _kind(row: Row, two_parts: bool) -> str:
    """What a row gives: a "waterline", a "buttock", or the "y" or "z" of a named line.

    In a table of `two_parts`, bare numbers among the heights are buttocks.
    """
    own = bool(re.search(HEIGHTS, row.name)), bool(re.search(BREADTHS, row.name))
    grouped = bool(re.search(HEIGHTS, row.group)), bool(re.search(BREADTHS, row.group))
    height, breadth = own if any(own) else grouped
    unnamed = not re.search("[a-z]{3}", re.sub(r"above|below|inch\w*|feet|foot", "", row.name))
    familiar = re.search(rf"{CENTRELINE}|{DECK_EDGE}|chine", row.name)
    if re.search(BUTTOCK, row.name):
        return "buttock"
    if re.search(rf"{WATERLINE}|{_BASE}", row.name.removesuffix(" z")) and not familiar:
        return "waterline"
    if unnamed:
        among_heights = two_parts and grouped == (True, False)
        return "buttock" if among_heights or re.search(BUTTOCK, row.group) else "waterline"
    if height and breadth:  # as under the title "Heights and half-breadths"
        height = bool(re.search(CENTRELINE, row.name))
    return "z" if height else "y"


def _loft_grid(x: Array, waterlines: Lines, exact: bool) -> Mesh:
    """Unless the table is `exact`, a single blank between two offsets was only left out."""
    if len(waterlines) < 2:
        raise ShipGenError("it needs three stations and two waterlines")
    y, z = np.stack([*waterlines.values()]).transpose(1, 2, 0)
    top = max(np.flatnonzero(np.isfinite(y).any(axis=0))[-1] + 1, 2)  # any others are over the deck
    y, z = y[:, :top], z[:, :top]
    for row in y:
        if not exact and (np.diff(np.flatnonzero(np.isfinite(row))) == 2).any():
            row[:] = bridged(z[0], row)
    return loft_waterlines(x, z[0], y)


def _coordinates(
    rows: list[Row], scale: Scale, two_parts: bool
) -> Iterator[tuple[str, str, int, Array]]:
    """For each row, its kind, its line's name, an axis (0 for y, 1 for z), and the values."""
    kinds = [_kind(row, two_parts) for row in rows]
    for kind, axis in (("waterline", 0), ("buttock", 1)):
        chosen = [row for row, own in zip(rows, kinds, strict=True) if own == kind]
        names = [
            "0" if re.search(_BASE, row.name) and not re.search(r"\d", row.name) else row.name
            for row in chosen
        ]
        for row, level in zip(chosen, levels(names, kind, scale), strict=True):
            yield kind, repr(level), axis, scale.offsets(row, "yz"[axis])
    for row, kind in zip(rows, kinds, strict=True):
        if kind in ("y", "z"):
            name = " ".join(re.findall(r"\w+", re.sub(_FILLER, " ", row.name)))
            yield "line", name, "yz".index(kind), scale.offsets(row, kind)


def _listed_points(block: Block, x: Array, scale: Scale) -> Array | None:
    """(n, 3), if the table is a list with a station, a height and a half-breadth in each row."""
    breadths = [row for row in block.lines if re.search(rf"{BREADTHS}|^y\b|offset", row.name)]
    heights = [row for row in block.lines if re.search(rf"{HEIGHTS}|{WATERLINE}", row.name)]
    if len(set(x)) > len(x) / 2 or not len(breadths) == len(heights) == len(block.lines) - 1 == 1:
        return None
    z = levels([f"{heights[0].name} {cell}" for cell in heights[0].cells], "waterline", scale)
    points = np.column_stack([x, scale.offsets(breadths[0], "y"), z])
    return points[np.isfinite(points[:, 1])]


def _loft_blocks(blocks: list[Block], positions: list[Array], scale: Scale, exact: bool) -> Mesh:
    """`positions` are those of each block's stations."""
    x = np.unique(np.concatenate(positions))
    if len(x) < 3 or any(len(set(own)) < len(own) for own in positions):
        raise ShipGenError("it needs three stations, and none of them twice")
    found: dict[str, Lines] = defaultdict(dict)
    two_parts = any(re.search(BREADTHS, row.group) for block in blocks for row in block.lines)
    for block, places in zip(blocks, map(x.searchsorted, positions), strict=True):
        rows = list(filter(_is_used, block.lines))
        for kind, name, axis, values in _coordinates(rows, scale, two_parts):
            line = found[kind].setdefault(name, np.full((2, len(x)), np.nan))
            if np.isfinite(line[axis, places]).any():
                raise ShipGenError(f"it gives the {kind} {name[:40]} twice")
            line[axis, places] = values
            if kind != "line":
                line[1 - axis] = float(name)
    waterlines = dict(sorted(found["waterline"].items(), key=lambda item: float(item[0])))
    breadths = np.array([line[0] for line in (*waterlines.values(), *found["line"].values())])
    if (breadths < 0).any() or not (breadths > 0).any():
        raise ShipGenError("its half-breadths must be positive")
    if not (found["line"] or found["buttock"]):
        return _loft_grid(x, waterlines, exact)
    buttocks = {f"buttock {name}": line for name, line in found["buttock"].items()}
    named = completed(found["line"], x, waterlines, scale.depth)
    return loft_lines(x, named, waterlines | buttocks)


def _is_used(row: Row) -> bool:
    return not re.search(_UNUSED, f"{row.group} {row.name}")


def _read_table(text: list[str], reading: Reading) -> MeshFile:
    layout = read_layout(text)
    blocks, scale = layout.blocks, scale_of(layout, reading)
    positions = [stations(block, scale) for block in blocks]
    if len(blocks) == 1 and (points := _listed_points(blocks[0], positions[0], scale)) is not None:
        mesh = loft_points(points)
    else:
        mesh = _loft_blocks(blocks, positions, scale, _MARK in text[0])
    if not len(mesh.faces):
        raise ShipGenError("its offsets enclose no volume")
    length, beam, depth = np.ptp(mesh.vertices, axis=0)
    scale.check(length, beam, depth)
    unused = [row.name for block in blocks for row in block.lines if not _is_used(row)]
    notes = [Note(f"these lines of the table were not used: {', '.join(unused)}")] * bool(unused)
    bow = bow_of(blocks[0], positions[0])
    return MeshFile(mesh, scale.declared(length), up="z", bow=bow, notes=tuple(notes))


def read_offsets(path: Path, reading: Reading) -> MeshFile:
    """A closed mesh through a table's offsets, in the table's unit."""
    text = read_lines(path)
    if not has_axes(text):
        return _read_table(text, reading)
    points, units = parse_points(text)
    return MeshFile(loft_points(points), units, up="z")
