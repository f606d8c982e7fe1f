"""A hull's exact side as a smooth map from heights z and places t along each waterline."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Protocol

import numpy as np

from .arrays import Array, Indices, cross, norm

CREASE = np.radians(10)
_EVENNESS = 2.0  # the weight of distance against curvature in spacing points


@dataclass(frozen=True)
class Rows:
    """Waterlines. Their `anchors`, (rows, k), are the x of features that they all share."""

    z: Array
    anchors: Array
    half_breadth: Callable[[Array], Array]
    ledge: Callable[[Array], tuple[Indices, Array]] | None = None  # its rows, and their range of y

    def x(self, t: Array) -> Array:
        """(rows, columns) at places t, which run from 0 to 1 evenly through the anchors."""
        pieces = self.anchors.shape[1] - 1
        piece = np.minimum((t * pieces).astype(int), pieces - 1)
        share = t * pieces - piece
        # A blunt end's breadth grows as the root of the distance from it.
        share = np.select([piece == 0, piece == pieces - 1], [share**2, share * (2 - share)], share)
        return self.anchors[:, piece] * (1 - share) + self.anchors[:, piece + 1] * share

    def points(self, x: Array, near: Array | None = None) -> Array:
        """(3, rows, columns), ending at the stem. On a ledge, y keeps as `near` as it can."""
        points = np.array([x, self.half_breadth(x), self.z[:, None] + 0 * x])
        if self.ledge:
            rows, bounds = self.ledge(x)
            wanted = points[1] if near is None else near
            points[1, rows, 1:] = np.clip(wanted[rows], *bounds)[:, 1:]
        points[1, :, -1] = 0
        return points

    def __call__(self, t: Array) -> Array:
        return self.points(self.x(t))


class Loft(Protocol):
    """A side that is smooth between the heights of its seams."""

    length: float
    seams: Array

    def levels(self) -> Array:
        """Heights that resolve the shape, with the seams among them."""

    def rows(self, z: Array) -> Rows: ...


def turning(a: Array, b: Array) -> Array:
    return np.arctan2(norm(cross(a, b)), (a * b).sum(axis=0))


@dataclass(frozen=True)
class Spacing:
    """Where to put points along a line: `marks` on it, and the `effort` needed up to each."""

    marks: Array
    effort: Array

    @property
    def total(self) -> float:
        return float(self.effort[-1])

    def at(self, shares: Array) -> Array:
        return np.interp(shares * self.total, self.effort, self.marks)

    def scaled(self, factors: Array) -> "Spacing":
        """With the effort multiplied by factors that apply to equal parts of it."""
        shares = np.linspace(0, 1, 8 * len(factors) + 1)
        factor = np.interp(shares[1:] - shares[1] / 2, shares[4::8], factors)
        return Spacing(self.at(shares), np.append(0, np.cumsum(factor)))


def _spacing(marks: Array, points: Array) -> Spacing:
    """For (3, lines, marks) points of unit size. A chord's error grows with turn times length."""
    chords = np.diff(points)
    turn = np.pad(turning(chords[..., :-1], chords[..., 1:]), ((0, 0), (1, 1)), mode="edge")
    lengths = norm(chords)
    effort = np.sqrt(0.5 * (turn[:, 1:] + turn[:, :-1]) * lengths) + _EVENNESS * lengths
    return Spacing(marks, np.append(0, np.cumsum(np.mean(effort**3, axis=0) ** (1 / 3) + 1e-9)))


def spacings(loft: Loft) -> tuple[Spacing, list[Spacing]]:
    """Along the waterlines, and up each patch."""
    z, t = loft.levels(), np.linspace(0, 1, 21 * 6 + 1)
    points = loft.rows(z)(t) / loft.length
    points[1] /= max(4 * points[1].max(), 1)  # or a swollen bow would take every point
    upright = points[..., ::2].transpose(0, 2, 1)
    patches = [slice(foot, head + 1) for foot, head in pairwise(np.searchsorted(z, loft.seams))]
    return _spacing(t, points[:, ::2]), [_spacing(z[rows], upright[..., rows]) for rows in patches]


def stacked(pieces: list[Array]) -> tuple[Array, tuple[int, ...]]:
    """The rows of all the patches, without repeating a seam, and the seams' places among them."""
    seams = np.cumsum([0, *(len(piece) - 1 for piece in pieces)])
    return np.concatenate([pieces[0][:1], *(piece[1:] for piece in pieces)]), tuple(seams.tolist())
