"""What a hull must meet. The optimiser, the exact checks and the messages read the same list."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..forms.space import Figures
from ..geometry.arrays import Array, quietly
from .intact import CRITERIA

TOLERANCES = {
    "volume": 1e-3,
    "lcb_percent": 1e-3,
    "block_coefficient": 2e-3,
    "prismatic_coefficient": 3e-3,
}
SIZE_TOLERANCE = 5e-4
CRITERION_SCALE = 0.1  # the error of a criterion that is wholly missed
_LIMIT_SCALE = 0.02  # and of a limit that is missed by a standard deviation
_BEST = "the best of those had"


@dataclass(frozen=True)
class Constraint:
    """On one figure. Its error is of the order of a relative one, and positive for too much."""

    figure: str
    error: Callable[[Figures], Array]
    missed: Callable[[Figures], str]  # what was asked, and what the best hull reached
    tolerance: float | None = None  # either way, for an equality

    @quietly
    def excess(self, figures: Figures) -> Array:
        """At most zero where it holds."""
        error = self.error(figures)
        return error if self.tolerance is None else np.abs(error) - self.tolerance


def equal(figure: str, wanted: float) -> Constraint:
    def error(figures: Figures) -> Array:
        value = figures[figure]
        return (value - wanted) / 100 if figure == "lcb_percent" else np.log(value / wanted)

    asked = f"a {figure.replace('_', ' ')} of {wanted:.6g}"
    tolerance = TOLERANCES.get(figure, SIZE_TOLERANCE)
    return Constraint(figure, error, lambda f: f"{asked}; {_BEST} {f[figure]:.5g}", tolerance)


def least_gm(least: Callable[[Figures], Array | float]) -> Constraint:
    return Constraint(
        "gm",
        lambda f: (least(f) - f["gm"]) / f["km"],
        lambda f: f"a GM of {least(f):.4g} m (the least GM; see gm and kg); {_BEST} {f['gm']:.4g}",
    )


def room_for(breadth: float) -> Constraint:
    return Constraint(
        "box",
        lambda f: (breadth - f["box"]) / f["beam"],
        lambda f: f"room for a box {breadth:g} m broad; {_BEST} {f['box']:.5g}",
    )


def shallower_than(share: float) -> Constraint:
    """Of the nominal length."""
    return Constraint(
        "depth",
        lambda f: np.log(f["depth"] / (share * f["nominal_length"])),
        lambda _: f"the usual depth of {share} LOA, which any favour lifts",
    )


def limit(objective: str, most: float, deviation: float) -> Constraint:
    return Constraint(
        objective,
        lambda f: _LIMIT_SCALE * (f[objective] - most) / deviation,
        lambda f: f"the limit {objective}={most:g}; the best was {f[objective]:.4g}",
    )


def criterion(name: str) -> Constraint:
    """With a margin, so that the hull still meets it as a mesh, whose errors grow with the beam."""
    least = CRITERIA[name].least
    angle = CRITERIA[name].unit == "°"
    unit = CRITERIA[name].unit if angle else f" {CRITERIA[name].unit}"

    def needed(figures: Figures) -> Array | float:
        return least * (1.02 if angle else 1.01 + 0.001 * figures["beam"])

    def missed(f: Figures) -> str:
        asked = f"the IMO criterion for {name}, {least:g}{unit} ({needed(f):.3g} with our margin)"
        remedy = "lower kg, change the proportions, or lift the rule with a gm of none"
        return f"{asked}; {_BEST} {f[name]:.3g}{unit} with a KG of {f['kg']:.4g} m; {remedy}"

    return Constraint(name, lambda f: CRITERION_SCALE * (needed(f) - f[name]) / least, missed)
