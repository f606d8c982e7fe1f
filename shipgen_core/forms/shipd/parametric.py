"""Ship-D's 45 parameters as a parametric form."""

from collections.abc import Mapping
from itertools import product
from numbers import Real

import numpy as np

from ...errors import ShipGenError
from ...geometry.arrays import Array, Mask
from ...geometry.hull import Hull
from ..parametric import SIZES, ParametricForm, Proportions, Specification
from ..space import DesignSpace
from . import codes, editing
from .body import shipd_hull
from .checks import Grade, broken, passes
from .design_space import BriefSpace, ShipDSpace
from .parameters import BITS, COLUMN, LARGEST_VALUE, NAMES, PARAMETERS, SHIPD_LENGTH
from .ranges import brief_ranges, fitting_ranges, parent_of, plain_hull
from .repair import repair
from .slicing import overall_lengths
from .sliders import ANGLES, ShipDSliders
from .variables import INDEX, SWITCHES, describe

_FULL = 0.5  # the least block coefficient for a flat bottom
_BULB_BITS = {"bow_bulb": "bit_BB", "stern_bulb": "bit_SB"}


class ShipDForm(ParametricForm):
    """Its model learns from hulls of one grade, and hulls of another are handed over."""

    grade: Grade
    parameters = PARAMETERS
    groups = editing.GROUPS
    sliders = ShipDSliders()
    switches = tuple(NAMES[column] for column in BITS)
    lengths = ("LOA",)
    angles = ANGLES
    standard_length = SHIPD_LENGTH

    breadth = staticmethod(editing.breadth)
    changed = staticmethod(editing.changed)
    repaired = staticmethod(editing.repaired)
    blend = staticmethod(editing.blend)

    def __init__(self, name: str, learned: Grade, grade: Grade) -> None:
        self.name = name
        self.learned = learned
        self.grade = grade
        self.shapely = self.relative = grade == "fair"

    def hulls(self, table: Array) -> list[Hull]:
        return list(map(shipd_hull, table))

    def scaled(self, table: Array, length: Array | float) -> Array:
        table = table.copy()
        table[:, COLUMN["LOA"]] = length
        return table

    def overall_ratio(self, table: Array) -> Array:
        return overall_lengths(table) / table[:, COLUMN["LOA"]]

    def sound(self, table: Array) -> Mask:
        return passes(table, "sound")

    def valid(self, table: Array) -> Mask:
        return passes(table, self.grade)

    def repair(self, table: Array) -> Array:
        return repair(table, self.grade)

    def broken(self, table: Array) -> Mask:
        return broken(table, self.learned)

    def shape_columns(self, table: Array) -> Array:
        return codes.shape_columns(table, self.relative)

    def from_shape_columns(self, columns: Array) -> Array:
        return codes.from_shape_columns(columns, self.relative)

    def condition(self, specification: Specification, vector: Array) -> tuple[Array, Mask]:
        length, beam, depth, draft = (specification.usual[name] for name in SIZES)
        known = {"Bd": beam / length, "Dd": depth / length, "WL": draft / depth}
        ranges = brief_ranges(specification).items()
        known |= {name: low for name, (low, high) in ranges if low == high and name in COLUMN}
        known |= specification.fixed
        settled = [known.get(name, value) for name, value in zip(NAMES, vector, strict=True)]
        return np.array(settled), np.array([name in known for name in NAMES[1:]])

    def check_fixed(self, fixed: Mapping[str, float], features: Mapping[str, object]) -> None:
        for name, value in fixed.items():
            if name not in COLUMN:
                raise ShipGenError(f"fix: {name!r} is not one of the 45 parameters")
            if not isinstance(value, Real) or not abs(value) <= LARGEST_VALUE:
                raise ShipGenError(f"fix {name}: {value!r} is not a number")
            if name in self.switches and value not in (0, 1):
                raise ShipGenError(f"fix {name}: it must be 0 or 1, not {value}")
        for feature, bit in _BULB_BITS.items():
            if feature in features and bit in fixed and features[feature] != fixed[bit]:
                raise ShipGenError(f"{feature} contradicts the fixed {bit}")

    def proportions(self, fixed: Mapping[str, float]) -> Proportions:
        return Proportions(*(fixed.get(name, 0) for name in ("LOA", "Bd", "Dd", "WL")))

    def space(self, specification: Specification) -> DesignSpace:
        return BriefSpace(specification)

    def starts(self, specification: Specification, table: Array, centre: Array) -> Array:
        variables = describe(table)
        if (parent := parent_of(specification)) is not None:  # the model may never have seen it
            variables += np.nan_to_num(parent - describe(centre[None]))
        usual = specification.usual
        variables[:, : len(SIZES)] = [usual[name] for name in SIZES]
        if usual["volume"] < _FULL * usual["length"] * usual["beam"] * usual["draft"]:
            deadrise = variables[:, INDEX["Beta"]]
            np.maximum(deadrise, 1, out=deadrise)  # or the bottom would stay flat
        return variables

    def fitting_space(self, length: float, beam: float, depth: float) -> tuple[DesignSpace, Array]:
        space = ShipDSpace(fitting_ranges(length, beam, depth), "sound", {})
        x = np.tile(space.shares(plain_hull(length, beam, depth)), (2 ** len(SWITCHES), 1))
        x[:, space.switches] = list(product((0, 1), repeat=len(SWITCHES)))
        return space, x
