"""A Ship-D hull's exact side, as a loft."""

import numpy as np

from ...geometry.arrays import Array, Indices, clustered, cross, interpolate, norm, quietly
from ...geometry.loft import CREASE, Rows, turning
from ...geometry.net import rising
from .form import Bulb, Form
from .slicing import INSET, Resolution, bands
from .waterline import End, waterlines

STEP = 2e-4  # of the length: the height given to a level ledge, so that rows keep rising
_KNUCKLE = np.radians(20)  # a crease in the profile alone
_SHORTEST = 0.015  # of the length, for each piece of a waterline
_SOLE = 4e-4  # of the length
_PLACES = 96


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
        folded = turning(cross(along[:, :, 0], below), cross(along[:, :, 1], above)) > CREASE
        creased = (along[0, :, 0] * folded).sum(axis=1) > 0.03 * self.length
        creased |= (turning(below, above)[:, [0, -1]] > _KNUCKLE).any(axis=1)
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
