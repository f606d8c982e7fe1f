"""MaxBox: the largest centred, upright box that can be lowered into the hull from the deck."""

from dataclasses import dataclass

import numpy as np

from ..geometry.arrays import Array, interpolate
from ..geometry.slices import Slices

_STEPS = np.linspace(0, 1, 20)


@dataclass(frozen=True)
class Box:
    """In m. Its aft face is at x = `aft`, and reaches up to the deck."""

    aft: float
    length: float
    breadth: float
    height: float

    @property
    def volume(self) -> float:
        return self.length * self.breadth * self.height


class _Side:
    """The room ahead of, or abaft, a station where the waterlines have half-breadths `middle`."""

    def __init__(self, distance: Array, y: Array, middle: Array) -> None:
        first = max(int((distance > 0).argmax(axis=1).min()) - 1, 0)
        distance, y = distance[:, first:], y[:, first:]
        clear = np.minimum.accumulate(np.where(distance > 0, y, middle), axis=1)
        self.clear = np.hstack([middle, clear, 0 * middle])
        self.distance = np.maximum(np.hstack([0 * middle, distance, distance[:, -1:]]), 0)
        self.middle = middle

    def reach(self, widths: Array) -> Array:
        """(rows, widths): how far a box of each half-breadth extends with its floor at each row."""
        fitting = np.minimum(widths, self.middle)
        reach = interpolate(-fitting, -self.clear, self.distance)
        return np.minimum.accumulate(np.where(widths < self.middle, reach, 0)[::-1])[::-1]


def max_box(slices: Slices) -> Box:
    """Tries every waterline as the floor, and narrows in on the breadth."""
    slices = slices.core()
    x, y = slices.x, slices.y
    if not y.any():
        return Box(0.0, 0.0, 0.0, 0.0)
    areas = (y[:, 1:] + y[:, :-1]) * (x[:, 1:] - x[:, :-1])
    station = slices.dz @ np.einsum("ij,ij->i", areas, x[:, 1:] + x[:, :-1])
    station /= 2 * slices.dz @ areas.sum(axis=1)  # the centre of volume, which the box surrounds
    middle = slices.at_stations(np.array([station]))
    fore, aft = _Side(x - station, y, middle), _Side(station - x[:, ::-1], y[:, ::-1], middle)
    height = slices.edges[-1] - slices.z

    def best(widths: Array) -> Box:
        widths = np.unique(widths)[::-1] * (1 - 1e-9)
        behind = aft.reach(widths)
        length = behind + fore.reach(widths)
        at = np.unravel_index((length * widths * height[:, None]).argmax(), length.shape)
        sizes = station - behind[at], length[at], 2 * widths[at[1]], height[at[0]]
        return Box(*map(float, sizes))

    passing = np.minimum.accumulate(middle[::-1, 0])  # breadths at which a box touches the bilge
    if not passing[0] > 0:
        return Box(float(station), 0.0, 0.0, 0.0)
    least = 0.2 * max(np.interp(0.5 * slices.edges[-1], height[::-1], passing), 1e-3 * passing[0])
    span = passing[0] / least
    rough = 0.5 * best(np.append(passing[passing > least][::5], least * span**_STEPS)).breadth
    near = rough * span ** (2 * _STEPS[1] * (_STEPS - 0.5))
    return best(
        np.concatenate([[rough], near, passing[(passing > near[0]) & (passing < near[-1])]])
    )
