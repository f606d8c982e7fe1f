"""The space inside a shell of even thickness: wherever a ball of that radius fits in the hull."""

from collections.abc import Callable

import numpy as np

from ..errors import ShipGenError
from .arrays import Array, clustered, interpolate
from .loft import Rows
from .net import Net
from .net_slicing import fine_columns, is_stack, waterlines_at

_TURNS = np.radians(np.linspace(-90, 90, 11))  # directions in which the ball is tried
_STATIONS = 121
_HEIGHTS = 100  # at which the floor is sought
_BISECTIONS = 12


class CavityLoft:
    """Inside the surface of a net of poles. It is open above, and reaches past the deck."""

    def __init__(self, net: Net, thickness: float) -> None:
        self.length = net.length
        self._thickness = thickness
        columns = fine_columns(net, net.points[2].max())
        if not is_stack(columns):
            raise ShipGenError("a hull with a tunnel or a drooping lip cannot be given a shell")
        aft, _, keel = columns.min(axis=(1, 2))
        deck = columns[2, :, -1]
        bulwark = columns[..., -1:].copy()  # upright, so that the ball rolls out over the deck
        bulwark[2] = deck.max() + 3 * thickness
        self._columns = np.concatenate([columns, bulwark], axis=-1)
        self._stations = aft + self.length * np.linspace(-0.01, 1.01, _STATIONS)[None]

        depth = deck.min() - keel
        z = keel + 1.001 * thickness + (depth - thickness) * np.linspace(0, 1, _HEIGHTS) ** 2
        roomy = self._breadths(z)(self._stations).max(axis=1) > 0.2 * thickness
        if thickness >= 0.5 * depth or not roomy[-1]:
            raise ShipGenError(f"a shell {thickness:g} m thick leaves no room inside the hull")
        floor = z[len(z) - np.append(roomy[::-1], False).argmin()]
        self.seams = np.array([floor, deck.max() + thickness])

    def _breadths(self, z: Array) -> Callable[[Array], Array]:
        """The half-breadth at (rows, k) stations, which is negative where no ball fits."""
        radius = self._thickness
        lines = [waterlines_at(self._columns, z + radius * np.sin(turn)) for turn in _TURNS]

        def breadths(x: Array) -> Array:
            least = np.full((len(z), x.shape[1]), np.inf)
            for (line_x, line_y), ring in zip(lines, radius * np.cos(_TURNS), strict=True):
                turns = _TURNS if ring > 0.1 * radius else np.zeros(1)
                at = (x[..., None] + ring * np.sin(turns)).reshape(len(x), -1)
                inside = (at >= line_x[:, :1]) & (at <= line_x[:, -1:])
                y = (inside * interpolate(at, line_x, line_y)).reshape(*least.shape, -1)
                room = np.where(y > 0, y - ring * np.cos(turns), -radius)
                np.minimum(least, room.min(axis=-1), out=least)
            return least

        return breadths

    def levels(self) -> Array:
        return self.seams[0] + np.ptp(self.seams) * clustered(80)

    def rows(self, z: Array) -> Rows:
        breadths = self._breadths(z)
        room = breadths(self._stations)
        index = np.arange(_STATIONS)
        widest = room.argmax(axis=1)[:, None]
        aft = np.where((room <= 0) & (index < widest), index, 0).max(axis=1) + 1
        fore = np.where((room <= 0) & (index > widest), index, index[-1]).min(axis=1) - 1
        ends = self._stations[0, [aft, fore]].T
        step = np.diff(self._stations[0, :2]) * [-1, 1]
        for _ in range(_BISECTIONS):
            step = 0.5 * step
            ends = ends + step * (breadths(ends + step) > 0)
        anchors = np.column_stack([ends[:, 0], ends.mean(axis=1), ends[:, 1]])
        return Rows(z, anchors, lambda x: np.maximum(breadths(x), 0))
