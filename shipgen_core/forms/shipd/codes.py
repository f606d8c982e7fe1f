"""The 44 columns that the diffusion model learns. LOA only scales a hull, so it is left out.

A curve's two coefficients nearly cancel, so the second is coded as their sum. With `relative`,
chine breadths are coded as shares of the deck breadths that they follow, and a sternpost is not
coded at all, but set flush with the counter.
"""

import numpy as np

from ...geometry.arrays import Array
from .form import Form
from .parameters import BITS, BULBS, COLUMN, CURVES, SHIPD_LENGTH, clear_unused

_BD, _BC, _BS, _BT, _POST = (COLUMN[name] for name in ("Bd", "Bc", "Bs", "Bc_trans", "Kappa_SB"))


def shape_columns(hulls: Array, relative: bool) -> Array:
    """(n, 44), with NaN for those that say nothing."""
    values = hulls.copy()
    for bit, columns in BULBS.items():
        values[hulls[:, bit] == 0, columns] = np.nan
    values[:, CURVES + 1] += hulls[:, CURVES]
    if relative:
        values[:, _POST] = np.nan
        values[:, _BC] /= hulls[:, _BD]
        values[:, _BT] /= hulls[:, _BD] * hulls[:, _BS]
    return values[:, 1:]


def from_shape_columns(columns: Array, relative: bool) -> Array:
    """(n, 45) design vectors with LOA = 10."""
    hulls = np.insert(columns, 0, SHIPD_LENGTH, axis=1)
    hulls[:, BITS] = np.rint(hulls[:, BITS])
    hulls[:, CURVES + 1] -= hulls[:, CURVES]
    if relative:
        hulls[:, _BC] *= hulls[:, _BD]
        hulls[:, _BT] *= hulls[:, _BD] * hulls[:, _BS]
        hulls[:, _POST] = Form(hulls).flush_sternpost()
    return clear_unused(hulls)
