"""Ranked hulls, with all that was measured of them."""

from dataclasses import dataclass

import numpy as np

from ..analysis.evaluation import Evaluation
from ..geometry.arrays import Array
from ..geometry.hull import Hull
from .request import Request


@dataclass(frozen=True, eq=False, kw_only=True)
class RankedHull(Hull):
    """A generated hull. Its evaluation's first speed is the fleet's; the drag curve follows."""

    parameters: Array
    score: float  # lower is better
    objectives: dict[str, float]
    evaluation: Evaluation


@dataclass(frozen=True)
class Fleet:
    """Hulls, best first, and how they were found."""

    request: Request
    speed: float  # m/s
    hulls: tuple[RankedHull, ...]
    proposed: int
    passed: int  # the checks, as proposed
    repaired: int  # and after repair
    accepted: int  # of those, not turned away by any constraint
    shortfall: str  # why there are fewer hulls than were asked for, if there are
    intact: bool = False  # whether every hull was held to the IMO's general intact criteria

    @property
    def parameters(self) -> Array:
        """A row for each hull."""
        return np.array([hull.parameters for hull in self.hulls])
