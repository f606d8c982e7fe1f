"""The scale-free figures that hulls are ranked by, and that the guide network learns."""

import numpy as np

from ..forms.shipd.parameters import COLUMN
from ..geometry.arrays import Array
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


def label(hulls: Array) -> Array:
    """(n, LABELS) for (n, 45) sound hulls."""
    drafts = hulls[:, COLUMN["WL"]]
    labels = np.empty((len(hulls), len(LABELS)))
    for row, slices in enumerate(objectives.slice_at_drafts(hulls)):
        length, depth = hulls[row, 0], slices.edges[-1]
        wet, overall = slices.below(drafts[row] * depth), float(np.ptp(slices.x))
        afloat = hydrostatics(wet)
        sizes = np.log([afloat.km / depth, depth / length, overall / length])
        labels[row] = (
            *objectives.objectives_of(slices, length),
            _specific_drag(wet, afloat, overall),
            *sizes,
        )
    return labels
