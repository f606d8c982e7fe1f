"""Ship-D's recipe for drawing hulls (Bagazinski and Ahmed, 2023)."""

import numpy as np

from ...geometry.arrays import Array
from .checks import passes
from .parameters import BITS, COLUMN, CURVES, HIGH, LOW, clear_unused


def plain_draws(count: int, rng: np.random.Generator) -> Array:
    """(count, 45) vectors, uniform in their ranges. About 0.3% are feasible."""
    columns = LOW[:, None] + (HIGH - LOW)[:, None] * rng.random((len(LOW), count))
    columns[BITS] = np.rint(columns[BITS])
    for a in CURVES:  # a curve's linear term is drawn so that it stays inside the hull
        columns[a + 1] = columns[a + 1] / 4 * (1 - columns[a] ** 2 / 16) - columns[a]
    return columns.T


def feasible_draws(count: int, rng: np.random.Generator) -> Array:
    """(count, 45) feasible hulls, a third each: any, flat-bottomed, and without bulbs."""
    kinds = rng.integers(3, size=count)
    hulls = np.empty((count, len(LOW)))
    for kind in range(3):
        wanted = np.flatnonzero(kinds == kind)
        while len(wanted):
            draws = plain_draws(4096, rng)
            if kind == 1:
                draws[:, COLUMN["Beta"]] = 0
                draws[:, COLUMN["Rk"]] = np.abs(draws[:, COLUMN["Rk"]])
            elif kind == 2:
                draws[:, [COLUMN["bit_BB"], COLUMN["bit_SB"]]] = 0
            found = draws[passes(draws, "feasible")][: len(wanted)]
            hulls[wanted[: len(found)]], wanted = found, wanted[len(found) :]
    return clear_unused(hulls)


def infeasible_draws(count: int, rng: np.random.Generator) -> Array:
    """(count, 45) infeasible vectors, a quarter of them with some signs flipped."""
    draws = plain_draws(2 * count + 10, rng)
    flip = (rng.random(draws.shape) < 0.5) & (rng.random((len(draws), 1)) < 0.25)
    flip[:, [0, *BITS]] = False
    draws = np.where(flip, -draws, draws)
    return draws[~passes(draws, "feasible")][:count]
