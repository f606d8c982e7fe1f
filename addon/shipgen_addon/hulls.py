"""What users do with parametric hulls: generate, vary, blend, check and repair them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from shipgen_core.analysis.evaluation import Evaluation
from shipgen_core.analysis.water import KNOT
from shipgen_core.design.api import design, prepare
from shipgen_core.design.request import Request
from shipgen_core.errors import ShipGenError
from shipgen_core.forms.shipd.body import shipd_hull
from shipgen_core.forms.shipd.checks import Grade, as_sound_hull, check, passes
from shipgen_core.forms.shipd.parameters import BITS, BULBS, COLUMN, as_hulls, faults
from shipgen_core.forms.shipd.repair import repair
from shipgen_core.geometry.arrays import Array
from shipgen_core.geometry.hull import Hull
from shipgen_core.geometry.sphere import SphereSurface
from shipgen_core.jobs import Job, Progress

from .settings import Values, request_of

_SPACING = 1.5  # beams between the centres of hulls laid side by side
# A bulb that is switched on with no size gets this one.
_USUAL_BULBS = {
    "bit_BB": {"Lbb": 0.03, "Hbb": 0.55, "Bbb": 0.2, "Lbbm": -0.3, "Rbb": 0.25},
    "bit_SB": {
        "Kappa_SB": 0.7,
        "Lsb": 0.015,
        "HSBOA": 0.4,
        "Hsb": 0.5,
        "Bsb": 0.15,
        "Lsbm": -0.3,
        "Rsb": 0.25,
    },
}


@dataclass(frozen=True)
class Candidate:
    parameters: Array
    condition: dict[str, Any]  # the settings for which it was designed
    evaluation: Evaluation


@dataclass(frozen=True)
class Batch:
    """Best first."""

    candidates: list[Candidate]
    shortfall: str


def _designed(**keywords: Any) -> Job[Batch]:
    request, model = prepare(Request(**keywords))
    yield Progress("Starting", 0, 1)
    fleet = yield from design(request, model)
    condition = {"speed": fleet.speed / KNOT, "kg": request.kg or 0.0, "water": request.water}
    return Batch(
        [Candidate(h.parameters, condition, h.evaluation) for h in fleet.hulls], fleet.shortfall
    )


def generate(values: Values) -> Job[Batch]:
    return _designed(**request_of(values))


def more_like(hull: ArrayLike, condition: Values, count: int, seed: int) -> Job[Batch]:
    """Variations of the same size and displacement."""
    own = {name: condition[name] for name in ("speed", "kg", "water")}
    return _designed(**request_of(own | {"count": count, "seed": seed}), like=hull)


def as_hull(parameters: ArrayLike) -> Hull:
    return shipd_hull(as_sound_hull(parameters)[0])


def beam_of(hull: Array | SphereSurface) -> float:
    if isinstance(hull, SphereSurface):
        return float(np.ptp(hull.vertices[:, 1]))
    return float(hull[0] * max(hull[COLUMN["Bd"]], 0.8 * hull[COLUMN["Bc"]]))


def abreast(hulls: Sequence[Array | SphereSurface], clear_of: float | None) -> list[float]:
    """y of each hull's centre plane, m, starting beyond `clear_of` if anything is there."""
    room = _SPACING * np.array([beam_of(hull) for hull in hulls])
    places = np.cumsum(room) - room / 2
    return (places + (-places[0] if clear_of is None else clear_of + room[0] / 6)).tolist()


def changed(hull: ArrayLike, name: str, value: float) -> Array:
    """With one parameter set."""
    hull = np.array(hull, dtype=float)
    hull[COLUMN[name]] = value
    if name in _USUAL_BULBS and value and not hull[BULBS[COLUMN[name]]].any():
        hull[[COLUMN[size] for size in _USUAL_BULBS[name]]] = list(_USUAL_BULBS[name].values())
    return hull


def problems(hull: ArrayLike) -> tuple[bool, list[str]]:
    """Whether the hull has a surface, and the rules that it breaks."""
    for fault in faults(np.array([hull], dtype=float)).values():
        return False, [fault]
    (verdict,) = check(hull)
    named = [
        v.message if v.index is None else f"constraint {v.index}: {v.message}"
        for v in verdict.violations
    ]
    return verdict.sound, named


def repaired(hull: ArrayLike, held: Sequence[str] = ()) -> Array:
    """The nearest hull that has a surface; or, if this one has, the nearest fair one."""
    table = as_hulls(hull)
    grade: Grade = "fair" if passes(table, "sound")[0] else "sound"
    for _ in range(3):
        table = repair(table, grade, [COLUMN[name] for name in held if name in COLUMN])
        if passes(table, grade)[0]:
            return table[0]
    raise ShipGenError(f"no {grade} hull was found near this one; undo the last change")


def blend(first: ArrayLike, second: ArrayLike, share: float) -> Array:
    """From the first hull at 0 to the second at 1. A bulb that only one has grows from nothing."""
    pair = np.vstack([as_hulls(first), as_hulls(second)])
    if share in (0, 1):
        return pair[int(share)]
    switches = pair[round(share), BITS]
    for (bit, columns), fading in zip(BULBS.items(), (("Lbb", "Bbb"), ("Lsb", "Bsb")), strict=True):
        if pair[0, bit] != pair[1, bit]:
            has = int(pair[1, bit])
            pair[1 - has, columns] = pair[has, columns]
            pair[1 - has, [COLUMN[name] for name in fading]] = 0
            switches[BITS.index(bit)] = bit == COLUMN["bit_BB"] or switches[BITS.index(bit)]
    hull = pair[0] + share * (pair[1] - pair[0])
    hull[BITS] = switches
    return hull if passes(hull[None], "sound")[0] else repaired(hull)
