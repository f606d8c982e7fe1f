"""The scale-free figures that hulls are ranked by, and that the guide network learns."""

from collections.abc import Sequence

import numpy as np

from ..geometry.arrays import Array
from ..geometry.hull import Hull
from ..geometry.slices import Slices
from . import objectives
from .hydrostatics import Hydrostatics, hydrostatics
from .resistance.drag import base_drag, plate_friction
from .resistance.michell import wave_drag_area
from .water import GRAVITY, WATERS, Water

SCORES = objectives.OBJECTIVES | {
    "specific_drag": "mean ln(thin-ship resistance / weight) at the design draft, Fn 0.20 to 0.35"
}
LABELS = (*SCORES, "km", "depth", "overall")  # ln of KM / depth, depth / LOA and length / LOA
_FROUDE_NUMBERS = np.linspace(0.20, 0.35, 7)  # on overall length; a band, so no hollow can win
_SHIP_LENGTH = 100.0  # m; friction is that of a ship of this size


def _specific_drag(wet: Slices, afloat: Hydrostatics, length: float) -> float:
    sea, speeds = WATERS["sea"], _FROUDE_NUMBERS * np.sqrt(GRAVITY * length)
    water = Water(sea.density, sea.viscosity * (length / _SHIP_LENGTH) ** 1.5)
    waves = wave_drag_area([(wet, 0.0)], wet.edges[-1:], GRAVITY / speeds[None] ** 2)[0]
    total = 0.5 * sea.density * speeds**2 * waves + plate_friction(afloat, speeds, water)
    total += base_drag(wet, wet.y[:, 0], speeds, water)
    return float(np.log(total / (sea.density * GRAVITY * afloat.volume)).mean())


def scores_of(
    hull: Hull, slices: Slices, names: Sequence[str], afloat: Hydrostatics | None = None
) -> list[float]:
    """The named SCORES, from `slice_at_drafts` and any hydrostatics at the design draft."""

    def score(name: str) -> float:
        if name in objectives.MEASURES:
            return objectives.MEASURES[name](slices, hull.body.nominal_length)
        wet = slices.below(hull.design_draft)
        return _specific_drag(wet, afloat or hydrostatics(wet), float(np.ptp(slices.x)))

    return list(map(score, names))


def label(hulls: Sequence[Hull]) -> Array:
    """(n, LABELS) for hulls with design drafts."""
    labels = np.empty((len(hulls), len(LABELS)))
    for row, (hull, slices) in enumerate(
        zip(hulls, objectives.slice_at_drafts(hulls), strict=True)
    ):
        afloat = hydrostatics(slices.below(hull.design_draft))
        length = hull.body.nominal_length
        ratios = afloat.km / hull.depth, hull.depth / length, np.ptp(slices.x) / length
        labels[row] = *scores_of(hull, slices, list(SCORES), afloat), *np.log(ratios)
    return labels
