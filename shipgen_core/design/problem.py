"""What a request asks of a hull, whatever its design space: objectives and constraints."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from ..analysis.condition import DEFAULT_KG
from ..analysis.criteria import LEAST_LENGTH
from ..analysis.objectives import OBJECTIVES
from ..analysis.water import GRAVITY
from ..errors import ShipGenError
from ..forms.space import Figures
from ..geometry.arrays import Array
from ..geometry.hull import Hull
from . import constraints
from .brief import BRIEF_GM, DEFAULT_GM
from .constraints import SIZE_TOLERANCE, Constraint
from .guidelines import Guideline, guidelines
from .intact import CRITERIA
from .request import Request
from .specification import DEFAULT_FROUDE, design_speeds, specify, targets

USUAL_DEPTH = 0.15  # of LOA; with no aims given, deeper hulls would be tubs rather than ships
DRAG = "specific_drag"  # under a brief, it stands for the resistance at the brief's own speeds
WORTH = 0.05  # of the resistance: the price of a standard deviation in a favoured objective
_DIMINISHING = 4.0  # standard deviations, beyond which a further one is worth much less
_UNBRIEFED_CURVE = np.linspace(0.10, 0.45, 36)  # Froude numbers
_BRIEF_CURVE = np.linspace(0.4, 1.3, 37)  # over the top speed
Scales = Mapping[str, tuple[float, float]]  # an objective's mean and standard deviation, by name


@dataclass(frozen=True, kw_only=True)
class Problem:
    """The objectives are the resistance, if it is `ranked_by_drag`, and those with `weights`."""

    speeds: Array  # m/s; the resistance is the mean at these
    curve: Sequence[float] = ()  # further speeds at which hulls are evaluated
    ranked_by_drag: bool = True
    weights: Mapping[str, float] = field(default_factory=dict)
    scales: Scales = field(default_factory=dict)
    own: Mapping[str, Callable[[Sequence[Hull]], Array]] = field(default_factory=dict)
    equalities: Sequence[Constraint] = ()
    inequalities: Sequence[Constraint] = ()
    limits: Mapping[str, float] = field(default_factory=dict)  # upper bounds on objectives
    intact: bool = False  # whether the IMO's general criteria apply
    guidelines: Sequence[Guideline] = ()
    kg: float | None = None
    water: str = "sea"
    box: Sequence[float] | None = None  # length, breadth and height, m

    def kg_of(self, depth: Array) -> Array:
        return DEFAULT_KG * depth if self.kg is None else np.full_like(depth, self.kg)

    @property
    def steering(self) -> list[str]:
        """The objectives that are favoured or limited."""
        return list({**self.weights, **self.limits})

    @property
    def limit_constraints(self) -> list[Constraint]:
        return [constraints.limit(n, most, self.scales[n][1]) for n, most in self.limits.items()]

    @property
    def criteria(self) -> list[Constraint]:
        return [constraints.criterion(name) for name in CRITERIA if self.intact]

    @property
    def constraints(self) -> list[Constraint]:
        return [*self.equalities, *self.inequalities, *self.limit_constraints, *self.criteria]

    def favoured(self, figures: Figures) -> Array | float:
        """The weighted objectives, in standard deviations from their means.

        Against resistance they have diminishing returns, so that no objective can wreck a hull.
        """
        total: Array | float = 0.0
        for name, weight in self.weights.items():
            mean, deviation = self.scales[name]
            score = (figures[name] - mean) / deviation
            if self.ranked_by_drag:
                score = _DIMINISHING * np.arcsinh(score / _DIMINISHING)
            total = total + weight * score
        return total

    def standardised(self, samples: Figures) -> "Problem":
        """With the scales that the steering objectives have among some hulls."""
        scales = {}
        for name in self.steering:
            values = samples[name][np.isfinite(samples[name])]
            mean, deviation = (values.mean(), values.std()) if len(values) else (0.0, 0.0)
            scales[name] = mean, deviation if deviation > 1e-9 * abs(mean) else abs(mean) or 1.0
        return replace(self, scales=scales)


def call_objective(request: Request, name: str, hulls: Sequence[Hull]) -> Array:
    """(n,) values of a user's objective, which gets its own copy of the parameters."""
    form = request.form
    table = form.scaled(np.array([hull.parameters for hull in hulls]), form.standard_length)
    values = np.asarray(request.objectives[name](table), dtype=float)
    if values.shape != (len(hulls),) or not np.isfinite(values).all():
        raise ShipGenError(f"objective {name} must return one finite number for each hull")
    return values


def objective_weights(request: Request) -> dict[str, float]:
    """Of their standard deviations. Under a brief, these are beside the resistance."""
    favour = dict.fromkeys(OBJECTIVES, 1.0) if request.favour == "random" else request.favour
    weights = {name: weight for name, weight in (favour or {}).items() if weight} or {DRAG: 1.0}
    total = sum(weights.values())
    if request.shaped:
        return {n: WORTH * weight / max(total, 1) for n, weight in weights.items() if n != DRAG}
    return {name: weight / total for name, weight in weights.items()}


def _least_gm(request: Request, figures: Figures) -> Array | float:
    if request.gm != "auto":
        return request.gm or 0.0
    usual = DEFAULT_GM * figures["depth"]
    return np.minimum(usual, BRIEF_GM * figures["beam"]) if request.shaped else usual


def keeps_usual_depth(request: Request) -> bool:
    return request.favour is None and not request.limit and request.form.shapely


def is_ship(length: float | None) -> bool:
    """Whether the criteria apply at a length that is met only within its tolerance."""
    return (length or 0) * (1 + SIZE_TOLERANCE) >= LEAST_LENGTH


def problem_of(request: Request) -> Problem:
    """Without its scales, which depend on where its hulls come from."""
    stable = request.gm is not None
    inequalities = [constraints.least_gm(partial(_least_gm, request))] * stable
    common = partial(
        Problem,
        weights=objective_weights(request),
        own={name: partial(call_objective, request, name) for name in request.objectives},
        limits=request.limit,
        kg=request.kg,
        water=request.water,
    )
    if not request.shaped:
        critical = np.sqrt(GRAVITY * (request.length or request.form.standard_length))
        speed = DEFAULT_FROUDE * critical if request.speed is None else np.mean(request.speed)
        inequalities += [constraints.shallower_than(USUAL_DEPTH)] * keeps_usual_depth(request)
        return common(
            speeds=np.array([speed]),
            curve=(critical * _UNBRIEFED_CURVE).tolist(),
            ranked_by_drag=False,
            inequalities=inequalities,
            intact=stable and is_ship(request.length),
        )
    specification = specify(request)
    speeds = design_speeds(request)
    if request.box is not None:
        inequalities.append(constraints.room_for(request.box[1]))
    return common(
        speeds=speeds,
        curve=np.minimum(speeds.max() * _BRIEF_CURVE, 200).tolist(),
        equalities=[constraints.equal(*target) for target in targets(request).items()],
        inequalities=inequalities,
        intact=stable and is_ship(specification.ranges["length"][1]),
        guidelines=guidelines(request, specification),
        box=request.box,
    )
