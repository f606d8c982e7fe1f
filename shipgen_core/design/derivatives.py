"""Jacobians by finite differences, for n designs x, (n, v) in the unit cube."""

from collections.abc import Callable, Sequence

import numpy as np

from ..geometry.arrays import Array, Mask

STEP = 2e-3  # well above the noise of single-precision wave drag
_JUMP = 200.0  # a steeper slope is a rule switching on or off


def forward_differences(
    function: Callable[[Array], Sequence[Array]], x: Array, free: Mask, step: float = STEP
) -> tuple[list[Array], list[Array]]:
    """Each of the function's (n, k) values, and their (n, k, v) Jacobians, from one call.

    A slope is zero where the variable is not free, or the function jumps or is undefined.
    """
    rows, columns = np.nonzero(free)
    steps = np.where(x[rows, columns] > 0.5, -step, step)
    trials = np.vstack([x, x[rows]])
    trials[len(x) + np.arange(len(rows)), columns] += steps
    values, jacobians = [], []
    for table in function(trials):
        slopes = np.zeros((len(x), table.shape[1], x.shape[1]))
        slopes[rows, :, columns] = (table[len(x) :] - table[rows]) / steps[:, None]
        values.append(table[: len(x)])
        jacobians.append(np.where(np.abs(slopes) < _JUMP, slopes, 0))
    return values, jacobians


class Secants:
    """Jacobians of a function that is costly, or not quite smooth.

    They are taken over a long step, and reused for nearby designs as in the chord method.
    """

    def __init__(self, function: Callable[[Array], Array], step: float, reuse: float) -> None:
        """`reuse` is the root mean square distance within which a Jacobian serves again."""
        self._function = function
        self._step = step
        self._reuse = reuse
        self._taken: list[tuple[Array, Mask, Array]] = []

    def jacobian(self, x: Array, free: Mask) -> Array:
        """(k, v) at one design."""
        for at, free_there, jacobian in reversed(self._taken):
            alike = (free == free_there).all() and (x == at)[~free].all()
            if alike and np.sum((x - at) ** 2) <= self._reuse**2 * free.sum():
                return jacobian
        _, (jacobians,) = forward_differences(
            lambda trials: [self._function(trials)], x[None], free[None], self._step
        )
        self._taken.append((x, free, jacobians[0]))
        return jacobians[0]
