"""How a cloud of points lies in its file: its units, axes and centre plane."""

from dataclasses import dataclass

import numpy as np

from ..errors import ShipGenError, UnsettledBow, UnsettledUp
from ..geometry.arrays import Array, Indices
from ..geometry.cuts import extremes
from ..notes import Note
from .reading import UNITS, Reading, direction, is_flat, settled_units

_SECTIONS, _SLABS, _PLENTY = 12, 4, 2500  # cells along and across, for so many points or more
_SYMMETRIC, _LOPSIDED = 0.025, 0.08  # mean distance of the middle from the centre, over the extent
_STRAIGHT = 0.05  # of the extent: how near a half hull's cut side keeps to one plane


@dataclass(frozen=True)
class Axes:
    """How a file was read. x keeps the file's origin, and y = 0 is the centre plane."""

    units: str
    scale: float
    up: str
    bow: str
    centre: float  # m, to port of the file's origin
    half: bool  # only one side is there
    doubts: tuple[Note, ...]

    @property
    def metres(self) -> float:
        """In one of the file's units."""
        return UNITS[self.units] * self.scale

    @property
    def _turn(self) -> Array:
        forward, up = direction(self.bow), direction(self.up)
        return np.array([forward, np.cross(up, forward), up])

    def height(self, metres: float) -> float:
        """A height above the file's origin, in the file's own coordinates."""
        return float(metres * direction(self.up).sum() / self.metres) + 0.0

    def back(self, keel: float) -> Array:
        """(4, 4): from the usual axes, with z from a keel so many m up, to the file's own."""
        placement = np.eye(4)
        placement[:3, :3] = self._turn.T / self.metres
        placement[:3, 3] = placement[:3, :3] @ [0, self.centre, keel]
        return placement

    def place(self, points: Array) -> Array:
        """(3, n) in m and the usual axes, from the file's (n, 3)."""
        placed = self.metres * self._turn @ points.T
        placed[1] -= self.centre
        return placed


def _name(axis: int, sign: float) -> str:
    return ("-" if sign < 0 else "+") + "xyz"[axis]


def _bins(shares: Array, count: int) -> Indices:
    return np.clip((shares * count).astype(np.intp), 0, count - 1)


def _cells(shares: Array, most: int) -> Indices:
    """Fewer for a sparse cloud, so that each still has points on both sides."""
    return _bins(shares, int(np.ceil(most * min(len(shares) / _PLENTY, 1) ** 0.6)))


def _envelope(bins: Indices, values: Array) -> tuple[Array, Array]:
    low, high = extremes(bins, values, bins.max() + 1)
    return low[low <= high], high[low <= high]


def _lopsidedness(along: Array, across: Array, other: Array) -> float:
    low, high = _envelope(_cells(along, _SECTIONS) * _SLABS + _cells(other, _SLABS), across)
    return float(np.abs(0.5 * (low + high) - 0.5).mean())


def _end_breadths(along: Array, across: Array, reach: float) -> list[float]:
    """The extent of the first and of the last `reach` of the length."""
    ends = along <= along.min() + reach, along >= along.max() - reach
    return [float(np.ptp(across[end])) for end in ends]


def _bare_side(along: Array, across: Array, height: Array) -> int | None:
    """0 or 1, if that side of the box has nothing in it amidships at half depth."""
    waist = across[(np.abs(along - 0.5) < 0.25) & (np.abs(height - 0.5) < 0.2)]
    if len(waist) < 20 or 0.02 < (share := np.mean(waist < 0.5)) < 0.98:
        return None
    return int(share > 0.5)


def _athwartships(box: Array, length: int, options: list[int]) -> tuple[int, float, bool] | None:
    """The transverse axis, where the centre plane lies along it, and whether it bounds a half.

    `box` is (3, n) in fractions of the extents, and `options` are in order of preference.
    """
    along, preferred = box[length], options[0]
    ends = {
        a: np.array([_end_breadths(along, box[a], reach) for reach in (0.05, 0.15)])
        for a in range(3)
        if a != length
    }
    # A hull comes to a point in plan more than it does in profile.
    bluntness = {a: (ends[a] / (ends[3 - length - a] + 1e-9)).min() for a in options}
    lopsided = {a: _lopsidedness(along, box[a], box[3 - length - a]) for a in options}
    ranked = sorted(options, key=lambda a: bluntness[a] + 0.5 * (a != preferred))
    bare = _bare_side(along, box[preferred], box[3 - length - preferred])
    # In a sparse cloud, a half hull can pass for a whole one, upright or on its side.
    sparse = len(along) < 0.6 * _PLENTY
    for a in ranked:
        if lopsided[a] < _SYMMETRIC and not (sparse and (bare is not None or a != preferred)):
            return (a, 0.5, False) if a == preferred or bluntness[a] < 0.95 else None
    for a in ranked:
        low, high = _envelope(_cells(along, _SECTIONS), box[a])
        strays = [np.sort(side)[-2:].mean() - np.median(side) for side in (low, 1 - high)]
        cut = float(np.median(low if strays[0] < strays[1] else high))
        if min(strays) < _STRAIGHT < max(strays) and bluntness[a] < 0.97:
            return a, cut, True
        if a == preferred and bare is not None:
            ragged = abs(np.median((low, high)[bare]) - bare)
            if ragged > 2 * _STRAIGHT or bluntness[a] > 0.97:
                raise UnsettledUp(
                    "it has only one side amidships, but no clear centre plane",
                    "cut it at that plane, or set --up",
                )
            return a, float(bare), True
        if a == preferred and lopsided[a] < _LOPSIDED and not sparse:
            return a, 0.5, False
    return None


def _flare(along: Array, across: Array, height: Array) -> float:
    """From -1 to 1: how much wider the sections are at their tops than at their bottoms."""
    section = _cells(along, _SECTIONS)
    low, high = extremes(section, height, _SECTIONS)
    share = (height - low[section]) / np.maximum(high - low, 1e-9)[section]
    top, bottom = (
        np.maximum(extremes(section[part], across[part], _SECTIONS)[1], 0)
        for part in (share > 0.8, share < 0.2)
    )
    return float(np.mean(((top - bottom) / np.maximum(top + bottom, 1e-9))[: section.max() + 1]))


def _heading(along: Array, across: Array) -> int:
    """1 or -1 if the far or the near end is clearly the bow, and 0 if neither is."""
    reaches = np.array([0.002, 0.01, 0.02]) * max(_PLENTY / len(along), 1)
    tip, near, far = (np.array(_end_breadths(along, across, reach)) for reach in reaches)
    for flat, least in ((tip, 0.15), (2 * near - far, 0.22)):  # a transom's breadth, two ways
        if flat.max() > max(least, 2 * flat.min()):
            return 1 if flat[0] > flat[1] else -1
    return 0


def find_axes(
    points: Array, reading: Reading, declared: str | None = None, usual_up: str = "z"
) -> Axes:
    """From (n, 3) points all over a hull and at its extremes, and what their format says."""
    if is_flat(points.T):
        raise ShipGenError("it is a flat sheet, which encloses no volume")
    box = points.T.copy()
    low, size = box.min(axis=1), np.ptp(box, axis=1)
    box = (box - low[:, None]) / size[:, None]
    vertical = "xyz".index(reading.up[-1]) if reading.up else None
    lengthwise = [a for a in range(3) if a != vertical]
    length = "xyz".index(reading.bow[-1]) if reading.bow else max(lengthwise, key=size.__getitem__)
    units, doubts = settled_units(reading, declared, size[length], np.median(size)), []

    options = sorted({0, 1, 2} - {length, vertical}, key=lambda a: ("xyz"[a] == usual_up, a != 1))
    plane = _athwartships(box, length, options)
    if plane is None and vertical is None:
        raise UnsettledUp(
            "its shape does not show which way is up",
            "set --up, and if it lies askew, square it to the file's axes",
        )
    across, middle, half = plane or (options[0], 0.5, False)
    vertical = 3 - length - across
    if not half and _lopsidedness(box[length], box[across], box[vertical]) > _SYMMETRIC:
        doubts.append(
            Note("the hull is not symmetric or lies askew, and was measured as it stands")
        )
    up = _name(vertical, direction(reading.up).sum() if reading.up else 1)
    flare = _flare(box[length], np.abs(box[across] - middle), box[vertical])
    keel, deck = _end_breadths(box[vertical], box[length], 0.15)
    if not reading.up and flare < -0.1 and deck < keel + 0.02:
        raise UnsettledUp(f"it seems upside down with {up} up", f"set --up to {up} or -{up[1]}")

    heading = direction(reading.bow).sum() if reading.bow else _heading(box[length], box[across])
    bow = _name(length, heading)
    if not heading and _lopsidedness(box[across], box[length], box[vertical]) > 0.004:
        # With no transom, the usual way is believed only if the shape does not speak against it.
        aft, fore = _end_breadths(box[length], box[across], 0.1)
        if aft < 0.9 * fore:
            axis = bow[1]
            raise UnsettledBow(
                "its shape does not show which end is the bow", f"set --bow to +{axis} or -{axis}"
            )
    centre = low[across] + middle * size[across]
    if half and abs(centre) < _STRAIGHT * size[across]:
        centre = 0.0  # a half's cut may stray a little over the file's own centre plane
    port = np.cross(direction(up), direction(bow))[across]
    metres = UNITS[units] * reading.scale
    return Axes(units, reading.scale, up, bow, float(port * centre * metres), half, tuple(doubts))
