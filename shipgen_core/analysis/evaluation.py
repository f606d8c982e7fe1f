"""One hull in one condition: the figures that every interface shows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, groupby
from typing import Any

import numpy as np

from ..errors import ShipGenError
from ..forms.hulls import HullLike, each_hull
from ..geometry.hull import Hull, Source
from ..geometry.slices import Slices
from ..notes import Note, StabilityNote, WettedAreaNote
from .condition import DEFAULT_FROUDE_NUMBERS, DEFAULT_KG, Condition
from .draft import LEAST_ON_FACES, level_draft
from .hydrostatics import Hydrostatics, hydrostatic_table
from .maxbox import Box, max_box
from .resistance.powering import Resistance, powering
from .stability import Stability, stability
from .water import GRAVITY, WATERS

_TABLE = np.linspace(0.1, 1, 10)  # drafts of the hydrostatic table, over the depth
_HEADROOM = 0.995  # of an imported hull's depth, which an uneven deck may dip just below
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
    warnings: tuple[Note, ...]
    table: tuple[Immersion, ...] = ()
    sections: Sections | None = None
    stability: Stability | None = None
    source: Source | None = None  # how an imported hull was read


def _immersion(afloat: Hydrostatics, condition: Condition) -> Immersion:
    tonnes = WATERS[condition.water].density / 1000
    return Immersion(
        **vars(afloat),
        displacement=tonnes * afloat.volume,
        tpc=tonnes * afloat.waterplane_area / 100,
        mct=tonnes * afloat.iyy / afloat.lwl / 100,
    )


def _sections(wet: Slices) -> Sections:
    x = wet.x.min() + np.ptp(wet.x) * np.linspace(1e-6, 1 - 1e-6, _STATIONS)
    if wet.envelope:
        areas = wet.envelope.section_areas(x, wet.edges[-1:])[0]
        sides = wet.envelope.waterline_sides(x, wet.edges[-1])
    else:
        areas = wet.section_areas(x)
        sides = wet.at_stations(x)[-1] * [[-1], [1]]
    return Sections(tuple(x.tolist()), tuple(areas.tolist()), tuple(map(tuple, sides.tolist())))


def _stability_notes(e: Evaluation, heeled: Stability, condition: Condition) -> Iterator[str]:
    floating = heeled.floating
    if missed := [criterion.name for criterion in heeled.criteria if criterion.met is False]:
        yield f"it misses the IMO intact criteria for {', '.join(missed)}"
    if heeled.flooding < condition.flooding:
        yield f"it is open above, and floods at {heeled.flooding:.3g}° of heel unless it is decked"
    if max(floating.draft_aft, floating.draft_forward) > e.depth * (1 + 1e-6):
        yield "with this load, an end of the hull lies deeper than the depth amidships"
    if condition.lcg is not None and abs(floating.trim) > 0.05:
        yield "the load trims the hull; hydrostatics and resistance are for level trim"


def with_curves(
    e: Evaluation, hull: Hull, condition: Condition, slices: Slices | None = None
) -> Evaluation:
    """Add the hydrostatic table, the sectional areas and the stability of the same hull."""
    if e.draft < LEAST_ON_FACES * e.depth:
        note = StabilityNote("at so small a draft it has no curves")
        return replace(e, warnings=(*e.warnings, note))
    slices = slices or hull.body.slices(e.draft)
    ends = e.midships + e.lwl * np.array([-0.5, 0.5])
    if condition.lcg is not None and not ends[0] < condition.lcg < ends[1]:
        raise ShipGenError(
            f"lcg is {condition.lcg:g} m, off a waterline from {ends[0]:.4g} to {ends[1]:.4g} m"
        )
    table = hydrostatic_table(slices, e.depth * _TABLE, e.draft - e.canoe_draft)
    heeled = stability(hull.body.envelope(slices), e.draft, e.kg, e.gm, ends, condition)
    return replace(
        e,
        table=tuple(_immersion(row, condition) for row in table),
        sections=_sections(slices.below(e.draft)),
        stability=heeled,
        warnings=(*e.warnings, *map(StabilityNote, _stability_notes(e, heeled, condition))),
    )


def _notes(hull: Hull, afloat: Hydrostatics, kg: float, condition: Condition) -> list[Note]:
    notes = list(hull.notes)
    if afloat.draft > hull.depth * (1 + 1e-6):
        notes.append(Note(f"the deck at {hull.depth:.4g} m is under water"))
    if afloat.km <= kg:
        which = f"the assumed KG of {kg:.3g} m" if condition.kg is None else "this KG"
        words = f"GM is {afloat.km - kg:.3g} m: the hull does not float upright with {which}"
        notes.append(StabilityNote(words))
    return notes


def _open_transom(wet: Slices, afloat: Hydrostatics) -> list[Note]:
    area = wet.envelope.open_area(afloat.draft) if wet.envelope else 0
    words = f"it has no transom, or another opening; those {area:.3g} m² are not in the wetted area"
    return [WettedAreaNote(words)] if area > 1e-3 * afloat.wetted_area else []


def _evaluate(hull: Hull, slices: Slices, draft: float, condition: Condition) -> Evaluation:
    """`slices` are best cut at the draft."""
    wet = slices.below(draft)
    found = hydrostatic_table(slices, np.array([draft]), wet.canoe_bottom())
    if not found:
        raise ShipGenError(f"the hull has no breadth at a draft of {draft:g} m")
    afloat = _immersion(found[0], condition)
    depth = hull.body.deck_above(draft)
    kg = DEFAULT_KG * depth if condition.kg is None else condition.kg
    if slices.envelope:
        length, beam, _ = np.ptp(slices.envelope.mesh.points, axis=1).tolist()
    else:
        length, beam = float(np.ptp(slices.x)), float(2 * slices.y.max())
    if condition.speeds is None:
        speeds = DEFAULT_FROUDE_NUMBERS * np.sqrt(GRAVITY * length)
    else:
        speeds = np.ravel(condition.speeds).astype(float)
    water = WATERS[condition.water]
    resistance, ranges = powering(wet, afloat, kg, speeds, water, condition.form_factor)
    evaluation = Evaluation(
        **vars(afloat),
        length=length,
        beam=beam,
        depth=depth,
        kg=kg,
        gm=afloat.km - kg,
        box=max_box(slices.below(_HEADROOM * depth if slices.envelope else depth)),
        resistance=resistance,
        warnings=(*_notes(hull, afloat, kg, condition), *ranges, *_open_transom(wet, afloat)),
        sections=_sections(wet) if condition.outlines else None,
        source=hull.source,
    )
    loaded = condition.curves or condition.lcg is not None or condition.tcg
    return with_curves(evaluation, hull, condition, slices) if loaded else evaluation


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
                drafts[row] = level_draft(hull, condition)
            except ShipGenError as error:
                errors[row] = error
        stacks = kind.slice_each([batch[row].body for row in drafts], list(drafts.values()))
        for row, hull in enumerate(batch):
            try:
                yield errors.get(row) or _evaluate(hull, next(stacks), drafts[row], condition)
            except ShipGenError as error:
                yield error


def evaluate(hulls: HullLike | Sequence[HullLike], **condition: Any) -> list[Evaluation]:
    """Evaluate one hull or several. The keywords are the fields of `Condition`.

    Any that is left out comes from the hull's own condition, if it has one.
    """
    given = each_hull(hulls)
    results = chain.from_iterable(
        evaluate_each(list(alike), Condition.overriding(own, condition))
        for own, alike in groupby(given, lambda hull: hull.condition)
    )
    evaluations = []
    for row, result in enumerate(results):
        if isinstance(result, ShipGenError):
            result.cause = f"row {row}: {result.cause}" if len(given) > 1 else result.cause
            raise result
        evaluations.append(result)
    return evaluations
