"""A body plan: the forebody's sections to the right, the afterbody's to the left."""

import numpy as np

from ..hull.parameters import Array
from ..surface.slices import Slices
from . import svg

SIZE, _MARGIN = (360, 260), 20
STATIONS = 20


def _section(slices: Slices, station: float) -> list[Array]:
    """(y, z) of each separate part of a section, such as a bulb and the flare above it."""
    y = np.array([np.interp(station, *row, 0, 0) for row in zip(slices.x, slices.y, strict=True)])
    inside = np.minimum(station - slices.x[:, 0], slices.x[:, -1] - station)

    def closure(outer: int, inner: int) -> list[tuple[float, float]]:
        """Inwards to where the profile crosses the station between two waterlines."""
        z = float(np.interp(0, inside[[outer, inner]], slices.z[[outer, inner]]))
        on_transom = station < slices.x[outer, 0]
        return [(float(np.interp(z, slices.z, slices.y[:, 0])) * on_transom, z), (0.0, z)]

    parts, changes = [], np.flatnonzero(np.diff(inside > 0, prepend=False, append=False))
    for start, stop in changes.reshape(-1, 2):
        foot = closure(max(start - 1, 0), start)[::-1]
        head = closure(stop, stop - 1) if stop < len(y) else []
        parts.append(
            np.array([*foot, *zip(y[start:stop], slices.z[start:stop], strict=True), *head]).T
        )
    return parts


def body_plan(slices: Slices, draft: float) -> str:
    """SVG, to one scale both ways, with stations evenly spaced over the overall length."""
    depth, breadth = slices.edges[-1], slices.y.max()
    scale = min((SIZE[0] / 2 - _MARGIN) / breadth, (SIZE[1] - 2 * _MARGIN) / depth)
    centre, base = SIZE[0] / 2, (SIZE[1] + depth * scale) / 2

    def line(y: Array | list[float], z: Array | list[float], style: str) -> str:
        return svg.polyline(centre + scale * np.array(y), base - scale * np.array(z), style)

    elements = [line([-1.05 * breadth, 1.05 * breadth], [z, z], "grid") for z in (0, depth)]
    elements.append(line([0, 0], [0, depth], "grid"))
    shares = np.linspace(0, 1, STATIONS + 1)[1:-1]
    for share in (0.025, *shares, 0.975):
        sides = [side for side in (-1, 1) if side * (share - 0.5) >= 0]
        for y, z in _section(slices, slices.x.min() + share * np.ptp(slices.x)):
            elements += [line(side * y, z, "station") for side in sides]
    transom = np.flatnonzero(slices.y[:, 0] > 0)
    if len(transom):
        rows = slice(max(transom[0] - 1, 0), None)
        elements.append(line(-slices.y[rows, 0], slices.z[rows], "edge"))
    elements.append(line([-1.05 * breadth, 1.05 * breadth], [draft, draft], "waterline"))
    for side, words in ((-1, "aft"), (1, "forward")):
        elements.append(svg.text(centre + side * scale * breadth / 2, base + 15, words))
    return svg.drawing(SIZE, "Body plan", elements)
