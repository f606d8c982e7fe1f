"""The condition in which a hull is evaluated."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..errors import ShipGenError
from ..options import Option, check_options, option
from .water import WATERS

DEFAULT_KG = 0.55  # of the depth
DEFAULT_FROUDE_NUMBERS = np.linspace(0.10, 0.45, 8)  # on overall length
MAX_SPEEDS = 1000
SPEED = Option("speed through the water", unit="m/s", range=(0.001, 200))
KG_HELP = f"height of the centre of gravity above the keel (default: {DEFAULT_KG} of the depth)"


@dataclass(frozen=True)
class Condition:
    """How a hull floats and how fast it goes. Speeds are in m/s."""

    draft: float | None = option(
        None, "draft above the keel line (default: the design draft)", unit="m", range=(1e-6, 1e4)
    )
    waterline: float | None = option(
        None, "in place of the draft: a height in the file's own coordinates", range=(-1e9, 1e9)
    )
    mass: float | None = option(None, "in place of the draft", unit="t", range=(1e-9, 1e9))
    kg: float | None = option(None, KG_HELP, unit="m", range=(-1e4, 1e4))
    lcg: float | None = option(
        None, "x of the centre of gravity (default: level trim)", unit="m", range=(-1e7, 1e7)
    )
    tcg: float | None = option(
        None, "its distance to port (default: upright)", unit="m", range=(-1e4, 1e4)
    )
    flooding: float = option(90.0, "heel at which openings flood", unit="degrees", range=(1, 90))
    decked: bool = option(False, "take an open top for a watertight deck", choices=(True, False))
    water: str = option("sea", "the water, at 15 °C", choices=tuple(WATERS))
    form_factor: float | None = option(
        None, "1 + k, from `cfd` or a tank (default: estimated)", range=(0.8, 10)
    )
    speeds: Sequence[float] | None = None
    outlines: bool = False  # also the waterline and the sectional areas
    curves: bool = False  # and the hydrostatic table and large-angle stability too

    def __post_init__(self) -> None:
        check_options(self)
        if [self.draft, self.waterline, self.mass].count(None) < 2:
            raise ShipGenError("give only one of draft, waterline and mass")
        if self.speeds is not None:
            if not 1 <= np.size(self.speeds) <= MAX_SPEEDS:
                raise ShipGenError(f"give 1 to {MAX_SPEEDS} speeds, not {np.size(self.speeds)}")
            for speed in np.ravel(self.speeds).tolist():
                SPEED.check("speed", speed)

    @classmethod
    def overriding(cls, own: Mapping[str, Any], given: Mapping[str, Any]) -> "Condition":
        """A hull's own keywords, but for those given. A draft or a waterline replaces its mass."""
        keywords = dict(own)
        if given.get("draft") is not None or given.get("waterline") is not None:
            keywords.pop("mass", None)
        return cls(**{**keywords, **given})
