"""The networks' part: guided design vectors, as yet unchecked."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..analysis.condition import DEFAULT_KG
from ..analysis.objectives import OBJECTIVES
from ..errors import ShipGenError
from ..forms.parametric import Specification
from ..geometry.arrays import Array
from ..jobs import Job, staged
from ..learn.diffusion.guidance import Bound, Performance, linear_bound
from ..learn.diffusion.model import Model
from ..learn.diffusion.regressor import Regressor
from ..learn.diffusion.sampler import BATCH, PAPER_STEPS, STEPS, Given, Sampler
from .brief import DEFAULT_GM
from .problem import (
    DRAG,
    USUAL_DEPTH,
    call_objective,
    is_ship,
    keeps_usual_depth,
    objective_weights,
)
from .request import Request

# Strengths of the performance guide: as firm as leaves the vectors valid, when weights are given.
GENTLE, BRIEFED, BROAD, FIRM = 1.0, 2.0, 4.0, {"fair": 12.0, "shipd": 5.0}
PAPER = 0.1  # about the reciprocal of an objective's range, in standard deviations
_EXAMPLES = 1024  # hulls on which a user's objective is learned
_TRIAL = 48  # vectors drawn to see which limits bind
_QUICK_STEPS = 20
_VARIATION = 0.3  # the noise level, as an angle, down to which a hull to resemble is held
_SHIP_GM = 0.4  # m, at which GM·sin(heel) has the area to 30° that the criteria ask for


def _unit(regressor: Regressor, name: str) -> Array:
    return np.eye(len(regressor.names))[regressor.names.index(name)]


def _strength(request: Request) -> float:
    if request.strength is not None:
        return request.strength
    if request.update == "paper":
        return PAPER
    if request.favour is None:
        return GENTLE
    return BROAD if request.favour == "random" else FIRM[request.space]


def _weights(request: Request, regressor: Regressor, count: int, rng: np.random.Generator) -> Array:
    """(count, names)."""

    def shares(weights: Mapping[str, float]) -> Array:
        vector = np.array([weights.get(name, 0) for name in regressor.names], dtype=float)
        return vector / (vector.sum() or 1)

    if request.favour == "random":
        return np.array([shares({n: rng.random() for n in OBJECTIVES}) for _ in range(count)])
    usual = {DRAG: 1.0} if request.form.shapely else {}
    return np.tile(shares(usual if request.favour is None else request.favour), (count, 1))


def _stability_bound(request: Request, regressor: Regressor) -> Bound:
    """ln(least KM / KM)."""
    km, depth, overall = (_unit(regressor, name) for name in ("km", "depth", "overall"))

    def least_km(depths: Array) -> Array:
        gm = DEFAULT_GM * depths if request.gm == "auto" else request.gm or 0.0
        gm = np.maximum(gm, _SHIP_GM * is_ship(request.length))
        kg = DEFAULT_KG * depths if request.kg is None else request.kg
        return np.log(np.maximum((kg + gm) / depths, 1e-6))

    def bound(predicted: Array) -> tuple[Array, Array]:
        depths = request.form.standard_length * np.exp(predicted @ depth)
        if request.length is not None:
            depths = request.length * np.exp(predicted @ (depth - overall))
        slope = (least_km(1.001 * depths) - least_km(depths)) / 0.001
        return least_km(depths) - predicted @ km, np.outer(slope, depth) - km

    return bound


def _bounds(request: Request, regressor: Regressor) -> list[Bound]:
    limits = {"depth": np.log(USUAL_DEPTH)} if keeps_usual_depth(request) else request.limit
    bounds = [linear_bound(_unit(regressor, name), most) for name, most in limits.items()]
    return bounds if request.gm is None else [*bounds, _stability_bound(request, regressor)]


def propose(
    request: Request,
    model: Model,
    count: int,
    rng: np.random.Generator,
    hints: Sequence[Bound] = (),
    given: Given | None = None,
) -> Job[Array]:
    """So many design vectors at the standard length, steered by the request and any hints."""
    paper = request.update == "paper"
    steps = request.steps or (PAPER_STEPS if paper else STEPS)
    sampler = Sampler(steps, request.gamma, _strength(request), paper)
    bounds = (*_bounds(request, model.regressor), *hints)
    batches = []
    for start in range(0, count, BATCH):
        size = min(BATCH, count - start)
        weights = _weights(request, model.regressor, size, rng)
        guide = Performance(model.regressor, weights, bounds) if weights.any() or bounds else None
        job = sampler.sample(model, size, rng, guide, given)
        batches.append((yield from staged(job, "Sampling", start, size, count)))
    return model.normaliser.decode(np.vstack(batches))


def _brief_hints(request: Request, usual: Mapping[str, float], regressor: Regressor) -> list[Bound]:
    """Bounds on both sides of the volume, and below the KM."""
    half, full, overall, km = (
        _unit(regressor, name) for name in ("volume_half", "volume_full", "overall", "km")
    )
    # Volume grows as a power of the draft, which those at half and full depth determine.
    doublings = np.log2(2 * usual["draft"] / usual["depth"])
    volume = -(1 - doublings) * half - doublings * full - 3 * overall
    wanted = np.log(usual["volume"] / usual["length"] ** 3)
    hints = [linear_bound(volume, wanted + 0.03), linear_bound(-volume, 0.03 - wanted)]
    kg = DEFAULT_KG * usual["depth"] if request.kg is None else request.kg
    if request.gm is not None and (least := kg + (0 if request.gm == "auto" else request.gm)) > 0:
        hints.append(linear_bound(-km, -np.log(least / usual["depth"])))
    return hints


def propose_for_brief(
    request: Request,
    specification: Specification,
    model: Model,
    count: int,
    rng: np.random.Generator,
) -> Job[Array]:
    """Values of a design space's variables.

    The model is conditioned on what the brief settles and on any hull to resemble, and guided to
    its volume, its KM and low drag. Other objectives and limits are left to the optimiser.
    """
    normaliser = model.normaliser
    like = specification.like
    typical = normaliser.decode(np.zeros((1, normaliser.width)))[0]
    vector, settled = model.form.condition(specification, typical if like is None else like)
    codes = normaliser.encode(vector[None], rng)
    given = Given(codes[0], np.where(settled, 0, np.pi if like is None else _VARIATION))
    steering = replace(
        request,
        favour={"area_half" if specification.froude < 0.19 else DRAG: 1.0},
        limit={},
        gm=None,
        strength=BRIEFED if request.strength is None else request.strength,
        steps=request.steps or _QUICK_STEPS,
    )
    hints = _brief_hints(request, specification.usual, model.regressor) if steering.strength else []
    table = yield from propose(steering, model, count, rng, hints, given)
    return model.form.starts(specification, table, normaliser.decode(codes)[0])


def learn_objectives(request: Request, model: Model, rng: np.random.Generator) -> Job[Model]:
    """The model, with a new head on its regressor for each of the user's objectives."""
    regressor = model.regressor
    if request.objectives:
        unguided = Request(space=model.space, favour={}, gm=None, steps=24)
        job = propose(unguided, model, _EXAMPLES, rng)
        table = yield from staged(job, "Learning your objectives", 0, 1, 1)
        table = table[model.form.sound(table)]
        codes = model.normaliser.encode(table, rng)
        for name in request.objectives:
            values = call_objective(request, name, model.form.hulls(table))
            if not np.ptp(values):
                raise ShipGenError(f"objective {name} is the same for every hull")
            regressor = yield from regressor.with_head(name, codes, values, rng)
    return replace(model, regressor=regressor)


def _excesses(request: Request, model: Model) -> Job[dict[str, Array]]:
    """For each limit: how far some vectors drawn without it are past it, in regressor errors."""
    rng = np.random.default_rng(request.seed)
    regressor = model.regressor
    trial = replace(request, limit={}, update="tilted", steps=_QUICK_STEPS)
    table = yield from propose(trial, model, _TRIAL, rng)
    predicted = regressor.predict(model.normaliser.encode(table, rng))
    errors = regressor.error(0) * regressor.deviation
    columns = {name: regressor.names.index(name) for name in request.limit}
    return {n: (predicted[:, at] - request.limit[n]) / errors[at] for n, at in columns.items()}


def binding_limits(request: Request, model: Model) -> Job[dict[str, float]]:
    """Those that hulls proposed without them would surely break. Others may bind as well."""
    excesses = (yield from _excesses(request, model)) if request.limit else {}
    ranking = objective_weights(request)  # which may pick hulls far better than the trial's
    return {n: request.limit[n] for n, e in excesses.items() if e.min() > 2 and n not in ranking}


def raw_vectors(request: Request, model: Model) -> Job[Array]:
    """The sampler's own vectors. They are guided to stability only if a KG or GM is given."""
    for name in ["length"] * (request.length is not None) + request.demands:
        raise ShipGenError(f"{name} needs measured hulls, so it cannot be set for raw vectors")
    if request.gm == "auto" and request.kg is None:
        request = replace(request, gm=None)
    rng = np.random.default_rng(request.seed)
    model = yield from learn_objectives(request, model, rng)
    if request.limit:
        excesses = yield from _excesses(request, model)
        limit = {name: most for name, most in request.limit.items() if excesses[name].max() > -2}
        request = replace(request, limit=limit)
    return (yield from propose(request, model, request.count, rng))
