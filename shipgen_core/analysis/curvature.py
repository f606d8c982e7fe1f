"""Gaussian curvature: how much double curvature the plating needs."""

import numpy as np

from ..geometry.slices import ROWS, Slices

TIGHTEST = 0.02  # radius over length; anything tighter is a casting or a seam, not a plate


def _corners(values: np.ndarray) -> tuple[np.ndarray, ...]:
    """Each block of 2 by 2 neighbours in (bands, rows, columns), going round it."""
    return values[:, :-1, :-1], values[:, :-1, 1:], values[:, 1:, 1:], values[:, 1:, :-1]


def gaussian_curvature(slices: Slices, length: float) -> float:
    """The area-weighted mean of |K|·length² over the side's plating.

    |K| dA is the area that the surface normal sweeps on the unit sphere. Creases are left out
    and |K| is capped, so that edges and points do not dominate and the mean converges.
    """
    sloping = np.arange(1, len(slices.z)) % ROWS != 0  # not the level strips between bands
    shape = (-1, ROWS - 1, slices.x.shape[1] - 1)
    areas = (slices.panel_areas[sloping] / length**2).astype(np.float32).reshape(shape)
    nx, ny, nz = (slices.panels[:, sloping] / length**2).astype(np.float32).reshape(3, *shape)
    # Heading and the sine of elevation map the sphere to a plane, keeping areas.
    a, b, c, d = _corners(np.arctan2(nx, ny))
    e, f, g, h = _corners(nz / np.maximum(areas, 1e-30))
    swept = 0.5 * np.abs((c - a) * (h - f) - (d - b) * (g - e))
    whole = np.logical_and.reduce(_corners(areas > 1e-14))
    cells = 0.25 * np.add.reduce(_corners(areas)) * whole
    # The blocks stop half a panel short of a band's edges, so scale each band to its full area.
    bands = np.minimum(swept, cells / TIGHTEST**2).sum(axis=(1, 2))
    shares = areas.sum(axis=(1, 2)) / areas.sum()
    return float(shares @ (bands / np.maximum(cells.sum(axis=(1, 2)), 1e-30)))
