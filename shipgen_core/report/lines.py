"""A lines plan: the sheer plan, half-breadth plan and body plan of any hull's faces."""

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

from ..geometry.arrays import Array, Indices, Mask, norm
from ..geometry.cuts import cut_faces, extremes
from ..geometry.hull import Hull
from ..geometry.mesh import Mesh
from . import svg
from .summary import figure

STATIONS, WATERLINES, BUTTOCKS = 20, 10, 4  # intervals in the length, depth and half-breadth
# Colour, and width in thousandths of the sheet's.
PENS = {
    "grid": ("#c3ccd5", 0.3),
    "stations": ("#1d2733", 0.5),
    "waterlines": ("#2f8a57", 0.5),
    "buttocks": ("#a5522a", 0.5),
    "outline": ("#1d2733", 1.0),
    "design waterline": ("#1f66a8", 1.0),
}
LETTERING = 0.0085  # of the sheet's width
_SVG_WIDTH = 2400
_QUADS = 30_000
_MASTS = 2.5  # of the depth: faces that reach higher are not drawn


@dataclass
class Sheet:
    """Lines, (n, 2) by pen, and centred labels, in m."""

    lines: list[tuple[str, Array]] = field(default_factory=list)
    labels: list[tuple[float, float, str]] = field(default_factory=list)
    curves: list[Array] = field(
        default_factory=list
    )  # the cuts as they lie on the port side, (n, 3)

    @property
    def bounds(self) -> tuple[Array, Array]:
        """The lower left corner and the size, with a margin."""
        points = np.vstack(
            [*(line for _, line in self.lines), [label[:2] for label in self.labels]]
        )
        margin = 0.03 * np.ptp(points[:, 0])
        return points.min(axis=0) - margin, np.ptp(points, axis=0) + 2 * margin

    def svg(self) -> str:
        corner, size = self.bounds
        scale, height = _SVG_WIDTH / size[0], _SVG_WIDTH * size[1] / size[0]
        elements = []
        for name, (colour, width) in PENS.items():
            placed = ((scale * (line - corner)).T for pen, line in self.lines if pen == name)
            lines = [svg.polyline(x, height - y) for x, y in placed]
            elements.append(svg.stroked(lines, colour, width * _SVG_WIDTH / 1000))
        for x, y, words in self.labels:
            left, up = scale * ((x, y) - corner)
            elements.append(svg.text(left, height - up, words))
        return svg.drawing((_SVG_WIDTH, height), "Lines plan", elements, LETTERING * _SVG_WIDTH)


def _chains(ends: Array, size: float) -> list[Array]:
    """(n, 2) polylines from (2, 2, k) loose segments. Points too close to matter are dropped."""
    cells = np.rint(ends / (1e-6 * size)).astype(np.int64)
    keys = (cells[:, 0] * 2**31 + cells[:, 1]).ravel().tolist()
    count, points = ends.shape[2], ends.transpose(0, 2, 1).reshape(-1, 2)
    touching, used, chains = defaultdict(list), [False] * count, []
    for end, key in enumerate(keys):
        touching[key].append(end)

    def follow(end: int) -> list[int]:
        path = [end]
        while onward := [other for other in touching[keys[path[-1]]] if not used[other % count]]:
            used[onward[0] % count] = True
            path.append((onward[0] + count) % (2 * count))
        return path

    for segment in range(count):
        if not used[segment]:
            used[segment] = True
            chains.append(points[follow(segment)[::-1] + follow(segment + count)])
    return chains


class _Cutter:
    """Cuts the port half of a mesh, less its deck."""

    def __init__(self, points: Array, faces: Indices, depth: float) -> None:
        self.points, self.size = points, float(np.ptp(points[0]))
        faces = faces[(points[1][faces] > 0).any(axis=1)]
        normals = Mesh(points.T, faces).area_vectors.T
        deck = (np.abs(normals[2]) > 0.97 * norm(normals)) & (
            points[2][faces].min(axis=1) > 0.97 * depth
        )
        self.faces = faces[~deck]
        self.cuts: list[Array] = []

    def curves(self, axis: int, levels: Array) -> list[list[Array]]:
        level, ends = cut_faces(self.points, self.faces, axis, levels)
        if axis != 1:
            ends[:, axis // 2] = np.maximum(ends[:, axis // 2], 0)
        found = [_chains(ends[..., level == index], self.size) for index in range(len(levels))]
        for at, curves in zip(levels, found, strict=True):
            self.cuts += [np.insert(curve, axis, at, axis=1) for curve in curves]
        return found

    def transom(self, heights: Array) -> Array:
        """(n, 2): y and z of the waterlines' aft ends."""
        level, ends = cut_faces(self.points, self.faces, 2, heights)
        level, (x, y) = np.tile(level, 2), np.hstack([*ends])
        aft = x < extremes(level, x, len(heights))[0][level] + 1e-5 * self.size
        return np.column_stack(
            [np.maximum(extremes(level[aft], y[aft], len(heights))[1], 0), heights]
        )

    def deck_edge(self, depth: float) -> Array:
        """(n, 3) from stern to bow."""
        high = self.points[0, self.points[2] > 0.9 * depth]
        x = high.min() + np.ptp(high) * (0.5 - 0.4999 * np.cos(np.linspace(0, np.pi, 100)))
        station, ends = cut_faces(self.points, self.faces, 0, x)
        station, (y, z) = np.tile(station, 2), np.hstack([*ends])

        def greatest(values: Array, among: Mask) -> Array:
            return extremes(station[among], values[among], len(x))[1]

        kept = z > 0.9 * depth
        kept &= y >= 0.75 * greatest(y, kept)[station]
        kept &= z >= greatest(z, kept)[station] - 1e-4 * depth
        edge = np.column_stack([x, greatest(y, kept), greatest(z, kept)])
        return edge[np.isfinite(edge).all(axis=1)]


def lines_plan(
    hull: Hull, draft: float | None = None, enlarged: bool = True, mesh: Mesh | None = None
) -> Sheet:
    """From its mesh, or one already made. The body plan is `enlarged`, or to the others' scale."""
    mesh = mesh or hull.body.mesh(_QUADS)
    draft = draft or hull.draft
    depth = hull.body.deck_above(draft or 0)
    mesh = mesh.only(mesh.corners()[:, 2].max(axis=0) < _MASTS * depth).compacted()
    points = mesh.points
    cutter = _Cutter(points, mesh.faces, depth)
    sheet = Sheet(curves=cutter.cuts)
    (aft, _, bottom), (fore, breadth, top) = points.min(axis=1), points.max(axis=1)
    length, gap = fore - aft, 0.045 * (fore - aft)
    zoom = (
        max(int(min(0.3 * length / breadth, 0.3 * length / (top - bottom))), 1) if enlarged else 1
    )
    plan, body = (
        np.array([0, bottom - gap - breadth]),
        np.array([aft + length / 2, top + 1.3 * gap - zoom * bottom]),
    )

    def add(
        pen: str,
        line: Array | list[list[float]],
        origin: Array | float = 0.0,
        scale: Array | float = 1.0,
    ) -> None:
        sheet.lines.append((pen, origin + scale * np.asarray(line)))

    numbers = np.union1d(np.arange(STATIONS + 1), [0.5, 1.5, STATIONS - 1.5, STATIONS - 0.5])
    stations = aft + length * np.clip(numbers / STATIONS, 1e-4, 1 - 1e-4)
    heights = (
        depth * np.arange(np.ceil(WATERLINES * bottom / depth - 1e-3), WATERLINES) / WATERLINES
    )
    buttocks = breadth * np.arange(BUTTOCKS) / BUTTOCKS
    for x, number, curves in zip(stations, numbers, cutter.curves(0, stations), strict=True):
        add("grid", [[x, bottom], [x, top]])
        add("grid", [[x, 0], [x, breadth]], plan)
        sheet.labels += [(x, bottom - 0.4 * gap, f"{number:g}")] * int(number % 1 == 0)
        for side in (side for side in (-1, 1) if number and side * (number - STATIONS / 2) >= 0):
            for curve in curves:
                add("stations", curve, body, zoom * np.array([side, 1]))
    for z, curves in zip(heights, cutter.curves(2, heights + 1e-4 * depth), strict=True):
        add("grid", [[aft, z], [fore, z]])
        add("grid", [[-breadth, z], [breadth, z]], body, zoom)
        for curve in curves:
            add("waterlines", curve, plan)
    for y, curves in zip(buttocks, cutter.curves(1, buttocks + 1e-3 * breadth), strict=True):
        add("grid", [[aft, y], [fore, y]], plan)
        for side in (-1, 1):
            add("grid", [[side * y, bottom], [side * y, top]], body, zoom)
        for curve in curves:
            add("buttocks" if y else "outline", curve)
    add(
        "outline",
        cutter.transom(depth * np.linspace(1e-4, 0.9999, 80)),
        body,
        zoom * np.array([-1, 1]),
    )
    edge = cutter.deck_edge(depth)
    add("outline", edge[:, [0, 2]])
    add("outline", edge[:, :2], plan)
    sizes = [
        f"length {figure(length)} m",
        f"beam {figure(2 * breadth)} m",
        f"depth {figure(depth)} m",
    ]
    if draft is not None:
        add("design waterline", [[aft - 0.3 * gap, draft], [fore + 0.3 * gap, draft]])
        add("design waterline", [[-1.08 * breadth, draft], [1.08 * breadth, draft]], body, zoom)
        for curve in cutter.curves(2, np.array([draft]))[0]:
            add("design waterline", curve, plan)
        sizes.append(f"draft {figure(draft)} m")
    spacings = (
        f"{name} {figure(size)} m apart"
        for name, size in (
            ("stations", length / STATIONS),
            ("waterlines", depth / WATERLINES),
            ("buttocks", breadth / BUTTOCKS),
        )
    )
    caption = "Body plan: afterbody left, forebody right" + f", at {zoom} times the scale" * (
        zoom > 1
    )
    sheet.labels.append((body[0], top + 0.9 * gap, caption))
    sheet.labels.append(
        (body[0], plan[1] - 0.5 * gap, f"{', '.join(sizes)}; {', '.join(spacings)}".capitalize())
    )
    return sheet
