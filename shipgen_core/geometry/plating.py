"""A body that is given by its faces."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .body import DEFAULT_QUADS, Body
from .datum import Sections
from .envelope import Envelope
from .mesh import Mesh
from .slices import Slices
from .slicing import slice_mesh


@dataclass(frozen=True, eq=False)
class Plating(Body):
    faces: Envelope
    deck: float  # the depth

    @property
    def length(self) -> float:
        return float(np.ptp(self.outside.mesh.points[0]))

    @property
    def depth(self) -> float:
        return self.deck

    @cached_property
    def _sections(self) -> Sections:
        return Sections(self.outside.mesh)

    def deck_above(self, draft: float) -> float:
        return self.deck if draft < self.deck else self._sections.deck(above=draft)

    @property
    def outside(self) -> Envelope:
        return self.faces

    def slices(self, *drafts: float) -> Slices:
        return slice_mesh(self.outside, drafts, self.deck_above(max(drafts, default=0)))

    def mesh(self, quads: int = DEFAULT_QUADS) -> Mesh:
        return self.outside.mesh
