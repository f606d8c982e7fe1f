"""Array types, and the few operations on them that numpy lacks."""

from collections.abc import Callable, Iterator
from functools import cache, wraps
from typing import ParamSpec, TypeVar

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Mask = NDArray[np.bool_]
Indices = NDArray[np.intp]
CHUNK = 32_768  # faces or pairs at a time, so that their temporaries fit the cache
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def quietly(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Run a function without numpy's floating-point warnings."""

    @wraps(function)
    def wrapper(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        with np.errstate(all="ignore"):
            return function(*args, **kwargs)

    return wrapper


def chunks(count: int) -> Iterator[slice]:
    """That cover so many items; at least one."""
    return (slice(first, first + CHUNK) for first in range(0, max(count, 1), CHUNK))


def norm(vectors: Array) -> Array:
    """Lengths along the first axis."""
    return np.sqrt(np.einsum("i...,i...->...", vectors, vectors))


def dot(a: Array, b: Array) -> Array:
    """Dot products along the first axis."""
    return np.einsum("i...,i...->...", a, b)


def divided(top: Array, bottom: Array) -> Array:
    """The quotient, or 0 where the divisor is."""
    return top / np.where(bottom == 0, np.inf, bottom)


def unit(vectors: Array) -> Array:
    """Directions along the first axis. A vector of no length stays as it is."""
    return divided(vectors, norm(vectors))


def sums_by(bins: Indices, values: Array, count: int = 0) -> Array:
    """The sum of (n,) values in each of at least so many bins, or of each row of (k, n)."""
    if values.ndim > 1:
        return np.array([sums_by(bins, row, count) for row in values])
    return np.bincount(bins, values, count).astype(float, copy=False)


def cross(a: Array, b: Array) -> Array:
    """Cross products along the first axis."""
    return np.array([a[i] * b[j] - a[j] * b[i] for i, j in ((1, 2), (2, 0), (0, 1))])


@cache
def clustered(intervals: int) -> Array:
    """Points from 0 to 1 that crowd towards both ends, where curves turn fastest."""
    return 0.5 - 0.5 * np.cos(np.linspace(0, np.pi, intervals + 1))


def interpolate(at: Array, known: Array, values: Array) -> Array:
    """np.interp along each row of `known`, (..., points), in one call."""
    at = np.clip(at, known[..., :1], known[..., -1:])
    rows = np.arange(known[..., 0].size).reshape(*known.shape[:-1], 1)
    shift = 2 * (known[..., -1].max() - known[..., 0].min()) * rows
    return np.interp(at + shift, (known + shift).ravel(), values.ravel())
