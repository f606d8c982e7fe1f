"""Ranked hulls, with all that was measured of them."""

from dataclasses import dataclass

import numpy as np

from ..analysis.condition import Condition
from ..analysis.evaluation import Evaluation, evaluate_each
from ..analysis.scores import SCORES, label
from ..errors import ShipGenError
from ..forms.shipd.body import shipd_hull
from ..forms.shipd.parameters import SHIPD_LENGTH
from ..geometry.arrays import Array
from ..geometry.hull import Hull
from ..jobs import Job, Progress
from .aims import Aims
from .propose import call_objective
from .request import Request

CURVE = np.linspace(0.10, 0.45, 36)  # Froude numbers of each hull's drag curve
_STRIDE = 6  # hulls measured between reports of progress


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
    accepted: int  # of those, within the limits and stable
    shortfall: str  # why there are fewer hulls than were asked for, if there are

    @property
    def parameters(self) -> Array:
        """(n, 45)."""
        return np.array([hull.parameters for hull in self.hulls])


def measure(request: Request, hulls: Array, columns: int) -> Job[Array]:
    """(n, columns) labels, the user's own objectives included."""
    labels = np.empty((len(hulls), columns))
    for start in range(0, len(hulls), _STRIDE):
        some = hulls[start : start + _STRIDE].copy()
        some[:, 0] = SHIPD_LENGTH
        own = [call_objective(*named, some) for named in request.objectives.items()]
        labels[start : start + _STRIDE] = np.column_stack([label(some), *own])
        yield Progress("Measuring", start + len(some), len(hulls))
    return labels


def report_on(
    aims: Aims, hulls: Array, labels: Array, speeds: list[float]
) -> Job[list[RankedHull]]:
    condition = Condition(kg=aims.request.kg, water=aims.request.water, speeds=speeds)
    built = list(map(shipd_hull, hulls))
    evaluations = evaluate_each(built, condition)
    names, described = [*SCORES, *aims.request.objectives], []
    for row, (score, evaluation) in enumerate(zip(aims.score(labels), evaluations, strict=True)):
        if isinstance(evaluation, ShipGenError):
            raise evaluation
        objectives = {name: float(labels[row, aims.column(name)]) for name in names}
        described.append(
            RankedHull(
                **vars(built[row]), score=float(score), objectives=objectives, evaluation=evaluation
            )
        )
        yield Progress("Evaluating", row + 1, len(hulls))
    return described
