"""The outside of a stack of waterlines, as a mesh that is fine enough for righting levers."""

import numpy as np

from .envelope import Envelope
from .mesh import Mesh
from .quads import quads_of, split
from .slices import Slices

_COLUMNS = 36  # at least


def skin(slices: Slices) -> Envelope:
    """Of one whole hull."""
    # A band's rows crowd at its edges, where the second from either end adds little.
    place = np.arange(len(slices.z)) % slices.band_rows
    rows = (place != 1) & (place != slices.band_rows - 2)
    last = slices.x.shape[1] - 1
    columns = np.append(np.arange(0, last, max(last // _COLUMNS, 1)), last)
    x, y, z = (
        values[rows][:, columns]
        for values in np.broadcast_arrays(slices.x, slices.y, slices.z[:, None])
    )
    points = np.reshape([[x, x], [-y, y], [z, z]], (3, -1))
    starboard, port = sides = np.arange(2 * x.size).reshape(2, *x.shape)
    ends = sides[:, 0], sides[:, -1].T, sides[..., 0].T, sides[..., -1]
    return Envelope.of(Mesh(points.T, split(quads_of([starboard.T, port, *ends]))))
