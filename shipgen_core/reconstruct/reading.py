"""What a user can say about a file of geometry, where the file itself does not."""

from dataclasses import dataclass, replace

from ..errors import ShipGenError
from ..options import check_options, option

UNITS = {"m": 1.0, "cm": 0.01, "mm": 0.001, "in": 0.0254, "ft": 0.3048}
DIRECTIONS = ("x", "y", "z", "+x", "+y", "+z", "-x", "-y", "-z")
_SPAN = (1e-4, 1e6)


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
