"""The 45 parameters that come nearest to a given hull."""

from itertools import product

import numpy as np

from ..forms.shipd.checks import excess, passes
from ..forms.shipd.form import Form
from ..forms.shipd.variables import BULB_VARIABLES, RANGES, SWITCHES, build, overhangs
from ..forms.shipd.waterline import waterlines
from ..geometry.arrays import Array, norm, quietly
from ..geometry.slices import Slices
from ..jobs import Job, Progress
from .steps import FIRM, constrained_step, differences, nearest_rules

_LEVELS = np.linspace(0.07, 0.99, 18) ** 1.4  # of the depth
_STATIONS = 0.5 - 0.5 * np.cos(np.linspace(0.12, np.pi - 0.12, 30))  # of each waterline
_WIDER = {
    **{
        "Lb": (0.05, 0.8),
        "run": (0.05, 0.999),
        "chine": (0.3, 1.2),
        "bilge": (0.0, 4.0),
        "rake": (-0.3, 2.0),
    },
    **{"Bs": (0.001, 1.0), "Kappa_stern": (0.01, 1.0), "Atrans": (-1.0, 1.5), "foot": (0.02, 2.0)},
    **{
        "keel_entry": (0, 1.3),
        "middle_entry": (0, 1.3),
        "deck_entry": (0, 1.6),
        "Lbb": (0.0, 0.09),
    },
    **{
        "Beta": (0.05, 60.0),
        "Rc_trans": (0.0, 1.0),
        "transom_rise": (0.001, 0.95),
        "fore_sweep": (-1.0, 0.5),
        "bulb_breadth": (0.1, 1.3),
        "Hbb": (0.2, 0.85),
    },
}
_FIRST = {"Beta": 10, "chine": 0.9, "bilge": 0.5, "Rk": 0.7, "transom_rise": 0.25, "Rc_trans": 0.2}
_HEATS = ((8, 5), (3, 14))  # so many starts take so many steps


class _Gauge:
    """Waterlines of the given hull, against which a parametric one is measured."""

    def __init__(self, slices: Slices, depth: float) -> None:
        self.aft, self.length, self.z = slices.x.min(), np.ptp(slices.x), depth * _LEVELS
        rows = np.abs(slices.z - self.z[:, None]).argmin(axis=1)
        self.z, self.ends = slices.z[rows], slices.x[rows][:, [0, -1]]
        self.x = self.ends[:, :1] + np.diff(self.ends) * _STATIONS
        self.y = np.array(
            [
                np.interp(x, slices.x[row], slices.y[row])
                for x, row in zip(self.x, rows, strict=True)
            ]
        )
        # A gap in breadth counts by how squarely it meets the surface, and by the area around it.
        level = np.minimum(rows, len(slices.z) - 2)
        level -= (level + 1) % slices.band_rows == 0
        panels = slices.panels[:, level]
        square = np.abs(panels[1]) / (norm(panels) + 1e-300)
        facing = [
            np.interp(x, slices.x[row, 1:], s)
            for x, row, s in zip(self.x, level, square, strict=True)
        ]
        area = np.gradient(self.x, axis=1) * np.gradient(self.z)[:, None]
        self.weight = np.sqrt(np.maximum(facing, 0.05) * area / area.sum())

    @quietly
    def gaps(self, hulls: Array) -> Array:
        """(n, k) weighted gaps, in hundredths of the length, with the aft ends together."""
        form, count = Form(hulls), len(self.z)
        lines = waterlines(form.repeated(count), np.tile(self.z, len(hulls)))[:, None]
        stem = np.repeat(self.aft + form.length + overhangs(form)[1], count)[:, None]
        fore = lines.entrance.origin + np.minimum(lines.entrance.bulge.tip, 0)
        aft = lines.run.origin - np.minimum(lines.run.bulge.tip, 0)
        x = np.minimum(stem - np.tile(self.x, (len(hulls), 1)), aft - 1e-9 * self.length)
        breadths = (lines.half_breadth(x).reshape(-1, *self.y.shape) - self.y) * self.weight
        ends = ((stem - np.hstack([aft, fore])).reshape(-1, *self.ends.shape) - self.ends) * 0.012
        return (
            100
            / self.length
            * np.hstack([breadths.reshape(len(hulls), -1), ends.reshape(len(hulls), -1)])
        )


def nearest_hull(slices: Slices, depth: float) -> Job[Array | None]:
    """(45,) sound parameters of the same overall length and depth, if any were found."""
    gauge, beam = _Gauge(slices, depth), 2 * slices.y.max()
    sizes = np.array([[1, 1], [0.75, 1.05], [1, 1], [0.25, 0.85]]) * [
        [gauge.length],
        [beam],
        [depth],
        [depth],
    ]
    ranges = (RANGES | _WIDER | dict.fromkeys(SWITCHES, (0, 1))).values()
    low, high = np.vstack([sizes, *ranges]).T
    first = {name: 0.5 * sum(ends) for name, ends in RANGES.items()} | _FIRST
    start = [gauge.length, beam, depth, 0.55 * depth, *first.values(), *[0] * len(SWITCHES)]
    x = np.tile((start - low) / np.where(high > low, high - low, 1), (2 ** len(SWITCHES), 1))
    x[:, -len(SWITCHES) :] = list(product((0, 1), repeat=len(SWITCHES)))

    def hulls(x: Array) -> Array:
        return build(low + (high - low) * x, {})

    def values(x: Array) -> list[Array]:
        return [gauge.gaps(hulls(x)), excess(hulls(x), "sound")]

    def merit(x: Array) -> Array:
        gaps, rules = values(x)
        return np.nan_to_num(
            (gaps**2).sum(axis=1) + (rules > 1e-9).any(axis=1) + rules.clip(0).sum(axis=1), nan=1e9
        )

    for heat, (count, steps) in enumerate(_HEATS):
        x = x[merit(x).argsort()[:count]]
        free = np.tile(high > low, (count, 1))
        free[:, -len(SWITCHES) :] = False
        for switch, columns in BULB_VARIABLES.items():
            free[x[:, switch] == 0, columns] = False
        reach = np.full((count, 1), 0.25)
        for done in range(steps):
            yield Progress("Fitting parameters", heat + done / steps, len(_HEATS))
            (gaps, slopes), rules = differences(values, x, free)
            across, (past, normals) = slopes.transpose(0, 2, 1), nearest_rules(*rules)
            curvature = across @ slopes + (1e-4 / reach[..., None]) * np.eye(x.shape[1])
            gradient = (across @ np.nan_to_num(gaps)[..., None])[..., 0]
            bounds = np.maximum(-x, -reach) * free, np.minimum(1 - x, reach) * free
            step = constrained_step(
                curvature, gradient, past, normals, np.full(past.shape[1], FIRM), *bounds
            )
            trials = x + np.array([1, 0.5, 0.2, 0])[:, None, None] * step
            best = merit(trials.reshape(-1, x.shape[1])).reshape(-1, count).argmin(axis=0)
            x, reach = (
                trials[best, np.arange(count)],
                np.minimum(reach * np.array([1.3, 0.7, 0.4, 0.2])[best, None], 0.3),
            )
    found = hulls(x[merit(x).argsort()])
    return next(iter(found[passes(found, "sound")]), None)
