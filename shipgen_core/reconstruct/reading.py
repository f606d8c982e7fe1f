"""What a user can say about a file of geometry, where the file itself does not."""

from dataclasses import dataclass, replace

import numpy as np

from ..errors import ShipGenError, UnsettledUnits
from ..geometry.arrays import Array
from ..geometry.hull import LENGTH_RANGE
from ..options import check_options, option

UNITS = {"m": 1.0, "cm": 0.01, "mm": 0.001, "in": 0.0254, "ft": 0.3048}
DIRECTIONS = ("x", "y", "z", "+x", "+y", "+z", "-x", "-y", "-z")
LONGEST_SHIP = 500.0  # m
_WIDEST_SHIP = 300.0, 80.0  # m: none this long is so broad
_SPAN = (1e-4, 1e6)
_FLATTEST = 1e-3  # least extent over greatest


@dataclass(frozen=True)
class Reading:
    """What a user can say about a file of geometry."""

    units: str | None = option(
        None, "the file's unit of length (default: its own, or m)", choices=tuple(UNITS)
    )
    up: str | None = option(None, "its upward axis (default: by the shape)", choices=DIRECTIONS)
    bow: str | None = option(
        None, "where the bow points (default: by the shape)", choices=DIRECTIONS
    )
    half: bool | None = option(
        None, "whether it holds one side only (default: by the shape)", choices=(True, False)
    )
    scale: float = option(
        1.0, "multiplies the hull's size; the draft is after scaling", range=(1e-4, 1e4)
    )
    station_spacing: float | None = option(
        None, "between numbered stations or frames of offsets, in the table's unit", range=_SPAN
    )
    waterline_spacing: float | None = option(
        None, "between numbered waterlines of offsets, in the table's unit", range=_SPAN
    )
    deck_height: float | None = option(
        None, "of a deck that offsets give no height, in the table's unit", range=_SPAN
    )

    def __post_init__(self) -> None:
        check_options(self)
        if self.up and self.bow and self.up[-1] == self.bow[-1]:
            raise ShipGenError(f"up and bow cannot both lie along {self.up[-1]}")

    def of(self, kind: str) -> "Reading":
        """Only a hull's shape shows its axes, so any other body has ours unless told otherwise."""
        return self if kind == "hull" else replace(self, up=self.up or "z", bow=self.bow or "x")


OUR_AXES = Reading(units="m", up="z", bow="x")


def direction(name: str) -> Array:
    """One of DIRECTIONS, as a (3,) vector."""
    return np.eye(3)["xyz".index(name[-1])] * (-1 if name[0] == "-" else 1)


def direction_name(vector: Array) -> str:
    """The nearest of DIRECTIONS, with its sign."""
    axis = int(np.abs(vector).argmax())
    return ("-" if vector[axis] < 0 else "+") + "xyz"[axis]


def settled_units(reading: Reading, declared: str | None, length: float, beam: float) -> str:
    """For a hull of these sizes in its file's unit, which the file may have `declared`."""
    units = reading.units or declared or "m"
    sizes = np.array([length, beam]) * min(reading.scale, 1)
    unlikely = sizes[0] > LONGEST_SHIP or (sizes > _WIDEST_SHIP).all()
    if unlikely and not (reading.units or declared):
        raise UnsettledUnits(
            f"it is {length:,.0f} by {beam:,.0f} units, which no ship is in metres",
            "set --units, such as mm",
        )
    if not LENGTH_RANGE[0] <= (metres := length * UNITS[units] * reading.scale) <= LENGTH_RANGE[1]:
        raise UnsettledUnits(f"it would be {metres:.3g} m long", "check --units and --scale")
    return units


def is_flat(points: Array) -> bool:
    """Whether (3, n) points lie in one plane, or nearly."""
    if points.shape[1] <= 3:
        return True
    spread = np.linalg.eigvalsh(np.cov(points))
    return not spread[0] > _FLATTEST**2 * spread[2]
