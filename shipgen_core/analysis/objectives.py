"""The seven objectives of Bagazinski and Ahmed (2023). All are minimised, and free of scale."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from ..forms.shipd.checks import as_sound_hulls
from ..forms.shipd.parameters import COLUMN
from ..forms.shipd.slicing import slice_hulls
from ..geometry.arrays import Array
from ..geometry.slices import Slices
from .curvature import gaussian_curvature
from .hydrostatics import volume, waterline_ends, wetted_area
from .maxbox import max_box
from .resistance.michell import wave_drag_area

OBJECTIVES = {
    "wave_drag": "sum of log10 Cw over 4 drafts and 8 speeds",
    "area_half": "ln(wetted area at half depth / LOA²)",
    "area_full": "ln(wetted area at full depth / LOA²)",
    "volume_half": "-ln(volume at half depth / LOA³)",
    "volume_full": "-ln(volume at full depth / LOA³)",
    "max_box": "-(MaxBox volume / volume at full depth)",
    "curvature": "log10(mean |Gaussian curvature| · LOA²)",
}
DRAFTS = (0.25, 0.33, 0.5, 0.67)  # of the depth
FROUDE_NUMBERS = np.linspace(0.10, 0.45, 8)  # on each draft's waterline length
_FLOOR = 1e-12  # keeps logarithms finite


def slice_at_drafts(hulls: Array) -> Iterator[Slices]:
    """Cut at DRAFTS, and at the design draft so that other figures can share the slices."""
    cuts = np.column_stack([np.tile(DRAFTS, (len(hulls), 1)), hulls[:, COLUMN["WL"]]])
    return slice_hulls(hulls, cuts)


def wave_coefficients(slices: Slices, length: float) -> Array:
    """(4, 8): Ship-D's Cw = Rw / (½ρU²·length²), stern closed, for slices cut at DRAFTS."""
    drafts = slices.edges[-1] * np.array(DRAFTS)
    rows = np.abs(slices.edges - drafts[:, None]).argmin(axis=1) * slices.band_rows - 1
    aft, fore = waterline_ends(slices.x[rows], slices.y[rows])
    k0 = 1 / np.outer(fore - aft, FROUDE_NUMBERS**2)
    return wave_drag_area([(slices.below(drafts[-1]).closed(), 0.0)], drafts, k0) / length**2


def objectives_of(slices: Slices, length: float) -> Array:
    """(7,), in the order of OBJECTIVES, for slices cut at DRAFTS."""
    parts = slices.below(0.5 * slices.edges[-1]), slices
    volumes = np.array([volume(part) for part in parts])
    return np.array(
        [
            np.log10(np.maximum(wave_coefficients(slices, length), _FLOOR)).sum(),
            *np.log([wetted_area(part) / length**2 for part in parts]),
            *-np.log(volumes / length**3),
            -max_box(slices).volume / volumes[1],
            np.log10(max(gaussian_curvature(slices, length), _FLOOR)),
        ]
    )


def objectives(hulls: ArrayLike) -> dict[str, Array]:
    """Each objective, (n,), by name, for sound hulls."""
    table = as_sound_hulls(hulls)
    values = [
        objectives_of(*pair) for pair in zip(slice_at_drafts(table), table[:, 0], strict=True)
    ]
    return dict(zip(OBJECTIVES, np.reshape(values, (-1, len(OBJECTIVES))).T, strict=True))
