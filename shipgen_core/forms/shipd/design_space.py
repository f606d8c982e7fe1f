"""Ship-D's hulls as a design space, in the variables of `variables.py`."""

from collections.abc import Mapping

import numpy as np

from ...geometry.arrays import Array, Mask, quietly
from ...geometry.hull import Hull
from ...geometry.slices import Slices
from ..parametric import Specification
from ..space import DesignSpace, Figures, Sizes, Variable
from .body import shipd_hull
from .checks import Grade, check, excess, passes
from .form import Form
from .ranges import Ranges, brief_ranges, parent_of
from .repair import repair
from .slicing import outlines, sketch
from .variables import BULB_VARIABLES, INDEX, SWITCHES, build, overhangs
from .waterline import entrance

LARGEST_BULB = 0.13  # its section, over the midship section
_LEAST_DEADRISE = 0.5  # degrees; Ship-D's rules change abruptly at a flat bottom
_RACED = ("bit_BB", "bit_EP_T")


class ShipDSpace(DesignSpace):
    """Hulls that reach a grade, with some parameters fixed. Its tables are (n, 45)."""

    def __init__(
        self, ranges: Ranges, grade: Grade, fixed: Mapping[str, float], parent: Array | None = None
    ) -> None:
        variables = [
            Variable(name, low, high, switch=name in SWITCHES, raced=name in _RACED)
            for name, (low, high) in ranges.items()
        ]
        super().__init__(variables, parent)
        self.grade = grade
        self.fixed = fixed

    def bounds(self, x: Array) -> tuple[Array, Array]:
        """An absent bulb's variables are idle."""
        low, high = super().bounds(x)
        values = self.values(x)
        idle = np.zeros(x.shape, dtype=bool)
        for switch, columns in BULB_VARIABLES.items():
            idle[values[:, switch] == 0, columns] = True
        return np.where(idle, x, low), np.where(idle, x, high)

    def build(self, x: Array) -> Array:
        return build(self.values(x), self.fixed)

    def hulls(self, table: Array) -> list[Hull]:
        return list(map(shipd_hull, table))

    @quietly
    def sizes(self, table: Array) -> Sizes:
        form = Form(table)
        ahead, abaft = overhangs(form)
        beam = 2 * form.midship.half_breadth(form.depth)
        return Sizes(form.length + ahead + abaft, beam, form.depth, form.draft, -abaft)

    def sketch(self, table: Array) -> Slices:
        return sketch(table)

    def waterlines(self, table: Array, z: Array, segments: int) -> tuple[Array, Array]:
        return outlines(Form(table), z, segments)

    def rules(self, table: Array) -> Array:
        return excess(table, self.grade)

    def valid(self, table: Array) -> Mask:
        return passes(table, self.grade)

    def faults(self, table: Array) -> list[str]:
        verdicts = check(np.nan_to_num(table))
        return [violation.message for verdict in verdicts for violation in verdict.violations]

    def sound(self, table: Array) -> tuple[Array, Mask]:
        sound = passes(table, "sound")
        if not sound.all():
            table = repair(table, "sound")
            sound = passes(table, "sound")
        return table, sound


class BriefSpace(ShipDSpace):
    """Fair hulls for a brief."""

    def __init__(self, specification: Specification) -> None:
        ranges = brief_ranges(specification)
        super().__init__(ranges, "fair", specification.fixed, parent_of(specification))
        self.froude = specification.froude

    def bounds(self, x: Array) -> tuple[Array, Array]:
        """A flat bottom stays flat, and one with deadrise keeps some."""
        low, high = super().bounds(x)
        column = INDEX["Beta"]
        least = self.shares(np.full(len(self.low), _LEAST_DEADRISE))[column]
        low[:, column] = np.minimum(least, x[:, column])
        high[self.values(x)[:, column] <= 0, column] = 0
        return low, high

    @quietly
    def guidelines(self, x: Array, table: Array, figures: Figures) -> Array:
        """Our own, from studying what the optimiser drew without them."""
        v = dict(zip(INDEX, self.values(x).T, strict=True))
        form = Form(table)
        bulb_area = 0.5 * np.pi * form.bow_bulb.half_breadth * form.bow_bulb.top
        bow = entrance(form, np.array([[0.3], [0.75]]) * form.depth)
        departures = [
            form.midship.side_z / form.depth - 0.95,  # the bilge ends below the deck
            form.transom.side_z / form.depth - 0.99,  # at the transom too
            form.midship.chine_z / form.depth - 0.9 * v["chine"],  # the side is the steeper
            *(0.1 * (bow.opening / (3 * bow.inner_y) - 0.97)),  # the entrance never swells
            form.forefoot_z / form.draft - 0.9,  # the forefoot is under water
            0.1 * (v["middle_entry"] - v["deck_entry"]),  # the bow flares
            0.1 * (v["keel_entry"] - v["middle_entry"] - 0.1),
            min(1.3 * self.froude, 0.42) - v["Lb"],  # a faster hull has a longer entrance
            bulb_area / figures["midship_area"] - LARGEST_BULB,
        ]
        return np.column_stack(departures)
