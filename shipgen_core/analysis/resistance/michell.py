"""Wave drag by Michell's thin-ship integral.

    Rw / (½ρU²) = (8/π) ∫ |A(k, k²/k0)|² · k² / √(k² - k0²) dk,   k from k0 = g/U² up
    A(k, κ) = ∬ ∂y/∂x · exp(ikx - κ·depth) dx dz

A does not depend on speed. It is tabulated once per draft over the wavenumber k and the decay
rate κ, by two matrix products, and each speed integrates along its own curve in that table.
Inside this module, lengths are fractions of the immersed length.
"""

from collections.abc import Sequence
from functools import cache
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from ...geometry.arrays import Array, Indices, clustered
from ...geometry.slices import Slices, lagrange

_CELLS = (64, 128, 256, 512, 1024, 2048)  # along the hull; slow speeds and fine slices need more
_LEAST_K = 2.0  # the grid resolves at least this many times k0
_K_PER_CELL = 1.3  # the highest wavenumber that a grid resolves
_K_STEP = 1.5
_K_STENCIL = np.arange(-2.0, 4.0)
_LOG_DECAY = np.arange(-3.0, 12.5, 0.4)
_DECAY_STENCIL = np.arange(-1.0, 3.0)
_NODE_STEP = 4.5  # under 2π, so the midpoint rule integrates bow-stern interference exactly
_NODE_KNEE = 27.0
_MULTIHULL_NODES = 24  # times as many, for the interference between hulls

_GAUSS, _GAUSS_WEIGHTS = np.polynomial.legendre.leggauss(24)
_DOWN = (0.5 + 0.5 * _GAUSS) ** 4  # depths within a band, crowded under its head


@cache
def _down_weights(rows: int) -> NDArray[np.float32]:
    weights = 2 * _DOWN**0.75 * _GAUSS_WEIGHTS * lagrange(clustered(rows - 1), 1 - _DOWN)
    return weights.T.astype(np.float32)


@cache
def _transform(cells: int) -> NDArray[np.float32]:
    """Takes `_slopes` to ∫ ∂y/∂x · exp(ikx) dx, with real and imaginary parts interleaved."""
    k = _K_STEP * np.arange(_K_STENCIL[0], _K_PER_CELL * cells / _K_STEP + _K_STENCIL[-1] + 1)
    x = (np.arange(cells + 3) - 0.5) / cells - 0.5
    waves = np.exp(1j * np.outer(x, k)) / (cells * np.sinc(k / (2 * np.pi * cells)) ** 2)
    return waves.astype(np.complex64).view(np.float32)


def _slopes(x: Array, y: Array, cells: int) -> NDArray[np.float32]:
    """(rows, cells + 3): each waterline's slope on an even grid, blurred by a quadratic spline.

    Spreading each corner's change of slope keeps a stem or a step at its exact position.
    """
    x = x + 1e-9 * np.arange(x.shape[1])  # so that a step has a finite slope
    slope = np.zeros((len(x), x.shape[1] + 1))
    np.divide(y[:, 1:] - y[:, :-1], x[:, 1:] - x[:, :-1], out=slope[:, 1:-1])
    corner = (slope[:, 1:] - slope[:, :-1]).ravel()
    position = x * cells + 0.5
    cell = position.astype(np.intp)
    past = (position - cell).ravel()
    index = (cell + (cells + 3) * np.arange(len(x))[:, None]).ravel()
    whole, first, second = (
        np.bincount(index, weights, len(x) * (cells + 3))
        for weights in (corner, corner * past, 0.5 * corner * past * past)
    )
    spread = 0.5 * whole - first + second
    spread[1:] += (0.5 * whole + first - 2 * second)[:-1]
    spread[2:] += second[:-2]
    return np.cumsum(spread.reshape(len(x), -1), axis=1).astype(np.float32)


def _decay_weights(edges: Array, drafts: Array, rows: int) -> NDArray[np.float32]:
    """(..., drafts, decay rates, rows): integrates exp(-κ·depth) against each band's rows.

    They are scaled by κ + 1/draft, which levels the table off at both ends of the κ range.
    """
    decay, height = np.exp(_LOG_DECAY)[:, None], np.diff(edges)[..., None, None, :]
    exponent = (decay * height).astype(np.float32)[..., None] * _DOWN.astype(np.float32)
    within = np.exp(-np.minimum(exponent, 40)) @ _down_weights(rows)
    cover = (drafts[..., None] - edges[..., None, 1:])[..., None, :]  # over each band's head
    fade = np.where(cover < -1e-9, 0, np.exp(-np.clip(decay * cover, 0, 25)))
    scale = (fade * height * (decay + 1 / drafts[..., None, None])).astype(np.float32)
    return (scale[..., None] * within).reshape(*scale.shape[:-1], -1)


def _stencil(position: Array, stencil: Array) -> tuple[Indices, NDArray[np.float32]]:
    """The first table index, and the weights from there on, that interpolate at `position`."""
    cell = np.floor(position)
    weights = lagrange(stencil, (position - cell).astype(np.float32).ravel())
    return (cell + stencil[0]).astype(np.intp), weights


def _look_up(table: NDArray[np.complex64], k: Array, decay: Array) -> NDArray[np.complex64]:
    """Interpolate a (drafts, decay rates, wavenumbers) table at points (drafts, speeds, nodes)."""
    drafts, rates, wavenumbers = table.shape
    column, along = _stencil(k / _K_STEP - _K_STENCIL[0], _K_STENCIL)
    level = (np.log(decay) - _LOG_DECAY[0]) / (_LOG_DECAY[1] - _LOG_DECAY[0])
    row, down = _stencil(np.clip(level, 1, rates - 3), _DECAY_STENCIL)
    first = (np.arange(drafts)[:, None, None] * rates + row) * wavenumbers + column
    block = np.arange(len(_DECAY_STENCIL))[:, None] * wavenumbers + np.arange(len(_K_STENCIL))
    values = table.ravel().take(block[..., None] + first.ravel())
    values = (values * down[:, None]).sum(axis=0)
    return (values * along).sum(axis=0).reshape(k.shape)


def _integrate(
    tables: list[tuple[NDArray[np.complex64], float]], drafts: Array, k0: Array, k_max: float
) -> Array:
    """Michell's integral for wavenumbers k0, (drafts, speeds), over each hull's table and y."""
    # Nodes leave k0 quadratically, which cancels the square root there, and then step evenly.
    step = _NODE_STEP / (1 if len(tables) == 1 else _MULTIHULL_NODES)
    u = np.arange(0.5 * step, k_max + _NODE_KNEE, step)
    rise = np.hypot(u, _NODE_KNEE) - _NODE_KNEE
    k0 = k0[..., None]
    dk = np.where(k0 + rise < k_max, step * u / np.hypot(u, _NODE_KNEE), 0)
    k = np.minimum(k0 + rise, k_max)
    decay, root = k * k / k0, np.sqrt(rise * (k + k0))
    waves = [(_look_up(table, k, decay), y) for table, y in tables]
    power = sum(a.real**2 + a.imag**2 for a, _ in waves)
    for (a, y), (b, other) in combinations(waves, 2):
        phase = (y - other) * k * root / k0
        # Where the phase outruns the nodes, its cosine averages to nothing.
        resolved = np.exp(-((2 * (y - other) * k / k0 * step) ** 4))
        power = power + 2 * (a * b.conj()).real * np.cos(phase) * resolved
    parts = power / (decay + 1 / drafts[:, None, None]) ** 2 * k * k / root * dk
    # Beyond the table, the integrand falls off as a blunt end's does, as k⁻³.
    late = k > 0.7 * k_max
    tail = (parts * k**3 * late).sum(axis=-1) / (dk * late).sum(axis=-1) / (2 * k_max**2)
    return 8 / np.pi * (parts.sum(axis=-1) + tail)


def wave_drag_area(hulls: Sequence[tuple[Slices, float]], drafts: Array, k0: Array) -> Array:
    """Rw / (½ρU²), m², for drafts (..., d) at band edges and k0 = g/U², (..., d, speeds), 1/m.

    `hulls` are the bodies that share a wave system, each with its y. A waterline that does not
    close at the stern leaves it open.
    """
    first = hulls[0][0]
    stern = np.min([hull.x[..., 0] for hull, _ in hulls], axis=(0, -1))[..., None, None]
    length = np.max([hull.x[..., -1] for hull, _ in hulls], axis=(0, -1))[..., None, None] - stern
    edges, drafts, k0 = first.edges / length[..., 0], drafts / length[..., 0], k0 * length

    least = max(_LEAST_K * k0.max() / _K_PER_CELL, min(1.5 * first.x.shape[-1], 256))
    cells = next((n for n in _CELLS if n >= least), _CELLS[-1])
    weights, tables = _decay_weights(edges, drafts, first.band_rows), []
    for hull, y in hulls:
        along, out = (
            v.reshape(-1, v.shape[-1]) for v in ((hull.x - stern) / length, hull.y / length)
        )
        spectra = _slopes(along, out, cells) @ _transform(cells)
        table = weights @ spectra.reshape(*hull.z.shape[:-1], 1, hull.z.shape[-1], -1)
        tables.append((table.reshape(-1, *table.shape[-2:]).view(np.complex64), y / length.max()))
    # Below Fn 0.03 the finest grid runs out, and the coefficient fades as the theory's limit, Fn⁴.
    resolved = np.minimum(k0, 0.5 * _K_PER_CELL * cells)
    area = _integrate(
        tables, drafts.ravel(), resolved.reshape(drafts.size, -1), _K_PER_CELL * cells
    )
    return area.reshape(k0.shape) * (resolved / k0 * length) ** 2
