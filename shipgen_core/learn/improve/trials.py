"""Scoring a design. Each is first given the same length, draft and displacement.

Those three fix its scale along all three axes, so shrinking or thinning it earns nothing.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ...analysis.cfd.bodies import immersed
from ...analysis.cfd.case import Body, Flow
from ...analysis.cfd.openfoam import TimedOut
from ...analysis.cfd.simulate import simulate
from ...analysis.hydrostatics import hydrostatics, volume
from ...analysis.resistance.drag import drag
from ...analysis.water import WATERS, friction_coefficient
from ...errors import MachineFault, ShipGenError
from ...forms.hulls import HullLike, as_hull
from ...geometry.arrays import Array
from ...geometry.mesh import Mesh
from ...geometry.slices import Slices
from ...geometry.solid import Solid, is_symmetric
from ...jobs import finish

IMMERSION = 0.55  # of the height of a hull that has no design draft
_BAND = np.array([0.9, 1.0, 1.1])  # of the speed, so that no hollow in the drag curve can win
_LEAK = 0.03  # the most that a mesh's volume may differ from that of its waterlines
_SEA = WATERS["sea"]


@dataclass(frozen=True)
class TrialCondition:
    """What all designs share, in m, m³ and m/s. A body's draft is its height."""

    afloat: bool
    length: float
    draft: float
    volume: float
    speed: float
    waves: bool


def underwater_part(design: HullLike, afloat: bool) -> tuple[Slices, float]:
    """The immersed part of a sound design at its own size, and its length overall."""
    hull = as_hull(design)
    body = hull.body
    if fault := body.fault():
        raise ShipGenError(fault)
    if hull.draft is not None:
        return body.slices(hull.draft).below(hull.draft), body.length
    mesh = body.mesh()
    draft = mesh.vertices[:, 2].max() * (IMMERSION if afloat else 1)
    whole = body.slices(draft)
    # Where the sides have changed places, the mesh has a negative volume and the slices none.
    if not abs(mesh.volume / volume(Slices(whole.edges, whole.z, whole.x, whole.y)) - 1) < _LEAK:
        raise ShipGenError("its sides pass through each other")
    return whole.below(draft), body.length


def rescaled(design: HullLike, condition: TrialCondition) -> tuple[Slices, Array]:
    """The immersed part at the common size, and the (3,) scales that took it there."""
    wet, length = underwater_part(design, condition.afloat)
    x = condition.length / length
    z = condition.draft / wet.edges[-1]
    y = condition.volume / (volume(wet) * x * z)
    return wet.scaled(scales := np.array([x, y, z])), scales


def _scaled_mesh(design: HullLike, scales: Array) -> Mesh:
    mesh = as_hull(design).body.mesh()
    return Mesh(mesh.vertices * scales, mesh.faces)


def rescaled_mesh(design: HullLike, condition: TrialCondition) -> Mesh:
    return _scaled_mesh(design, rescaled(design, condition)[1])


def _hull_drag(wet: Slices, condition: TrialCondition, form_factor: float | None) -> float:
    parts = drag(wet, hydrostatics(wet), condition.speed * _BAND, _SEA, form_factor)
    return float((parts.total if condition.waves else parts.total - parts.wave).mean())


def _body_drag(
    wet: Slices, area: float, condition: TrialCondition, form_factor: float | None
) -> float:
    """Friction, times Hoerner's form factor for a streamlined body of the same greatest section."""
    section = wet.section_areas(np.linspace(wet.x.min(), wet.x.max(), 40)).max()
    diameter_ratio = np.sqrt(4 * section / np.pi) / condition.length
    friction = friction_coefficient(np.array(condition.speed * condition.length / _SEA.viscosity))
    factor = form_factor or 1 + 1.5 * diameter_ratio**1.5 + 7 * diameter_ratio**3
    return float(0.5 * _SEA.density * condition.speed**2 * area * friction * factor)


def _flow_body(design: HullLike, wet: Slices, scales: Array, condition: TrialCondition) -> Body:
    """The design at the common size, as a double body if it floats."""
    mesh = _scaled_mesh(design, scales)
    body = immersed(Solid(mesh, is_symmetric(mesh)))
    if not condition.afloat:
        return body
    afloat = hydrostatics(wet)
    return Body(body.surface, condition.draft, body.symmetric, afloat.lwl, afloat.wetted_area)


def _figures(
    condition: TrialCondition, cfd: tuple[Flow, Path] | None, design: HullLike
) -> dict[str, Any]:
    hull = as_hull(design)
    wet, scales = rescaled(hull, condition)
    simulated: dict[str, Any] = {}
    if cfd:
        result = finish(simulate(_flow_body(hull, wet, scales, condition), *cfd))
        simulated = {"form_factor": result.form_factor, "case": result.case}
    form_factor = simulated.get("form_factor")
    if condition.afloat:
        newtons = _hull_drag(wet, condition, form_factor)
    else:
        newtons = _body_drag(wet, _scaled_mesh(hull, scales).area, condition, form_factor)
    if not 0 < newtons < np.inf:
        raise ShipGenError("it has no finite drag")
    return {"drag": newtons} | simulated


def score(
    condition: TrialCondition, cfd: tuple[Flow, Path] | None, design: HullLike
) -> dict[str, Any]:
    """Its "drag" in N, by the fast evaluator or with OpenFOAM's form factor; or an "error".

    A fault of the machine is no result of a design, so that is raised.
    """
    try:
        return _figures(condition, cfd, design)
    except MachineFault:
        raise
    except TimedOut as error:
        return {"error": str(error), "time_limit": cfd and cfd[0].time_limit}
    except ShipGenError as error:
        return {"error": str(error)}


def diversity(parts: list[Slices]) -> float:
    """For two immersed parts of one size: the mean share of a volume that is not in the other."""
    stations = (np.arange(48) + 0.5) / 48
    levels = (np.arange(8) + 0.5) / 8
    length = max(np.ptp(part.x) for part in parts)
    beam = 2 * max(abs(y) + hull.y.max() for part in parts for hull, y in part.hulls())
    buttocks = beam * np.linspace(-0.5, 0.5, 200)
    filled = []
    for part in parts:
        rows = np.abs(part.z[:, None] - levels * part.edges[-1]).argmin(axis=0)
        at = part.x.min() + length * stations
        inside = [
            np.abs(buttocks - y) < hull.at_stations(at)[rows, :, None] for hull, y in part.hulls()
        ]
        filled.append(np.any(inside, axis=0).ravel())
    count = len(parts)
    share = np.mean(filled, axis=0)
    return float((share * (1 - share)).sum() / share.sum() * count / max(count - 1, 1))
