"""A hull as a stack of waterlines: the one form that every measure, mesh and drawing reads.

The stack is cut into bands at each crease, ledge and draft of interest. A band holds ROWS
waterlines from just above its foot to just below its head, so the surface is smooth within
it and integrals over height converge fast.

From here outwards, x runs forward from the aft end of LOA, and z up from the keel.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..hull.form import Form, quietly
from ..hull.parameters import Array, Indices
from ..hull.waterline import clustered, waterlines

ROWS = 7
LEVELS = clustered(ROWS - 1)  # a band's waterlines, as fractions of its height
_INSET = 1e-14  # of the depth: keeps a band's end rows on its own side of a ledge
_CHUNK = 64


def lagrange(nodes: Array, at: np.ndarray) -> np.ndarray:
    """(nodes, points): the weights that interpolate values at `nodes` to the points `at`."""
    powers = np.ones((len(nodes), len(at)), dtype=at.dtype)
    for degree in range(1, len(nodes)):
        np.multiply(powers[degree - 1], at, out=powers[degree])
    return np.linalg.inv(np.vander(nodes, increasing=True)).T.astype(at.dtype) @ powers


_GAUSS = np.polynomial.legendre.leggauss(ROWS)
_WEIGHTS = 0.5 * lagrange(LEVELS, 0.5 + 0.5 * _GAUSS[0]) @ _GAUSS[1]


@dataclass(frozen=True)
class Resolution:
    """How finely to slice."""

    segments: int = 48  # along each taper
    bands: float = 5  # over the depth, at least
    sweep: float = 0.1  # the furthest a waterline's end may move within a band, over the length


STANDARD = Resolution()


@dataclass(frozen=True)
class Slices:
    """One side of a hull, in m. A waterline's first point is the transom's edge."""

    edges: Array  # (bands + 1,) heights, keel to deck
    z: Array  # (bands · ROWS,)
    x: Array  # (bands · ROWS, points), stern to bow
    y: Array

    @cached_property
    def dz(self) -> Array:
        """(rows,) weights that integrate over height."""
        return np.outer(np.diff(self.edges), _WEIGHTS).ravel()

    @cached_property
    def panels(self) -> Array:
        """(3, rows - 1, points - 1) outward vector areas of the quads between waterlines, m².

        Unlike the sum of its two triangles, a quad's vector area does not grow when it shears.
        """
        x, y, rise = self.x, self.y, 0.5 * np.diff(self.z)[:, None]
        up_x, up_y = x[1:, 1:] - x[:-1, :-1], y[1:, 1:] - y[:-1, :-1]
        down_x, down_y = x[:-1, 1:] - x[1:, :-1], y[:-1, 1:] - y[1:, :-1]
        plan = 0.5 * (down_y * up_x - down_x * up_y)
        return np.array([-rise * (up_y + down_y), rise * (up_x + down_x), plan])

    @cached_property
    def panel_areas(self) -> Array:
        return np.sqrt(np.einsum("ijk,ijk->jk", self.panels, self.panels))

    def rows_below(self, draft: float) -> int:
        """How many waterlines lie below a draft at which the stack was cut."""
        return ROWS * int(np.abs(self.edges - draft).argmin())

    def waterline(self, draft: float) -> tuple[Array, Array]:
        """(x, y) at such a draft. A bulb whose top lies exactly there is no part of it."""
        row = min(self.rows_below(draft), len(self.z) - 1)
        return self.x[row], self.y[row]


@quietly
def _bands(form: Form, cuts: Array, resolution: Resolution) -> tuple[Array, Array, Indices]:
    """The foot and head of every band of every hull, and the number of bands in each hull."""
    edges = np.sort(np.vstack([form.joints(), cuts.T * form.depth]), axis=0)
    height, inset = np.diff(edges, axis=0), _INSET * form.depth
    foot, head = edges[:-1] + inset, edges[1:] - inset
    sweep = np.max([np.abs(end(head) - end(foot)) for end in (form.bow, form.stern)], axis=0)
    # An entrance angle close to 90° swells the bow without bound, and very locally.
    heights = [foot, head, form.entrance_angle.turn(foot, head)]
    swell = np.ptp(np.log(np.maximum(np.cos(form.entrance_angle(np.array(heights))), 1e-4)), axis=0)
    needs = resolution.bands * height / form.depth, sweep / form.length / resolution.sweep, swell**2
    need = np.max(needs, axis=0)
    parts = np.where(height > 100 * inset, np.ceil(need * (1 - 1e-9)), 0).astype(int).T
    count = parts.ravel()
    part = np.arange(count.sum()) - np.repeat(np.cumsum(count) - count, count)
    start, step = np.repeat(edges[:-1].T, count), np.repeat(height.T / parts, count)
    return start + step * part, start + step * (part + 1), parts.sum(axis=1)


def slice_hulls(
    hulls: Array,
    cuts: Array | tuple[float, ...] = (),
    resolution: Resolution = STANDARD,
) -> Iterator[Slices]:
    """Slice (n, 45) sound hulls. `cuts`, (k,) or (n, k), are drafts as fractions of the depth."""
    cuts = np.broadcast_to(cuts, (len(hulls), np.shape(cuts)[-1]))
    for start in range(0, len(hulls), _CHUNK):
        chunk = hulls[start : start + _CHUNK]
        form = Form(chunk)
        foot, head, bands = _bands(form, cuts[start : start + _CHUNK], resolution)
        inset = _INSET * np.repeat(form.depth, bands)
        z = (foot + inset + (head - foot - 2 * inset) * LEVELS[:, None]).T.ravel()
        lines = waterlines(Form(np.repeat(chunk, bands * ROWS, axis=0)), z)
        for last, count, length in zip(np.cumsum(bands), bands, form.length, strict=True):
            rows = slice((last - count) * ROWS, last * ROWS)
            edges = np.append(foot[last - count : last], head[last - 1])
            aft, y = lines[rows].outline(resolution.segments)
            yield Slices(edges, z[rows], length - aft[:, ::-1], y[:, ::-1].copy())
