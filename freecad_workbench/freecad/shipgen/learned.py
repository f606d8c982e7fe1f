"""Shapes from the point-cloud GAN, as meshes."""

from collections.abc import Callable, Sequence
from typing import Any

import FreeCAD
from shipgen_addon import clouds, settings

from shipgen_core.errors import ShipGenError
from shipgen_core.geometry.sphere import SphereSurface
from shipgen_core.jobs import Progress, finish

from . import shapes
from .conversions import add_mesh
from .designs import berths
from .features import heads_forward, one_step

Show = Callable[[Progress], object]


def _add(document: Any, surfaces: Sequence[SphereSurface]) -> list[Any]:
    added = []
    with one_step(document, "Add shapes"):
        for surface, y in zip(surfaces, berths(document, surfaces), strict=True):
            added.append(add_mesh(document, surface))
            added[-1].Placement = FreeCAD.Placement(
                FreeCAD.Vector(0, y * shapes.MM, 0), FreeCAD.Rotation()
            )
    return added


def sample(document: Any, model: str = "", show: Show = lambda _: None, **values: Any) -> list[Any]:
    """The keywords are `shapes`, `shape_seed` and `shape_length`, in m."""
    if unknown := sorted(set(values) - set(settings.defaults(settings.CLOUD))):
        raise ShipGenError(f"{unknown[0]} is not a setting")
    return _add(document, finish(clouds.sample(values, model), show))


def morph(
    ends: Sequence[Any], share: float = 0.5, model: str = "", show: Show = lambda _: None
) -> Any:
    """Between or beyond two objects with faces: the first at 0, and the second at 1."""
    faces = [(*shapes.geometry(obj), heads_forward(obj)) for obj in ends]
    surfaces = finish(clouds.morph(faces, share, model), show)
    return _add(ends[0].Document, surfaces)[0]
