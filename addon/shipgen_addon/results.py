"""A hull's figures as the panels show them: rows of text, marks on the hull, and curves."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from shipgen_core.analysis.condition import DEFAULT_KG, SPEED, Condition
from shipgen_core.analysis.design_condition import DESIGN_FROUDE_NUMBER, DesignCondition
from shipgen_core.analysis.evaluation import Evaluation, evaluate, with_curves
from shipgen_core.analysis.resistance.powering import SpeedNote
from shipgen_core.analysis.stability import Floating
from shipgen_core.analysis.water import GRAVITY, KNOT
from shipgen_core.errors import ShipGenError, Unsettled
from shipgen_core.geometry.arrays import Array, Indices
from shipgen_core.geometry.hull import Hull
from shipgen_core.notes import Note, ResistanceNote, StabilityNote, WettedAreaNote
from shipgen_core.reconstruct.meshes import hull_from_mesh
from shipgen_core.reconstruct.reading import Reading, direction

from .drawing import LINES, cut_by_plane, isophotes, lines_of, transformed
from .messages import sentence
from .settings import Values, condition_of
from .units import METRIC, Units

HEADINGS = {"drag": "Drag", "power": "Power", "displacement": "Mass", "gm": "GM"}  # of `brief`
_CURVE = np.arange(8, 28) / 20  # the speeds of a hull's drag curve, over its own
_ROWS_OF_NOTES = {StabilityNote: "GM", ResistanceNote: "Drag", WettedAreaNote: "Wetted"}
_SAME_HEIGHT = 1e-3  # of the depth
_SEA = 0.1  # of the length: how far the drawn water plane reaches beyond the hull


@dataclass(frozen=True)
class Row:
    label: str
    text: str
    warnings: list[str]


def _row_of(note: Note) -> str:
    return next((row for kind, row in _ROWS_OF_NOTES.items() if isinstance(note, kind)), "Volume")


@dataclass(frozen=True)
class Measured:
    """Points and segments are in the coordinates in which the hull was given."""

    evaluation: Evaluation  # its first speed is the hull's own
    placement: Array  # (4, 4), from the usual axes in m to those coordinates
    condition: DesignCondition = DesignCondition()  # as it was given
    keel: float = 0.0  # the keel line's height above the baseline, m
    hull: Hull | None = None
    units: Units = METRIC

    def in_units(self, units: Units) -> "Measured":
        """The same, with its text in other units."""
        return replace(self, units=units)

    @property
    def in_use(self) -> DesignCondition:
        """The condition, with every default worked out."""
        e, given = self.evaluation, self.condition
        return DesignCondition(
            draft=e.draft + self.keel,
            mass=given.mass or e.displacement,
            kg=e.kg + self.keel,
            lcg=e.lcb if given.lcg is None else given.lcg,
            tcg=given.tcg or 0.0,
            speed=given.speed or e.resistance[0].speed / KNOT,
            water=given.water,
        )

    def carried(self, placement: Array) -> DesignCondition:
        """The condition for another form of this hull, with its own z = 0 for a baseline.

        `placement` (4, 4) leads from that form's axes to this hull's given coordinates.
        The draft is always there; beside a mass, it is what the mass gives.
        """
        x, _, z = (np.linalg.inv(self.placement) @ placement)[:3, 3].tolist()
        baseline, in_use = z + self.keel, self.in_use
        kept = replace(self.condition, draft=in_use.draft, speed=in_use.speed)
        if abs(baseline) > _SAME_HEIGHT * self.evaluation.depth:
            kept = replace(kept, kg=in_use.kg)
        return kept.measured_from(x, baseline)

    @property
    def floating(self) -> Floating:
        """How it lies. Its drafts are above the keel line."""
        e = self.evaluation
        return e.stability.floating if e.stability else Floating(e.draft, e.draft, e.draft, 0, 0)

    @property
    def figures(self) -> dict[str, float]:
        """SI units, but displacement in tonnes and angles in degrees. No heel is NaN."""
        e, drag, floating = self.evaluation, self.evaluation.resistance[0], self.floating
        names = ("volume", "displacement", "wetted_area", "lwl", "bwl", "lcb", "km", "gm")
        return {name: getattr(e, name) for name in names} | {
            "drag": drag.total,
            "power": drag.power,
            "trim": floating.trim,
            "heel": np.nan if floating.heel is None else floating.heel,
        }

    @property
    def brief(self) -> dict[str, str]:
        """The figures by which candidates are compared, under HEADINGS."""
        e, drag, units = self.evaluation, self.evaluation.resistance[0], self.units
        symbol, size = units.unit("length")
        return {
            "drag": units.text("force", drag.total),
            "power": units.text("power", drag.power),
            "displacement": units.text("mass", e.displacement),
            "gm": f"{e.gm / size:.2f} {symbol}",
        }

    @property
    def notes(self) -> list[Note]:
        """Those that hold at the hull's own speed."""
        speed = self.evaluation.resistance[0].speed
        notes = self.evaluation.warnings
        return [note for note in notes if not isinstance(note, SpeedNote) or speed in note.speeds]

    def _attitude(self) -> dict[str, str]:
        floating, units, texts = self.floating, self.units, {}
        if abs(floating.trim) >= 0.005:
            aft, forward = floating.draft_aft, floating.draft_forward
            texts["Aft, fwd"] = f"{units.number('length', aft)}, {units.text('length', forward)}"
            end = "bow" if floating.trim > 0 else "stern"
            texts["Trim"] = f"{abs(floating.trim):.2f}° by the {end}"
        if floating.heel is None:
            texts["Heel"] = "It capsizes or floods"
        elif abs(floating.heel) >= 0.05:
            side = "starboard" if floating.heel > 0 else "port"
            texts["Heel"] = f"{abs(floating.heel):.1f}° to {side}"
        return texts

    @property
    def rows(self) -> list[Row]:
        e, drag, units = self.evaluation, self.evaluation.resistance[0], self.units
        brief = self.brief
        others = {"Holtrop": drag.holtrop, "Savitsky": drag.savitsky}
        texts = {
            "Drag": f"{brief['drag']} at {drag.speed / KNOT:.3g} kn",
            **{f"By {name}": units.text("force", force) for name, force in others.items() if force},
            "Power": brief["power"],
            "Volume": units.text("volume", e.volume, 4),
            "Mass": brief["displacement"],
            "Keel draft": units.text("length", e.draft),
            **self._attitude(),
            "GM": brief["gm"],
            "Wetted": units.text("area", e.wetted_area, 4),
            "Waterline": f"{units.number('length', e.lwl)} × {units.text('length', e.bwl)}",
            "CB, CP": f"{e.block_coefficient:.3f}, {e.prismatic_coefficient:.3f}",
            "LCB": f"{e.lcb_percent:+.1f}%",
            "Cargo box": units.text("volume", e.box.volume),
        }
        notes = [(_row_of(note), sentence(note)) for note in self.notes]
        return [
            Row(label, text, [words for row, words in notes if row == label])
            for label, text in texts.items()
        ]

    @cached_property
    def marks(self) -> dict[str, Array]:
        """Points, (3,), by name. B is that of level trim."""
        e, in_use = self.evaluation, self.in_use
        points = {
            "B": [e.lcb, 0, e.kb],
            "G": [in_use.lcg, in_use.tcg, e.kg],
            "label": [e.lcb, 0, 1.9 * e.depth],
        }
        return {name: transformed(self.placement, point) for name, point in points.items()}

    def _water(self) -> tuple[Array, Array]:
        """A point of the water plane; and rows that point forward and to port in it, and up."""
        floating = self.floating
        heel, trim = np.radians([floating.heel or 0, floating.trim])
        port = np.array([0, np.cos(heel), -np.sin(heel)])
        up = np.array([-np.tan(trim), np.sin(heel), np.cos(heel)]) * np.cos(trim)
        point = np.array([self.evaluation.midships, 0, floating.draft])
        return point, np.array([np.cross(port, up), port, up])

    @cached_property
    def water_plane(self) -> Array:
        """(4, 3): the corners, in turn, of the water round the hull as it trims and heels."""
        e, (point, axes) = self.evaluation, self._water()
        reach = np.array([e.length, e.beam]) / 2 + _SEA * e.length
        corners = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * reach
        return transformed(self.placement, point + corners @ axes[:2])

    def _waterline(self) -> Array:
        e, sections = self.evaluation, self.evaluation.sections
        assert sections is not None
        if self.hull and (self.floating.trim or self.floating.heel):
            return cut_by_plane(self.hull.body.envelope().mesh, *self._water())
        x = np.array(sections.x)
        sides = np.array([[x, y, e.draft + 0 * x] for y in sections.waterline]).transpose(0, 2, 1)
        wet = np.repeat(sides[1::2, :, 1] > sides[::2, :, 1], 2, axis=0)
        return np.stack([sides[:, :-1], sides[:, 1:]], axis=2)[wet[:, :-1] | wet[:, 1:]]

    @cached_property
    def lines(self) -> dict[str, Array]:
        """Segments, (n, 2, 3), by name. The area curve stands on the deck."""
        e, sections = self.evaluation, self.evaluation.sections
        assert sections is not None
        x, area = np.array(sections.x), np.array(sections.area)
        curve = np.column_stack([x, 0 * x, e.depth * (1 + 0.6 * area / area.max())])
        ends = (
            (e.box.aft, e.box.aft + e.box.length),
            (-e.box.breadth / 2, e.box.breadth / 2),
            (e.depth - e.box.height, e.depth),
        )
        corners = np.array(list(product(*ends)))
        edges = [(a, a | bit) for a in range(8) for bit in (1, 2, 4) if not a & bit]
        found = {
            "waterline": self._waterline(),
            "areas": np.stack([curve[:-1], curve[1:]], axis=1),
            "box": corners[edges],
        }
        return {name: transformed(self.placement, segments) for name, segments in found.items()}

    @cached_property
    def contours(self) -> dict[str, Array]:
        """The same for its stations, waterlines, buttocks and isophotes."""
        assert self.hull is not None
        mesh = self.hull.body.envelope().mesh
        found = {kind: lines_of(mesh, kind) for kind in LINES} | {"isophotes": isophotes(mesh)}
        return {kind: transformed(self.placement, segments) for kind, segments in found.items()}

    @property
    def drag_curve(self) -> Array:
        """(n, 2) knots and N; the design speed comes first."""
        return np.array([(point.speed / KNOT, point.total) for point in self.evaluation.resistance])


def faces_hull(vertices: ArrayLike, faces: ArrayLike, ours: bool, bow: str | None = None) -> Hull:
    """From vertices in m, with z up. The bow points along +x if it is `ours`, or as `bow` says.

    Otherwise the shape must show it.
    """
    bow = bow or ("+x" if ours else None)
    return hull_from_mesh(vertices, faces, Reading(units="m" if ours else None, up="z", bow=bow))


def way_up(vertices: Array, faces: Indices) -> Array:
    """(3,): the axis that a hull's shape shows to be its up; z, if it shows none."""
    for usual, bow in product(("z", "-y"), (None, "x")):
        with suppress(Unsettled):
            reading = Reading(units="m", bow=bow)
            source = hull_from_mesh(vertices, faces, reading, usual_up=usual).source
            return direction(source.up if source and not source.half else "z")
    return direction("z")


def _speeds(hull: Hull, knots: float | None) -> list[float]:
    speed = KNOT * knots if knots else DESIGN_FROUDE_NUMBER * (GRAVITY * hull.body.length) ** 0.5
    return [speed, *np.clip(speed * _CURVE, *SPEED.range or ())]


def measure(
    hull: Hull,
    condition: DesignCondition | Values,
    baseline: float | None = None,
    curves: bool = False,
) -> Measured:
    """`baseline` is its z in the coordinates in which the hull was given; None is the keel line.

    With neither a draft nor a mass, the hull floats at its design draft or at half its depth.
    """
    given = condition if isinstance(condition, DesignCondition) else condition_of(condition)
    keel = 0.0 if baseline is None else -hull.draft_at(baseline)
    depth = hull.depth + keel
    own = given.measured_from(0, keel)
    draft = own.draft if own.draft is not None else hull.draft or 0.5 * depth - keel
    if draft <= 0 and not own.mass:
        raise ShipGenError("the water lies below its keel; set the draft")
    level = Condition(
        draft=None if own.mass else draft,
        mass=own.mass or None,
        kg=DEFAULT_KG * depth - keel if own.kg is None and keel else own.kg,
        water=own.water,
        speeds=_speeds(hull, own.speed),
        outlines=True,
    )
    (evaluation,) = evaluate(hull, **vars(level))
    if curves or own.lcg is not None or own.tcg or evaluation.gm < 0:
        loaded = replace(level, kg=own.kg, lcg=own.lcg, tcg=own.tcg or None)
        evaluation = with_curves(evaluation, hull, loaded)
    return Measured(evaluation, hull.placement, given, keel, hull)
