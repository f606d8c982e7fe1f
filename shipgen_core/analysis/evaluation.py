"""One hull in one condition: the figures that every interface shows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

import numpy as np

from ..errors import ShipGenError, Unsettled
from ..forms.hulls import HullLike, each_hull
from ..geometry.hull import Hull, Source
from ..geometry.slices import Slices
from .condition import DEFAULT_FROUDE_NUMBERS, DEFAULT_KG, Condition
from .hydrostatics import Hydrostatics, draft_for, hydrostatics, volume
from .maxbox import Box, max_box
from .resistance.powering import Resistance, powering
from .stability import Stability, stability
from .water import GRAVITY, WATERS

_LEAST_DRAFT = 1e-7  # of the depth
_TABLE = np.linspace(0.1, 1, 10)  # drafts of the hydrostatic table, over the depth
_HEADROOM = 0.995  # of an imported hull's depth, which an uneven deck may dip just below
_MOST_MENDED = 0.3
_STATIONS = 61  # of the sectional-area curve


@dataclass(frozen=True)
class Immersion(Hydrostatics):
    """The hydrostatics in a given water: a row of the hydrostatic table."""

    displacement: float  # t
    tpc: float  # t for each cm of immersion
    mct: float  # t·m for each cm of trim, with the centre of gravity at the centre of buoyancy


@dataclass(frozen=True)
class Sections:
    """At stations x: the immersed areas, m², and y of each side of the waterline."""

    x: tuple[float, ...]
    area: tuple[float, ...]
    waterline: tuple[tuple[float, ...], ...]


@dataclass(frozen=True)
class Evaluation(Immersion):
    """The hydrostatics, and all else that is measured. SI units, but displacement in tonnes."""

    length: float  # overall, with bulbs
    beam: float
    depth: float
    kg: float
    gm: float
    box: Box
    resistance: tuple[Resistance, ...]
    warnings: tuple[str, ...]
    table: tuple[Immersion, ...] = ()
    sections: Sections | None = None
    stability: Stability | None = None
    source: Source | None = None  # how an imported hull was read


def _afloat(wet: Slices) -> bool:
    return bool(wet.y[-1].max() > 0 and wet.y[:-1].any())


def _immersion(wet: Slices, density: float) -> Immersion:
    afloat, tonnes = hydrostatics(wet), density / 1000
    tpc, mct = tonnes * afloat.waterplane_area / 100, tonnes * afloat.iyy / afloat.lwl / 100
    return Immersion(**vars(afloat), displacement=tonnes * afloat.volume, tpc=tpc, mct=mct)


def _sections(wet: Slices) -> Sections:
    x = wet.x.min() + np.ptp(wet.x) * np.linspace(1e-6, 1 - 1e-6, _STATIONS)
    top = replace(wet, x=wet.x[-1:])
    sides = np.array([top.at_stations(x, side[-1:])[0] for lane in wet.lanes for side in lane])
    areas = wet.section_areas(x)
    return Sections(tuple(x.tolist()), tuple(areas.tolist()), tuple(map(tuple, sides.tolist())))


def with_curves(e: Evaluation, slices: Slices, condition: Condition) -> Evaluation:
    """Add the hydrostatic table, the sectional areas and the stability of the same hull."""
    parts, density = map(slices.below, e.depth * _TABLE), WATERS[condition.water].density
    table = tuple(_immersion(part, density) for part in parts if _afloat(part))
    sections = _sections(slices.below(e.draft))
    ends = e.midships + e.lwl * np.array([-0.5, 0.5])
    if condition.lcg is not None and not ends[0] < condition.lcg < ends[1]:
        raise ShipGenError(
            f"lcg is {condition.lcg:g} m, off a waterline from {ends[0]:.4g} to {ends[1]:.4g} m"
        )
    shift = np.array([0 if condition.lcg is None else condition.lcg - e.lcb, condition.tcg, e.kg])
    heeled = stability(slices, e.draft, ends, shift, e.gm, condition.flooding)
    notes = list(e.warnings)
    if missed := [criterion.name for criterion in heeled.criteria if not criterion.met]:
        notes.append(f"it misses the IMO intact criteria for {', '.join(missed)}")
    if max(heeled.floating.draft_aft, heeled.floating.draft_forward) > e.depth * (1 + 1e-6):
        notes.append("with this load, an end of the hull lies deeper than the depth amidships")
    if abs(heeled.floating.trim) > 0.05:
        notes.append("the load trims the hull; hydrostatics and resistance are for level trim")
    return replace(e, table=table, sections=sections, stability=heeled, warnings=tuple(notes))


def evaluate_slices(slices: Slices, draft: float, depth: float, condition: Condition) -> Evaluation:
    """Evaluate a whole hull, best at a draft at which it was cut."""
    wet, water = slices.below(draft), WATERS[condition.water]
    if not _afloat(wet):
        raise ShipGenError(f"the hull has no breadth at a draft of {draft:g} m")
    afloat, length = _immersion(wet, water.density), float(np.ptp(slices.x))
    kg = DEFAULT_KG * depth if condition.kg is None else condition.kg
    if condition.speeds is None:
        speeds = DEFAULT_FROUDE_NUMBERS * np.sqrt(GRAVITY * length)
    else:
        speeds = np.ravel(condition.speeds).astype(float)
    resistance, notes = powering(wet, afloat, kg, speeds, water, condition.form_factor)
    if afloat.km <= kg:
        notes.insert(
            0, f"GM is {afloat.km - kg:.3g} m: the hull does not float upright with this KG"
        )
    sides = slices.lanes[:, :, slices.y > 0]
    evaluation = Evaluation(
        **vars(afloat),
        length=length,
        beam=float(np.ptp(sides)),
        depth=depth,
        kg=kg,
        gm=afloat.km - kg,
        box=max_box(slices.below(depth if slices.sides is None else _HEADROOM * depth)),
        resistance=resistance,
        warnings=tuple(notes),
        sections=_sections(wet) if condition.outlines else None,
    )
    loaded = condition.curves or condition.lcg is not None or condition.tcg
    return with_curves(evaluation, slices, condition) if loaded else evaluation


def _draft_of_mass(slices: Slices, depth: float, condition: Condition) -> float:
    tonnes = WATERS[condition.water].density / 1000
    if (most := tonnes * volume(slices.below(depth))) < (mass := condition.mass or 0):
        raise ShipGenError(f"it sinks with {mass:g} t: up to the deck it displaces {most:.5g} t")
    return draft_for(slices, mass / tonnes)


def _check_draft(draft: float, depth: float) -> float:
    if draft > depth * (1 + 1e-6):
        raise ShipGenError(
            f"the draft of {draft:g} m is above the deck, at {depth:g} m: the hull is under water"
        )
    if draft < _LEAST_DRAFT * depth:
        raise ShipGenError(f"at a draft of {draft:g} m the hull is wholly above the water")
    return min(draft, depth)


def _draft(hull: Hull, condition: Condition) -> float:
    if condition.mass is not None:
        draft = _draft_of_mass(hull.body.slices(), hull.depth, condition)
    elif condition.waterline is not None:
        draft = hull.draft_at(condition.waterline)
    elif condition.draft is not None:
        draft = condition.draft
    elif hull.draft is not None:
        draft = hull.draft
    else:
        raise Unsettled("it has no design draft", "set --draft, --waterline or --mass")
    return _check_draft(draft, hull.depth)


def _evaluate(hull: Hull, slices: Slices, draft: float, condition: Condition) -> Evaluation:
    evaluation = evaluate_slices(slices, draft, hull.depth, condition)
    notes = [*hull.notes, *evaluation.warnings]
    if slices.mended > _MOST_MENDED:
        raise ShipGenError(f"{slices.mended:.0%} of its sides are missing; is the file whole?")
    return replace(evaluation, source=hull.source, warnings=tuple(notes))


def evaluate_each(
    hulls: Sequence[Hull], condition: Condition
) -> Iterator[Evaluation | ShipGenError]:
    """For each hull, its evaluation or the reason why it has none."""
    for kind, group in groupby(hulls, lambda hull: type(hull.body)):
        batch = list(group)
        drafts: dict[int, float] = {}
        errors = {}
        for row, hull in enumerate(batch):
            try:
                drafts[row] = _draft(hull, condition)
            except ShipGenError as error:
                errors[row] = error
        stacks = kind.slice_each([batch[row].body for row in drafts], list(drafts.values()))
        for row, hull in enumerate(batch):
            try:
                yield errors.get(row) or _evaluate(hull, next(stacks), drafts[row], condition)
            except ShipGenError as error:
                yield error


def evaluate(hulls: HullLike | Sequence[HullLike], **condition: Any) -> list[Evaluation]:
    """Evaluate one hull or several. The keywords are the fields of `Condition`."""
    given = each_hull(hulls)
    evaluations = []
    for row, result in enumerate(evaluate_each(given, Condition(**condition))):
        if isinstance(result, ShipGenError):
            result.cause = f"row {row}: {result.cause}" if len(given) > 1 else result.cause
            raise result
        evaluations.append(result)
    return evaluations
