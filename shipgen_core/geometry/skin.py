"""The outer skin of a stack of waterlines: a sound surface for a mesh that has faults."""

import numpy as np

from .arrays import norm
from .mesh import Mesh
from .quads import quads_of, split
from .slices import Slices


def skin(slices: Slices) -> Mesh:
    """Triangles that face outwards. Nothing lies where lanes join, or where one has no breadth."""
    vertices, quads, count = [], [], 0
    for sides, joined in zip(slices.lanes, slices.joined, strict=True):
        x, y, z = np.broadcast_arrays(slices.x, sides, slices.z[:, None])
        vertices.append(np.stack([x, y, z], axis=-1).reshape(-1, 3))
        starboard, port = np.arange(sides.size).reshape(sides.shape)
        ends = [np.array([starboard[at], port[at]]) for at in (0, -1, (..., 0), (..., -1))]
        grids = (starboard.T, port, ends[0], ends[1].T, ends[2].T, ends[3])
        cells = quads_of(grids)
        empty = np.tile((sides[1] <= sides[0]).ravel(), 2)
        quads.append(count + cells[~empty[cells].all(axis=1) & ~joined.ravel()[cells].all(axis=1)])
        count += sides.size
    whole = Mesh(np.vstack(vertices), split(np.vstack(quads)))
    return Mesh(whole.vertices, whole.faces[norm(whole.area_vectors.T) > 0])
