"""Slices of parametric hulls, with x forward from the aft end of LOA."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...geometry.arrays import Array, Indices, clustered, quietly
from ...geometry.slices import LEVELS, ROWS, Slices
from .form import Form
from .waterline import waterlines

INSET = 1e-14  # of the depth: keeps a band's end rows on its own side of a ledge
_CHUNK = 64
_DRAFT_ROWS, _DRAFT_SEGMENTS = 4, 12


@dataclass(frozen=True)
class Resolution:
    """How finely to slice."""

    segments: int = 48  # along each taper
    bands: float = 5  # over the depth, at least
    sweep: float = 0.1  # the furthest a waterline's end may move within a band, over the length


STANDARD = Resolution()


@quietly
def bands(form: Form, cuts: Array, resolution: Resolution) -> tuple[Array, Array, Indices]:
    """The foot and head of every band of every hull, and the number of bands in each hull."""
    edges = np.sort(np.vstack([form.joints(), cuts.T * form.depth]), axis=0)
    height, inset = np.diff(edges, axis=0), INSET * form.depth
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


def heights(foot: Array, head: Array, depth: Array, levels: Array = LEVELS) -> Array:
    """(..., bands, levels): the waterlines of each band."""
    inset = INSET * depth
    return (foot + inset)[..., None] + (head - foot - 2 * inset)[..., None] * levels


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
        foot, head, counts = bands(form, cuts[start : start + _CHUNK], resolution)
        z = heights(foot, head, np.repeat(form.depth, counts)).ravel()
        lines = waterlines(form.repeated(counts * ROWS), z)
        for last, count, length in zip(np.cumsum(counts), counts, form.length, strict=True):
            rows = slice((last - count) * ROWS, last * ROWS)
            edges = np.append(foot[last - count : last], head[last - 1])
            aft, y = lines[rows].outline(resolution.segments)
            yield Slices(edges, z[rows], length - aft[:, ::-1], y[:, ::-1].copy())


def outlines(form: Form, z: Array, segments: int) -> tuple[Array, Array]:
    """x and y, (n, k, points) from stern to bow, of n hulls' waterlines at (n, k) heights."""
    aft, y = waterlines(form.repeated(z.shape[1]), z.ravel()).outline(segments)
    x = form.length[:, None, None] - aft[:, ::-1].reshape(*z.shape, -1)
    return x, y[:, ::-1].reshape(x.shape).copy()


@quietly
def overall_lengths(hulls: Array) -> Array:
    """(n,) in m. A sound hull's ends are furthest out at a joint, or where the stem turns."""
    form = Form(hulls)
    z = np.vstack([form.joints(), form.stem.turn(form.forefoot_z, form.depth)])
    z = np.vstack([z - INSET * form.depth, z + INSET * form.depth]).clip(0, form.depth)
    x, _ = outlines(form, z.T, 2)
    return np.ptp(x, axis=(1, 2))


def sketch(hulls: Array) -> Slices:
    """One coarse batch of (n, 45) hulls below their design drafts, for searching among them.

    Every hull has the same number of bands, so measures vary continuously with the parameters.
    """
    form = Form(hulls)
    joints = [form.midship.bilge_z, form.transom_z, form.forefoot_z, 0.5 * form.draft]
    inner = np.sort(np.clip(joints, 0.01 * form.draft, 0.99 * form.draft), axis=0)
    edges = np.vstack([0 * form.draft, inner, form.draft]).T
    z = heights(edges[:, :-1], edges[:, 1:], form.depth[:, None], clustered(_DRAFT_ROWS - 1))
    z = z.reshape(len(hulls), -1)
    return Slices(edges, z, *outlines(form, z, _DRAFT_SEGMENTS))
