"""How a mesh lies in its file: its way up, its length and its centre plane."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..errors import Unsettled, UnsettledUp
from ..geometry.arrays import Array, cross
from ..geometry.mesh import Mesh
from .reading import Reading, direction
from .symmetry import Chords, centre_plane, chords, flat_side, open_side, squared

_ASKEW = np.radians(15)  # the most that is put right, about the length
_ON_END = 2.0  # a body this many times as tall as it is long stands on its end
_PLAINLY_FLAT = 0.2  # of an area, that lies at one angle
_NO_UP = "its shape does not show which way is up"


@dataclass(frozen=True)
class Frame:
    axes: Array  # (3, 3): rows point along the length, to port and up, in the file's coordinates
    centre: float  # the centre plane's distance to port of the file's origin
    half: bool = False
    symmetric: bool = True
    one_sided: float = 0.0  # the share of a whole hull's profile that has plating on one side only


def _frame(forward: Array, up: Array) -> Array:
    return np.array([forward, cross(up, forward), up])


def _headings(mesh: Mesh, up: Array, bow: Array | None) -> Iterator[Array]:
    """Level directions in which the length may lie, the likeliest first."""
    some = slice(None, None, 1 + len(mesh.faces) // 5000)
    level = np.eye(3)[up == 0]
    corners = np.einsum("ai,cin->can", level, mesh.corners(some))
    spread = np.cov(np.hstack(list(corners)), aweights=np.tile(mesh.areas[some] + 1e-30, 3))
    longer = int(spread[1, 1] > spread[0, 0])
    yield level[longer] if bow is None else bow
    principal = np.linalg.eigh(spread)[1][:, 1] @ level
    principal *= np.sign(principal @ (level[longer] if bow is None else bow)) or 1
    if np.abs(principal).max() < np.cos(0.05) and (bow is None or principal @ bow > 0.7):
        yield principal
    if bow is None and spread.diagonal().max() < 2.25 * spread.diagonal().min():
        yield level[1 - longer]  # a platform may be broader than it is long


def _commonest(angles: Array, areas: Array) -> float:
    """The angle at which a good part of the area lies, or 0 if there is none."""
    order = angles.argsort()
    angles, running = angles[order], np.append(0, np.cumsum(areas[order]))
    ends = np.searchsorted(angles, angles + 2e-3)
    shares = running[ends] - running[:-1]
    if not len(angles) or shares.max() < _PLAINLY_FLAT * running[-1]:
        return 0.0
    return float(np.median(angles[shares.argmax() : ends[shares.argmax()]]))


def _turned(mesh: Mesh, axes: Array, towards: int) -> Array:
    """With the length laid along the flat faces of the sides (1), or of the bottom and deck (2)."""
    normals = axes @ mesh.normals
    facing = np.abs(normals[towards]) > 0.5
    angles = np.arctan(-normals[0, facing] / normals[towards, facing])
    angle = _commonest(angles, mesh.areas[facing])
    angle *= abs(angle) < _ASKEW
    axes = axes.copy()
    cos, sin = np.cos(angle), np.sin(angle)
    axes[[0, towards]] = np.array([[cos, sin], [-sin, cos]]) @ axes[[0, towards]]
    return axes


def _snapped(centre: float, slack: float) -> float:
    return 0.0 if abs(centre) < slack else centre


def _whole(mesh: Mesh, up: Array, bow: Array | None, roll: bool) -> tuple[Frame, Chords] | None:
    """The frame of a symmetric hull that has about this way up."""
    for forward in _headings(mesh, up, bow):
        if (rays := chords(mesh, _frame(forward, up))) is None:
            continue
        rays = squared(mesh, rays, roll)
        axes = rays.frame
        if axes[2] @ up < np.cos(_ASKEW) or (centre := centre_plane(rays)) is None:
            continue
        if axes[2] @ up < 1 - 1e-12:  # a hull that was heeled by chance was trimmed by chance too
            axes = _turned(mesh, axes, 2)
        centre = _snapped(centre, 1e-3 * rays.breadth)
        return Frame(axes, centre, one_sided=float(rays.single.mean())), rays
    return None


def _on_its_side(rays: Chords) -> bool:
    """Whether it is flat on both sides, and comes to a point in a profile that is symmetric."""
    flat = np.ptp(rays.ends, axis=1).max() < 1e-3 * rays.breadth
    if not flat:
        return False
    z = rays.z - 0.5 * (rays.z.min() + rays.z.max())
    tips = rays.x < np.quantile(rays.x, 0.03), rays.x > np.quantile(rays.x, 0.97)
    return any(np.abs(z[tip]).max() < 0.25 * np.ptp(z) and np.ptp(z) > rays.breadth for tip in tips)


def _lopsided(mesh: Mesh, rays: Chords, reading: Reading) -> Frame:
    if rays.single.mean() > 0.6:
        raise Unsettled(
            "it has only one side amidships, but no clear centre plane", "cut it at that plane"
        )
    axes = rays.frame if reading.bow else _turned(mesh, rays.frame, 1)
    y = axes[1] @ mesh.points
    centre = 0.0 if y.min() < 0 < y.max() else float(y.min() + y.max()) / 2
    return Frame(axes, centre, symmetric=False)


def _cut_at(rays: Chords, side: float) -> Frame:
    """A half's cut may stray a little over the file's own centre plane."""
    return Frame(rays.frame, _snapped(side, 0.05 * rays.breadth), half=True)


def _half(mesh: Mesh, trials: list[Chords], reading: Reading) -> Frame | None:
    """The frame of a half hull, from rays for each way that may be up."""
    if reading.half is False:
        return None
    halves = [(rays, y) for rays in trials if (y := open_side(mesh, rays)) is not None]
    # With no deck either, it is open two ways; but a hull is fuller in profile than in plan.
    if halves[1:] and halves[0][0].fullness < halves[1][0].fullness - 0.1:
        raise UnsettledUp(_NO_UP, "set --up")
    if halves:
        return _cut_at(*halves[0])
    for rays in trials[:1]:
        y = rays.frame[1] @ mesh.points
        side = flat_side(mesh, rays)
        if reading.half:
            return _cut_at(rays, float(min(y.min(), y.max(), key=abs)) if side is None else side)
        if side is not None and _cut_at(rays, side).centre:
            raise Unsettled(
                "one side is flat, as if it were half a hull", "set --half to yes or no"
            )
        if side is not None:
            return _cut_at(rays, side)
    return None


def _on_end(rays: Chords) -> bool:
    return rays.spread(rays.z) > _ON_END * rays.spread(rays.x)


def _open_below(mesh: Mesh, rays: Chords, up: Array) -> bool:
    """Whether rays that run along `up` find the mesh cut off at its foot."""
    along = rays.frame[1] @ up
    if abs(along) < 0.9 or (side := open_side(mesh, rays)) is None:
        return False
    return bool(side * along < (up @ mesh.points).mean())


def find_frame(mesh: Mesh, reading: Reading, usual_up: str) -> Frame:
    """The length may still point astern, and unless the reading says so, up may be down."""
    bow = direction(reading.bow) if reading.bow else None
    names = [reading.up] if reading.up else dict.fromkeys([usual_up, *"zyx"])
    trials: list[Chords] = []
    for up in map(direction, names):
        if bow is not None and up @ bow:
            continue
        if not reading.half and (found := _whole(mesh, up, bow, roll=not reading.up)):
            frame, rays = found
            # Half a round body is symmetric too, if it is laid on its cut.
            unlikely = _on_end(rays) or _on_its_side(rays)
            if reading.up or not (unlikely or any(_open_below(mesh, t, up) for t in trials)):
                return frame
        elif square := chords(mesh, _frame(next(_headings(mesh, up, bow)), up)):
            trials += [square] * bool(reading.up or not _on_end(square))
    if half := _half(mesh, trials, reading):
        return half
    if reading.up and trials:
        return _lopsided(mesh, trials[0], reading)
    raise UnsettledUp(_NO_UP, "set --up")
