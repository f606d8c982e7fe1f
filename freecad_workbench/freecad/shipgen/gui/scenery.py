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


def replace(group: Any, nodes: list[Any]) -> None:
    group.removeAllChildren()
    for node in nodes:
        group.addChild(node)


def _group(colour: Colour, size: float, *nodes: Any) -> Any:
    """Unlit, unpickable, and in front of the solids."""
    paint = coin.SoBaseColor()
    paint.rgb = colour
    style = coin.SoDrawStyle()
    style.lineWidth = style.pointSize = size
    light = coin.SoLightModel()
    light.model = coin.SoLightModel.BASE_COLOR
    group = coin.SoAnnotation()
    replace(group, [paint, style, light, _unpickable(), *nodes])
    return group


def _unpickable() -> Any:
    pick = coin.SoPickStyle()
    pick.style = coin.SoPickStyle.UNPICKABLE
    return pick


def _coordinates(points: Array) -> Any:
    node, rows = coin.SoCoordinate3(), (MM * np.reshape(points, (-1, 3))).tolist()
    node.point.setValues(0, len(rows), rows)
    return node


def lines(polylines: Array, colour: Colour, width: float = 2) -> Any:
    """From (n, points, 3)."""
    node = coin.SoLineSet()
    node.numVertices.setValues(0, len(polylines), [polylines.shape[1]] * len(polylines))
    return _group(colour, width, _coordinates(polylines), node)


def dots(points: Array, colour: Colour, size: float = 9) -> Any:
    return _group(colour, size, _coordinates(points), coin.SoPointSet())


def label(point: Array, words: list[str], colour: Colour) -> Any:
    place = coin.SoTranslation()
    place.translation = (MM * point).tolist()
    font = coin.SoFont()
    font.size = 15
    text = coin.SoText2()
    text.string.setValues(0, len(words), [f"  {line}" for line in words])
    return _group(colour, 1, place, font, text)


def faces(vertices: Array, polygons: np.ndarray, colour: Colour, transparency: float = 0) -> Any:
    paint = coin.SoMaterial()
    paint.diffuseColor = colour
    paint.transparency = transparency
    hints = coin.SoShapeHints()
    hints.creaseAngle = 0.5
    corners = np.column_stack([polygons, np.full(len(polygons), -1)]).ravel().tolist()
    node = coin.SoIndexedFaceSet()
    node.coordIndex.setValues(0, len(corners), corners)
    group = coin.SoSeparator()
    replace(group, [paint, hints, _unpickable(), _coordinates(vertices), node])
    return group
