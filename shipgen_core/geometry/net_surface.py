"""A symmetric hull's surface, from the poles of its port side."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from ..options import Option
from .arrays import Array
from .body import CAGE_POLES, DEFAULT_QUADS
from .cavity import CavityLoft
from .loft import stacked
from .net import Net
from .net_slicing import fine_columns, is_stack, slice_columns
from .quads import QuadMesh, close, sample
from .slices import Slices
from .spline import Basis, chained, clamped, fitting, places, subdivided
from .surface import Patch, Surface

_ACROSS = np.linspace(1, -1, 4)[:, None]  # the poles of a straight line to the mirror image
_DECK_PLACES = np.linspace(0, 1, 501)
_THINNEST = 5e-4  # of the length, for a shell
_CAVITY_QUADS = 12_000


@dataclass(frozen=True)
class NetSurface(Surface):
    """The poles of the port side. Flat strips close it across to its mirror image."""

    net: Net

    @property
    def length(self) -> float:
        return self.net.length

    @cached_property
    def depth(self) -> float:
        deck = self.net.points[2, -1]
        lowest = (clamped(len(deck) - 3, _DECK_PLACES) @ deck).min()
        return float(np.clip(lowest, deck.min(), deck.max()))  # exact for a level deck

    def slices(self, *drafts: float) -> Slices:
        columns = fine_columns(self.net, max(drafts, default=self.depth))
        if not is_stack(columns):
            return super().slices(*drafts)
        creases = self.net.points[2, list(self.net.seams)].min(axis=1)
        return slice_columns(columns, np.array([*drafts, 0, self.depth, *creases]))

    @property
    def patches(self) -> list[Patch]:
        """Both sides, and the bottom, transom and deck. Neighbours share their edge's poles."""
        poles, found = self.net.points.transpose(1, 2, 0), []
        rims = {"bottom": poles[0, ::-1], "deck": poles[-1]}
        for number, (foot, head) in enumerate(pairwise(self.net.seams), 1):
            side = poles[foot : head + 1]
            found.append(Patch(f"port {number}", side))
            found.append(Patch(f"starboard {number}", side[:, ::-1] * [1, -1, 1]))
            rims[f"transom {number}"] = side[:, 0]
        for name, rim in rims.items():
            if rim[:, 1].any():
                cap = np.repeat(rim[None], len(_ACROSS), axis=0)
                cap[..., 1] *= _ACROSS
                found.append(Patch(name, cap))
        return found

    def quad_mesh(self, quads: int = DEFAULT_QUADS) -> QuadMesh:
        return close(self.resampled(int(0.5 * quads - 3 * quads**0.5)))

    def cage(self) -> QuadMesh:
        return close(self.resampled(CAGE_POLES - 50, subdivided), cage=True)

    def shell(self, thickness: float) -> tuple[Surface, Surface]:
        usual = Option("", unit="m", range=(_THINNEST * self.length, self.length))
        usual.check("thickness", thickness)
        # Dense points serve as poles: such a surface cannot overshoot, and so pierce the shell.
        return self, NetSurface(sample(CavityLoft(self.net, thickness), _CAVITY_QUADS))

    def resampled(self, cells: int, basis: Basis | None = None) -> Net:
        """About so many cells of points on the side, or of poles in another basis."""
        spans, columns = np.diff(self.net.seams) - 2, self.net.points.shape[2] - 3
        density = np.sqrt(cells / (spans.sum() * columns))

        def convert(old: int) -> Array:
            new = max(int(old * density), 2)
            if basis is None:
                return clamped(old, np.linspace(0, 1, new + 1))
            return fitting(basis, new)[0] @ clamped(old, places(new))

        blocks = [convert(old) for old in spans.tolist()]
        points = chained(blocks) @ self.net.points @ convert(columns).T
        return Net(points, stacked([block[:, 0] for block in blocks])[1]).untangled()
