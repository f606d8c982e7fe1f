"""A parametric form: hulls given by a table of named parameters.

This is all that the generator, the diffusion model and the panels know of such a form.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from numpy.typing import ArrayLike

from ..geometry.arrays import Array, Mask
from ..geometry.hull import Hull
from .sliders import Sliders
from .space import DesignSpace

SIZES = ("length", "beam", "depth", "draft")  # m
FEATURES = ("bow_bulb", "stern_bulb", "transom", "bilge")


@dataclass(frozen=True)
class Parameter:
    """One column of a design vector. The range is what is usual, and not a rule."""

    name: str
    low: float
    high: float
    meaning: str


@dataclass(frozen=True)
class Specification:
    """The part of a brief that bounds a form's variables."""

    usual: Mapping[str, float]  # SIZES and the volume, given or estimated
    ranges: Mapping[str, tuple[float, float]]  # of SIZES
    froude: float  # on the usual length
    features: Mapping[str, object]  # those of FEATURES that are asked for
    fixed: Mapping[str, float]  # parameters
    like: Array | None  # the parameters of a hull to resemble


@dataclass(frozen=True)
class Proportions:
    """What some fixed parameters settle of the main sizes; 0 where they leave it open."""

    length: float = 0  # m
    beam_over_length: float = 0
    depth_over_length: float = 0
    draft_over_depth: float = 0


class ParametricForm(ABC):
    """A table is (n, parameters), and a vector is one of its rows."""

    name: str  # as `--space` has it
    grade: str  # what a valid hull is called
    parameters: tuple[Parameter, ...]
    groups: Mapping[str, Mapping[str, str]]  # for a panel: each parameter's label, by name
    sliders: Sliders
    switches: tuple[str, ...]  # the parameters that are 0 or 1
    lengths: tuple[str, ...]  # those in m
    angles: tuple[str, ...]  # and those in degrees
    standard_length: float  # m, of the model's hulls
    shapely: bool  # whether its valid hulls are like ships, so that it can serve a brief
    relative: bool  # whether `shape_columns` holds ratios of parameters

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(parameter.name for parameter in self.parameters)

    @abstractmethod
    def hulls(self, table: Array) -> list[Hull]:
        """From sound parameters."""

    @abstractmethod
    def scaled(self, table: Array, length: Array | float) -> Array:
        """The same shapes, at nominal lengths in m."""

    @abstractmethod
    def overall_ratio(self, table: Array) -> Array:
        """The overall length of each sound hull, over its nominal length."""

    # Checks

    @abstractmethod
    def sound(self, table: Array) -> Mask:
        """Which hulls have a surface to measure."""

    @abstractmethod
    def valid(self, table: Array) -> Mask:
        """Which may be handed over."""

    @abstractmethod
    def repair(self, table: Array) -> Array:
        """Each hull moved towards the nearest valid one, which it may not reach."""

    @abstractmethod
    def broken(self, table: Array) -> Mask:
        """(n, rules): which of the rules that define the model's data each hull breaks."""

    # The diffusion model

    @abstractmethod
    def shape_columns(self, table: Array) -> Array:
        """What the model learns of each hull, free of scale; NaN where a column has no effect."""

    @abstractmethod
    def from_shape_columns(self, columns: Array) -> Array:
        """The table, at the standard length."""

    @abstractmethod
    def condition(self, specification: Specification, vector: Array) -> tuple[Array, Mask]:
        """The vector with what a specification settles, and which shape columns those are."""

    # Design spaces

    @abstractmethod
    def check_fixed(self, fixed: Mapping[str, float], features: Mapping[str, object]) -> None:
        """Refuse parameters that cannot be held, or that contradict the features."""

    @abstractmethod
    def proportions(self, fixed: Mapping[str, float]) -> Proportions: ...

    @abstractmethod
    def space(self, specification: Specification) -> DesignSpace:
        """Valid hulls of a ship's usual character. Its tables are this form's."""

    @abstractmethod
    def starts(self, specification: Specification, table: Array, centre: Array) -> Array:
        """That space's variables for proposals, which were drawn about the vector `centre`."""

    @abstractmethod
    def fitting_space(self, length: float, beam: float, depth: float) -> tuple[DesignSpace, Array]:
        """Any sound hull of about these sizes, and designs from which to start fitting one."""

    # Editing one vector

    @abstractmethod
    def breadth(self, hull: Array) -> float:
        """Roughly, in m, even of a hull that is not sound."""

    @abstractmethod
    def changed(self, hull: ArrayLike, name: str, value: float) -> Array:
        """With one parameter set. A feature that is switched on gets a size if it has none."""

    @abstractmethod
    def repaired(self, hull: ArrayLike, held: Sequence[str] = ()) -> Array:
        """The nearest hull that has a surface; or, if this one has, the nearest fair one."""

    @abstractmethod
    def blend(self, first: ArrayLike, second: ArrayLike, share: float) -> Array:
        """A sound hull, from the first at 0 to the second at 1."""
