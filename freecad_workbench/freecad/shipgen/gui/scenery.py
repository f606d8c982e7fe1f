"""Lines, dots and words for the 3D view, from arrays in m."""

from collections.abc import Callable
from typing import Any

import FreeCAD
import numpy as np
from pivy import coin

from shipgen_core.geometry.arrays import Array

from ..shapes import MM

Colour = tuple[float, float, float]


def graft(root: Callable[[], Any]) -> Any:
    """A new group under one of FreeCAD's nodes, unless this build's pivy cannot reach them."""
    group = coin.SoSeparator()
    try:
        root().addChild(group)
    except RuntimeError as error:
        FreeCAD.Console.PrintWarning(f"ShipGen cannot draw in the 3D view: pivy says {error}\n")
    return group


def _group(colour: Colour, *nodes: Any) -> Any:
    """Unlit, unpickable, and in front of the solids."""
    group, paint, style, light, pick = (
        coin.SoAnnotation(),
        coin.SoBaseColor(),
        coin.SoDrawStyle(),
        coin.SoLightModel(),
        coin.SoPickStyle(),
    )
    paint.rgb, style.lineWidth, style.pointSize = colour, 2, 9
    light.model, pick.style = coin.SoLightModel.BASE_COLOR, coin.SoPickStyle.UNPICKABLE
    for node in (paint, style, light, pick, *nodes):
        group.addChild(node)
    return group


def _coordinates(points: Array) -> Any:
    node, rows = coin.SoCoordinate3(), (MM * np.reshape(points, (-1, 3))).tolist()
    node.point.setValues(0, len(rows), rows)
    return node


def lines(polylines: Array, colour: Colour) -> Any:
    """From (n, points, 3)."""
    node = coin.SoLineSet()
    node.numVertices.setValues(0, len(polylines), [polylines.shape[1]] * len(polylines))
    return _group(colour, _coordinates(polylines), node)


def label(point: Array, words: list[str], colour: Colour, dot: bool = False) -> Any:
    place, font, text = coin.SoTranslation(), coin.SoFont(), coin.SoText2()
    place.translation, font.size = (MM * point).tolist(), 15
    text.string.setValues(0, len(words), [f"  {line}" for line in words])
    return _group(
        colour, *([_coordinates(point), coin.SoPointSet()] if dot else []), place, font, text
    )


def solid(vertices: Array, quads: np.ndarray) -> Any:
    group, paint, hints, faces = (
        coin.SoSeparator(),
        coin.SoMaterial(),
        coin.SoShapeHints(),
        coin.SoIndexedFaceSet(),
    )
    paint.diffuseColor, hints.creaseAngle = (0.5, 0.7, 0.9), 0.5
    corners = np.column_stack([quads, np.full(len(quads), -1)]).ravel().tolist()
    faces.coordIndex.setValues(0, len(corners), corners)
    for node in (paint, hints, _coordinates(vertices), faces):
        group.addChild(node)
    return group
