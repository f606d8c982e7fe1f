"""Coefficients (a, b) of the curves a·u² + b·u that run from the keel, u = 0, to the deck."""

from ...geometry.arrays import Array


def through(keel: Array | float, middle: Array, deck: Array) -> tuple[Array, Array]:
    """The curve that, added to `keel`, passes through values at u = 0, ½ and 1."""
    return 2 * (deck + keel) - 4 * middle, 4 * middle - 3 * keel - deck


def bend(total: Array, share: Array) -> tuple[Array, Array]:
    """A curve that changes by `total`, and is monotonic while the bent share is within ±1."""
    return total * share, total * (1 - share)
