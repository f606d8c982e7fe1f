"""Whether a mesh is one side of a hull, and where it was cut."""

from dataclasses import dataclass

import numpy as np

from ..geometry.mesh import Mesh
from ..geometry.topology import by_edge, half_edges
from .symmetry import Chords

_STRAY = 0.05  # of the breadth: how far a cut may stray over the centre plane


@dataclass(frozen=True)
class Cut:
    rays: Chords
    y: float  # in their frame; exactly 0 if it is the file's own centre plane
    certain: bool

    @classmethod
    def at(cls, rays: Chords, y: float, certain: bool) -> "Cut":
        return cls(rays, 0.0 if abs(y) < _STRAY * rays.breadth else float(y), certain)


def open_cut(mesh: Mesh, rays: Chords) -> Cut | None:
    """A side along which the plating has a free edge from end to end."""
    x, y, _ = rays.frame @ mesh.points
    start, end = half_edges(mesh.faces)
    order, begins = by_edge(start, end)
    free = order[begins[np.diff(begins, append=len(order)) == 1]]
    start, end = start[free], end[free]
    sides = np.array([[y.min()], [y.max()]])
    near = np.abs(y - sides) < _STRAY * rays.breadth
    edge = np.minimum((near[:, start] & near[:, end]) @ np.abs(x[end] - x[start]) / np.ptp(x), 1)
    plated = (np.abs(rays.ends - sides[..., None]).min(axis=1) < _STRAY * rays.breadth).mean(axis=1)
    score = edge - plated
    side = score.argmax()
    if rays.single.mean() > 0.4:
        found = score[side] > 0.15
    else:  # as for a catamaran, which has one whole hull in each half
        found = edge[side] > 0.9 and np.ptp(score) > 0.3
    return Cut.at(rays, sides[side, 0], certain=True) if found else None


def closed_cut(mesh: Mesh, rays: Chords) -> Cut | None:
    """A flat side. It is surely a cut if the bow lies on it and it is the file's y = 0."""
    x, y, z = rays.frame @ mesh.points
    tips = x < x.min() + 0.005 * np.ptp(x), x > x.max() - 0.005 * np.ptp(x)
    for side, ends in zip((y.min(), y.max()), rays.ends, strict=True):
        flat = np.abs(ends - side) < 1e-3 * rays.breadth
        on_origin = abs(side) < 1e-3 * rays.breadth
        pointed = min(np.abs(y[tip] - side).max() for tip in tips) < 0.15 * rays.breadth
        if flat.mean() > 0.97 and pointed:
            return Cut.at(rays, side, certain=on_origin)
        # Or it may be the middle of a catamaran's bridge.
        if on_origin and flat.any() and rays.z[flat].min() > z.min() + 0.25 * np.ptp(z):
            return Cut.at(rays, side, certain=False) if flat.mean() > 0.05 else None
    return None
