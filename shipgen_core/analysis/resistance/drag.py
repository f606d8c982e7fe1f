"""The calm-water resistance of the bare hull, in parts. docs/resistance.md explains it.

Functions take the immersed part of a hull, or a batch of them, and (s,) speeds in m/s.
"""

from dataclasses import dataclass, replace

import numpy as np

from ...geometry.arrays import Array, divided, norm, quietly
from ...geometry.slices import Slices
from ..hydrostatics import Hydrostatics, hydrostatics
from ..water import GRAVITY, Water, friction_coefficient, roughness_coefficient
from .holtrop import Holtrop, Particulars, form_factor, holtrop
from .michell import wave_drag_area

BASE_SUCTION = 0.2  # pressure coefficient behind a wetted transom, from Holtrop and Mennen
SEPARATION = (0.5, 0.8)  # aft component of the normal at which flow starts to leave, and has left
TRANSOM_SEPARATION = (0.25, 0.5)  # the same at a transom, whose edge trips the flow
THIN = (0.045, 0.065)  # mean breadth over length: Michell stands alone below, is corrected above
STERN_DAMPING = 0.2  # of a wave's height, for one made at the very stern
LONGEST_MODEL = 12.0  # m; Holtrop's correlation allowance is for ships


@dataclass(frozen=True)
class Drag:
    """Forces in N, each (..., speeds)."""

    wave: Array
    friction: Array
    form: Array
    transom: Array
    roughness: Array
    holtrop_total: Array  # Holtrop and Mennen's total; NaN where it does not exist
    particulars: Particulars  # that it was given

    @property
    def total(self) -> Array:
        return self.wave + self.friction + self.form + self.transom + self.roughness


def _ramp(value: Array, low: float, high: float) -> Array:
    share = np.clip((value - low) / (high - low), 0, 1)
    return share * share * (3 - 2 * share)


def _column(figure: Array | float) -> Array:
    return np.asarray(figure)[..., None]


def plate_friction(afloat: Hydrostatics, speeds: Array, water: Water) -> Array:
    coefficient = friction_coefficient(speeds * _column(afloat.lwl) / water.viscosity)
    return 0.5 * water.density * speeds**2 * _column(afloat.wetted_area) * coefficient


def base_drag(wet: Slices, half_breadths: Array, speeds: Array, water: Water) -> Array:
    """Suction on a blunt stern, which ends where air reaches it: at the still-water pressure."""
    still = water.density * GRAVITY * (wet.edges[..., -1:] - wet.z)
    suction = np.minimum(BASE_SUCTION * 0.5 * water.density * speeds**2, still[..., None])
    return np.einsum("...rs,...r->...s", suction, 2 * half_breadths * wet.dz)


def _sources(wet: Slices, afloat: Hydrostatics, fullness: Array) -> tuple[Slices, Array]:
    """The body that makes waves, and each waterline's half-breadth that the flow has left."""
    closed = wet.closed()
    normal = np.zeros((3, *closed.x[..., 1:].shape))
    normal[..., 1:, :] = closed.panels
    normal[..., :-1, :] += closed.panels
    forward = divided(normal[0], norm(normal))
    left = _ramp(-forward, *SEPARATION)
    left[..., 0] = _ramp(-forward[..., 0], *TRANSOM_SEPARATION)
    aft = (_column(afloat.midships)[..., None] - closed.x[..., 1:]) / _column(afloat.lwl)[..., None]
    smothered = fullness[..., None] * STERN_DAMPING * np.clip(2 * aft, 0, 1)  # by the wake
    rise, y = np.diff(closed.y), np.zeros_like(closed.y)
    np.cumsum(rise * (1 - left) * (1 - smothered), axis=-1, out=y[..., 1:])
    return replace(closed, y=y), (rise * left).sum(axis=-1)


def _particulars(wet: Slices, afloat: Hydrostatics, shed: Array) -> Particulars:
    strips = 2 * wet.at_stations(_column(afloat.midships + 0.5 * afloat.lwl))[..., 0] * wet.dz
    bulb = strips.sum(axis=-1)
    figures = (
        *(afloat.lwl, afloat.bwl, afloat.canoe_draft, afloat.volume, afloat.wetted_area),
        *(afloat.lcb_percent, afloat.midship_coefficient, afloat.waterplane_coefficient),
        bulb,
        divided((strips * wet.z).sum(axis=-1), bulb),
        np.clip(2 * (shed * wet.dz).sum(axis=-1), 0, afloat.midship_area),
    )
    return Particulars(*map(_column, figures))  # type: ignore[arg-type]


def _tamed(p: Particulars) -> Particulars:
    """The nearest particulars for which the regressions are well behaved."""
    prismatic = np.clip(p.prismatic, 0.5, 0.9)
    reach = np.minimum(30 * (1 - prismatic), 10)
    beam = np.minimum(p.beam, p.length / 2.5)
    return replace(
        p,
        beam=beam,
        lcb=np.clip(p.lcb, -reach, reach),
        midship_coefficient=p.volume / (p.length * beam * p.draft * prismatic),
        waterplane_coefficient=np.minimum(p.waterplane_coefficient, 0.97),
        transom_area=np.minimum(p.transom_area, p.volume / (p.length * prismatic)),
    )


def _form_share(p: Particulars) -> Array:
    """k: the mean of Holtrop's and Watanabe's estimates."""
    watanabe = -0.095 + 25.6 * p.block * (p.beam / p.length) ** 2 * np.sqrt(p.draft / p.beam)
    return 0.5 * (np.clip(form_factor(p) - 1, 0, 0.6) + np.clip(watanabe, 0, 0.6))


def _total(parts: Holtrop, length: Array) -> Array:
    return parts.total - parts.correlation * (length < LONGEST_MODEL)


@quietly
def drag(
    wet: Slices,
    afloat: Hydrostatics,
    speeds: Array,
    water: Water,
    measured_factor: float | None = None,
) -> Drag:
    """A form factor 1 + k from a tank or CFD replaces the estimate, and includes the transom."""
    pressure, k0 = 0.5 * water.density * speeds**2, GRAVITY / speeds**2
    hulls, sources, parts = wet.hulls(), [], []
    for hull, y in hulls:
        own = afloat if len(hulls) == 1 else hydrostatics(hull)
        fullness = _ramp(_column(own.volume / (own.lwl**2 * own.canoe_draft)), *THIN)
        body, shed = _sources(hull, own, fullness)
        measured = _particulars(hull, own, shed)
        tame, plate = _tamed(measured), plate_friction(own, speeds, water)
        rough = roughness_coefficient(speeds * tame.length / water.viscosity, tame.length)
        base = base_drag(hull, shed, speeds, water)
        sources.append((body, y))
        parts.append([plate, _form_share(tame) * plate, base, pressure * tame.wetted_area * rough])

    drafts = wet.edges[..., -1:]
    area = wave_drag_area(sources, drafts, np.broadcast_to(k0, (*drafts.shape, len(k0))))
    wave = pressure * area[..., 0, :]
    holtrop_total = np.full_like(wave, np.nan)
    if len(hulls) == 1:
        # Thin-ship theory fails as the beam nears the length of the waves; tank tests do not.
        share = fullness * k0 * tame.beam / (1 + k0 * tame.beam)
        wave = wave ** (1 - share) * holtrop(tame, speeds, water).wave ** share
        holtrop_total = _total(holtrop(measured, speeds, water), measured.length)
    friction, form, transom, roughness = np.sum(parts, axis=0)
    if measured_factor is not None:
        form, transom = (measured_factor - 1) * friction, 0 * transom
    return Drag(wave, friction, form, transom, roughness, holtrop_total, measured)
