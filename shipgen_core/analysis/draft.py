"""The level draft that a condition asks for, if the hull can float there."""

from ..errors import ShipGenError, Unsettled, UnsettledUnits
from ..geometry.hull import Hull
from .condition import Condition
from .hydrostatics import draft_for, volume
from .water import WATERS

_LEAST = 1e-7  # of the depth
LEAST_ON_FACES = 1e-4  # for a clip, since files hold faces in single precision
_UNLIKELY = 0.02  # of the depth: a lesser draft suggests that the hull is in other units
_ROUNDING = 1e-6


def _highest(hull: Hull, condition: Condition) -> tuple[float, str]:
    """The draft at which the hull sinks, and the part that goes under there."""
    if (outside := hull.body.outside) is None:
        return hull.depth, "the deck"
    if outside.gunwale.size and not condition.decked:
        return float(outside.gunwale[2].min()), "the gunwale"
    return float(outside.mesh.points[2].max()), "the deck"


def _asked(hull: Hull, condition: Condition, highest: float, part: str) -> float:
    if condition.mass is not None:
        tonnes = WATERS[condition.water].density / 1000
        slices = hull.body.slices()
        if (most := tonnes * volume(slices.below(highest))) < condition.mass:
            raise ShipGenError(
                f"it sinks with {condition.mass:g} t: up to {part} it displaces {most:.5g} t"
            )
        return min(draft_for(slices, condition.mass / tonnes), highest)
    if condition.waterline is not None:
        return hull.draft_at(condition.waterline)
    return condition.draft or hull.design_draft


def level_draft(hull: Hull, condition: Condition) -> float:
    highest, part = _highest(hull, condition)
    draft = _asked(hull, condition, highest, part)
    if draft > highest + _ROUNDING * hull.depth:
        raise ShipGenError(
            f"the draft of {draft:g} m is above {part}, at {highest:g} m: the hull is under water"
        )
    if draft <= 0:
        raise ShipGenError(f"at a draft of {draft:g} m the keel line is above the water")
    if hull.units_assumed and draft < _UNLIKELY * hull.depth and condition.waterline is None:
        raise UnsettledUnits(
            f"read in metres, it is {hull.body.length:.4g} m long and draws only {draft:.3g} m",
            "set --units, such as mm, or m if that is so",
        )
    units = hull.source.units if hull.source else "m"
    if units != "m" and draft < _UNLIKELY * hull.depth and condition.waterline is not None:
        raise Unsettled(
            f"the waterline is in the file's unit, {units}, so the hull draws only {draft:.3g} m",
            f"give it in {units}, or set --draft in m",
        )
    if draft < (LEAST_ON_FACES if hull.body.outside else _LEAST) * hull.depth:
        raise ShipGenError(f"a draft of {draft:g} m is too small to measure on a hull this deep")
    return min(draft, highest)
