"""The figures that a problem's objectives and constraints read: estimated, and exact."""

from collections.abc import Sequence

import numpy as np

from ..analysis.hydrostatics import hydrostatics
from ..analysis.objectives import slice_at_drafts
from ..analysis.resistance.drag import drag
from ..analysis.scores import scores_of
from ..analysis.water import WATERS
from ..forms.space import DesignSpace
from ..geometry.arrays import Array, Mask, interpolate, quietly
from ..geometry.hull import Hull
from ..geometry.slices import Slices
from .problem import Problem

HOLTROP_SHARE = 0.4  # of what Holtrop's total exceeds ours by counts against a hull
_SOFTNESS = 0.03  # of the softplus that takes that excess
_BAND = np.array([0.95, 1.0, 1.05])  # about a single speed, so that no hollow can win
_CHUNK = 48  # hulls whose temporaries fit the cache
_BOX_LEVELS = np.array([1.0, 0.67, 0.33, 0.0])  # of its height, below the deck
_BOX_PLACES = np.linspace(0, 1, 25)  # from the aftmost to the foremost
_BOX_SEGMENTS = 16
_GRID_X, _GRID_Z = np.linspace(0.01, 0.99, 27), np.linspace(0.05, 0.95, 7)


def _box_heights(depth: Array | float, box: Sequence[float]) -> Array:
    return np.maximum(np.asarray(depth)[..., None] - box[2] * _BOX_LEVELS, 0)


def _box_breadth(x: Array, y: Array, length: float) -> Array:
    """(n,): the greatest breadth of a box of this length, within (n, k, points) waterlines, m."""
    x = np.nan_to_num(x)
    aftmost = x[..., :1].max(axis=1, keepdims=True)
    foremost = x[..., -1:].min(axis=1, keepdims=True) - length
    places = aftmost + (foremost - aftmost).clip(0) * _BOX_PLACES
    aft, fore = (interpolate(at, x, y).min(axis=1) for at in (places, places + length))
    # The best place is where the ends are equally broad, between two of those tried.
    gap = fore - aft
    share = np.nan_to_num(-gap[:, :-1] / np.diff(gap)).clip(0, 1)
    between = np.minimum(fore[:, :-1] + share * np.diff(fore), aft[:, :-1] + share * np.diff(aft))
    return 2 * np.hstack([between, np.minimum(fore, aft)]).max(axis=1)


def _stiffness(problem: Problem, figures: dict[str, Array]) -> dict[str, Array]:
    kg = problem.kg_of(figures["depth"])
    return {"kg": kg, "gm": figures["km"] - kg}


def _untangled(wet: Slices) -> Mask:
    """(n,): which hulls lie between their own ends, as they must to have a wave drag."""
    stern, bow = wet.x[..., 0].min(axis=1), wet.x[..., -1].max(axis=1)
    return np.ptp(wet.x, axis=(1, 2)) <= (1 + 1e-9) * (bow - stern)


def _sketched(problem: Problem, wet: Slices, resistance: bool) -> dict[str, Array]:
    afloat = hydrostatics(wet)
    if not resistance:
        return vars(afloat) | {"cost": np.zeros_like(afloat.volume)}
    if not (whole := _untangled(wet)).all():
        cost = np.full(len(whole), np.nan)
        if whole.any():
            rest = Slices(wet.edges[whole], wet.z[whole], wet.x[whole], wet.y[whole])
            cost[whole] = _sketched(problem, rest, resistance)["cost"]
        return vars(afloat) | {"cost": cost}
    speeds = problem.speeds * _BAND if len(problem.speeds) == 1 else problem.speeds
    forces = drag(wet, afloat, speeds, WATERS[problem.water])
    total = forces.total.mean(axis=1)
    excess = np.log(np.fmax(forces.holtrop_total.mean(axis=1) / total, 0.5))
    excess = _SOFTNESS * np.logaddexp(0, excess / _SOFTNESS)
    return vars(afloat) | {"cost": np.log(total / afloat.volume) + HOLTROP_SHARE * excess}


@quietly
def estimate(
    problem: Problem, space: DesignSpace, table: Array, resistance: bool
) -> dict[str, Array]:
    """From coarse slices, good to some tenths of a per cent. `cost` is ln(resistance / volume)."""
    parts = [
        _sketched(problem, space.sketch(table[first : first + _CHUNK]), resistance)
        for first in range(0, len(table), _CHUNK)
    ]
    figures = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    figures |= vars(space.sizes(table))
    if problem.box is not None:
        z = _box_heights(figures["depth"], problem.box)
        figures["box"] = _box_breadth(*space.waterlines(table, z, _BOX_SEGMENTS), problem.box[0])
    return figures | _stiffness(problem, figures)


def _offsets(slices: Slices) -> Array:
    """On a fixed grid, over the half-breadth: by these two hulls are told apart."""
    sections = slices.at_stations(slices.x.min() + np.ptp(slices.x) * _GRID_X).T
    heights = np.broadcast_to(slices.z, sections.shape)
    return interpolate(slices.edges[-1] * _GRID_Z, heights, sections).ravel() / slices.y.max()


@quietly
def measure(
    problem: Problem, hulls: Sequence[Hull], scores: Sequence[str] = ()
) -> dict[str, Array]:
    """From the exact shapes of one or more hulls, with the named objectives."""
    ours = [name for name in scores if name not in problem.own]
    rows = []
    for hull, slices in zip(hulls, slice_at_drafts(hulls, objectives=bool(ours)), strict=True):
        afloat = hydrostatics(slices.below(hull.design_draft))
        row = vars(afloat) | dict(zip(ours, scores_of(hull, slices, ours, afloat), strict=True))
        row |= {"length": np.ptp(slices.x), "beam": 2 * slices.y.max(), "depth": hull.depth}
        row["nominal_length"] = hull.body.nominal_length
        if problem.ranked_by_drag and scores:
            row["offsets"] = _offsets(slices)
        if problem.box is not None:
            tops = [slices.below(z) for z in _box_heights(hull.depth, problem.box)]
            x, y = np.array([(top.x[-1], top.y[-1]) for top in tops]).transpose(1, 0, 2)
            (row["box"],) = _box_breadth(x[None], y[None], problem.box[0])
        rows.append(row)
    figures = {name: np.array([row[name] for row in rows]) for name in rows[0]}
    figures |= {name: problem.own[name](hulls) for name in scores if name in problem.own}
    return figures | _stiffness(problem, figures)


def objectives_at(problem: Problem, space: DesignSpace, x: Array) -> dict[str, Array]:
    """The steering objectives of the sound hulls nearest to x; NaN where none is near."""
    table, sound = space.sound(space.build(x))
    hulls = space.hulls(table[sound])
    values = {name: np.full(len(x), np.nan) for name in problem.steering}
    ours = [name for name in problem.steering if name not in problem.own]
    if hulls and ours:
        rows = [scores_of(*pair, ours) for pair in zip(hulls, slice_at_drafts(hulls), strict=True)]
        for name, column in zip(ours, np.transpose(rows), strict=True):
            values[name][sound] = column
    for name in values.keys() - ours if hulls else ():
        values[name][sound] = problem.own[name](hulls)
    return values
