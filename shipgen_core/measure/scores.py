"""The scale-free figures that hulls are ranked by, and that the guide network learns."""

import numpy as np

from ..hull.parameters import COLUMN, Array
from ..surface.slices import Slices
from . import objectives
from .hydrostatics import Hydrostatics, hydrostatics
from .resistance import GRAVITY, WATERS, Water, resistance

SCORES = objectives.OBJECTIVES | {
    "specific_drag": "mean ln(resistance / weight) at the design draft, Fn 0.20 to 0.35"
}
LABELS = (*SCORES, "km", "depth", "overall")  # ln of KM / depth, depth / LOA and length / LOA
_FROUDE_NUMBERS = np.linspace(0.20, 0.35, 7)  # on overall length; a band, so no hollow can win
_SHIP_LENGTH = 100.0  # m; friction is that of a ship of this size


def _specific_drag(slices: Slices, afloat: Hydrostatics) -> float:
    length, sea = np.ptp(slices.x), WATERS["sea"]
    water = Water(sea.density, sea.viscosity * (length / _SHIP_LENGTH) ** 1.5)
    curve = resistance(slices, afloat, _FROUDE_NUMBERS * np.sqrt(GRAVITY * length), water)
    weight = sea.density * GRAVITY * afloat.volume
    return float(np.mean(np.log([point.total / weight for point in curve])))


def label(hulls: Array) -> Array:
    """(n, LABELS) for (n, 45) sound hulls."""
    drafts = hulls[:, COLUMN["WL"]]
    labels = np.empty((len(hulls), len(LABELS)))
    for row, slices in enumerate(objectives.slice_at_drafts(hulls)):
        length, depth = hulls[row, 0], slices.edges[-1]
        afloat = hydrostatics(slices, drafts[row] * depth)
        sizes = np.log([afloat.km / depth, depth / length, np.ptp(slices.x) / length])
        labels[row] = (
            *objectives.objectives_of(slices, length),
            _specific_drag(slices, afloat),
            *sizes,
        )
    return labels
