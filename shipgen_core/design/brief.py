"""The ship that a designer needs: its size, speed, stability and features."""

import math
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from ..analysis.condition import KG_HELP, SPEED
from ..analysis.water import WATERS
from ..errors import ShipGenError
from ..forms.hulls import as_hull
from ..forms.parametric import FEATURES, ParametricForm
from ..forms.spaces import DEFAULT_FORM
from ..options import Option, check_options, option

DEFAULT_GM = 0.05  # of the depth
BRIEF_GM = 0.02  # or, under a brief, this share of the beam if that is less
SIZE = Option("", unit="m", range=(0.001, 1000))
_EITHER = (True, False)


def presets() -> dict[str, dict[str, Any]]:
    """Our own briefs by name, as a brief file would give them."""
    return tomllib.loads(Path(__file__).with_name("presets.toml").read_text(encoding="utf-8"))


def _size(help: str, least: float = 0.001) -> float | None:
    return option(None, help, unit="m", range=(least, 1000))


@dataclass(frozen=True, kw_only=True)
class Brief:
    """Whatever is left out is free, or gets a sensible value."""

    length: float | None = _size("overall length with bulbs (default: 10 m without)", 0.1)
    beam: float | None = _size("greatest breadth")
    depth: float | None = _size("from keel to deck")
    draft: float | None = _size("design draft")
    volume: float | None = option(None, "displaced at that draft", unit="m³", range=(1e-6, 1e8))
    displacement: float | None = option(None, "in place of the volume", unit="t", range=(1e-6, 1e8))
    speed: float | Sequence[float] | None = None  # m/s: one, or the ends of a range
    lwl: float | None = _size("waterline length", 0.1)
    bwl: float | None = _size("waterline breadth")
    lcb: float | None = option(
        None, "forward of the waterline's middle", unit="per cent of lwl", range=(-25, 25)
    )
    block: float | None = option(None, "block coefficient, on lwl and bwl", range=(0.1, 1))
    prismatic: float | None = option(None, "prismatic coefficient, on lwl", range=(0.3, 1))
    kg: float | None = option(None, KG_HELP, unit="m", range=(-1000, 1000))
    gm: float | Literal["auto"] | None = option(
        "auto",
        "least GM at the design draft; none lifts this rule, and the IMO criteria from 24 m",
        unit="m",
        range=(0, 1000),
        choices=("auto", None),
    )
    water: str = option("sea", "the water, at 15 °C", choices=tuple(WATERS))
    bow_bulb: bool | None = option(None, "whether it has one", choices=_EITHER)
    stern_bulb: bool | None = option(None, "whether it has one", choices=_EITHER)
    transom: bool | None = option(None, "a broad transom, or a pointed stern", choices=_EITHER)
    bilge: str | None = option(None, "a round bilge or a hard chine", choices=("round", "chine"))
    box: Sequence[float] | None = None  # length, breadth and height, m, reaching up to the deck
    fix: Mapping[str, float] = field(default_factory=dict)  # parameters, by name
    like: ArrayLike | None = field(default=None, compare=False)  # the parameters of a hull to vary

    def __post_init__(self) -> None:
        check_options(self)
        for name, counts, each in (("speed", (1, 2), SPEED), ("box", (3,), SIZE)):
            if (given := getattr(self, name)) is not None:
                if np.size(given) not in counts:
                    wanted = " or ".join(map(str, counts))
                    raise ShipGenError(f"{name} takes {wanted} numbers, not {np.size(given)}")
                for value in np.ravel(given).tolist():
                    each.check(name, value)
        self.form.check_fixed(self.fix, self.features)
        if self.like is not None and as_hull(self.like).parameters is None:
            raise ShipGenError("like needs a hull that has parameters", "`shipgen fit` finds them")
        self._check_conflicts()

    @property
    def form(self) -> ParametricForm:
        return DEFAULT_FORM

    @property
    def features(self) -> dict[str, object]:
        """Those that are asked for."""
        return {name: value for name in FEATURES if (value := getattr(self, name)) is not None}

    @property
    def displaced(self) -> float | None:
        """The volume, however it was given, m³."""
        tonnes = self.displacement
        return self.volume if tonnes is None else 1000 * tonnes / WATERS[self.water].density

    @property
    def demands(self) -> list[str]:
        """The fields that call for shaping hulls, and not only for scaling and choosing them."""
        lighter = ("length", "speed", "kg", "gm", "water", "fix")
        named = [f.name for f in fields(Brief) if getattr(self, f.name) is not None]
        return [name for name in named if name not in lighter] + ["fix"] * bool(self.fix)

    def _check_conflicts(self) -> None:
        if self.volume is not None and self.displacement is not None:
            raise ShipGenError("give the volume or the displacement, not both")
        box = dict(
            zip(("length", "beam", "depth"), () if self.box is None else self.box, strict=False)
        )
        pairs = [(f"the box's {name}", size, name) for name, size in box.items()]
        for part, whole in (
            ("draft", "depth"),
            ("lwl", "length"),
            ("bwl", "beam"),
            ("block", "prismatic"),
        ):
            pairs.append((part, getattr(self, part), whole))
        for part, size, whole in pairs:
            if size and (limit := getattr(self, whole)) and size > limit:
                raise ShipGenError(f"{part}, {size:g}, is more than the {whole}, {limit:g}")
        if self.draft and self.draft == self.depth:
            raise ShipGenError("the draft equals the depth, which leaves no freeboard")
        length = self.lwl or self.length
        for name in ("beam", "bwl", "depth", "draft"):
            if length and (size := getattr(self, name)) and not 0.002 <= size / length <= 1:
                raise ShipGenError(
                    f"a {name} of {size:g} m is out of all proportion to {length:g} m of length"
                )
        sizes = length, self.bwl or self.beam, self.draft or self.depth
        if self.displaced and all(sizes):
            share = self.displaced / math.prod(sizes)  # type: ignore[arg-type]
            product = " × ".join(f"{size:g}" for size in sizes)
            if share >= 1:
                raise ShipGenError(
                    f"the volume of {self.displaced:g} m³ is more than L·B·T, {product} m"
                )
            exact = self.lwl and self.bwl and self.draft
            if self.block and (share > 1.002 * self.block or exact and share < 0.998 * self.block):
                raise ShipGenError(
                    f"the volume is {share:.3f} of {product} m, but block is {self.block:g}"
                )
