"""Whether hulls meet a target by the exact evaluators, and if not, what is in the way."""

import numpy as np

from ..forms.shipd.checks import check, passes
from ..geometry.arrays import Array, Mask
from .problem import Figures, Problem

TOLERANCES = {
    "volume": 1e-3,
    "lcb_percent": 1e-3,
    "block_coefficient": 2e-3,
    "prismatic_coefficient": 3e-3,
}
SIZE_TOLERANCE = 5e-4


def _errors(problem: Problem, figures: Figures) -> dict[str, Array]:
    """For each figure and demand, each hull's miss: above zero is too much."""
    residuals, demands = problem.misses(figures)
    slack = [TOLERANCES.get(name, SIZE_TOLERANCE) for name in problem.target.figures]
    names = [*problem.target.figures, *problem.demands]
    return dict(zip(names, np.hstack([np.abs(residuals) - slack, demands]).T, strict=True))


def obstacle(problem: Problem, hulls: Array, met: int) -> str:
    """Which demand turned most hulls away, and the best value reached."""
    fair = passes(hulls, "fair")
    if not fair.any():
        faults = [
            violation.message
            for verdict in check(np.nan_to_num(hulls))
            for violation in verdict.violations
        ]
        return f"no candidate was fair; most often, {max(faults, key=faults.count)}"
    figures = problem.measured(hulls[fair])
    errors = _errors(problem, figures)
    missed = {name: ~(error <= 0) for name, error in errors.items()}
    if met > 0.5 * fair.sum():
        return "the brief leaves too little freedom for more that really differ"
    # The demands give way to the sizes, so one that is missed as often is the cause.
    name = max(missed, key=lambda name: (missed[name].sum(), np.nanmin(errors[name])))
    best = np.nan_to_num(np.where(missed[name], errors[name], np.nan), nan=np.inf).argmin()
    if name == "gm":
        asked = f"a GM of {problem.least_gm(figures)[best]:.4g} m (gm, kg)"
    elif name == "box":
        asked = f"room for a box {problem.target.brief.box[1]:g} m broad"  # type: ignore[index]
    else:
        asked = f"a {name.replace('_', ' ')} of {problem.target.figures[name]:.6g}"
    share = f"{missed[name].sum()} of {fair.sum()} fair candidates"
    return f"{share} missed {asked}; the best of those had {figures[name][best]:.5g}"


def meets(problem: Problem, hulls: Array) -> Mask:
    """(n,): which hulls are fair and meet the whole target, by the exact evaluators."""
    good = passes(hulls, "fair")
    if good.any():
        good[good] = np.all(
            [e <= 0 for e in _errors(problem, problem.measured(hulls[good])).values()], axis=0
        )
    return good
