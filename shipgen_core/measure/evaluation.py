"""One hull in one condition: the figures that every interface shows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..errors import ShipGenError
from ..hull.checks import unsound
from ..hull.parameters import COLUMN, Array, as_hulls
from ..options import Option, check_options, option
from ..surface.slices import Slices, slice_hulls
from .hydrostatics import Hydrostatics, hydrostatics
from .maxbox import Box, max_box
from .resistance import GRAVITY, WATERS, Resistance, resistance

DEFAULT_KG = 0.55  # of the depth
DEFAULT_FROUDE_NUMBERS = np.linspace(0.10, 0.45, 8)  # on overall length
MAX_SPEEDS = 1000
SPEED = Option("speed through the water", unit="m/s", range=(0.001, 200))
KG_HELP = f"height of the centre of gravity above the keel (default: {DEFAULT_KG} of the depth)"
_LEAST_DRAFT = 1e-7  # of the depth


@dataclass(frozen=True)
class Condition:
    """How a hull floats and how fast it goes. Speeds are in m/s."""

    draft: float | None = option(
        None, "draft above the keel (default: the design draft)", unit="m", range=(1e-6, 1e4)
    )
    kg: float | None = option(None, KG_HELP, unit="m", range=(-1e4, 1e4))
    water: str = option("sea", "the water, at 15 °C", choices=tuple(WATERS))
    speeds: Sequence[float] | None = None

    def __post_init__(self) -> None:
        check_options(self)
        if self.speeds is not None:
            if not 1 <= np.size(self.speeds) <= MAX_SPEEDS:
                raise ShipGenError(f"give 1 to {MAX_SPEEDS} speeds, not {np.size(self.speeds)}")
            for speed in np.ravel(self.speeds).tolist():
                SPEED.check("speed", speed)


@dataclass(frozen=True)
class Evaluation(Hydrostatics):
    """The hydrostatics, and all else that is measured. SI units, but displacement in tonnes."""

    length: float  # overall, with bulbs
    beam: float
    depth: float
    displacement: float
    block_coefficient: float
    kg: float
    gm: float
    box: Box
    resistance: tuple[Resistance, ...]
    warnings: tuple[str, ...]


def _warnings(afloat: Hydrostatics, gm: float, speeds: Array, viscosity: float) -> Iterator[str]:
    if gm <= 0:
        yield f"GM is {gm:.3g} m: the hull does not float upright with this KG"
    if afloat.lwl < 4 * afloat.bwl:
        yield "the waterline is under 4 beams long, so thin-ship theory overstates wave drag"
    if speeds.max() > 0.5 * np.sqrt(GRAVITY * afloat.lwl):
        yield "above Fn 0.5 a hull trims and lifts, which these figures leave out"
    if speeds.min() * afloat.lwl < 1e6 * viscosity:
        yield "below a Reynolds number of a million, laminar flow may lower the friction"


def evaluate_slices(slices: Slices, draft: float, condition: Condition) -> Evaluation:
    """Evaluate at a draft at which the slices were cut."""
    if not slices.waterline(draft)[1].max() > 0 or not slices.y[: slices.rows_below(draft)].any():
        raise ShipGenError(f"the hull has no breadth at a draft of {draft:g} m")
    afloat, water = hydrostatics(slices, draft), WATERS[condition.water]
    length, depth = float(np.ptp(slices.x)), float(slices.edges[-1])
    kg = DEFAULT_KG * depth if condition.kg is None else condition.kg
    if condition.speeds is None:
        speeds = DEFAULT_FROUDE_NUMBERS * np.sqrt(GRAVITY * length)
    else:
        speeds = np.ravel(condition.speeds).astype(float)
    return Evaluation(
        **vars(afloat),
        length=length,
        beam=2 * float(slices.y.max()),
        depth=depth,
        displacement=water.density * afloat.volume / 1000,
        block_coefficient=afloat.volume / (afloat.lwl * afloat.bwl * afloat.draft),
        kg=kg,
        gm=afloat.km - kg,
        box=max_box(slices),
        resistance=resistance(slices, afloat, speeds, water),
        warnings=tuple(_warnings(afloat, afloat.km - kg, speeds, water.viscosity)),
    )


def evaluate_each(hulls: Array, condition: Condition) -> Iterator[Evaluation | ShipGenError]:
    """For each of (n, 45) hulls, its evaluation or the reason why it has none."""
    depths, reasons = hulls[:, 0] * hulls[:, COLUMN["Dd"]], unsound(hulls)
    drafts = hulls[:, COLUMN["WL"]] * depths
    if condition.draft is not None:
        drafts[:] = condition.draft
    for row, (draft, depth) in enumerate(zip(drafts, depths, strict=True)):
        if not _LEAST_DRAFT * depth <= draft <= depth * (1 + 1e-9):
            where = f"above the deck, at {depth:g} m" if draft > depth else "too small to measure"
            reasons.setdefault(row, f"the draft of {draft:g} m is {where}")
    good = np.delete(np.arange(len(hulls)), list(reasons))
    stacks = slice_hulls(hulls[good], (drafts[good] / depths[good])[:, None])
    for row, draft in enumerate(drafts):
        try:
            if row in reasons:
                raise ShipGenError(reasons[row])
            yield evaluate_slices(next(stacks), draft, condition)
        except ShipGenError as error:
            yield error


def evaluate(hulls: ArrayLike, **condition: Any) -> list[Evaluation]:
    """Evaluate sound hulls. The keywords are the fields of `Condition`."""
    evaluations = []
    for row, result in enumerate(evaluate_each(as_hulls(hulls), Condition(**condition))):
        if isinstance(result, ShipGenError):
            raise ShipGenError(f"row {row}: {result}")
        evaluations.append(result)
    return evaluations
