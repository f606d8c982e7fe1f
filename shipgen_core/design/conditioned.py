"""Proposals for a brief: the model is conditioned on its proportions and guided to its volume."""

from dataclasses import replace

import numpy as np

from ..analysis.condition import DEFAULT_KG
from ..analysis.water import GRAVITY
from ..forms.shipd.parameters import COLUMN, NAMES, as_hulls
from ..forms.shipd.variables import INDEX, SIZES, SWITCHES, describe
from ..geometry.arrays import Array
from ..jobs import Job
from ..learn.diffusion.guidance import Bound
from ..learn.diffusion.model import Model
from ..learn.diffusion.regressor import Regressor
from ..learn.diffusion.sampler import Given
from .aims import Aims
from .polish import Polisher
from .propose import propose
from .request import Request
from .target import Target

_STEPS = 20
_FULL = 0.5  # the least block coefficient for a flat bottom
_VARIATION = 0.3  # the noise level, as an angle, down to which a hull to resemble is held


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
    usual = target.usual
    if usual["volume"] < _FULL * usual["length"] * usual["beam"] * usual["draft"]:
        variables[:, INDEX["Beta"]] = np.maximum(variables[:, INDEX["Beta"]], 1)  # or it stays flat
    x = polisher.shares(variables)
    x[:, -len(SWITCHES) :] = x[:, -len(SWITCHES) :].round()
    return x
