"""The IMO's general intact stability criteria as figures of a design: exact, and estimated."""

import numpy as np

from ..analysis.criteria import DEGREES, Curve, criteria
from ..analysis.stability import intact_criteria
from ..forms.space import DesignSpace, Sizes
from ..geometry.arrays import Array, quietly
from ..geometry.hull import Hull

# The six criteria by name, for a hull that has no openings.
CRITERIA = {each.name: each for each in criteria([Curve(0 * DEGREES, 0.0, 90.0)], judged=False)}
*_, INITIAL_GM = CRITERIA
_SPACING = 5.0  # degrees
HEELS = np.arange(0, 61, _SPACING)
_WET_LEVELS, _DRY_LEVELS, _SEGMENTS = 12, 10, 8
_ITERATIONS = 3


def exact_criteria(hull: Hull, kg: float) -> dict[str, float]:
    found = intact_criteria(hull, hull.design_draft, kg)
    return {name: criterion.value for name, criterion in zip(CRITERIA, found, strict=True)}


def _layers(sizes: Sizes) -> tuple[Array, Array]:
    """(n, k) middles and thicknesses of level layers, some of which end at the draft."""
    wet = np.linspace(0, sizes.draft, _WET_LEVELS + 1, axis=1)
    dry = np.linspace(sizes.draft, sizes.depth, _DRY_LEVELS + 1, axis=1)
    edges = np.hstack([wet, dry[:, 1:]])
    return 0.5 * (edges[:, 1:] + edges[:, :-1]), np.diff(edges)


@quietly
def cross_curves(space: DesignSpace, table: Array) -> Array:
    """(n, HEELS): KN in m at the design displacement, free to trim, from coarse waterlines.

    The hull is a bundle of transverse rods, each of which the heeled water cuts at one point.
    Newton's method finds the height and slope of the water for all heels at once.
    """
    sizes = space.sizes(table)
    z, dz = _layers(sizes)
    x, y = space.waterlines(table, z, _SEGMENTS)
    section = np.diff(x) * dz[..., None]
    x, y = (0.5 * (v[..., 1:] + v[..., :-1]) for v in (x, y))
    upright = 2 * (y * section)[:, :_WET_LEVELS]
    volume = upright.sum(axis=(1, 2))[:, None]
    x = x - ((upright * x[:, :_WET_LEVELS]).sum(axis=(1, 2))[:, None] / volume)[..., None]
    z = np.broadcast_to(z[..., None], x.shape)
    x, y, z, section = np.array([x, y, z, section], dtype="f4").reshape(4, len(table), 1, -1)
    moments = (section * np.hstack([np.ones_like(x), x, x * x, z])).transpose(0, 2, 1)

    angle = np.radians(HEELS[1:]).astype(np.float32)
    cos, sin = np.cos(angle), np.sin(angle)
    height = sizes.draft[:, None] * cos
    slope = np.zeros_like(height)
    reach = 0.2 * sizes.depth[:, None]
    for iteration in range(_ITERATIONS + 1):
        level, tilt = ((v / sin).astype(np.float32)[..., None] for v in (height, slope))
        crossing = z * (cos / sin)[:, None] - level - tilt * x  # wet beyond this, to the low side
        edge = np.minimum(np.maximum(crossing, -y), y)
        immersed, lengthwise, _, upwards = ((y - edge) @ moments).transpose(2, 0, 1)
        if iteration == _ITERATIONS:
            break
        cut = (edge == crossing).astype(np.float32)
        area, first, second, _ = (cut @ moments).transpose(2, 0, 1) / sin
        pivot = first / area
        short = volume - immersed
        turn = np.nan_to_num(-(lengthwise + short * pivot) / (second - first * pivot))
        turn = np.clip(turn * sizes.length[:, None], -reach, reach) / sizes.length[:, None]
        height = height + np.clip(short / area, -reach, reach) - turn * np.nan_to_num(pivot)
        slope = slope + turn
    across = 0.5 * ((y * y - edge * edge) @ moments)[..., 0]
    return np.insert((across * cos + upwards * sin) / immersed, 0, 0, axis=1).astype(float)


@quietly
def estimated_criteria(kn: Array, kg: Array) -> dict[str, Array]:
    """CRITERIA from (n, HEELS) cross curves, all but GM. They vary continuously."""
    gz = kn - kg[:, None] * np.sin(np.radians(HEELS))
    strips = 0.5 * np.radians(_SPACING) * (gz[:, 1:] + gz[:, :-1])
    to_30, to_40 = (strips[:, HEELS[1:] <= heel].sum(axis=1) for heel in (30, 40))
    # The vertex of a parabola through the greatest lever and its neighbours.
    top = gz.argmax(axis=1).clip(1, len(HEELS) - 2)
    before, at, after = np.take_along_axis(gz, top[:, None] + [-1, 0, 1], axis=1).T
    offset = 0.5 * (after - before) / np.maximum(2 * at - before - after, 1e-9)
    peak = HEELS[top] + _SPACING * offset.clip(-1, 1)
    values = to_30, to_40, to_40 - to_30, gz[:, HEELS >= 30].max(axis=1), peak
    return dict(zip(CRITERIA, values, strict=False))
