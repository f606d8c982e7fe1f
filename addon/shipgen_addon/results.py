"""A hull's figures as the panels show them: rows of text, marks on the hull, and curves."""

from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from shipgen_core.analysis.evaluation import Evaluation, evaluate
from shipgen_core.analysis.water import KNOT
from shipgen_core.geometry.arrays import Array
from shipgen_core.geometry.hull import Hull
from shipgen_core.reconstruct.meshes import hull_from_mesh
from shipgen_core.reconstruct.reading import OUR_AXES, Reading
from shipgen_core.report.summary import figure

from .messages import sentence
from .settings import Values, condition_of

_ABOUT = {
    "GM": ("GM", "IMO", "load"),
    "Drag": ("Holtrop", "Savitsky", "Fn", "Reynolds"),
    "Wetted": ("wetted",),
}


@dataclass(frozen=True)
class Row:
    label: str
    text: str
    warnings: list[str]


@dataclass(frozen=True)
class Measured:
    evaluation: Evaluation
    placement: Array  # (4, 4), from the usual axes in m to those in which the hull was given

    @property
    def figures(self) -> dict[str, float]:
        """SI units, but displacement in tonnes."""
        e, drag = self.evaluation, self.evaluation.resistance[0]
        names = ("volume", "displacement", "wetted_area", "lwl", "bwl", "lcb", "km", "gm")
        return {name: getattr(e, name) for name in names} | {
            "drag": drag.total,
            "power": drag.power,
        }

    @property
    def brief(self) -> dict[str, str]:
        """The figures by which candidates are compared."""
        e, drag = self.evaluation, self.evaluation.resistance[0]
        force = (
            f"{figure(drag.total / 1000, 3)} kN"
            if drag.total >= 1000
            else f"{figure(drag.total, 3)} N"
        )
        power = (
            f"{figure(drag.power / 1000, 3)} kW"
            if drag.power >= 1000
            else f"{figure(drag.power, 3)} W"
        )
        return {
            "drag": force,
            "power": power,
            "displacement": f"{figure(e.displacement, 3)} t",
            "gm": f"{e.gm:.2f} m",
        }

    @property
    def rows(self) -> list[Row]:
        e, drag, brief = self.evaluation, self.evaluation.resistance[0], self.brief
        others = {"Holtrop": drag.holtrop, "Savitsky": drag.savitsky}
        texts = {
            "Drag": f"{brief['drag']} at {drag.speed / KNOT:.3g} kn",
            **{name: f"{value / drag.total - 1:+.0%}" for name, value in others.items() if value},
            "Power": brief["power"],
            "Volume": f"{figure(e.volume)} m³",
            "Draft": f"{figure(e.draft, 3)} m",
            "Mass": brief["displacement"],
            "Wetted": f"{figure(e.wetted_area)} m²",
            "Waterline": f"{figure(e.lwl, 3)} × {figure(e.bwl, 3)} m",
            "CB, CP": f"{e.block_coefficient:.3f}, {e.prismatic_coefficient:.3f}",
            "LCB": f"{e.lcb_percent:+.1f}%",
            "GM": brief["gm"],
            "MaxBox": f"{figure(e.box.volume, 3)} m³",
        }
        notes: dict[str, list[str]] = {label: [] for label in texts}
        for note in e.warnings:
            label = next(
                (k for k, words in _ABOUT.items() if any(w in note for w in words)), "Volume"
            )
            notes[label].append(sentence(note))
        return [Row(label, text, notes[label]) for label, text in texts.items()]

    def _placed(self, points: ArrayLike) -> Array:
        return np.asarray(points) @ self.placement[:3, :3].T + self.placement[:3, 3]

    @property
    def marks(self) -> dict[str, Array]:
        """Points, (3,), by name."""
        e = self.evaluation
        heights = {"B": e.kb, "G": e.kg, "label": 1.9 * e.depth}
        return {name: self._placed([e.lcb, 0, z]) for name, z in heights.items()}

    @property
    def lines(self) -> dict[str, Array]:
        """Segments, (n, 2, 3), by name. The area curve stands on the deck."""
        e, sections = self.evaluation, self.evaluation.sections
        assert sections is not None
        x, area = np.array(sections.x), np.array(sections.area)
        sides = np.array([[x, y, e.draft + 0 * x] for y in sections.waterline]).transpose(0, 2, 1)
        wet = np.repeat(sides[1::2, :, 1] > sides[::2, :, 1], 2, axis=0)
        waterline = np.stack([sides[:, :-1], sides[:, 1:]], axis=2)[wet[:, :-1] | wet[:, 1:]]
        curve = np.column_stack([x, 0 * x, e.depth * (1 + 0.6 * area / area.max())])
        ends = (
            (e.box.aft, e.box.aft + e.box.length),
            (-e.box.breadth / 2, e.box.breadth / 2),
            (e.depth - e.box.height, e.depth),
        )
        corners = np.array(list(product(*ends)))
        edges = [(a, a | bit) for a in range(8) for bit in (1, 2, 4) if not a & bit]
        found = {
            "waterline": waterline,
            "areas": np.stack([curve[:-1], curve[1:]], axis=1),
            "box": corners[edges],
        }
        return {name: self._placed(segments) for name, segments in found.items()}

    @property
    def drag_curve(self) -> Array:
        """(n, 2) knots and N; the design speed comes first."""
        return np.array([(point.speed / KNOT, point.total) for point in self.evaluation.resistance])


def faces_hull(vertices: ArrayLike, faces: ArrayLike, ours: bool) -> Hull:
    """From vertices in m, with z up. If it is `ours`, its bow is known to point along +x."""
    return hull_from_mesh(vertices, faces, OUR_AXES if ours else Reading(up="z"))


def measure(
    hull: Hull, values: Values, design_draft: float | None = None, curves: bool = False
) -> Measured:
    """In the condition of the settings. Faces float with the water at z = `design_draft`, so that
    it stays put while they are edited; or, without one, at half their depth.
    """
    draft = hull.draft or (hull.draft_at(design_draft) if design_draft else 0.5 * hull.depth)
    condition = condition_of(values, hull.body.length, draft, curves)
    return Measured(evaluate(hull, **vars(condition))[0], hull.placement)
