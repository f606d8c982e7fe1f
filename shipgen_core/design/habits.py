"""What a naval architect would draw.

A fair hull can be otherwise, and an optimiser would make it so. Habits yield to a brief that
cannot be met within them.
"""

from collections.abc import Mapping

import numpy as np

from ..analysis.water import GRAVITY
from ..forms.shipd.form import Form
from ..forms.shipd.variables import INDEX
from ..forms.shipd.waterline import entrance
from ..geometry.arrays import Array
from .target import Target

DRAFT_OVER_DEPTH = (0.3, 0.72)
BEAM_OVER_DRAFT = (2.1, 5.0)
LEAST_PRISMATIC = 0.56
LARGEST_BULB = 0.13  # its section, over the midship section
LCB_LATITUDE = 2.0  # per cent of the waterline, about the usual place for the speed


def _outside(values: Array, low: float, high: float) -> list[Array]:
    return [low - values, values - high]


def habits(target: Target, variables: Array, form: Form, figures: Mapping[str, Array]) -> Array:
    """(n, k) excesses, each positive where a hull departs from a habit."""
    v, brief, bulb = dict(zip(INDEX, variables.T, strict=True)), target.brief, form.bow_bulb
    free = dict(zip(INDEX, target.low < target.high, strict=True))
    froude = target.speeds.mean() / np.sqrt(GRAVITY * target.usual["length"])
    bulb_area = 0.5 * np.pi * bulb.half_breadth * bulb.top
    bow = entrance(form, np.array([[0.3], [0.75]]) * form.depth)
    excesses = [
        form.midship.side_z / form.depth - 0.95,  # the bilge ends below the deck
        form.midship.chine_z / form.depth - 0.9 * v["chine"],  # and the side is the steeper
        *(0.1 * (bow.opening / (3 * bow.inner_y) - 0.97)),  # the entrance never swells
        form.transom.side_z / form.depth - 0.99,
        form.forefoot_z / form.draft - 0.9,  # and the forefoot under water
        0.1 * (v["middle_entry"] - v["deck_entry"]),  # the bow flares
        0.1 * (v["keel_entry"] - v["middle_entry"] - 0.1),
        min(1.3 * froude, 0.42) - v["Lb"],  # a faster hull has a longer entrance
        bulb_area / figures["midship_area"] - LARGEST_BULB,
    ]
    if brief.lcb is None:
        usual = np.interp(froude, [0.14, 0.2, 0.3, 0.45], [2.5, 0.5, -1.5, -4.0])
        excesses += _outside(
            0.01 * (figures["lcb_percent"] - usual), *0.01 * LCB_LATITUDE * np.array([-1, 1])
        )
    if brief.prismatic is None:
        excesses.append(0.3 * (LEAST_PRISMATIC - figures["prismatic_coefficient"]))
    if free["depth"] or free["draft"]:
        excesses += _outside(v["draft"] / v["depth"], *DRAFT_OVER_DEPTH)
    if (free["beam"] and not brief.bwl) or free["draft"]:
        usual = target.usual["beam"] / target.usual["draft"]
        least, most = min(BEAM_OVER_DRAFT[0], usual), max(BEAM_OVER_DRAFT[1], usual)
        excesses += _outside(0.1 * v["beam"] / v["draft"], 0.1 * least, 0.1 * most)
    return np.column_stack(excesses)
