"""Shape hulls to a brief: the model proposes, and the evaluators close and polish."""

from dataclasses import replace

import numpy as np

from ..diffusion.guidance import Bound
from ..diffusion.model import Model
from ..diffusion.regressor import Regressor
from ..diffusion.sampler import Given
from ..errors import ShipGenError
from ..hull.checks import check, passes
from ..hull.parameters import COLUMN, NAMES, Array, Indices, Mask, as_hulls
from ..jobs import Job, Progress, staged
from ..measure.evaluation import DEFAULT_KG
from ..measure.water import GRAVITY
from ..surface.offsets import offsets
from .aims import Aims
from .fleet import Fleet, measure, report_on
from .polish import Designs, Polisher
from .problem import Figures, Problem
from .propose import learn_objectives, propose
from .request import Request
from .target import Target, resolve
from .variables import INDEX, SIZES, SWITCHES, describe

TOLERANCES = {
    "volume": 1e-3,
    "lcb_percent": 1e-3,
    "block_coefficient": 2e-3,
    "prismatic_coefficient": 3e-3,
}
SIZE_TOLERANCE = 5e-4
DIFFERENT = 0.02  # root mean square gap between two hulls' offsets, over the half-breadth
_BATCH, _SPARES, _ATTEMPTS = 12, 4, 3
_PROPOSALS, _STEPS = 96, 20
_ROUNDS, _LEADERS, _LEADER_ROUNDS = 5, 4, 9
_CURVE = np.linspace(0.4, 1.3, 37)  # speeds of each drag curve, over the top speed of the brief
_VARIATION = 0.45  # the noise level, as an angle, down to which a hull to resemble is held


def _hints(target: Target, regressor: Regressor) -> tuple[Bound, ...]:
    """Walls on both sides of the volume, and below the KM, in terms of the regressor's outputs."""
    usual, brief, unit = (
        target.usual,
        target.brief,
        dict(zip(regressor.names, np.eye(len(regressor.names)), strict=True)),
    )
    # Volume grows as a power of the draft, which those at half and full depth determine.
    halvings = np.log2(2 * usual["draft"] / usual["depth"])
    volume = (
        -(1 - halvings) * unit["volume_half"] - halvings * unit["volume_full"] - 3 * unit["overall"]
    )
    wanted = np.log(usual["volume"] / usual["length"] ** 3)
    walls = [(volume, wanted + 0.03), (-volume, 0.03 - wanted)]
    kg = DEFAULT_KG * usual["depth"] if brief.kg is None else brief.kg
    if brief.gm is not None and (km := kg + (0 if brief.gm == "auto" else brief.gm)) > 0:
        walls.append((-unit["km"], -np.log(km / usual["depth"])))

    def wall(normal: Array, limit: float) -> Bound:
        return lambda predicted: (predicted @ normal - limit, np.tile(normal, (len(predicted), 1)))

    return tuple(wall(*pair) for pair in walls)


def _condition(target: Target, model: Model, rng: np.random.Generator) -> Given:
    """The proportions, the features and the fixed parameters, and any hull to resemble."""
    usual, like = target.usual, target.brief.like
    known = {"Bd": usual["beam"] / usual["length"], "Dd": usual["depth"] / usual["length"]}
    known["WL"] = usual["draft"] / usual["depth"]
    pinned = zip(INDEX, target.low, target.high, strict=True)
    known |= {name: low for name, low, high in pinned if low == high and name in COLUMN}
    known |= {name: value for name, value in target.brief.fix.items() if name != "LOA"}
    hull = (
        model.normaliser.decode(np.zeros((1, len(NAMES) - 1)))
        if like is None
        else as_hulls(like).copy()
    )
    columns, until = (
        [COLUMN[name] for name in known],
        np.full(len(NAMES), np.pi if like is None else _VARIATION),
    )
    hull[0, columns], until[columns] = list(known.values()), 0
    return Given(model.normaliser.encode(hull, rng)[0], until[1:])


def proposals(
    request: Request,
    polisher: Polisher,
    model: Model,
    regressor: Regressor,
    count: int,
    rng: np.random.Generator,
) -> Job[Array]:
    """(count, VARIABLES) shares of the variables' ranges."""
    target = polisher.problem.target
    slow = target.speeds.mean() < 0.19 * np.sqrt(GRAVITY * target.usual["length"])
    favour = request.favour or {"area_half" if slow else "specific_drag": 1.0}
    strength = 2.0 if request.strength is None and not request.favour else request.strength
    steering = replace(
        request, favour=favour, gm=None, strength=strength, steps=request.steps or _STEPS
    )
    aims = Aims(steering, regressor, _hints(target, regressor) if strength != 0 else ())
    given = _condition(target, model, rng)
    variables = describe((yield from propose(aims, model, count, rng, given)))
    if target.model is not None:  # vary the hull itself, which the model may never have seen
        variables += np.nan_to_num(
            target.model - describe(model.normaliser.decode(given.codes[None]))
        )
    variables[:, : len(SIZES)] = [target.usual[name] for name in SIZES]
    x = polisher.shares(variables)
    x[:, -len(SWITCHES) :] = x[:, -len(SWITCHES) :].round()
    return x


def _promising(designs: Designs, count: int, rng: np.random.Generator) -> Designs:
    """The best of each kind first. Later ones keep more of their own character, and value KM."""
    merit = designs.cost + 2 * designs.astray
    order = merit.argsort()
    kinds = designs.x[order, -len(SWITCHES) :] @ 2.0 ** np.arange(len(SWITCHES))
    repeats = np.array([(kinds[:place] == kind).sum() for place, kind in enumerate(kinds)])
    chosen = designs[order[(merit[order] + 0.03 * np.sqrt(repeats)).argsort()[:count]]]
    chosen.loyalty[_LEADERS:] = np.geomspace(0.01, 0.1, len(chosen.x))[_LEADERS:]
    chosen.stability[_LEADERS:] = rng.choice([0, 0, 0.2, 0.4, 0.7], len(chosen.x))[_LEADERS:]
    return chosen


def polished(polisher: Polisher, designs: Designs, drag: bool) -> Job[Array]:
    """(n, 45) hulls, closed on the exact figures if they could be."""
    total = _ROUNDS + _LEADER_ROUNDS + 1
    for done in range(total - 1):
        behind = designs.astray > 0.02
        rows = np.flatnonzero(
            (done < _ROUNDS) | (designs.loyalty == 0) & drag | behind & (done < 2 * _ROUNDS)
        )
        for start in range(0, len(rows), _LEADERS):
            some = designs[rows[start : start + _LEADERS]]
            polisher.improve(some, drag)
            left = np.where(some.loyalty == 0, total - 2, _ROUNDS - 1) - done
            some.reach = np.minimum(some.reach, 0.05 * np.maximum(left, 1)[:, None])
            designs[rows[start : start + _LEADERS]] = some
            yield Progress("Polishing", done + start / len(rows), total)
    x = designs.x
    for exact in (False, False, True, True):
        x = polisher.close(x, designs.slopes, exact)
        yield Progress("Polishing", total - 0.5, total)
    return polisher.hulls(x)


def _errors(problem: Problem, figures: Figures) -> dict[str, Array]:
    """For each figure and demand, each hull's miss: above zero is too much."""
    residuals, demands = problem.misses(figures)
    slack = [TOLERANCES.get(name, SIZE_TOLERANCE) for name in problem.target.figures]
    names = [*problem.target.figures, *problem.demands]
    return dict(zip(names, np.hstack([np.abs(residuals) - slack, demands]).T, strict=True))


def _obstacle(problem: Problem, hulls: Array, met: int) -> str:
    """Which demand turned most hulls away, and the best value reached."""
    fair = passes(hulls, "fair")
    if not fair.any():
        faults = [
            violation.message
            for verdict in check(np.nan_to_num(hulls))
            for violation in verdict.violations
        ]
        return f"no candidate was fair; most often, {max(faults, key=faults.count)}"
    figures = problem.measured(hulls[fair])
    errors = _errors(problem, figures)
    missed = {name: ~(error <= 0) for name, error in errors.items()}
    if met > 0.5 * fair.sum():
        return "the brief leaves too little freedom for more that really differ"
    # The demands give way to the sizes, so one that is missed as often is the cause.
    name = max(missed, key=lambda name: (missed[name].sum(), np.nanmin(errors[name])))
    best = np.nanargmin(errors[name])
    if name == "gm":
        asked = f"a GM of {problem.least_gm(figures)[best]:.4g} m (gm, kg)"
    elif name == "box":
        asked = f"room for a box {problem.target.brief.box[1]:g} m broad"  # type: ignore[index]
    else:
        asked = f"a {name.replace('_', ' ')} of {problem.target.figures[name]:.6g}"
    return f"{missed[name].sum()} of {fair.sum()} fair candidates missed {asked}; the best was {figures[name][best]:.5g}"


def _outline(hull: Array) -> Array:
    """Offsets on a fixed grid, over the half-breadth."""
    x, z = (
        hull[0] * np.linspace(-0.01, 1.03, 27),
        hull[0] * hull[COLUMN["Dd"]] * np.linspace(0.05, 0.95, 7),
    )
    return offsets(hull, x[:, None], z).ravel() / (0.5 * hull[0] * hull[COLUMN["Bd"]])


def _distinct(outlines: Array, order: Indices, count: int) -> list[int]:
    kept: list[int] = []
    for row in order.tolist():
        gaps = np.mean((outlines[kept] - outlines[row]) ** 2, axis=1)
        if len(kept) < count and (gaps > DIFFERENT**2).all():
            kept.append(row)
    return kept


def meets(problem: Problem, hulls: Array) -> Mask:
    """(n,): which hulls are fair and meet the whole target, by the exact evaluators."""
    good = passes(hulls, "fair")
    if good.any():
        good[good] = np.all(
            [e <= 0 for e in _errors(problem, problem.measured(hulls[good])).values()], axis=0
        )
    return good


def shape(request: Request, model: Model) -> Job[Fleet]:
    rng, target = np.random.default_rng(request.seed), resolve(request)
    regressor = yield from learn_objectives(request, model, rng)
    aims = Aims(replace(request, gm=None, favour=request.favour or {}), regressor)
    polisher = Polisher(problem := Problem(target))
    speed = float(target.speeds.mean())
    curve = target.speeds.max() * _CURVE
    speeds = [speed, *(target.speeds if len(target.speeds) > 1 else ()), *np.minimum(curve, 200)]
    tried, labelled, found, outlines, kept, met, failures = [], [], [], [], [], 0, 0
    while len(kept) < request.count and failures < _ATTEMPTS:
        size, before = min(request.count - len(kept), 3 * _BATCH), len(kept)
        job = proposals(request, polisher, model, regressor, _PROPOSALS, rng)
        x = yield from staged(job, "Designing", before, 0.15 * size, request.count)
        designs = _promising(polisher.start(x), max(size + _SPARES, 2 * _LEADERS), rng)
        if target.model is not None or request.favour or found:
            designs.loyalty[:] = np.maximum(designs.loyalty, 0.05) * (
                1 if target.model is None else 4
            )
        job = polished(polisher, designs, drag=not request.favour)
        tried.append(
            (yield from staged(job, "Designing", before + 0.15 * size, 0.8 * size, request.count))
        )
        hulls = tried[-1][meets(problem, tried[-1])]
        labelled.append((yield from measure(request, hulls, len(regressor.names))))
        within, met = aims.within(labelled[-1]), met + len(hulls)
        for hull in (yield from report_on(aims, hulls[within], labelled[-1][within], speeds)):
            at = (
                hull.evaluation.resistance[1 : 1 + len(target.speeds)]
                if len(target.speeds) > 1
                else hull.evaluation.resistance[:1]
            )
            drag = float(np.mean([point.total for point in at]))
            found.append(hull if request.favour else replace(hull, score=drag))
            outlines.append(_outline(hull.parameters))
        kept = _distinct(
            np.array(outlines), np.argsort([hull.score for hull in found]), request.count
        )
        failures += len(kept) - before < 0.25 * size

    shortfall = ""
    if len(kept) < request.count:
        labels = np.vstack(labelled)
        cause = (
            aims.obstacle(labels)
            if len(found) < 0.5 * met
            else _obstacle(problem, np.vstack(tried), met)
        )
        if not kept:
            raise ShipGenError(f"no hull meets the brief: {cause}")
        shortfall = f"only {len(kept)} of {request.count} hulls were found: {cause}"
    hulls, candidates = tuple(found[row] for row in kept), sum(map(len, tried))
    return Fleet(
        request, speed, hulls, _PROPOSALS * len(tried), 0, candidates, len(found), shortfall
    )
