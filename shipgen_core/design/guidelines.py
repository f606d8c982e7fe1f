"""Rules of thumb for any form's proportions. They are our own, and give way to the brief.

A fair hull can be otherwise, and an optimiser would make it so.
"""

from collections.abc import Callable

import numpy as np

from ..forms.parametric import SIZES, Specification
from ..forms.space import Figures
from ..geometry.arrays import Array
from .brief import Brief

DRAFT_OVER_DEPTH = (0.3, 0.72)
BEAM_OVER_DRAFT = (2.1, 5.0)
LEAST_PRISMATIC = 0.56
LCB_BY_FROUDE = {0.14: 2.5, 0.2: 0.5, 0.3: -1.5, 0.45: -4.0}  # per cent of the waterline
LCB_LATITUDE = 2.0
Guideline = Callable[[Figures], Array]  # (n,) departures; negative within it


def _between(
    figure: Callable[[Figures], Array], low: float, high: float, weight: float
) -> list[Guideline]:
    return [lambda f: weight * (low - figure(f)), lambda f: weight * (figure(f) - high)]


def guidelines(brief: Brief, specification: Specification) -> list[Guideline]:
    """Those for what the brief leaves free."""
    free = {name for name in SIZES if np.ptp(specification.ranges[name])}
    found: list[Guideline] = []
    if brief.lcb is None:
        lcb = np.interp(specification.froude, list(LCB_BY_FROUDE), list(LCB_BY_FROUDE.values()))
        found += _between(lambda f: f["lcb_percent"] - lcb, -LCB_LATITUDE, LCB_LATITUDE, 0.01)
    if brief.prismatic is None:
        found.append(lambda f: 0.3 * (LEAST_PRISMATIC - f["prismatic_coefficient"]))
    if free & {"depth", "draft"}:
        found += _between(lambda f: f["draft"] / f["depth"], *DRAFT_OVER_DEPTH, 1.0)
    if "draft" in free or ("beam" in free and not brief.bwl):
        usual = specification.usual["beam"] / specification.usual["draft"]
        least = min(BEAM_OVER_DRAFT[0], usual)
        most = max(BEAM_OVER_DRAFT[1], usual)
        found += _between(lambda f: f["beam"] / f["draft"], least, most, 0.1)
    return found
