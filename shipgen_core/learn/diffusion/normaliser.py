"""The quantile normaliser: design vectors to and from codes that are roughly standard normal."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from ...forms.shipd.form import Form
from ...forms.shipd.parameters import BITS, BULBS, COLUMN, CURVES, SHIPD_LENGTH, clear_unused
from ...geometry.arrays import Array, Mask

WIDTH = 44  # LOA only scales a hull, so it is left out
KNOTS = np.linspace(-3, 3, 241)  # codes at which quantiles are stored
_TABLE = np.linspace(-6, 6, 1201)
_CDF = np.array([NormalDist().cdf(code) for code in _TABLE])
_BD, _BC, _BS, _BT, _POST = (COLUMN[name] for name in ("Bd", "Bc", "Bs", "Bc_trans", "Kappa_SB"))


def normal_cdf(codes: Array) -> Array:
    return np.interp(codes, _TABLE, _CDF)


def _columns(hulls: Array, relative: bool) -> Array:
    """(n, 44) values to normalise, with NaN for those that say nothing."""
    values = hulls.copy()
    for bit, columns in BULBS.items():
        values[hulls[:, bit] == 0, columns] = np.nan
    values[:, CURVES + 1] += hulls[:, CURVES]
    if relative:
        values[:, _POST] = np.nan
        values[:, _BC] /= hulls[:, _BD]
        values[:, _BT] /= hulls[:, _BD] * hulls[:, _BS]
    return values[:, 1:]


@dataclass(frozen=True)
class Normaliser:
    """A value that many hulls share, such as a bit or zero deadrise, owns a range of codes.

    It encodes to the middle of that range and decodes from all of it, so it comes back exactly.
    A curve's two coefficients nearly cancel, so the second is coded as their sum.
    With `relative`, chine breadths are coded as shares of the deck breadths that they follow,
    and a sternpost is not coded at all, but set flush with the counter.
    """

    quantiles: Array  # (44, KNOTS)
    relative: bool

    @classmethod
    def fit(cls, hulls: Array, relative: bool) -> "Normaliser":
        columns = _columns(hulls, relative).T
        known = [column[~np.isnan(column)] for column in columns]
        shares = normal_cdf(KNOTS)
        shares[[0, -1]] = 0, 1
        quantiles = [np.quantile(values if len(values) else 0.0, shares) for values in known]
        return cls(np.array(quantiles), relative)

    def idle(self, hulls: Array) -> Mask:
        """(n, 44): the codes that do not affect a hull, such as those of an absent bulb."""
        return np.isnan(_columns(hulls, self.relative))

    def encode(self, hulls: Array, rng: np.random.Generator) -> Array:
        """(n, 44) codes. The idle ones are noise."""
        codes = []
        for values, quantiles in zip(_columns(hulls, self.relative).T, self.quantiles, strict=True):
            lowest = np.interp(np.nextafter(values, -np.inf), quantiles, KNOTS)
            highest = np.interp(values, quantiles, KNOTS)
            code = np.interp(0.5 * (normal_cdf(lowest) + normal_cdf(highest)), _CDF, _TABLE)
            codes.append(np.where(np.isnan(values), rng.standard_normal(len(values)), code))
        return np.column_stack(codes)

    def decode(self, codes: np.ndarray) -> Array:
        """(n, 45) design vectors with LOA = 10."""
        columns = [np.interp(c, KNOTS, q) for c, q in zip(codes.T, self.quantiles, strict=True)]
        hulls = np.column_stack([np.full(len(codes), SHIPD_LENGTH), *columns])
        hulls[:, BITS] = np.rint(hulls[:, BITS])
        hulls[:, CURVES + 1] -= hulls[:, CURVES]
        if self.relative:
            hulls[:, _BC] *= hulls[:, _BD]
            hulls[:, _BT] *= hulls[:, _BD] * hulls[:, _BS]
            hulls[:, _POST] = Form(hulls).flush_sternpost()
        return clear_unused(hulls)
