"""The quantile normaliser: design vectors to and from codes that are roughly standard normal."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from ...forms.parametric import ParametricForm
from ...geometry.arrays import Array, Mask

KNOTS = np.linspace(-3, 3, 241)  # codes at which quantiles are stored
_TABLE = np.linspace(-6, 6, 1201)
_CDF = np.array([NormalDist().cdf(code) for code in _TABLE])


def normal_cdf(codes: Array) -> Array:
    return np.interp(codes, _TABLE, _CDF)


@dataclass(frozen=True)
class Normaliser:
    """A value that many hulls share, such as a bit or zero deadrise, owns a range of codes.

    It encodes to the middle of that range and decodes from all of it, so it comes back exactly.
    """

    quantiles: Array  # (width, KNOTS)
    form: ParametricForm

    @property
    def width(self) -> int:
        """The number of codes."""
        return len(self.quantiles)

    @classmethod
    def fit(cls, hulls: Array, form: ParametricForm) -> "Normaliser":
        columns = form.shape_columns(hulls).T
        known = [column[~np.isnan(column)] for column in columns]
        shares = normal_cdf(KNOTS)
        shares[[0, -1]] = 0, 1
        quantiles = [np.quantile(values if len(values) else 0.0, shares) for values in known]
        return cls(np.array(quantiles), form)

    def idle(self, hulls: Array) -> Mask:
        """(n, width): the codes that do not affect a hull, such as those of an absent bulb."""
        return np.isnan(self.form.shape_columns(hulls))

    def encode(self, hulls: Array, rng: np.random.Generator) -> Array:
        """(n, width) codes. The idle ones are noise."""
        codes = []
        for values, quantiles in zip(self.form.shape_columns(hulls).T, self.quantiles, strict=True):
            lowest = np.interp(np.nextafter(values, -np.inf), quantiles, KNOTS)
            highest = np.interp(values, quantiles, KNOTS)
            code = np.interp(0.5 * (normal_cdf(lowest) + normal_cdf(highest)), _CDF, _TABLE)
            codes.append(np.where(np.isnan(values), rng.standard_normal(len(values)), code))
        return np.column_stack(codes)

    def decode(self, codes: np.ndarray) -> Array:
        """Design vectors, at the standard length."""
        columns = [np.interp(c, KNOTS, q) for c, q in zip(codes.T, self.quantiles, strict=True)]
        return self.form.from_shape_columns(np.column_stack(columns))
