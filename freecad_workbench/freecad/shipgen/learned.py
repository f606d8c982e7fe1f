"""Shapes from the point-cloud GAN, as meshes."""

from collections.abc import Sequence
from typing import Any

import FreeCAD
from shipgen_addon import clouds, settings

from shipgen_core.errors import ShipGenError
from shipgen_core.geometry.sphere import SphereSurface

from . import assemblies, shapes, waiting
from .conversions import add_mesh
from .designs import berths
from .features import one_step
from .properties import is_stamped


def _add(document: Any, surfaces: Sequence[SphereSurface]) -> list[Any]:
    added = []
    with one_step(document, "Add shapes"):
        for surface, y in zip(surfaces, berths(document, surfaces), strict=True):
            added.append(add_mesh(document, surface))
            added[-1].Placement = FreeCAD.Placement(
                FreeCAD.Vector(0, y * shapes.MM, 0), FreeCAD.Rotation()
            )
    return added


def sample(document: Any, model: str = "", **values: Any) -> list[Any]:
    """The keywords are `shapes`, `shape_seed` and `shape_length`, in m."""
    if unknown := sorted(set(values) - set(settings.defaults(settings.CLOUD))):
        raise ShipGenError(f"{unknown[0]} is not a setting")
    return _add(document, waiting.run(clouds.sample(values, model)))


def morph(ends: Sequence[Any], share: float = 0.5, model: str = "") -> Any:
    """Between or beyond two objects with faces: the first at 0, and the second at 1."""
    faces = [(*assemblies.geometry(obj), is_stamped(obj)) for obj in ends]
    surfaces = waiting.run(clouds.morph(faces, share, model))
    return _add(ends[0].Document, surfaces)[0]
