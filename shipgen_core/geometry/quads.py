"""Closed quad meshes, whose edge loops follow the keel, chines, stem, transom and deck edge."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from .arrays import Array, Indices, Mask, cross, norm, unit
from .loft import CREASE, Loft, Spacing, spacings, stacked
from .mesh import Mesh
from .net import HAIR, Net, rising

_IMMERSED = 2.0  # rows are this much closer under water, where figures are taken
_UPRIGHT = 1.3  # and in general, this much closer than columns


@dataclass(frozen=True)
class QuadMesh:
    """In m. Quads wind anticlockwise as seen from outside, and split from corner 0 to 2."""

    vertices: Array  # (v, 3)
    faces: Indices  # (f, 4)
    creases: Indices  # (e, 2): the edges to keep sharp
    corners: Indices  # and the vertices

    def triangles(self) -> Mesh:
        return Mesh(self.vertices, split(self.faces))


def split(quads: Indices) -> Indices:
    """(2f, 3) triangles."""
    return np.vstack([quads[:, :3], quads[:, [0, 2, 3]]])


def quads_of(grids: Iterable[Indices]) -> Indices:
    """(f, 4): the cells of grids of vertices."""
    return np.vstack([cell_corners(grid).reshape(4, -1).T for grid in grids])


def cell_corners(grid: np.ndarray) -> np.ndarray:
    """(4, ..., rows - 1, columns - 1): the corners of each cell of a grid, in turn."""
    return np.array(
        [grid[..., :-1, :-1], grid[..., 1:, :-1], grid[..., 1:, 1:], grid[..., :-1, 1:]]
    )


def _folds(net: Net) -> Mask:
    """Which cells fold less along their other diagonal. A cell may not lie in the centre plane."""
    a, b, c, d = cell_corners(net.points)
    other = norm(cross(c - b, d - b)) + norm(cross(d - b, a - b))
    turned = other < norm(cross(b - a, c - a)) + norm(cross(c - a, d - a))
    a, b, c, d = cell_corners(net.on_centre)
    return (turned | (a & c)) & ~(b & d)


def _sharp(net: Net, everywhere: bool) -> tuple[Mask, Mask]:
    """Which edges along the rows, and up the two ends, are creases."""
    (_, rows, columns), seams = net.points.shape, list(net.seams)
    along, ends = np.zeros((rows, columns - 1), dtype=bool), np.ones((rows - 1, 2), dtype=bool)
    along[seams] = True
    if not everywhere:
        a, b, c, d = cell_corners(net.points)
        normal = unit(cross(c - a, d - b))
        along[1:-1] &= (normal[:, 1:] * normal[:, :-1]).sum(axis=0) < np.cos(CREASE)
        # On the centre plane, a side meets its mirror image.
        keen, centre = np.abs(normal[1]) > np.sin(CREASE), net.on_centre
        along[0] = keen[0] | ~centre[0, 1:] | ~centre[0, :-1]
        ends = keen[:, [0, -1]] | ~centre[1:, [0, -1]] | ~centre[:-1, [0, -1]]
    return along, ends


def close(net: Net, cage: bool = False) -> QuadMesh:
    """Both sides of an untangled net, with bottom, transom and deck. A cage's seams are sharp."""
    points, centre = net.points.reshape(3, -1).T, net.on_centre.ravel()
    count, grid = len(points), np.arange(len(points)).reshape(net.on_centre.shape)
    mirror = np.append(np.where(centre, 0, count) + np.arange(count), np.arange(count, 3 * count))
    side = cell_corners(grid)
    side = np.where(_folds(net), np.roll(side, -1, axis=0), side).reshape(4, -1).T

    # Two quads span each edge of the rim, and meet on the centre line. Where the sides join,
    # one kite takes their place, with its tail drawn back along that line if it is straight.
    rim = np.concatenate([grid[0, ::-1], grid[1:, 0], grid[-1, 1:]])
    joined, spine = centre[rim], points[rim] * [1, 0, 1]
    middles = np.zeros_like(points)
    back, forth = spine[:-2] - spine[1:-1], spine[2:] - spine[1:-1]
    straight = norm(cross(back.T, forth.T)) < 1e-9 * norm(back.T) * norm(forth.T)
    pull = ((1.0 * joined[:-2] - joined[2:]) * straight)[:, None]
    middles[rim[1:-1]] = spine[1:-1] + 0.3 * ((pull > 0) * forth + (pull < 0) * back)
    a, b, middle = rim[:-1], rim[1:], 2 * count
    strips = np.column_stack([b, a, a + middle, b + middle])[~joined[:-1] & ~joined[1:]]
    opening = np.column_stack([a, mirror[b], b + middle, b])[joined[:-1] & ~joined[1:]]
    closing = np.column_stack([b, a, a + middle, mirror[a]])[~joined[:-1] & joined[1:]]
    port = np.vstack([side, strips])
    faces = np.vstack([port, mirror[port][:, [0, 3, 2, 1]], opening, closing])

    along, ends = _sharp(net, cage)
    knuckles = grid[[0, -1], 0][~centre[grid[[0, -1], 0]]]  # where the transom meets bottom or deck
    creases = np.vstack(
        [
            np.column_stack([grid[:, :-1][along], grid[:, 1:][along]]),
            np.column_stack([grid[:-1, [0, -1]][ends], grid[1:, [0, -1]][ends]]),
            np.column_stack([knuckles, knuckles + middle]),
        ]
    )
    creases = np.vstack(
        [creases, mirror[creases[~np.isin(creases, np.flatnonzero(centre)).all(axis=1)]]]
    )
    corners = grid[list(net.seams) if cage else [0, -1]][:, [0, -1]].ravel()
    used = np.zeros(3 * count, dtype=bool)
    used[faces] = True
    index, vertices = np.cumsum(used) - 1, np.vstack([points, points * [1, -1, 1], middles])
    corners = np.union1d(corners, mirror[corners])
    return QuadMesh(vertices[used], index[faces], index[creases], index[corners])


def sample(loft: Loft, quads: int, draft: float = 0.0) -> Net:
    """Points on a loft for a mesh of at most so many quads, spaced by its curvature."""
    along, ups = spacings(loft)
    for patch, up in enumerate(ups):
        weights = np.where(up.marks[1:] <= draft, _IMMERSED, 1)
        ups[patch] = Spacing(up.marks, np.append(0, np.cumsum(weights * np.diff(up.effort))))
    efforts = np.array([up.total for up in ups])
    rows = np.sqrt(0.5 * quads * efforts.sum() / along.total * _UPRIGHT)
    thin = np.diff(loft.seams) < 1e-3 * loft.length
    counts = np.maximum(np.rint(rows * efforts / efforts.sum()), 2 - thin).astype(int)
    columns = max((quads - 2 * counts.sum()) // (2 * counts.sum() + 4), 4)
    heights = [up.at(np.linspace(0, 1, n + 1)) for up, n in zip(ups, counts, strict=True)]
    z, seams = stacked(
        [rising(z, min(0.1 * HAIR * loft.length, np.ptp(z) / (2 * len(z)))) for z in heights]
    )
    z[list(seams)] = loft.seams
    return Net(loft.rows(z)(along.at(np.linspace(0, 1, columns + 1))), seams).untangled()
