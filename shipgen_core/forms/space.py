"""A design space: named, bounded variables that give batches of hulls.

A design is a point `x` of the unit cube, whose coordinates are shares of the variables' ranges.
`build` turns n designs into a table with a row for each hull, and every other method reads that.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..geometry.arrays import Array, Mask
from ..geometry.hull import Hull
from ..geometry.slices import Slices

Figures = Mapping[str, Array]  # (n,) each, by the names of an evaluation's


@dataclass(frozen=True)
class Variable:
    """It is held if its range is one value."""

    name: str
    low: float
    high: float
    switch: bool = False  # takes only the ends of its range
    raced: bool = False  # a switch whose worth shows only once the hull is tuned to it


@dataclass(frozen=True)
class Sizes:
    """Of n hulls, each (n,), in m."""

    length: Array  # overall
    beam: Array
    depth: Array
    draft: Array
    stern: Array  # x of the aftmost point


class DesignSpace(ABC):
    """The coarse geometry must vary continuously with x, since it is differenced.

    A hull that is too broken to have any may give NaN.
    """

    def __init__(self, variables: Sequence[Variable], parent: Array | None = None) -> None:
        """`parent` is the variables' values for a hull that the designs are to resemble."""
        self.variables = tuple(variables)
        self.low = np.array([variable.low for variable in variables], dtype=float)
        self.span = np.array([variable.high for variable in variables]) - self.low
        self.switches = np.array([variable.switch for variable in variables])
        self.raced = np.array([variable.raced for variable in variables]) & (self.span > 0)
        self.parent = None if parent is None else self.shares(parent)

    def values(self, x: Array) -> Array:
        """The variables in their own units."""
        return self.low + self.span * x

    def shares(self, values: Array) -> Array:
        """The nearest designs. A value of NaN gets the middle of its range."""
        x = (values - self.low) / np.where(self.span > 0, self.span, np.inf)
        x = np.clip(np.nan_to_num(x, nan=0.5), 0, 1)
        return np.where(self.switches, x.round(), x)

    def bounds(self, x: Array) -> tuple[Array, Array]:
        """The box within which each design can move continuously."""
        free = (self.span > 0) & ~self.switches
        return np.where(free, 0, x), np.where(free, 1, x)

    def build(self, x: Array) -> Array:
        """(n, any): the table that defines the hulls."""
        return self.values(x)

    @abstractmethod
    def hulls(self, table: Array) -> list[Hull]:
        """The exact hulls, with their design drafts. They must be sound."""

    @abstractmethod
    def sizes(self, table: Array) -> Sizes: ...

    @abstractmethod
    def sketch(self, table: Array) -> Slices:
        """One coarse batch of the hulls below their design drafts."""

    @abstractmethod
    def waterlines(self, table: Array, z: Array, segments: int) -> tuple[Array, Array]:
        """x and half-breadths, (n, k, points) from stern to bow, at (n, k) heights.

        Each end of a waterline has about so many segments.
        """

    def rules(self, table: Array) -> Array:
        """(n, k): by how much each rule of the space is broken; negative where it holds."""
        return np.zeros((len(table), 0))

    def valid(self, table: Array) -> Mask:
        """(n,): which hulls break no rule, and so may be handed over."""
        return np.all(self.rules(table) <= 0, axis=1)

    def faults(self, table: Array) -> list[str]:
        """Each rule that each hull breaks, in words."""
        return [f"rule {rule} is broken" for rule in np.nonzero(~(self.rules(table) <= 0))[1]]

    def sound(self, table: Array) -> tuple[Array, Mask]:
        """The nearest hulls that have a surface to measure, and for which rows one was found."""
        return table, np.ones(len(table), dtype=bool)

    def guidelines(self, x: Array, table: Array, figures: Figures) -> Array:
        """(n, k) departures from the rules of thumb for these variables; negative within them.

        A departure of 0.01 should be one that a designer would notice.
        """
        return np.zeros((len(table), 0))
