"""Geometry's part: check, repair, measure, filter and rank what the networks propose."""

from dataclasses import dataclass

import numpy as np

from ..diffusion.model import Model
from ..diffusion.sampler import BATCH
from ..errors import ShipGenError
from ..hull.checks import Grade, passes
from ..hull.parameters import SHIPD_LENGTH, Array
from ..hull.repair import repair
from ..jobs import Job, Progress, staged
from ..measure.evaluation import Condition, Evaluation, evaluate_each
from ..measure.resistance import GRAVITY
from ..measure.scores import SCORES, label
from .aims import Aims
from .propose import call_objective, learn_objectives, propose
from .request import Request

DEFAULT_FROUDE = 0.25
_CURVE = np.linspace(0.10, 0.45, 36)  # Froude numbers of each hull's drag curve
_SURPLUS, _SPARES = 2, 64  # proposals: so many for each hull asked for, and these besides
_PATIENCE = 5  # give up after this many times as many
_STRIDE = 8  # hulls measured between reports of progress


@dataclass(frozen=True)
class Hull:
    """A generated hull. Its evaluation's first speed is the fleet's; the drag curve follows."""

    parameters: Array  # (45,)
    score: float  # lower is better
    objectives: dict[str, float]
    evaluation: Evaluation


@dataclass(frozen=True)
class Fleet:
    """Hulls, best first, and how they were found."""

    request: Request
    speed: float  # m/s
    hulls: tuple[Hull, ...]
    proposed: int
    passed: int  # the checks, as proposed
    repaired: int  # and after repair
    accepted: int  # of those, within the limits and stable
    shortfall: str  # why there are fewer hulls than were asked for, if there are

    @property
    def parameters(self) -> Array:
        """(n, 45)."""
        return np.array([hull.parameters for hull in self.hulls])


def _measure(request: Request, hulls: Array, columns: int) -> Job[Array]:
    labels = np.empty((len(hulls), columns))
    for start in range(0, len(hulls), _STRIDE):
        some = hulls[start : start + _STRIDE]
        own = [call_objective(*named, some) for named in request.objectives.items()]
        labels[start : start + _STRIDE] = np.column_stack([label(some), *own])
        yield Progress("Measuring", start + len(some), len(hulls))
    return labels


def _describe(aims: Aims, hulls: Array, labels: Array, speeds: list[float]) -> Job[list[Hull]]:
    hulls[:, 0] = aims.scale(labels)
    evaluations = evaluate_each(hulls, Condition(kg=aims.request.kg, speeds=speeds))
    names, described = [*SCORES, *aims.request.objectives], []
    for row, (score, evaluation) in enumerate(zip(aims.score(labels), evaluations, strict=True)):
        if isinstance(evaluation, ShipGenError):
            raise evaluation
        objectives = {name: float(labels[row, aims.column(name)]) for name in names}
        described.append(Hull(hulls[row], float(score), objectives, evaluation))
        yield Progress("Evaluating", row + 1, len(hulls))
    return described


def search(request: Request, model: Model) -> Job[Fleet]:
    """Propose more hulls than are wanted, and keep the best of those that meet the request."""
    rng = np.random.default_rng(request.seed)
    aims = Aims(request, (yield from learn_objectives(request, model, rng)))
    grade: Grade = "fair" if request.space == "fair" else "sound"
    wanted = _SURPLUS * request.count + _SPARES
    found, measured, proposed, passed, accepted = [], [], 0, 0, 0
    while proposed < wanted or accepted < request.count:
        size = min(BATCH, wanted - proposed % wanted)
        total = wanted * (proposed // wanted + 1)
        job = propose(aims, model, size, rng)
        hulls = yield from staged(job, "Designing", proposed, size / 3, total)
        passed += int(passes(hulls, grade).sum())
        hulls = repair(hulls, grade)
        found.append(hulls[passes(hulls, grade)])
        job = _measure(request, found[-1], len(aims.regressor.names))
        labels = yield from staged(job, "Designing", proposed + size / 3, size / 1.5, total)
        measured.append(labels)
        proposed, accepted = proposed + size, accepted + len(aims.within(labels))
        if proposed >= _PATIENCE * wanted or (proposed >= BATCH and not accepted):
            break

    hulls, labels = np.vstack(found), np.vstack(measured)
    if not accepted:
        raise ShipGenError(f"no hull meets the request: {aims.obstacle(labels)}")
    rows = aims.within(labels)
    best = rows[aims.score(labels[rows]).argsort()[: request.count]]
    critical = float(np.sqrt(GRAVITY * (request.length or SHIPD_LENGTH)))
    speed = request.speed or DEFAULT_FROUDE * critical
    ranked = yield from _describe(aims, hulls[best], labels[best], [speed, *critical * _CURVE])
    shortfall = ""
    if accepted < request.count:
        shortfall = f"only {accepted} of {request.count} hulls were found: {aims.obstacle(labels)}"
    repaired = len(hulls) - passed
    return Fleet(request, speed, tuple(ranked), proposed, passed, repaired, accepted, shortfall)
