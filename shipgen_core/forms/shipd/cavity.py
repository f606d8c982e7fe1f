"""The space inside a shell of even thickness: wherever a ball of that radius fits in the hull."""

from collections.abc import Callable

import numpy as np

from ...errors import ShipGenError
from ...geometry.arrays import Array, clustered, quietly
from ...geometry.loft import Rows
from .form import Form
from .waterline import waterlines

_TURNS = np.radians(np.linspace(-90, 90, 11))  # directions in which the ball is tried


class CavityLoft:
    """Of one sound hull, (1, 45). It is open above, and reaches past the deck."""

    def __init__(self, hull: Array, thickness: float) -> None:
        self._form, self._thickness = Form(hull), thickness
        self.length, depth = float(self._form.length[0]), float(self._form.depth[0])
        self._stations = self.length * np.linspace(-0.25, 1.25, 181)[None]
        z = thickness * 1.001 + (depth - thickness) * np.linspace(0, 1, 200) ** 2
        roomy = self._breadths(z)(self._stations).max(axis=1) > 0.2 * thickness
        if thickness >= 0.5 * depth or not roomy[-1]:
            raise ShipGenError(f"a shell {thickness:g} m thick leaves no room inside the hull")
        self.seams = np.array(
            [z[len(z) - np.append(roomy[::-1], False).argmin()], depth + thickness]
        )

    def _breadths(self, z: Array) -> Callable[[Array], Array]:
        """The half-breadth at (rows, k) stations, which is negative where no ball fits."""
        form, radius = self._form, self._thickness
        heights = np.minimum(z + radius * np.sin(_TURNS)[:, None], form.depth * (1 - 1e-12))
        lines = [waterlines(form.repeated(len(z)), row)[:, None] for row in heights]

        @quietly
        def breadths(x: Array) -> Array:
            least = np.full((len(z), x.shape[1]), np.inf)
            for line, ring in zip(lines, radius * np.cos(_TURNS), strict=True):
                for turn in _TURNS if ring > 0.1 * radius else [0.0]:
                    y = line.half_breadth(self.length - x + ring * np.sin(turn))
                    np.minimum(least, np.where(y > 0, y - ring * np.cos(turn), -radius), out=least)
            return least

        return breadths

    def levels(self) -> Array:
        return self.seams[0] + np.ptp(self.seams) * clustered(120)

    def rows(self, z: Array) -> Rows:
        breadths = self._breadths(z)
        room, index = breadths(self._stations), np.arange(self._stations.size)
        widest, shut = room.argmax(axis=1)[:, None], room <= 0
        aft = np.where(shut & (index < widest), index, 0).max(axis=1) + 1
        fore = np.where(shut & (index > widest), index, index[-1]).min(axis=1) - 1
        ends, step = self._stations[0, [aft, fore]].T, np.diff(self._stations[0, :2]) * [-1, 1]
        for _ in range(12):
            step = 0.5 * step
            ends = ends + step * (breadths(ends + step) > 0)
        anchors = np.column_stack([ends[:, 0], ends.mean(axis=1), ends[:, 1]])
        return Rows(z, anchors, lambda x: np.maximum(breadths(x), 0))
