"""A hull's exact side as a smooth map from heights z and places t along each waterline."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Protocol

import numpy as np

from ..hull.form import Bulb, Form, quietly
from ..hull.parameters import Array, Indices
from ..hull.waterline import End, clustered, waterlines
from .mesh import cross
from .net import rising
from .slices import interpolate, norm
from .slicing import INSET, Resolution, bands

STEP = 2e-4  # of the length: the height given to a level ledge, so that rows keep rising
CREASE = np.radians(10)
_KNUCKLE = np.radians(20)  # a crease in the profile alone
_SHORTEST = 0.015  # of the length, for each piece of a waterline
_SOLE = 4e-4  # of the length
_PLACES = 96
_EVENNESS = 2.0  # the weight of distance against curvature in spacing points


@dataclass(frozen=True)
class Rows:
    """Waterlines. Their `anchors`, (rows, k), are the x of features that they all share."""

    z: Array
    anchors: Array
    half_breadth: Callable[[Array], Array]
    ledge: Callable[[Array], tuple[Indices, Array]] | None = None  # its rows, and their range of y

    def x(self, t: Array) -> Array:
        """(rows, columns) at places t, which run from 0 to 1 evenly through the anchors."""
        pieces = self.anchors.shape[1] - 1
        piece = np.minimum((t * pieces).astype(int), pieces - 1)
        share = t * pieces - piece
        # A blunt end's breadth grows as the root of the distance from it.
        share = np.select([piece == 0, piece == pieces - 1], [share**2, share * (2 - share)], share)
        return self.anchors[:, piece] * (1 - share) + self.anchors[:, piece + 1] * share

    def points(self, x: Array, near: Array | None = None) -> Array:
        """(3, rows, columns), ending at the stem. On a ledge, y keeps as `near` as it can."""
        points = np.array([x, self.half_breadth(x), self.z[:, None] + 0 * x])
        if self.ledge:
            rows, bounds = self.ledge(x)
            wanted = points[1] if near is None else near
            points[1, rows, 1:] = np.clip(wanted[rows], *bounds)[:, 1:]
        points[1, :, -1] = 0
        return points

    def __call__(self, t: Array) -> Array:
        return self.points(self.x(t))


class Loft(Protocol):
    """A side that is smooth between the heights of its seams."""

    length: float
    seams: Array

    def levels(self) -> Array:
        """Heights that resolve the shape, with the seams among them."""

    def rows(self, z: Array) -> Rows: ...


def _turning(a: Array, b: Array) -> Array:
    return np.arctan2(norm(cross(a, b)), (a * b).sum(axis=0))


class HullLoft:
    """Of one sound hull, (1, 45). A place t follows the stem, a fillet or a shoulder upwards."""

    def __init__(self, hull: Array) -> None:
        self._form = Form(hull)
        self.length, self._depth = float(self._form.length[0]), float(self._form.depth[0])
        self._steps = np.zeros((0, 2))
        self.seams, self._steps = self._find_seams()

    @quietly
    def _exact(self, z: Array) -> Rows:
        form, inset = self._form, INSET * self._depth
        sole = min(_SOLE * self.length, 0.1 * self._depth)
        heights = np.clip(np.append(z, sole) + inset, 0, self._depth - inset)
        lines = waterlines(form.repeated(len(heights)), heights)[:, None]

        def marks(end: End, bulb: Bulb) -> tuple[Array, Array]:
            """The anchors from the outer end inwards, and the least room between them."""
            taper, fillet = end.taper.length, np.hstack([end.bulge.start, end.bulge.stop])
            # At the very keel a fillet races along the hull, and is too small to matter.
            fillet = np.where(heights[:, None] < sole, fillet[-1] / taper[-1] * taper, fillet)
            s = np.hstack([np.minimum(end.bulge.tip, 0), *[fillet] * int(bulb.present[0]), taper])
            return s[:-1], np.repeat(taper[:-1], s.shape[1] - 1, axis=1)

        (aft, aft_room), (fore, fore_room) = (
            marks(lines.run, form.stern_bulb),
            marks(lines.entrance, form.bow_bulb),
        )
        lines = lines[:-1]
        x = self.length - np.hstack([lines.run.origin - aft, lines.entrance.origin + fore[:, ::-1]])
        # Pieces that vanish, as a hidden bulb's do, borrow a little of their taper.
        room = np.hstack([aft_room, x[:, -1:] - x[:, :1], fore_room]) / 8
        room = np.minimum(room, _SHORTEST * self.length)
        nudge = 1e-13 * self.length  # keeps the first point on the transom's edge
        return Rows(z, rising(x, room), lambda x: lines.half_breadth(self.length - x - nudge))

    def rows(self, z: Array) -> Rows:
        exact = self._exact(z)
        inside, step = np.nonzero(
            (z[:, None] > self._steps[:, 0]) & (z[:, None] < self._steps[:, 1])
        )
        if not len(inside):
            return exact
        foot, head = self._steps[step].T
        pair, share = (
            (self._exact(foot), self._exact(head)),
            ((z[inside] - foot) / (head - foot))[:, None],
        )
        anchors = exact.anchors[inside] = pair[0].anchors * (1 - share) + pair[1].anchors * share

        def half_breadth(x: Array) -> Array:
            """A step blends the waterlines below and above it."""
            y = exact.half_breadth(x)
            lower, upper = (
                r.half_breadth(interpolate(x[inside], anchors, r.anchors)) for r in pair
            )
            y[inside] = lower + share * (upper - lower)
            return y

        def ledge(x: Array) -> tuple[Indices, Array]:
            return inside, np.sort([row.half_breadth(x[inside]) for row in pair], axis=0)

        return Rows(z, exact.anchors, half_breadth, ledge)

    def _find_seams(self) -> tuple[Array, Array]:
        """The heights of the real creases, and the (foot, head) of each step among them."""
        step, form = min(STEP * self.length, self._depth / 200), self._form
        joints = np.unique(form.joints())
        room = np.minimum(joints, self._depth - joints) / 3
        joints, reach = joints[room > 0.01 * step], np.minimum(room, step)[room > 0.01 * step]
        offsets = reach[:, None] * np.array([-2, -1, -1e-9, 1e-9, 1, 2])
        t = np.linspace(0, 1, _PLACES // 2 + 1)
        grid = self.rows((joints[:, None] + offsets).ravel())(t).reshape(3, len(joints), 6, len(t))
        jumps = norm(grid[:, :, 3] - grid[:, :, 2]).max(axis=1) > 0.25 * step
        below, above = grid[:, :, 1] - grid[:, :, 0], grid[:, :, 5] - grid[:, :, 4]
        along = np.gradient(grid[:, :, [1, 4]], axis=-1)
        folded = _turning(cross(along[:, :, 0], below), cross(along[:, :, 1], above)) > CREASE
        creased = (along[0, :, 0] * folded).sum(axis=1) > 0.03 * self.length
        creased |= (_turning(below, above)[:, [0, -1]] > _KNUCKLE).any(axis=1)
        creased |= joints == form.transom_z
        seams = [0.0, self._depth]
        steps: list[list[float]] = []
        for joint, height in zip(joints[jumps][::-1], reach[jumps][::-1], strict=True):
            if not steps or steps[-1][0] - joint > 0.2 * step:
                seams += [joint - height, joint]
                steps.append(seams[-2:])
            else:  # two jumps this close share a step
                seams[-2] = steps[-1][0] = min(joint - height, seams[-2])
        for joint in sorted(joints[creased], key=lambda joint: joint != form.transom_z):
            if np.abs(np.array(seams) - joint).min() > 2 * step:
                seams.append(joint)
        return np.sort(seams), np.reshape(steps, (-1, 2))

    def levels(self) -> Array:
        foot, _, _ = bands(
            self._form, self.seams[None] / self._depth, Resolution(bands=4, sweep=0.15)
        )
        foot = foot[np.abs(foot[:, None] - self.seams).min(axis=1) > 1e-7 * self._depth]
        edges = np.union1d(foot, self.seams)
        return np.append(edges[:-1, None] + np.diff(edges)[:, None] * clustered(8)[:-1], edges[-1])


@dataclass(frozen=True)
class Spacing:
    """Where to put points along a line: `marks` on it, and the `effort` needed up to each."""

    marks: Array
    effort: Array

    @property
    def total(self) -> float:
        return float(self.effort[-1])

    def at(self, shares: Array) -> Array:
        return np.interp(shares * self.total, self.effort, self.marks)

    def scaled(self, factors: Array) -> "Spacing":
        """With the effort multiplied by factors that apply to equal parts of it."""
        shares = np.linspace(0, 1, 8 * len(factors) + 1)
        factor = np.interp(shares[1:] - shares[1] / 2, shares[4::8], factors)
        return Spacing(self.at(shares), np.append(0, np.cumsum(factor)))


def _spacing(marks: Array, points: Array) -> Spacing:
    """For (3, lines, marks) points of unit size. A chord's error grows with turn times length."""
    chords = np.diff(points)
    turn = np.pad(_turning(chords[..., :-1], chords[..., 1:]), ((0, 0), (1, 1)), mode="edge")
    lengths = norm(chords)
    effort = np.sqrt(0.5 * (turn[:, 1:] + turn[:, :-1]) * lengths) + _EVENNESS * lengths
    return Spacing(marks, np.append(0, np.cumsum(np.mean(effort**3, axis=0) ** (1 / 3) + 1e-9)))


def spacings(loft: Loft) -> tuple[Spacing, list[Spacing]]:
    """Along the waterlines, and up each patch."""
    z, t = loft.levels(), np.linspace(0, 1, 21 * 6 + 1)
    points = loft.rows(z)(t) / loft.length
    points[1] /= max(4 * points[1].max(), 1)  # or a swollen bow would take every point
    upright = points[..., ::2].transpose(0, 2, 1)
    patches = [slice(foot, head + 1) for foot, head in pairwise(np.searchsorted(z, loft.seams))]
    return _spacing(t, points[:, ::2]), [_spacing(z[rows], upright[..., rows]) for rows in patches]


def stacked(pieces: list[Array]) -> tuple[Array, tuple[int, ...]]:
    """The rows of all the patches, without repeating a seam, and the seams' places among them."""
    seams = np.cumsum([0, *(len(piece) - 1 for piece in pieces)])
    return np.concatenate([pieces[0][:1], *(piece[1:] for piece in pieces)]), tuple(seams.tolist())
