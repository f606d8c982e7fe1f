"""The condition that belongs to a hull, and travels with it through conversions and files."""

from dataclasses import dataclass, replace

from ..options import check_options, option
from .condition import DEFAULT_KG
from .water import WATERS

DESIGN_FROUDE_NUMBER = 0.25  # on overall length


@dataclass(frozen=True)
class DesignCondition:
    """Heights are above the baseline, which stays where it is when a skeg is added below it.

    A mass decides the draft, whether or not that is given too.
    """

    draft: float | None = option(
        None,
        "at level trim, above the baseline (default: the design draft, or half the depth)",
        unit="m",
        range=(-1e4, 1e4),
    )
    mass: float | None = option(
        None, "all up; the hull then floats by it (default: by the draft)", unit="t", range=(0, 1e9)
    )
    kg: float | None = option(
        None,
        f"centre of gravity above the baseline (default: {DEFAULT_KG} of the depth)",
        unit="m",
        range=(-1e4, 1e4),
    )
    lcg: float | None = option(
        None,
        "centre of gravity forward of the hull's origin (default: for level trim)",
        unit="m",
        range=(-1e7, 1e7),
    )
    tcg: float | None = option(
        None,
        "centre of gravity to port of the centre plane (default: upright)",
        unit="m",
        range=(-1e4, 1e4),
    )
    speed: float | None = option(
        None, f"through the water (default: Fn {DESIGN_FROUDE_NUMBER})", unit="kn", range=(0, 380)
    )
    water: str = option("sea", "the water, at 15 °C", choices=tuple(WATERS))

    def __post_init__(self) -> None:
        check_options(self)

    def given(self, name: str, value: float | str | None) -> "DesignCondition":
        """With one value set, or with None left to its default. A draft ousts a mass, and back."""
        ousted = {"draft": "mass", "mass": "draft"}.get(name) if value is not None else None
        return replace(self, **{ousted or name: None, name: value})  # type: ignore[arg-type]

    def measured_from(self, x: float, z: float) -> "DesignCondition":
        """The same water and weight, from an origin that lies at this x and z."""
        return replace(
            self,
            draft=None if self.draft is None else self.draft - z,
            kg=None if self.kg is None else self.kg - z,
            lcg=None if self.lcg is None else self.lcg - x,
        )

    def scaled(self, x: float, y: float, z: float) -> "DesignCondition":
        """For the hull stretched by these factors. Its mass and speed stay."""
        factors = {"draft": z, "kg": z, "lcg": x, "tcg": y}
        given = {name: value for name in factors if (value := getattr(self, name)) is not None}
        return replace(self, **{name: value * factors[name] for name, value in given.items()})
