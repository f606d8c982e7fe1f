"""The seven objectives of Bagazinski and Ahmed (2023). All are minimised, and free of scale."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

import numpy as np

from ..errors import ShipGenError
from ..forms.hulls import HullLike, each_hull
from ..geometry.arrays import Array
from ..geometry.hull import Hull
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


def slice_at_drafts(hulls: Sequence[Hull], objectives: bool = True) -> Iterator[Slices]:
    """Up to the deck, cut at any design draft and, for the `objectives`, at DRAFTS."""
    shares = np.array(DRAFTS if objectives else ())
    for kind, group in groupby(hulls, lambda hull: type(hull.body)):
        batch = list(group)
        cuts = [[*hull.depth * shares, hull.draft or hull.depth] for hull in batch]
        stacks = kind.slice_each([hull.body for hull in batch], cuts)
        yield from (stack.below(hull.depth) for hull, stack in zip(batch, stacks, strict=True))


def wave_coefficients(slices: Slices, length: float) -> Array:
    """(4, 8): Ship-D's Cw = Rw / (½ρU²·length²), stern closed, for slices cut at DRAFTS."""
    drafts = slices.edges[-1] * np.array(DRAFTS)
    rows = np.abs(slices.edges - drafts[:, None]).argmin(axis=1) * slices.band_rows - 1
    aft, fore = waterline_ends(slices.x[rows], slices.y[rows])
    k0 = 1 / np.outer(fore - aft, FROUDE_NUMBERS**2)
    return wave_drag_area([(slices.below(drafts[-1]).closed(), 0.0)], drafts, k0) / length**2


def _half(slices: Slices) -> Slices:
    return slices.below(0.5 * slices.edges[-1])


def _wave_drag(slices: Slices, length: float) -> float:
    return np.log10(np.maximum(wave_coefficients(slices, length), _FLOOR)).sum()


def _curvature(slices: Slices, length: float) -> float:
    return np.log10(max(gaussian_curvature(slices, length), _FLOOR))


# Each from a hull's slices, cut at DRAFTS, and its nominal length.
MEASURES: dict[str, Callable[[Slices, float], float]] = {
    "wave_drag": _wave_drag,
    "area_half": lambda slices, length: np.log(wetted_area(_half(slices)) / length**2),
    "area_full": lambda slices, length: np.log(wetted_area(slices) / length**2),
    "volume_half": lambda slices, length: -np.log(volume(_half(slices)) / length**3),
    "volume_full": lambda slices, length: -np.log(volume(slices) / length**3),
    "max_box": lambda slices, _: -max_box(slices).volume / volume(slices),
    "curvature": _curvature,
}


def objectives_of(slices: Slices, length: float) -> Array:
    """(7,), in the order of OBJECTIVES."""
    if len(_half(slices).hulls()) > 1:
        raise ShipGenError("the objectives are those of a single hull, and this has several")
    return np.array([MEASURES[name](slices, length) for name in OBJECTIVES])


def objectives(hulls: HullLike | Sequence[HullLike]) -> dict[str, Array]:
    """Each objective, (n,), by name, for single hulls of any origin."""
    given = each_hull(hulls)
    values = [
        objectives_of(slices, hull.body.nominal_length)
        for hull, slices in zip(given, slice_at_drafts(given), strict=True)
    ]
    return dict(zip(OBJECTIVES, np.reshape(values, (-1, len(OBJECTIVES))).T, strict=True))
