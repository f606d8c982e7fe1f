"""How a mesh lies in its file: its way up, its length and its centre plane."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..errors import Unsettled, UnsettledUp
from ..geometry.arrays import Array, cross
from ..geometry.mesh import Mesh
from .halves import Cut, closed_cut, open_cut
from .reading import Reading, direction
from .symmetry import Chords, chords, squared

_ASKEW = np.radians(15)  # the most that is put right, about the length
_ON_END = 2.0  # a body this many times as tall as it is long stands on its end
_ON_EDGE = 0.5  # the spread of its heights over its breadth, for a slab on its edge
_MOSTLY, _PLAINLY = 0.6, 0.85  # symmetric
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


def _headings(mesh: Mesh, up: Array, reading: Reading) -> Iterator[Array]:
    """Level directions in which the length may lie, the likeliest first."""
    bow = direction(reading.bow) if reading.bow else None
    some = slice(None, None, 1 + len(mesh.faces) // 2000)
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


def _on_its_side(rays: Chords) -> bool:
    """Whether it is flat on both sides, and comes to a point in a profile that is symmetric."""
    offsets = np.abs(rays.ends - np.median(rays.ends, axis=1, keepdims=True))
    if (offsets.max(axis=0) < 1e-3 * rays.breadth).mean() < 0.9:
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


def _on_end(rays: Chords) -> bool:
    return rays.spread(rays.z) > _ON_END * rays.spread(rays.x)


def _mirrored(mesh: Mesh, up: Array, reading: Reading, usual: bool) -> Chords | None:
    """The squared rays of a hull that is symmetric with about this way up.

    A way up that is not the `usual` one needs more symmetry, and a hull's proportions.
    """
    for forward in _headings(mesh, up, reading):
        if not (rays := chords(mesh, _frame(forward, up))):
            continue
        rays = squared(mesh, rays, roll=not reading.up)
        if rays.frame[2] @ up < np.cos(_ASKEW) or rays.symmetry < (_MOSTLY if usual else _PLAINLY):
            continue
        on_edge = not usual and rays.spread(rays.z) > _ON_EDGE * rays.breadth
        return rays if reading.up or not (on_edge or _on_end(rays) or _on_its_side(rays)) else None
    return None


def _most_symmetric(mesh: Mesh, ups: list[Array], reading: Reading) -> Chords | None:
    """A flat deck over a flat bottom is mostly symmetric, so a perfect match overrules it."""
    first = None
    for up in ups:
        rays = _mirrored(mesh, up, reading, usual=up is ups[0])
        if rays and rays.wholly_symmetric:
            return rays
        first = first or rays
    return first


def _whole(mesh: Mesh, rays: Chords) -> Frame:
    axes = rays.frame
    if np.abs(axes[2]).max() < 1 - 1e-12:  # a hull heeled by chance was trimmed by chance too
        axes = _turned(mesh, axes, 2)
    centre = rays.centre * (abs(rays.centre) > 1e-3 * rays.breadth)
    return Frame(axes, centre, one_sided=float(rays.single.mean()))


def _cut(mesh: Mesh, trials: list[Chords], reading: Reading) -> Cut | None:
    """Of a half hull, from rays for each way that may be up."""
    if reading.half is False or not trials:
        return None
    cuts = [cut for rays in trials if (cut := open_cut(mesh, rays))]
    cuts.sort(key=lambda cut: (cut.y != 0, cut.rays.single.mean() < 0.4))
    # With no deck either, it is open two ways; but a hull is fuller in profile than in plan.
    if cuts[1:] and cuts[0].y and cuts[0].rays.fullness < cuts[1].rays.fullness - 0.1:
        raise UnsettledUp(_NO_UP, "set --up")
    cut = cuts[0] if cuts else closed_cut(mesh, trials[0])
    if reading.half and not cut:
        y = trials[0].frame[1] @ mesh.points
        return Cut.at(trials[0], min(y.min(), y.max(), key=abs), certain=True)
    return cut


def _is_half(cut: Cut, whole: Chords, size: float) -> bool:
    """Half a round body is also a whole one on its side, and a boat with no deck half a body."""
    along = cut.rays.frame[1] @ whole.frame[2]
    if abs(along) < 0.5:
        return abs(cut.rays.frame[2] @ whole.frame[2]) > 0.5
    if (on_origin := cut.y == 0) != (abs(whole.centre) < 1e-3 * size):
        return on_origin and cut.certain
    return cut.certain and (cut.y - cut.rays.centre) * along < 0  # it would be open below


def find_frame(mesh: Mesh, reading: Reading, usual_up: str) -> Frame:
    """The length may still point astern, and unless the reading says so, up may be down."""
    names = [reading.up] if reading.up else dict.fromkeys([usual_up, *"zyx"])
    ups = [direction(name) for name in names if name[-1] not in (reading.bow or "")]
    whole = None if reading.half else _most_symmetric(mesh, ups, reading)
    upright = whole and whole.frame[2] @ ups[0] > 0.5
    if whole and upright and whole.wholly_symmetric and whole.single.mean() < 0.03:
        return _whole(mesh, whole)

    views = [chords(mesh, _frame(next(_headings(mesh, up, reading)), up)) for up in ups]
    trials = [rays for rays in views if rays and (reading.up or not _on_end(rays))]
    cut = _cut(mesh, trials, reading)
    if cut and (not whole or _is_half(cut, whole, mesh.size)):
        if not (cut.certain or reading.half):
            raise Unsettled("one side is flat, as if it were half a hull", "set --half yes or no")
        return Frame(cut.rays.frame, cut.y, half=True)
    if whole:
        return _whole(mesh, whole)
    if reading.up and trials:
        return _lopsided(mesh, trials[0], reading)
    raise UnsettledUp(_NO_UP, "set --up")
