"""Scoring a design. Each is first given the same length, draft and displacement.

Those three fix its scale along all three axes, so shrinking or thinning it earns nothing.
"""

from dataclasses import dataclass, replace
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
from ...forms import hulls as forms
from ...forms.shipd.checks import as_sound_hull
from ...forms.shipd.parameters import COLUMN
from ...forms.shipd.slicing import slice_hulls
from ...geometry.arrays import Array
from ...geometry.mesh import Mesh
from ...geometry.slices import Slices
from ...geometry.slicing import slice_mesh
from ...geometry.solid import Solid, is_symmetric
from ...geometry.sphere import SphereSurface
from ...jobs import finish

Design = SphereSurface | Array
IMMERSION = 0.55  # of the height of a hull that has no design draft
_BAND = np.array([0.9, 1.0, 1.1])  # of the speed, so that no hollow in the drag curve can win
_LEAK = 0.03  # the most that a mesh's volume may differ from that of its outer skin
_SEA = WATERS["sea"]


@dataclass(frozen=True)
class Terms:
    """What all designs share, in m, m³ and m/s. A body's draft is its height."""

    afloat: bool
    length: float
    draft: float
    volume: float
    speed: float
    waves: bool


def in_water(design: Design, afloat: bool) -> tuple[Slices, float]:
    """The immersed part of a sound design at its own size, and its length overall."""
    if not isinstance(design, SphereSurface):
        hull = as_sound_hull(design)
        whole = next(slice_hulls(hull, hull[:, [COLUMN["WL"]]]))
        return whole.below(hull[0, COLUMN["WL"]] * whole.edges[-1]), float(np.ptp(whole.x))
    if fault := design.fault():
        raise ShipGenError(fault)
    mesh = design.mesh()
    draft = mesh.vertices[:, 2].max() * (IMMERSION if afloat else 1)
    whole = slice_mesh(mesh.vertices.T, mesh.faces, (draft,), False)
    if not abs(mesh.volume / volume(whole) - 1) < _LEAK:
        raise ShipGenError("its sides pass through each other")
    return whole.below(draft), design.length


def sized(design: Design, terms: Terms) -> tuple[Slices, Array]:
    """The immersed part at the common size, and the (3,) scales that took it there."""
    wet, length = in_water(design, terms.afloat)
    x, z = terms.length / length, terms.draft / wet.edges[-1]
    y = terms.volume / (volume(wet) * x * z)
    scaled = {"x": x * wet.x, "y": y * wet.y, "z": z * wet.z, "edges": z * wet.edges}
    sides, planes = None if wet.sides is None else y * wet.sides, y * np.array(wet.partitions)
    return replace(wet, **scaled, sides=sides, partitions=tuple(planes)), np.array([x, y, z])


def sized_mesh(design: Design, terms: Terms) -> Mesh:
    mesh = forms.mesh(design)
    return Mesh(mesh.vertices * sized(design, terms)[1], mesh.faces)


def _hull_drag(wet: Slices, terms: Terms, form_factor: float | None) -> float:
    parts = drag(wet, hydrostatics(wet), terms.speed * _BAND, _SEA, form_factor)
    return float((parts.total if terms.waves else parts.total - parts.wave).mean())


def _body_drag(wet: Slices, area: float, terms: Terms, form_factor: float | None) -> float:
    """Friction, times Hoerner's form factor for a streamlined body of the same greatest section."""
    section = wet.section_areas(np.linspace(wet.x.min(), wet.x.max(), 40)).max()
    stout = np.sqrt(4 * section / np.pi) / terms.length
    friction = friction_coefficient(np.array(terms.speed * terms.length / _SEA.viscosity))
    factor = form_factor or 1 + 1.5 * stout**1.5 + 7 * stout**3
    return float(0.5 * _SEA.density * terms.speed**2 * area * friction * factor)


def trial(terms: Terms, cfd: tuple[Flow, Path] | None, design: Design) -> dict[str, Any]:
    """Its "drag" in N, by the fast evaluator or with OpenFOAM's form factor; or an "error"."""
    try:
        wet, scales = sized(design, terms)
        found: dict[str, Any] = {}
        if cfd or not terms.afloat:
            mesh = forms.mesh(design)
            body = immersed(Solid(Mesh(mesh.vertices * scales, mesh.faces), is_symmetric(wet)))
        if cfd:
            if terms.afloat:
                afloat = hydrostatics(wet)
                body = Body(
                    body.surface, terms.draft, body.symmetric, afloat.lwl, afloat.wetted_area
                )
            result = finish(simulate(body, *cfd))
            found = {"form_factor": result.form_factor, "case": result.case}
        if terms.afloat:
            newtons = _hull_drag(wet, terms, found.get("form_factor"))
        else:
            newtons = _body_drag(wet, body.wetted_area, terms, found.get("form_factor"))
        if not 0 < newtons < np.inf:
            raise ShipGenError("it has no finite drag")
        return {"drag": newtons} | found
    except MachineFault:
        raise
    except TimedOut as error:
        return {"error": str(error), "time_limit": cfd and cfd[0].time_limit}
    except ShipGenError as error:
        return {"error": str(error)}


def diversity(parts: list[Slices]) -> float:
    """For two immersed parts of one size: the mean share of a volume that is not in the other."""
    stations, levels = (np.arange(48) + 0.5) / 48, (np.arange(8) + 0.5) / 8
    length, beam = (max(np.ptp(getattr(p, name)) for p in parts) for name in ("x", "lanes"))
    buttocks, filled = beam * np.linspace(-0.5, 0.5, 200), []
    for part in parts:
        rows = np.abs(part.z[:, None] - levels * part.edges[-1]).argmin(axis=0)
        cut, at = replace(part, x=part.x[rows]), part.x.min() + length * stations
        sides = np.array(
            [[cut.at_stations(at, side[rows]) for side in lane] for lane in part.lanes]
        )
        inside = (sides[:, 0, ..., None] < buttocks) & (buttocks < sides[:, 1, ..., None])
        filled.append(inside.any(axis=0).ravel())
    count, share = len(parts), np.mean(filled, axis=0)
    return float((share * (1 - share)).sum() / share.sum() * count / max(count - 1, 1))
