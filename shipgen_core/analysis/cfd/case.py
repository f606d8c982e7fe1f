"""An OpenFOAM case for a body in a stream. The body is 1 long, and the stream's speed is 1."""

from dataclasses import dataclass
from pathlib import Path
from string import Template

import numpy as np

from ...geometry.arrays import Array
from ...geometry.mesh import Mesh, obj_text
from ...options import check_options, option
from ..water import friction_coefficient

_TEMPLATE = Path(__file__).parent / "template"
_CLASSES = {"0/U": "volVectorField"} | dict.fromkeys(
    ("0/p", "0/k", "0/omega", "0/nut"), "volScalarField"
)
_AHEAD, _ASTERN, _ABEAM = 1.0, 2.0, 1.0  # the water round the body
_COARSEST = 0.1  # about the size of a cell out there
_WALL_UNITS = 120  # across the first layer, so that its centre lies in the logarithmic layer
_GROWTH = 1.25  # from one layer to the next
_MOST_STRETCH = 3.0


@dataclass(frozen=True)
class Preset:
    faces: int  # on one side of the body
    iterations: int
    drift: float  # the most that drag may change between the last two tenths of the iterations


PRESETS = {
    "quick": Preset(1800, 100, 0.02),
    "medium": Preset(4500, 140, 0.01),
    "fine": Preset(11_000, 240, 0.005),
}


@dataclass(frozen=True)
class Flow:
    """How a body is simulated."""

    preset: str = option(
        "fine", "of the mesh; a coarser one overstates pressure drag", choices=tuple(PRESETS)
    )
    reynolds: float = option(1e7, "on the length in the water", range=(5e5, 1e8))
    angle: float = option(0.0, "of attack, for a body", unit="degrees", range=(-30, 30))
    time_limit: float = option(3600.0, "for each design", unit="s", range=(0.01, 1e6))

    def __post_init__(self) -> None:
        check_options(self)


@dataclass(frozen=True)
class QuickFlow(Flow):
    """For ranking many designs."""

    preset: str = option("quick", "of the mesh", choices=tuple(PRESETS))


@dataclass(frozen=True)
class Body:
    """A closed surface with its nose towards +x, and what of it is in the water, in m."""

    surface: Mesh
    waterline: float | None  # z of a double body's mirror; None if it is wholly immersed
    symmetric: bool  # about y = 0
    length: float
    wetted_area: float


def _placed(body: Body, angle: float) -> Array:
    """(v, 3) vertices in lengths, with the nose at x = 0 and a waterline at z = 0."""
    points = body.surface.vertices
    level = points[:, 2].mean() if body.waterline is None else body.waterline
    points = (points - [points[:, 0].max(), 0, level]) / body.length
    cos, sin = np.cos(np.radians(angle)), np.sin(np.radians(angle))
    return points @ np.array([[cos, 0, sin], [0, 1, 0], [-sin, 0, cos]])


def _words(values: Array) -> str:
    return " ".join(f"{value:.9g}" for value in values)


def case_files(body: Body, flow: Flow) -> tuple[dict[str, str], float]:
    """The text of each file by its name, and the factor by which to stretch the mesh along x."""
    points = _placed(body, flow.angle)
    preset = PRESETS[flow.preset]
    afloat = body.waterline is not None
    wet = points[points[:, 2] <= 0] if afloat and (points[:, 2] <= 0).any() else points
    # Flow changes slowly along a slender body, so cells that are long that way lose little.
    stretch = float(np.clip(0.4 / np.ptp(wet[:, 1:], axis=0).max(), 1, _MOST_STRETCH))
    size = np.sqrt(0.5 * body.wetted_area / body.length**2 / preset.faces / stretch)
    level = max(round(np.log2(_COARSEST / size)), 2)
    squeeze = np.array([1 / stretch, 1, 1])
    cell = size * 2**level  # of the background mesh

    reach = np.array([[_ASTERN, _ABEAM, _ABEAM], [_AHEAD, _ABEAM, _ABEAM]]) * [[-1], [1]]
    bounds = np.array([points.min(axis=0), points.max(axis=0)])
    box = np.rint((bounds + reach) * squeeze / cell)
    box[0, 1] *= not body.symmetric
    box[1, 2] *= not afloat
    wake = np.array([wet.min(axis=0) - [0.2, 0, 0], wet.max(axis=0)]) * squeeze
    wake[1, 0] = (wet[:, 0].min() + 0.2) / stretch

    # Each shell holds the centres of the next coarser cells, or a slender body slips between them.
    far = max(0.025, 6 * size)
    shells = [2.5 * size, far, *(far + 0.9 * size * 2 ** (n + 1) for n in range(2, level))]

    friction_velocity = np.sqrt(0.5 * friction_coefficient(np.array(flow.reynolds)))
    first_layer = min(_WALL_UNITS / (friction_velocity * flow.reynolds), 0.4 * size)
    sides = ("aft", "starboard", "bottom", "fore", "port", "top")
    values = dict(zip(sides, _words(cell * box.ravel()).split(), strict=True)) | {
        "cells": _words(box[1] - box[0]),
        "outside": _words(cell * (box[1] - 0.4321)),
        "wake_low": _words(wake[0]),
        "wake_high": _words(wake[1]),
        "stretch": f"{stretch:.6g}",
        "level": level,
        "coarser": level - 1,
        "shells": " ".join(f"({depth:.6g} {level - n})" for n, depth in enumerate(shells)),
        "layers": 1 + round(np.log(0.45 * size / first_layer) / np.log(_GROWTH)),
        "first": f"{first_layer:.6g}",
        "thinnest": f"{0.5 * first_layer:.6g}",
        "growth": _GROWTH,
        "viscosity": f"{1 / flow.reynolds:.6g}",
        "iterations": preset.iterations,
    }
    files = {
        "case.foam": "",
        "constant/triSurface/body.obj": obj_text(points * squeeze, body.surface.faces),
    }
    for path in sorted(_TEMPLATE.glob("*/*")):
        name = path.relative_to(_TEMPLATE).as_posix()
        kind = _CLASSES.get(name, "dictionary")
        head = f"FoamFile {{ version 2.0; format ascii; class {kind}; object {path.name}; }}\n\n"
        files[name] = head + Template(path.read_text()).substitute(values)
    return files, stretch
