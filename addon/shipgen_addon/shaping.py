"""Shaping a parametric hull with sliders. Lengths are in m."""

import numpy as np

from shipgen_core.analysis.hydrostatics import volume
from shipgen_core.forms.spaces import DEFAULT_FORM
from shipgen_core.geometry.arrays import Array

GROUPS = DEFAULT_FORM.sliders.groups
value = DEFAULT_FORM.sliders.value
faults = DEFAULT_FORM.sliders.faults
HOLD_HELP = "Keep the displacement as a slider moves: the design draft follows, or else the beam"
_SAME_VOLUME = 2e-4
_MOST_STEPS = 5
_POWERS = {"design_draft": 1.4, "beam": 1.0}  # the volume grows about as this power of each


def _displaced(hull: Array) -> float:
    (made,) = DEFAULT_FORM.hulls(hull[None])
    return float(volume(made.body.slices(made.design_draft).below(made.design_draft)))


def _displacing(hull: Array, name: str, wanted: float) -> Array | None:
    """With one size changed until it displaces so many m³: the secant method, on logarithms."""
    power, excess = _POWERS[name], np.log(_displaced(hull) / wanted)
    for _ in range(_MOST_STEPS):
        if abs(excess) < _SAME_VOLUME:
            break
        size, last = value(hull, name), excess
        hull = DEFAULT_FORM.sliders.moved(hull, name, size * np.exp(-excess / power))
        excess = np.log(_displaced(hull) / wanted)
        if value(hull, name) == size or excess == last:
            break
        power = (excess - last) / np.log(value(hull, name) / size)
    return hull if abs(excess) < _SAME_VOLUME else None


def moved(hull: Array, name: str, to: float, hold_volume: bool = False) -> Array:
    """With a slider or a parameter at a value, or as near to it as a valid hull comes.

    A move after which the displacement cannot be held is not made.
    """
    changed = DEFAULT_FORM.sliders.moved(hull, name, to)
    if not hold_volume or not DEFAULT_FORM.sound(np.array([hull, changed])).all():
        return changed
    deeper, longer = (
        value(changed, size) / value(hull, size) for size in ("design_draft", "length")
    )
    by_draft = np.isclose(deeper, [1, longer]).any()
    held = _displacing(changed, "design_draft" if by_draft else "beam", _displaced(hull))
    return hull if held is None else held
