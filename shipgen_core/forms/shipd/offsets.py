"""Exact half-breadths at given points."""

import numpy as np
from numpy.typing import ArrayLike

from ...geometry.arrays import Array
from .checks import as_sound_hull
from .form import Form
from .waterline import waterlines


def offsets(hull: ArrayLike, x: ArrayLike, z: ArrayLike) -> Array:
    """One sound hull's half-breadths at x and z, which broadcast, in m; zero outside the hull.

    As in exported geometry, x runs forward from the aft end of LOA, and z up from the keel.
    """
    table = as_sound_hull(hull)
    along, up = np.broadcast_arrays(np.asarray(x, dtype=float), np.asarray(z, dtype=float))
    heights, row = np.unique(up.ravel(), return_inverse=True)
    form = Form(table).repeated(len(heights))
    inside = (heights >= 0) & (heights <= form.depth * (1 + 1e-12))
    lines = waterlines(form, np.clip(heights, 0, form.depth))[row]
    return np.where(inside[row], lines.half_breadth(table[0, 0] - along.ravel()), 0).reshape(
        up.shape
    )
