"""Move a hull that breaks a rule to a nearby one that does not."""

from collections.abc import Sequence

import numpy as np

from ...geometry.arrays import Array, quietly
from .checks import TOLERANCE, Grade, excess, passes
from .parameters import BITS, COLUMN, HIGH, LOW

_FREE = np.delete(np.arange(len(LOW)), [0, *BITS])
_UNIT = (HIGH - LOW)[_FREE]  # distances are measured in the parameters' ranges
_NUDGE = 1e-6
_CLEARANCE = 1e-3
_LONGEST_STEP = 0.1
_ROUNDS, _PROJECTIONS = 10, 12


@quietly
def _step(hulls: Array, grade: Grade, held: Sequence[int]) -> Array:
    """(n, free): a short move that satisfies the linearised rules, by successive projection."""
    trials = np.repeat(hulls[:, None], len(_FREE) + 1, axis=1)
    trials[:, 1 + np.arange(len(_FREE)), _FREE] += _NUDGE * _UNIT
    values = excess(trials.reshape(-1, len(LOW)), grade).reshape(*trials.shape[:2], -1)
    slopes = (values[:, 1:] - values[:, :1]) / _NUDGE  # (n, free, rules)
    slopes[~(np.abs(slopes) < 1e4)] = 0  # a jump, not a slope
    slopes[hulls[:, _FREE] == 0] *= 0.01  # a flat bottom should stay flat
    slopes[:, np.isin(_FREE, held)] = 0
    size = np.linalg.norm(slopes, axis=1)
    step, each = np.zeros((len(hulls), len(_FREE))), np.arange(len(hulls))
    for _ in range(_PROJECTIONS):
        expected = values[:, 0] + np.einsum("nf,nfr->nr", step, slopes)
        distance = np.where((expected > TOLERANCE) & (size > 0), expected / size, 0)
        worst = distance.argmax(axis=1)
        gap = distance[each, worst]
        move = np.where(gap > 0, (gap + _CLEARANCE) / size[each, worst], 0)
        step -= move[:, None] * slopes[each, :, worst]
    return step / np.maximum(np.linalg.norm(step, axis=1, keepdims=True) / _LONGEST_STEP, 1)


def repair(hulls: Array, grade: Grade, held: Sequence[int] = (), rounds: int = _ROUNDS) -> Array:
    """(n, 45) hulls moved towards the grade, but not in `held` columns. Some may not reach it."""
    hulls = hulls.copy()
    rows = np.flatnonzero(~passes(hulls, grade))
    if grade == "fair":
        hulls[rows, COLUMN["bit_EP_S"]] = hulls[rows, COLUMN["bit_EP_T"]]
    for _ in range(rounds):
        rows = rows[~passes(hulls[rows], grade)]
        if not len(rows):
            break
        hulls[rows[:, None], _FREE] += _UNIT * _step(hulls[rows], grade, held)
    return hulls
